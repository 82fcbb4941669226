"""Excel and OpenDocument workbooks."""

import io
from collections.abc import Iterator
from dataclasses import replace
from datetime import date

from python_calamine import CalamineSheet, CalamineWorkbook, MergedCellsNotSupported, SheetTypeEnum

from retiphy import Data, InputError, InputFile, Table
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.delimited import Row
from retiphy.plugins.formats.tables.reading import read_rows
from retiphy.toolkit import listing, unknown


def read(file: InputFile) -> Data:
    """The named sheet, else the first that holds a wordlist or a matrix, else the first."""
    sheets = _sheets(file.content)
    wanted = file.options(TableOptions).sheet
    if wanted is not None and wanted not in sheets:
        raise unknown("sheet", wanted, sheets)
    if not sheets:
        raise InputError("the workbook is empty")
    names = [wanted] if wanted else list(sheets)
    chosen = next((name for name in names if _holds_data(sheets[name], file)), names[0])
    try:
        data = read_rows(_rows(sheets[chosen]), file)
    except InputError as error:
        raise InputError(f"in the sheet {chosen!r}, {error.message}", line=error.line) from None
    file.read_from["sheet"] = chosen
    if others := [repr(name) for name in names if name != chosen]:
        file.notes.append(f"Read the sheet {chosen!r}, not {listing(others, 'or')}; see --sheet.")
    return data


def _sheets(content: bytes) -> dict[str, list[list[object]]]:
    try:
        workbook = CalamineWorkbook.from_filelike(io.BytesIO(content))
        names = [s.name for s in workbook.sheets_metadata if s.typ == SheetTypeEnum.WorkSheet]
        sheets = {name: _sheet(workbook, name) for name in names}
        return {name: _cells(sheet) for name, sheet in sheets.items() if sheet.height}
    except (KeyboardInterrupt, SystemExit):
        raise
    except BaseException as error:  # A panic in the library's Rust is not an Exception.
        raise InputError(f"the workbook is damaged, protected or too large: {error}") from None


def _sheet(workbook: CalamineWorkbook, name: str) -> CalamineSheet:
    try:
        return workbook.get_sheet_by_name(name, load_merged_cells=True)
    except MergedCellsNotSupported:  # In OpenDocument.
        return workbook.get_sheet_by_name(name, load_merged_cells=False)


def _cells(sheet: CalamineSheet) -> list[list[object]]:
    """A cell that is merged down a column, as a concept is beside synonyms, fills its rows."""
    cells: list[list[object]] = [list(row) for row in sheet.to_python(skip_empty_area=False)]
    for (top, column), (bottom, _) in sheet.merged_cell_ranges or ():
        for row in cells[top + 1 : bottom + 1] if column < len(cells[0]) else ():
            row[column] = cells[top][column]
    return cells


def _holds_data(cells: list[list[object]], file: InputFile) -> bool:
    """Judged by its header, so that a fault further down is reported and not passed over."""
    trial = replace(file, notes=[], read_from={})
    try:
        wide = any(sum(cell != "" for cell in row) > 1 for row in cells[:60])
        return wide and not isinstance(read_rows(_rows(cells[:60]), trial), Table)
    except InputError:
        return len(cells) > 1 and len(cells[0]) > 2


def _rows(cells: list[list[object]]) -> Iterator[Row]:
    for line, row in enumerate(cells, 1):
        texts = [_text(cell) for cell in row]
        yield Row(line, texts, texts[0].startswith(("#", "@")))


def _text(cell: object) -> str:
    if isinstance(cell, float) and cell.is_integer() and abs(cell) < 1e15:
        return str(int(cell))
    if isinstance(cell, bool):
        return str(cell).lower()
    return cell.isoformat() if isinstance(cell, date) else str(cell)
