"""The TAXA block, and names in NEXUS."""

import re
from collections.abc import Collection, Iterator, Sequence

from retiphy.plugins.formats.lines import check_names
from retiphy.plugins.formats.nexus.commands import Block
from retiphy.toolkit import check_taxa


class Taxa:
    """The names that a file has declared, if any. Other blocks may spell them more loosely."""

    def __init__(self, names: Sequence[str] = (), count: int | None = None) -> None:
        self.names = tuple(names)
        self.count = len(names) or count
        numbers = {str(number): name for number, name in enumerate(names, 1)}
        self._loose = numbers | {loosely(name): name for name in names}
        self._exact = set(names)

    def __contains__(self, name: str) -> bool:
        return name in self._exact

    def find(self, label: str) -> str | None:
        """The declared name that a label means: by its spelling, or else by its number."""
        return label if label in self._exact else self._loose.get(loosely(label))


def loosely(name: str) -> str:
    """NEXUS takes an underscore for a space, and pays no heed to case."""
    return name.replace("_", " ").casefold()


def read(block: Block) -> Taxa:
    """From a TAXA block, or from another that has TAXLABELS."""
    count = block.dimension("NTAX")
    check_taxa(count or 0)
    commands = block.find("TAXLABELS")
    labels = [f for command in commands for f in command.fields() if f.quoted or f.text != ","]
    if [label.text.lower() for label in labels] == ["_detect_"]:
        return Taxa(count=count)
    check_taxa(len(labels))
    check_names((label.text, label.line) for label in labels)
    if commands and count not in (None, len(labels)):
        raise commands[0].error(f"NTAX is {count:,}, but {len(labels):,} taxa are listed")
    return Taxa([label.text for label in labels], count)


def quote(name: str) -> str:
    """Underscores are quoted too, or they would stand for spaces."""
    plain = re.fullmatch(r"[A-Za-z][A-Za-z0-9.]*", name) and name.upper() not in ("END", "ENDBLOCK")
    return name if plain else "'" + name.replace("'", "''") + "'"


def confuse_phangorn(names: Sequence[str]) -> bool:
    """It splits names at spaces, quoted or not; but it reads into a comment of several lines."""
    return any(re.search(r"[\s,;\[\]'\"]", name) for name in names)


def write(names: Collection[str]) -> Iterator[str]:
    yield f"BEGIN TAXA;\nDIMENSIONS NTAX={len(names)};\nTAXLABELS"
    yield from (f"  {name}" for name in names)
    yield ";\nEND;"
