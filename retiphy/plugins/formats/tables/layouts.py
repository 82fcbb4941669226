"""Telling what a table holds from its header and its first rows."""

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.matrices import characters, shapes
from retiphy.plugins.formats.tables.numbers import is_number, whole
from retiphy.plugins.formats.tables.sheet import Columns, Sheet, position_of
from retiphy.plugins.formats.tables.words.codes import look_like_codes
from retiphy.plugins.formats.tables.words.wide import body_columns

_FORMS = (*usual.FORM, *usual.SEGMENTS)
# A wider table has languages or concepts across, even if one of them is named "word".
_MOST_LONG_COLUMNS = 60


def layout_of(sheet: Sheet, named: dict[str, str], file: InputFile, delimiter: str) -> str:
    options = file.options(TableOptions)
    if sheet.header[:3] == usual.SPLIT_COLUMNS:
        return "splits"
    if sheet.keys[0] == "recipient" or (sheet.keys[0] == "taxon" and sheet.has(["probability"])):
        return "long" if named else "plain"
    if not sheet.sample and not sheet.above:
        raise InputError("there are no rows below the header", line=sheet.line)
    if options.similarities or shapes.has_no_names(sheet) or shapes.has_same_names(sheet):
        return "distances"
    if options.rows:
        return _wide(sheet.columns, named, file, unknown="wide")
    taxon = bool(named.get("taxon")) or sheet.has(usual.TAXON)
    concept = bool(named.get("concept")) or sheet.has(usual.ROLES["concept"])
    if taxon and concept and (len(sheet.header) <= _MOST_LONG_COLUMNS or _repeats_taxa(sheet)):
        return _long(sheet)
    if shapes.pair_columns(sheet) or shapes.is_matrix(sheet):
        return "distances"
    forms = not set(sheet.keys[1:]).isdisjoint(_FORMS) or bool({"form", "segments"} & set(named))
    forms |= taxon and sum(name in usual.COGNATES for name in sheet.keys) == 1
    if (taxon or concept) and not (forms and len(sheet.header) < 12):
        return _wide(sheet.columns, named, file, unknown="plain")
    if forms or named or sheet.has(usual.COGNATES):
        return "long"
    body = [cell for row in sheet.sample for cell in row[1:]]
    if sheet.keys[0] in ("", *usual.NAME) and characters.all_symbols(body):
        return "characters"
    is_text = 2 * sum(map(is_number, body)) <= len(body)
    if sheet.keys[0] in usual.CORNERS and len(sheet.header) > 2 and is_text:
        return "wide"
    if file.extension == ".txt" and delimiter == "\t" and len(sheet.header) <= 3:
        firsts = {row[0] for row in sheet.sample if row}
        if not any(map(is_number, body)) and 2 * len(firsts) >= len(sheet.sample):
            return "one concept"
    return "plain"


def _repeats_taxa(sheet: Sheet) -> bool:
    columns = (sheet.columns[index] for index in sheet.columns.find(usual.TAXON)[:1])
    return all(2 * len(set(names)) <= len(names) for names in columns)


def _long(sheet: Sheet) -> str:
    """Rows of taxon, feature and value hold characters if 0 or + is among the few states."""
    values = sheet.columns.find(("value", "state"))
    if not values or sheet.has({*_FORMS, *usual.COGNATES} - {"value"}):
        return "long"
    states = characters.all_symbols(sheet.columns[values[0]])
    return "characters" if states and states & {"0", "+"} else "long"


def _wide(table: Columns, named: dict[str, str], file: InputFile, unknown: str) -> str:
    """A table with names down one column holds words, states, or facts about those names."""
    label, by_language = label_column(table, named, file)
    others = body_columns(table, label, bool(by_language))
    cells = {cell for index in others for cell in table[index]}
    states = characters.all_symbols(cells)
    linguistic = table.keys[label] not in ("taxon", "taxa", "taxonname", "species")
    if states in ({"0", "1"}, {"+"}) or (
        states and by_language and ("0" in states or not linguistic)
    ):
        return "characters"
    measured = by_language and any(is_number(cell) and "." in whole(cell) for cell in cells)
    is_words = len(others) > 1 and not measured and (linguistic or look_like_codes(cells))
    return "wide" if is_words else unknown


def label_column(table: Columns, named: dict[str, str], file: InputFile) -> tuple[int, bool | None]:
    """The column that names each row, and whether it names languages, where that is known."""
    for role in ("concept", "taxon"):
        if named.get(role):
            return position_of(named[role], table.names), role == "taxon"
    rows = file.options(TableOptions).rows
    concepts = table.find(usual.CONCEPT) if rows != "languages" else []
    taxa = table.find(usual.TAXON) if rows != "concepts" else []
    if taxa and (not concepts or min(taxa) < min(concepts)):
        return taxa[0], True
    if concepts:
        return concepts[0], False
    # Unnamed columns on the left run from the group to the name.
    unnamed = next((at for at, name in enumerate(table.names) if name), 0)
    return max(unnamed - 1, 0), rows == "languages" if rows else None
