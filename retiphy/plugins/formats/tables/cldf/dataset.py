"""The tables of a CLDF data set, with columns found by their meaning."""

import csv
import io
import json
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.cells import key
from retiphy.plugins.formats.tables.delimited import Row, find_delimiter, split_lines, split_rows
from retiphy.plugins.formats.tables.sheet import Columns, Sheet
from retiphy.plugins.formats.tables.totals import Totals
from retiphy.toolkit import listing

# What CLDF assumes where there is no metadata.
DEFAULT_FILES = {
    "FormTable": "forms.csv",
    "ValueTable": "values.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CognateTable": "cognates.csv",
    "BorrowingTable": "borrowings.csv",
}
DEFAULT_COLUMNS = {
    "id": "ID",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "formReference": "Form_ID",
    "cognatesetReference": "Cognateset_ID",
    "targetFormReference": "Target_Form_ID",
    "sourceFormReference": "Source_Form_ID",
}


@dataclass(frozen=True)
class Description:
    """What the metadata says of one table."""

    url: str
    delimiter: str = ","
    # The column's name for each term of the CLDF ontology.
    terms: dict[str, str] = field(default_factory=dict)
    # By column name, what divides the items of a list.
    separators: dict[str, str] = field(default_factory=dict)


class Component(Columns):
    """One table."""

    def __init__(self, description: Description, file: InputFile) -> None:
        self.description, self.path = description, file.path
        with faults_in(file.path):
            super().__init__(*_header_and_rows(file, description))
            if self.short_lines:
                line = self.short_lines[0]
                raise InputError("this row has fewer cells than the header", line=line)

    def position(self, term: str) -> int | None:
        name = self.description.terms.get(term) or DEFAULT_COLUMNS.get(term, term)
        return next(iter(self.find([key(name)])), None)

    def optional(self, term: str) -> list[str]:
        index = self.position(term)
        return [""] * len(self.lines) if index is None else self[index]

    def required(self, term: str) -> list[str]:
        if self.position(term) is None:
            name = self.description.terms.get(term) or DEFAULT_COLUMNS.get(term, term)
            raise InputError(f"the column {name} is missing", self.path, 1)
        return self.optional(term)

    def ids(self) -> dict[str, int]:
        """Each row's position by its ID."""
        rows: dict[str, int] = {}
        for row, name in enumerate(self.required("id")):
            if rows.setdefault(name, row) != row:
                raise InputError(f"the ID {name!r} occurs twice", self.path, self.lines[row])
        return rows

    def rows_in(self, other: "Component", ids: dict[str, int], cells: list[str]) -> list[int]:
        """The row of another table that each cell refers to."""
        try:
            return [ids[cell] for cell in cells]
        except KeyError as error:
            line = self.lines[cells.index(error.args[0])]
            message = f"{error.args[0]!r} is not an ID in {other.path.name}"
            raise InputError(message, self.path, line) from None


class Dataset:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.folder = file.path if file.path.is_dir() else file.path.parent
        if file.path.is_dir() and not metadata_in(self.folder) and (self.folder / "cldf").is_dir():
            self.folder /= "cldf"
        metadata = file if file.path.is_file() else self._choose_metadata()
        self.tables = describe(metadata) if metadata else self._default_tables()
        file.companions += [self.folder / table.url for table in self.tables.values()]

    def open(self, name: str) -> Component | None:
        """A table by its component, or by its file's name if it has none."""
        if name not in self.tables:
            return None
        url = self.tables[name].url
        path = self.folder / url
        if "://" in url or "\0" in url or ".." in Path(url).parts or Path(url).is_absolute():
            raise InputError(f"the table {url!r} is outside the data set's folder")
        zipped = self.folder / f"{url}.zip"
        path = zipped if zipped.is_file() and not path.is_file() else path
        if not path.is_file():
            raise InputError("the metadata lists this table, but the file is missing", path)
        return Component(self.tables[name], self.file.beside(path))

    def _default_tables(self) -> dict[str, Description]:
        present = {c: url for c, url in DEFAULT_FILES.items() if (self.folder / url).is_file()}
        return {component: Description(url) for component, url in present.items()}

    def _choose_metadata(self) -> InputFile | None:
        found = metadata_in(self.folder)
        if len(found) > 1:
            trial = InputFile(self.folder, self.file.given)
            found = [path for path in found if "FormTable" in describe(trial.beside(path))] or found
        if len(found) > 1:
            names = listing([path.name for path in found], "or")
            raise InputError(f"the folder holds several data sets; give {names} as the input")
        return self.file.beside(found[0]) if found else None


@contextmanager
def faults_in(path: Path) -> Iterator[None]:
    """Blame this table for any error that names no file."""
    try:
        yield
    except InputError as error:
        raise InputError(error.message, error.path or path, error.line) from None


def metadata_in(folder: Path) -> list[Path]:
    return sorted(folder.glob("*-metadata.json"))


def describe(metadata: InputFile) -> dict[str, Description]:
    try:
        content = json.loads(metadata.text)
        return dict(_description(table, content.get("dialect")) for table in content["tables"])
    except json.JSONDecodeError as error:
        raise InputError(f"invalid JSON: {error.msg}", metadata.path, error.lineno) from None
    except (AttributeError, KeyError, TypeError, RecursionError):
        raise InputError("this is not CLDF metadata with a list of tables", metadata.path) from None


def _description(table: dict[str, Any], dialect: dict[str, Any] | None) -> tuple[str, Description]:
    url, columns = str(table["url"]), table.get("tableSchema", {}).get("columns", [])
    delimiter = (table.get("dialect") or dialect or {}).get("delimiter", ",")
    if not isinstance(delimiter, str) or len(delimiter) != 1 or delimiter in '"\r\n':
        raise InputError(f"the metadata's delimiter {delimiter!r} is not one character")
    terms = {c.get("propertyUrl", "").rpartition("#")[2]: str(c["name"]) for c in columns}
    separators = {str(c["name"]): str(c["separator"]) for c in columns if c.get("separator")}
    description = Description(url, delimiter, terms, separators)
    return table.get("dc:conformsTo", "").rpartition("#")[2] or Path(url).name, description


def _header_and_rows(file: InputFile, description: Description) -> tuple[list[str], Iterator[Row]]:
    """As the metadata says or, if a spreadsheet has saved it otherwise, as any table."""
    text = file.text
    rows = _rows(text, description.delimiter)
    first = text.lstrip().partition("\n")[0].split(description.delimiter)
    expected = map(key, [*DEFAULT_COLUMNS.values(), *description.terms.values()])
    if set(map(key, first)).intersection(expected) - {""}:
        return [name.strip() for name in next(rows, Row(1, [])).cells], rows
    lines = split_lines(text)
    rows = split_rows(lines, find_delimiter(lines) or description.delimiter)
    sheet = Sheet(rows, Totals(file.options(TableOptions).totals, file.notes))
    return sheet.header, sheet.rows()


def _rows(text: str, delimiter: str) -> Iterator[Row]:
    reader = csv.reader(io.StringIO(text), delimiter=delimiter, strict=True)
    try:
        for cells in reader:
            if "".join(cells).strip():
                yield Row(reader.line_num, cells)
    except csv.Error as error:
        raise InputError(f"invalid CSV: {error}", line=reader.line_num) from None
