"""What to call a clade: by the user's groups, or by the input's own classification."""

from collections.abc import Mapping, Sequence

from retiphy.core.basics.wording import shortened
from retiphy.core.data.base import Data
from retiphy.core.data.bundle import parts_of

Clades = Mapping[str, frozenset[str]]

# Attributes that classify taxa. Of two names for the same taxa, the earlier column's is used.
_RANKS = ("group", "subgroup", "clade", "branch", "genus", "subfamily", "family", "classification")
# The most names that are joined by plus signs, and that follow "other than".
_MOST_JOINED, _MOST_EXCEPTED = 3, 2


def named_clades(data: Data, groups: Mapping[str, str] | None = None) -> Clades:
    """The taxa of each group, and of each class in the data's attributes, for `lineage`.

    Args:
        data: A value of any kind. An attribute may list nested classes, parted by semicolons.
        groups: The user's group of each taxon, which come first.

    >>> sorted(named_clades(read("((A,B),C);"), {"A": "North", "B": "North"})["North"])
    ['A', 'B']
    """
    columns = {
        column.casefold().replace("_", ""): values
        for part in (data, *parts_of(data))
        for column, values in part.attributes.items()
    }
    clades: dict[str, frozenset[str]] = {}
    for column in (groups or {}, *(columns[rank] for rank in _RANKS if rank in columns)):
        classes: dict[str, set[str]] = {}
        for taxon in sorted(column.keys() & data.position.keys()):
            for name in str(column[taxon] or "").split(";"):
                classes.setdefault(name.strip(), set()).add(taxon)
        for name, taxa in classes.items():
            if name and 1 < len(taxa) < len(data.taxa):
                # A class such as Albanian must not pass for its member of that name.
                clades.setdefault(name + " group" * (name in data.position), frozenset(taxa))
    return clades


def lineage(taxa: Sequence[str], clades: Clades | None = None) -> str:
    """A short name for the ancestor of these taxa.

    Args:
        taxa: The leaves below it. Where only some are named, they are the first.
        clades: Names to use where they fit, from `named_clades` or `context.clades`.

    >>> celtic = ["Breton", "Cornish", "Irish", "Welsh"]
    >>> lineage(celtic), lineage(celtic, {"Celtic": frozenset(celtic)})
    ('Breton + Cornish + 2 more', 'Celtic')
    """
    clades, own = clades or {}, frozenset(taxa)
    names = _covering(taxa, clades)
    around = [name for name in clades if own < clades[name]]
    within = min(around, key=lambda name: len(clades[name]), default=None)
    if len(names) <= _MOST_JOINED:
        return " + ".join(names) or "an unsampled lineage"
    if within and len(others := sorted(clades[within] - own)) <= _MOST_EXCEPTED:
        return f"{within} other than {' and '.join(others)}"
    rest = own.difference(*(clades.get(name, {name}) for name in names[:2]))
    short = shortened(f"{names[0]} + {names[1]} + {len(rest)} more", taxa)
    return f"part of {within} ({short})" if within else short


def _covering(taxa: Sequence[str], clades: Clades) -> list[str]:
    """The largest named clades among these taxa, and then the taxa that are in none."""
    left, names = set(taxa), []
    for name in sorted(clades, key=lambda name: -len(clades[name])):
        if clades[name] <= left:
            names.append(name)
            left -= clades[name]
    return names + [taxon for taxon in taxa if taxon in left]
