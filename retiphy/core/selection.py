"""Choosing the taxa and concepts to work on."""

import re
from collections import Counter
from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path
from unicodedata import normalize

from retiphy.core.data import Bools, Bundle, CharacterMatrix, Data, Table, Wordlist
from retiphy.core.data.base import counted
from retiphy.core.data.bundle import part_of, parts_of
from retiphy.core.errors import InputError, listing, unknown
from retiphy.core.files import InputFile, ReadOptions, read
from retiphy.core.settings import Settings

_GROUP_COLUMNS = ("group", "subgroup", "clade", "branch", "family")


def select(data: Data, settings: Settings, note: Callable[[str], None]) -> Data:
    if settings.concepts or settings.exclude_concepts:
        data = _select_concepts(data, settings)
    asked = resolve(settings.taxa, data.taxa, "taxon")
    dropped = set(resolve(settings.exclude, data.taxa, "taxon"))
    taxa = [name for name in asked or data.taxa if name not in dropped]
    if not asked and isinstance(data, Wordlist):
        sparse = sorted(sparse_taxa(data, settings.min_coverage).intersection(taxa))
        if sparse:
            note(
                f"Left out {counted(len(sparse), 'language')} with under "
                f"{settings.min_coverage:g}% of the concepts (see --min-coverage): "
                f"{listing(sparse, most=len(sparse))}."
            )
            taxa = [name for name in taxa if name not in sparse]
    if data.taxa and not taxa:
        raise InputError("no taxa are left after --taxa, --exclude and --min-coverage")
    return data if len(taxa) == len(data.taxa) else data.select(taxa)


def resolve(given: Iterable[str], known: Collection[str], what: str) -> list[str]:
    """Names as the data spell them, with each @FILE replaced by its lines."""
    names: list[str] = []
    for name in given:
        names += _lines(Path(name[1:])) if name.startswith("@") and name not in known else [name]
    # A name as typed also finds one with decomposed accents or a no-break space.
    exact, spelled = set(known) if names else set(), {}
    if not exact.issuperset(names):
        spelled = {normalize("NFKC", name): name for name in known}
    for name in names:
        if name not in exact and normalize("NFKC", name) not in spelled:
            raise unknown(what, name, known)
    return list(dict.fromkeys(n if n in exact else spelled[normalize("NFKC", n)] for n in names))


def find_groups(data: Data, given: str, note: Callable[[str], None]) -> dict[str, str]:
    """Each taxon's group, from a column of the input or from a table."""
    columns = {
        column: values
        for part in parts_of(data)
        if isinstance(part, Wordlist)
        for column, values in part.attributes.items()
    }
    named = [values for column, values in columns.items() if column.casefold() == given.casefold()]
    if not named and not Path(given).exists():
        raise unknown("file or column", given, columns)
    listed = named[0] if named else _groups_in_file(data, given, note)
    groups = {name: listed[name] for name in sorted(data.taxa) if listed.get(name)}
    if not groups:
        raise InputError("none of the taxa has a group here", given)
    if missing := sorted(set(data.taxa) - groups.keys()):
        note(f"No group is given for {listing(missing)}.")
    return groups


def _groups_in_file(data: Data, path: str, note: Callable[[str], None]) -> dict[str, str]:
    """Taxa are in the column that names most of them; groups by their usual name, or next."""
    encoding = data.source.options.get("encoding") if data.source else None
    options = ReadOptions(table_layout="plain", encoding=str(encoding or ReadOptions.encoding))
    table = part_of(read(path, options), Table)
    for sentence in table.source.notes if table.source else ():
        note(f"{Path(path).name}: {sentence}")
    if len(table.columns) < 2:
        raise InputError("expected two columns, taxon and group", path)
    cells = {c: ["" if r.get(c) is None else str(r[c]) for r in table.rows] for c in table.columns}
    # "Penn_Dutch" means "Penn. Dutch", unless it is a taxon itself or could be several.
    loose = Counter(map(_loosely, data.taxa))
    meant = {_loosely(name): name for name in data.taxa if loose[_loosely(name)] == 1}
    taxa = {
        column: [cell if cell in data.position else meant.get(_loosely(cell)) for cell in names]
        for column, names in cells.items()
    }
    taxon = max(taxa, key=lambda column: len(set(taxa[column]) - {None}))
    others = [column for column in cells if column != taxon]
    usual = [column for name in _GROUP_COLUMNS for column in others if column.casefold() == name]
    groups: dict[str, str] = {}
    for name, group in zip(taxa[taxon], cells[(usual or others)[0]], strict=True):
        if name and group and groups.setdefault(name, group) != group:
            raise InputError(f"{name!r} is in two groups, {groups[name]!r} and {group!r}", path)
    return groups


def _loosely(name: str) -> str:
    return re.sub(r"[\s_.:]", "", normalize("NFC", name).casefold())


def _lines(path: Path) -> list[str]:
    try:
        lines = [line.strip() for line in InputFile(path).text.split("\n")]
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None
    if not any(lines):
        raise InputError("the file names nothing", path)
    return list(filter(None, lines))


def usable(words: Wordlist) -> Bools:
    """Taxa by concepts: where there is a word to compare. In a coded list it needs a set."""
    recorded = words.recorded(coded=words.is_coded)
    return recorded[:, recorded.any(axis=0)]


def sparse_taxa(words: Wordlist, percent: float) -> set[str]:
    recorded = usable(words)
    least = max(percent * recorded.shape[1] / 100 - 1e-9, 0)
    counts = recorded.sum(axis=1)
    return {name for name, count in zip(words.taxa, counts, strict=True) if count < least}


def _select_concepts(data: Data, settings: Settings) -> Data:
    parts = parts_of(data)
    first = next((p for p in parts if isinstance(p, Wordlist | CharacterMatrix)), None)
    known = first and (first.concepts if isinstance(first, Wordlist) else first.groups)
    if not first or not known:
        raise InputError("the input has no concepts or genes to choose from")
    dropped = set(resolve(settings.exclude_concepts, known, "concept"))
    kept = [c for c in resolve(settings.concepts, known, "concept") or known if c not in dropped]
    if not kept:
        raise InputError("no concepts are left after --concepts and --exclude-concepts")
    # The file's other parts were made from all the concepts, so they no longer apply.
    chosen = first.select_concepts(kept)
    return replace(chosen, source=data.source) if isinstance(data, Bundle) else chosen
