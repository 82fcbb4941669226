"""Reading which species each individual belongs to."""

import csv
from collections.abc import Callable, Sequence
from itertools import zip_longest
from pathlib import Path
from unicodedata import normalize

import retiphy
from retiphy import InputError, InputFile, Table
from retiphy.toolkit import counted, listing, match_names

_SPECIES_COLUMNS = ("species", "population", "pop", "taxon", "group")
# Dsuite's mark for an individual that is to be left out.
_LEFT_OUT = "xxx"


def read_species(path: Path, taxa: Sequence[str], note: Callable[[str], None]) -> dict[str, str]:
    """The individuals are in the column that names most of them. A header may name the other."""
    rows = [[cell.strip() for cell in row] for row in _rows(path) if "".join(row).strip()]
    columns = list(zip_longest(*rows, fillvalue=""))
    if len(columns) < 2:
        raise InputError("expected an individual and its species on each line", path)
    meant = match_names((cell for row in rows for cell in row), taxa)
    individuals = max(columns, key=lambda column: len({*map(meant.get, column)} - {None}))
    others = [column for column in columns if column is not individuals]
    others.sort(key=lambda column: 2 * column.count("") > len(column))
    titled = [c for title in _SPECIES_COLUMNS for c in others if c[0].casefold() == title]
    column = (titled or others)[0]
    # A species that is spelled in several ways takes the commonest.
    spellings = sorted(
        set(column), key=lambda spelling: (column.count(spelling), spelling.swapcase())
    )
    usual = {_plain(spelling): spelling for spelling in spellings}
    species_of: dict[str, str] = {}
    for written, spelling in zip(individuals, column, strict=True):
        name, species = meant.get(written), usual[_plain(spelling)]
        if name and species and species_of.setdefault(name, species) != species:
            raise InputError(f"{name!r} is both {species_of[name]!r} and {species!r}", path)
    if not (kept := {name: s for name, s in sorted(species_of.items()) if s != _LEFT_OUT}):
        raise InputError(f"it names none of the individuals, such as {taxa[0]!r}", path)
    if unlisted := sorted(set(taxa) - species_of.keys()):
        note(
            f"Left out {counted(len(unlisted), 'individual')} for which {path.name} gives no "
            f"species: {listing(unlisted, most=10)}."
        )
    return kept


def _plain(species: str) -> str:
    return normalize("NFKC", species).casefold().replace("_", " ").rstrip(".")


def _rows(path: Path) -> list[list[str]]:
    file = InputFile(path)
    if file.extension in (".xlsx", ".xls", ".ods"):
        table = retiphy.read(path, Table)
        cells = ([row.get(column) for column in table.columns] for row in table.rows)
        return [["" if c is None else str(c) for c in row] for row in (table.columns, *cells)]
    lines = [line for line in file.text.split("\n") if line.strip()]
    entries = [line for line in lines if line[0] != "#"]
    if all(":" in line.split(",")[0] and len(line.split(":")[0].split()) == 1 for line in entries):
        # ASTRAL's form: "species: one, another".
        listed = (line.split(":", 1) for line in entries)
        return [[name, species] for species, names in listed for name in names.split(",")]
    for delimiter in "\t;,":
        if all(delimiter in line for line in entries):
            return list(csv.reader(lines, delimiter=delimiter))
    return [line.split() for line in lines]
