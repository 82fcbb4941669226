"""Telling what a table holds from its header and its first rows."""

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.matrices import characters, shapes
from retiphy.plugins.formats.tables.numbers import is_number, whole
from retiphy.plugins.formats.tables.sheet import Columns, Sheet
from retiphy.plugins.formats.tables.words.codes import look_like_codes
from retiphy.plugins.formats.tables.words.roles import position_of
from retiphy.plugins.formats.tables.words.wide import body_columns

_VALUES = (*usual.FORM, *usual.SEGMENTS, *usual.COGNATES)
# A wider table has languages or concepts across, even if one of them is named "word".
_MOST_LONG_COLUMNS = 60


def layout_of(sheet: Sheet, named: dict[str, str], file: InputFile, delimiter: str) -> str:
    if sheet.header[:3] == usual.SPLIT_COLUMNS:
        return "splits"
    if sheet.keys[0] == "recipient":
        return "plain"
    if not sheet.sample and not sheet.above:
        raise InputError("there are no rows below the header", line=sheet.line)
    if shapes.has_no_names(sheet) or shapes.has_same_names(sheet):
        return "distances"
    taxon = bool(named.get("taxon")) or sheet.has(usual.TAXON)
    concept = bool(named.get("concept")) or sheet.has(usual.ROLES["concept"])
    values = sheet.has(_VALUES) or any(named.get(r) for r in ("form", "segments", "cognates"))
    if taxon and concept and (len(sheet.header) <= _MOST_LONG_COLUMNS or _repeats_taxa(sheet)):
        return "plain" if sheet.has(("probability",)) and not named else _long(sheet)
    if shapes.pair_columns(sheet) or shapes.is_matrix(sheet):
        return "distances"
    if taxon or concept:
        layout = _wide(sheet, named)
        few = len(sheet.header) < 12 and not _pairs_codes_with_languages(sheet)
        return "long" if values and few else layout
    if sheet.keys[0] in usual.ROW_OF_WORDS and not named and _has_languages_across(sheet):
        return "wide"
    if values or named:
        return "long"
    body = [cell for row in sheet.sample for cell in row[1:]]
    if sheet.keys[0] in ("", *usual.NAME) and characters.all_symbols(body):
        return "characters"
    if file.extension == ".txt" and delimiter == "\t" and len(sheet.header) <= 3:
        firsts = {row[0] for row in sheet.sample if row}
        if not any(map(is_number, body)) and 2 * len(firsts) >= len(sheet.sample):
            return "one concept"
    return "plain"


def _repeats_taxa(sheet: Sheet) -> bool:
    columns = (sheet.columns[index] for index in sheet.columns.find(usual.TAXON)[:1])
    return all(2 * len(set(names)) <= len(names) for names in columns)


def _long(sheet: Sheet) -> str:
    """Rows of taxon, feature and value hold characters if 0 is among the values' few states."""
    values = [index for index, name in enumerate(sheet.keys) if name in ("value", "state")]
    if not values or sheet.has(set(_VALUES) - {"value"}):
        return "long"
    states = characters.all_symbols(sheet.columns[values[0]])
    return "characters" if states and "0" in states else "long"


def _has_languages_across(sheet: Sheet) -> bool:
    """Unlike a column of languages or concepts, one language's words seldom repeat."""
    table = sheet.columns
    given = [list(filter(None, table[index])) for index in range(len(sheet.header))]
    varied = (2 * len(set(cells)) > len(cells) or look_like_codes(cells) for cells in given)
    return len(given) > 2 and set(sheet.keys[1:]).isdisjoint(_VALUES) and all(varied)


def _pairs_codes_with_languages(sheet: Sheet) -> bool:
    return sum(name.rstrip("0123456789") in usual.COGNATES for name in sheet.keys) > 1 and not (
        sheet.has((*usual.FORM, *usual.SEGMENTS, *usual.TAXON))
    )


def _wide(sheet: Sheet, named: dict[str, str]) -> str:
    """A table with names down one column holds words, states, or facts about those names."""
    table = sheet.columns
    label, by_language = label_column(table, named)
    others = body_columns(table, label, by_language)
    cells = {cell for index in others for cell in table[index]}
    states = characters.all_symbols(cells)
    if not by_language:
        return "characters" if states == {"0", "1"} else "wide" if len(others) > 1 else "plain"
    if not others or any(is_number(cell) and "." in whole(cell) for cell in cells):
        return "plain"
    linguistic = table.keys[label] not in ("taxon", "taxa", "taxonname", "species")
    if states and (not linguistic or "0" in states):
        return "characters"
    if len(others) < 2:
        return "plain"
    return "wide" if linguistic or look_like_codes(cells) else "plain"


def label_column(table: Columns, named: dict[str, str]) -> tuple[int, bool]:
    """The column that names each row, and whether it names languages."""
    for role in ("concept", "taxon"):
        if named.get(role):
            return position_of(named[role], table), role == "taxon"
    concepts, taxa = table.find(usual.CONCEPT), table.find(usual.TAXON)
    if taxa and (not concepts or min(taxa) < min(concepts)):
        return taxa[0], True
    return (concepts or [0])[0], False
