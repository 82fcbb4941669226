"""CLDF wordlists: forms, with their languages, concepts, cognate sets and borrowings."""

from collections import Counter
from pathlib import Path

from retiphy import CharacterMatrix, InputError, InputFile, Wordlist
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.cells import composed
from retiphy.plugins.formats.tables.cldf import judgements
from retiphy.plugins.formats.tables.cldf.dataset import (
    DEFAULT_FILES,
    Component,
    Dataset,
    describe,
    faults_in,
    metadata_in,
)
from retiphy.plugins.formats.tables.matrices import characters
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.plugins.formats.tables.words.long import keep_other_columns, read_entries
from retiphy.plugins.formats.tables.words.roles import Roles, find_roles, named_columns

_TERMS = {
    "taxon": "languageReference",
    "concept": "parameterReference",
    "form": "form",
    "segments": "segments",
    "cognates": "cognatesetReference",
}


def dataset_of_forms(file: InputFile) -> Path | None:
    """If this file is a data set's form table, that set's metadata or, without any, its folder."""
    folder = file.path.parent
    if file.path.name == "forms.csv" and "Language_ID" in file.head and not metadata_in(folder):
        tables = sum((folder / name).is_file() for name in DEFAULT_FILES.values())
        return folder if tables > 1 else None
    for path in metadata_in(folder):
        try:
            forms = describe(InputFile(path)).get("FormTable")
        except InputError:
            continue
        if forms and forms.url == file.path.name:
            return path
    return None


def read(file: InputFile) -> Wordlist | CharacterMatrix:
    dataset = Dataset(file)
    if forms := dataset.open("FormTable"):
        entries, roles = _entries(forms, dataset)
        return _judged(entries, forms, roles, dataset)
    if values := dataset.open("ValueTable"):
        return _structures(values, dataset)
    raise InputError("this is not a CLDF wordlist: there is no form table (forms.csv)")


def _structures(values: Component, dataset: Dataset) -> CharacterMatrix:
    """A structure data set's features are characters."""
    taxa, features = values.required("languageReference"), values.required("parameterReference")
    if languages := dataset.open("LanguageTable"):
        taxa = _named(taxa, values, languages, "taxon", dataset.file)
    with faults_in(values.path):
        return characters.read_long(taxa, features, values.required("value"), values.lines)


def _entries(forms: Component, dataset: Dataset) -> tuple[Entries, Roles]:
    """The form table, with languages and concepts by name."""
    file = dataset.file
    declared = {
        role: at for role, term in _TERMS.items() if (at := forms.position(term)) is not None
    }
    with faults_in(forms.path):
        roles = find_roles(forms, file, declared)
        entries = read_entries(forms, roles, file)
        keep_other_columns(entries, forms, roles)
    for role, place in file.read_from.items():
        file.read_from[role] = f"{forms.path.name}, {place}"
    if "segments" in roles and (mark := _separator(forms, roles["segments"])):
        entries.segments = [cell.replace(mark, " ") for cell in entries.segments]
    if not any(entries.segments):
        file.read_from.pop("segments", None)
    if roles["taxon"] == declared.get("taxon") and (languages := dataset.open("LanguageTable")):
        entries.taxa = _named(entries.taxa, forms, languages, "taxon", file)
        entries.attributes = _attributes(languages, set(entries.taxa))
    if roles["concept"] == declared.get("concept") and (table := dataset.open("ParameterTable")):
        if mark := _separator(forms, roles["concept"]):
            _refuse_lists(entries.concepts, mark, forms)
        entries.concepts = _named(entries.concepts, forms, table, "concept", file)
    return entries, roles


def _judged(entries: Entries, forms: Component, roles: Roles, dataset: Dataset) -> Wordlist:
    """With the cognate sets and loans of the other tables, unless the user named a column."""
    file = dataset.file
    named = named_columns(file.options(TableOptions))
    in_forms = entries.cognates
    if "cognates" not in named:
        judgements.add_cognates(entries, forms, dataset)
    if "loan" not in named:
        judgements.add_loans(entries, forms, dataset)
    words = entries.words(file.notes)
    if in_forms and in_forms is not entries.cognates:
        column = forms.names[roles["cognates"]]
        words = judgements.complete(words, in_forms, column, entries.automatic, file)
    return build(entries, file, words)


def _separator(forms: Component, column: int) -> str:
    return forms.description.separators.get(forms.names[column], "").strip(" ")


def _refuse_lists(concepts: list[str], mark: str, forms: Component) -> None:
    for concept, line in zip(concepts, forms.lines, strict=True):
        if mark in concept:
            message = f"this form has several concepts ({concept}); give each a row of its own"
            raise InputError(message, forms.path, line)


def _names(table: Component) -> list[str]:
    """Each row's name where no other row has it, else its name and ID, or its ID alone."""
    ids, names = table.required("id"), table.optional("name")
    count = Counter(map(composed, names))
    chosen = [
        (name if count[composed(name)] == 1 else f"{name} ({own})") if name else own
        for own, name in zip(ids, names, strict=True)
    ]
    return chosen if len(set(map(composed, chosen))) == len(chosen) else ids


def _named(
    ids: list[str], forms: Component, table: Component, role: str, file: InputFile
) -> list[str]:
    names = _names(table)
    if any(table.optional("name")):
        file.read_from[role] = f"{table.path.name}, column Name"
    return [names[row] for row in forms.rows_in(table, table.ids(), ids)]


def _attributes(languages: Component, taxa: set[str]) -> dict[str, dict[str, str]]:
    names, attributes = _names(languages), {}
    for index, column in enumerate(languages.names):
        pairs = zip(names, languages[index], strict=True)
        values = {name: cell for name, cell in pairs if cell and name in taxa}
        if values and index != languages.position("name"):
            attributes[column] = values
    return attributes
