"""Handing a table to the reader of its layout."""

from collections.abc import Iterable

from retiphy import CharacterMatrix, Data, InputError, InputFile, Table
from retiphy.plugins.formats.tables import TableOptions, plain
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cldf import reading as cldf
from retiphy.plugins.formats.tables.delimited import (
    Row,
    find_delimiter,
    split_lines,
    split_rows,
    without_collection,
)
from retiphy.plugins.formats.tables.layouts import label_column, layout_of
from retiphy.plugins.formats.tables.matrices import characters, distances, shapes
from retiphy.plugins.formats.tables.numbers import NumberReader
from retiphy.plugins.formats.tables.sheet import Columns, Sheet, require_names
from retiphy.plugins.formats.tables.words import long, wide
from retiphy.plugins.formats.tables.words.roles import named_columns
from retiphy.toolkit import listing


def read_text(file: InputFile) -> Data:
    options = file.options(TableOptions)
    if _layout(file) == "auto" and (dataset := cldf.dataset_of_forms(file)):
        file.notes.append(
            "This is the main table of a CLDF data set, so its other tables are read too."
        )
        return cldf.read(file.beside(dataset))
    if "\0" in file.text:
        line = file.text.count("\n", 0, file.text.index("\0")) + 1
        raise InputError("a table cannot hold a NUL character; see --encoding", line=line)
    lines = split_lines(file.text)
    delimiter = {"tab": "\t", "\\t": "\t"}.get(options.delimiter or "", options.delimiter)
    delimiter = delimiter or find_delimiter(lines)
    if _layout(file) == "plain" and not (delimiter and _divides(delimiter, lines)):
        lines, delimiter = ["\t".join(line.rsplit(maxsplit=1)) for line in lines], "\t"
    if delimiter is None:
        raise InputError("no tabs, commas or semicolons divide it into columns; see --delimiter")
    if len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"--delimiter takes one character or 'tab', not {delimiter!r}")
    return read_rows(split_rows(lines, delimiter), file, delimiter)


def _layout(file: InputFile) -> str:
    return "plain" if file.wanted is Table else file.options(TableOptions).table_layout


def _divides(delimiter: str, lines: list[str]) -> bool:
    """Whether it is in the upper half of the text, and not just in a footnote."""
    content = [line for line in lines if line.strip()]
    return any(delimiter in line for line in content[: len(content) // 2 + 1])


@without_collection()
def read_rows(rows: Iterable[Row], file: InputFile, delimiter: str = "") -> Data:
    layout, named = _layout(file), named_columns(file.options(TableOptions))
    sheet = Sheet(rows, file, is_plain=layout == "plain")
    if layout in ("auto", "distances"):
        shapes.put_names_first(sheet, file.notes)
    chosen = layout if layout != "auto" else layout_of(sheet, named, file, delimiter)
    # Where semicolons divide cells, a point may group thousands.
    data = _read(chosen, sheet, named, file, NumberReader(".," if delimiter == ";" else ","))
    sheet.note_title(file, data.taxa if chosen == "distances" else ())
    return data


def _read(
    layout: str, sheet: Sheet, named: dict[str, str], file: InputFile, numbers: NumberReader
) -> Data:
    is_guess = _layout(file) == "auto"
    match layout:
        case "long":
            return long.read(sheet.columns, file)
        case "wide" | "wide-forms" | "wide-cognates":
            label, by_language = label_column(sheet.columns, named, file)
            if by_language is None:
                raise InputError(
                    "the header does not tell whether each row is a language or a concept; "
                    "say which with --rows languages or --rows concepts",
                    line=sheet.line,
                )
            return wide.read(sheet.columns, label, file, by_language=by_language)
        case "one concept":
            return wide.read_one_concept(sheet, file)
        case "distances":
            return distances.read(sheet, numbers, file)
        case "characters":
            matrix = _read_characters(sheet.columns, named, file)
            if is_guess and "0" in matrix.symbols and not matrix.is_binary:
                file.notes.append(
                    "The cells are read as states, 0 among them. If they are cognate codes and "
                    "0 means 'not coded', use --table-layout wide-cognates (or long)."
                )
            return matrix
        case "splits":
            return plain.read_splits(sheet.columns)
    if is_guess and sheet.keys[0] != "recipient":
        file.notes.append(
            "The header fits no wordlist or matrix, so this is read as a plain table; "
            "--column ROLE=NAME, --rows or --table-layout says what it holds."
        )
    return plain.read_table(sheet)


def _read_characters(table: Columns, named: dict[str, str], file: InputFile) -> CharacterMatrix:
    values = table.find(("value", "state"))
    if values and (taxa := table.find(usual.TAXON)) and (features := table.find(usual.CONCEPT)):
        return characters.read_long(
            table[taxa[0]], table[features[0]], table[values[0]], table.lines
        )
    label, down_are_taxa = label_column(table, named, file)
    by_language = down_are_taxa is not False
    others = wide.body_columns(table, label, by_language)
    names, down = [table.names[index] for index in others], table[label]
    if aside := sorted(set(table.names) - {"", table.names[label], *names}):
        file.notes.append(f"These columns are not read as states: {listing(aside)}.")
    require_names(down, "name", table.lines)
    if table.short_lines:
        raise InputError("this row has fewer cells than the header", line=table.short_lines[0])
    columns = [table[index] for index in others]
    if by_language:
        return characters.read(down, names, columns)
    return characters.read(names, down, [list(row) for row in zip(*columns, strict=True)], down)
