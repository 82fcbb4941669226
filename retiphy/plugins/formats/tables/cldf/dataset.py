"""The tables of a CLDF data set, with columns found by their meaning."""

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import TYPE_CHECKING

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables.cells import key
from retiphy.plugins.formats.tables.delimited import find_delimiter, split_lines, split_rows
from retiphy.plugins.formats.tables.sheet import Columns, Sheet
from retiphy.plugins.formats.tables.sniffing import is_cldf
from retiphy.toolkit import listing

if TYPE_CHECKING:
    from retiphy.plugins.formats.tables.cldf.metadata import Description

# What CLDF assumes where there is no metadata.
DEFAULT_FILES = {
    "FormTable": "forms.csv",
    "ValueTable": "values.csv",
    "LanguageTable": "languages.csv",
    "ParameterTable": "parameters.csv",
    "CognateTable": "cognates.csv",
    "CognatesetTable": "cognatesets.csv",
    "BorrowingTable": "borrowings.csv",
}
DEFAULT_COLUMNS = {
    "id": "ID",
    "languageReference": "Language_ID",
    "parameterReference": "Parameter_ID",
    "codeReference": "Code_ID",
    "formReference": "Form_ID",
    "cognatesetReference": "Cognateset_ID",
    "targetFormReference": "Target_Form_ID",
    "sourceFormReference": "Source_Form_ID",
}


class Component(Columns):
    """One table: as its metadata says or, if a spreadsheet has saved it otherwise, as any table."""

    def __init__(self, file: InputFile, description: "Description | None") -> None:
        self.path, self._description = file.path, description
        with faults_in(file.path):
            if not (found := description and description.header_and_rows(file)):
                lines = split_lines(file.text)
                sheet = Sheet(split_rows(lines, find_delimiter(lines) or ","), file)
                sheet.note_title(file)
                found = sheet.header, sheet.rows
            super().__init__(*found)
            if self.short_lines:
                line = self.short_lines[0]
                raise InputError("this row has fewer cells than the header", line=line)

    def _clean(self, index: int, cells: list[str]) -> list[str]:
        if self._description:
            return self._description.values(self.names[index], cells)
        return super()._clean(index, cells)

    def name_of(self, term: str) -> str:
        declared = self._description and self._description.name_of(term)
        return declared or DEFAULT_COLUMNS.get(term, term)

    def position(self, term: str) -> int | None:
        name = self.name_of(term)
        found = [self.names.index(name)] if name in self.names else self.find([key(name)])
        return min(found, default=None)

    def separator(self, term: str) -> str:
        return self._description.separator(self.name_of(term)) if self._description else ""

    def items(self, term: str) -> list[tuple[int, str]]:
        """Each row with each of its values, of which a list has several."""
        cells = enumerate(self.optional(term))
        if not (mark := self.separator(term)):
            return list(cells)
        return [(row, item.strip()) for row, cell in cells for item in cell.split(mark)]

    def optional(self, term: str) -> list[str]:
        index = self.position(term)
        return [""] * len(self.lines) if index is None else self[index]

    def required(self, term: str) -> list[str]:
        if self.position(term) is None:
            raise InputError(f"the column {self.name_of(term)} is missing", self.path, 1)
        return self.optional(term)

    def ids(self) -> dict[str, int]:
        """Each row's position by its ID."""
        rows: dict[str, int] = {}
        for row, name in enumerate(self.required("id")):
            if rows.setdefault(name, row) != row:
                raise InputError(f"the ID {name!r} occurs twice", self.path, self.lines[row])
        return rows

    def rows_in(self, other: "Component", items: list[tuple[int, str]]) -> list[int]:
        """The row of another table that each item refers to."""
        ids = other.ids()
        if stray := next((item for item in items if item[1] not in ids), None):
            message = f"{stray[1]!r} is not an ID in {other.path.name}"
            raise InputError(message, self.path, self.lines[stray[0]])
        return [ids[name] for _, name in items]


class Dataset:
    def __init__(self, file: InputFile) -> None:
        self.file = file
        self.folder = file.path if file.path.is_dir() else file.path.parent
        if file.path.is_dir() and not metadata_in(self.folder) and (self.folder / "cldf").is_dir():
            self.folder /= "cldf"
        metadata = self._choose_metadata() if file.path.is_dir() else file
        self.described = describe(metadata) if metadata else {}
        self.urls = {name: table.url for name, table in self.described.items()} or {
            name: url for name, url in DEFAULT_FILES.items() if (self.folder / url).is_file()
        }
        file.companions += [self.folder / url for url in self.urls.values()]

    def open(self, name: str) -> Component | None:
        """A table by its component, or by its file's name if it has none."""
        if (url := self.urls.get(name)) is None:
            return None
        if "://" in url or "\0" in url or ".." in Path(url).parts or Path(url).is_absolute():
            raise InputError(f"the table {url!r} is outside the data set's folder")
        for path in self.folder / url, self.folder / f"{url}.zip":
            if path.is_file():
                return Component(self.file.beside(path), self.described.get(name))
        raise InputError("the metadata lists this table, but it is missing", self.folder / url)

    def _choose_metadata(self) -> InputFile | None:
        found = metadata_in(self.folder)
        if len(found) > 1:
            found = [path for path in found if "FormTable" in describe(InputFile(path))] or found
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
    """By the usual name, or else by what they hold."""
    others = (path for path in folder.glob("*.json") if path.is_file())
    return sorted(folder.glob("*-metadata.json")) or sorted(
        path for path in others if is_cldf(InputFile(path))
    )


def describe(metadata: InputFile) -> dict[str, "Description"]:
    # csvw takes half a second to import, which other tables should not pay.
    from retiphy.plugins.formats.tables.cldf.metadata import tables_in

    with faults_in(metadata.path):
        return tables_in(metadata)
