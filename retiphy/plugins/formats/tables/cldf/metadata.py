"""What CLDF's metadata says of each table, as csvw reads it."""

import csv
import io
import json
import warnings
from collections.abc import Iterator
from dataclasses import replace
from decimal import Decimal
from pathlib import Path
from typing import Any

import csvw

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables.cells import each
from retiphy.plugins.formats.tables.delimited import Row
from retiphy.plugins.formats.tables.remarks import note_left_out

# What csvw raises for metadata that makes no sense.
_FAULTS = (AssertionError, AttributeError, LookupError, RecursionError, TypeError, ValueError)


class Description:
    def __init__(self, table: csvw.Table, group: csvw.TableGroup) -> None:
        self.url: str = table.url.string
        self.component = str(table.common_props.get("dc:conformsTo", "")).rpartition("#")[2]
        self._dialect = table.dialect or group.dialect or csvw.Dialect()
        csv.reader([], **self._dialect.as_python_formatting_parameters())
        self._columns = {column.header: column for column in table.tableSchema.columns}
        terms = ((str(c.propertyUrl or ""), name) for name, c in self._columns.items())
        self._terms = {url.rpartition("#")[2]: name for url, name in terms}

    def name_of(self, term: str) -> str | None:
        """The column for a term of CLDF's ontology."""
        return self._terms.get(term)

    def separator(self, name: str) -> str:
        return (name in self._columns and self._columns[name].inherit("separator")) or ""

    def header_and_rows(self, file: InputFile) -> tuple[list[str], Iterator[Row]] | None:
        """None if the header has none of the columns."""
        rows = self._rows(file)
        virtual = [column for column in self._columns.values() if column.virtual]
        names = [name for name, column in self._columns.items() if not column.virtual]
        if self._dialect.header:
            titles = map(str.strip, next(rows, Row(1, [])).cells)
            columns = self._columns.items()
            names = [next((name for name, c in columns if c.has_title(t)), t) for t in titles]
            if self._columns.keys().isdisjoint(names):
                return None

        def completed(row: Row) -> Row:
            cells = dict(zip(names, row.cells, strict=False))
            return Row(row.line, [*row.cells, *(c.valueUrl.expand(**cells) for c in virtual)])

        return [*names, *map(str, virtual)], map(completed, rows) if virtual else rows

    def values(self, name: str, cells: list[str]) -> list[str]:
        """Text again, but with defaults filled in, nulls empty and numbers in their usual form."""
        if column := self._columns.get(name):
            mark, datatype = self.separator(name), column.inherit("datatype")
            # Most columns are text that can only be itself.
            is_text = not datatype or datatype.base == "string"
            if not is_text or any(column.inherit_null()) or column.inherit("default"):
                cells = each(lambda cell: _value(column, cell, mark), cells)
        return list(map(str.strip, cells))

    def _rows(self, file: InputFile) -> Iterator[Row]:
        """In csvw's dialect, but without its own reader, which is slow."""
        dialect, comments = self._dialect, []
        if not dialect.python_encoding.lower().startswith("utf-8"):
            file = replace(file, given={"encoding": dialect.python_encoding, **file.given})
        reader = csv.reader(io.StringIO(file.text), **dialect.as_python_formatting_parameters())
        skipped, mark, margin = dialect.skipRows, dialect.commentPrefix or (), dialect.skipColumns
        try:
            for cells in filter(any, reader):
                if reader.line_num <= skipped or cells[0].startswith(mark):
                    comments.append(Row(reader.line_num, cells))
                else:
                    yield Row(reader.line_num, cells[margin:] if margin else cells)
        except csv.Error as error:
            raise InputError(f"invalid CSV: {error}", line=reader.line_num) from None
        note_left_out(comments, f"comments of {file.path.name}", file)


def tables_in(metadata: InputFile) -> dict[str, Description]:
    """By component or, where they have none, by the file's name."""
    try:
        content = json.loads(metadata.text)
        # csvw would download a part that is given as an address.
        parts = (
            t.get(p) for t in (content, *content["tables"]) for p in ("tableSchema", "dialect")
        )
        if address := next((part for part in parts if isinstance(part, str)), None):
            raise InputError(f"part of the metadata is elsewhere, at {address}; put it in the file")
        with warnings.catch_warnings(action="ignore"):
            group = csvw.TableGroup.from_file(metadata.path.absolute(), content)
        tables = [Description(table, group) for table in group.tables]
    except json.JSONDecodeError as error:
        raise InputError(f"invalid JSON: {error.msg}", line=error.lineno) from None
    except InputError:
        raise
    except _FAULTS as error:
        why = f" ({error})" if str(error) else ""
        raise InputError(f"this is not valid CLDF metadata with a list of tables{why}") from None
    return {table.component or Path(table.url).name: table for table in tables}


def _value(column: csvw.Column, cell: str, separator: str) -> str:
    """A cell that breaks its column's rules stays as it is."""
    try:
        value = column.read(cell)
    except ValueError:
        return "" if cell in column.inherit_null() else cell
    if separator and isinstance(value, list):
        return separator.join(_text(item, "") for item in value if item is not None)
    return "" if value is None else _text(value, cell)


def _text(value: Any, written: str) -> str:
    if isinstance(value, bool):
        return str(value).lower()
    return str(value) if isinstance(value, str | int | float | Decimal) or not written else written
