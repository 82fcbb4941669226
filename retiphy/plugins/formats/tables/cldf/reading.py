"""CLDF wordlists: forms, with their languages, concepts, cognate sets and borrowings."""

from collections import Counter
from dataclasses import replace
from pathlib import Path

from retiphy import CharacterMatrix, InputError, InputFile, Word, Wordlist
from retiphy.plugins.formats.tables.cells import composed, is_missing
from retiphy.plugins.formats.tables.cldf import judgements
from retiphy.plugins.formats.tables.cldf.dataset import (
    DEFAULT_FILES,
    Component,
    Dataset,
    describe,
    faults_in,
    metadata_in,
)
from retiphy.plugins.formats.tables.delimited import without_collection
from retiphy.plugins.formats.tables.matrices import characters
from retiphy.plugins.formats.tables.words.entries import build
from retiphy.plugins.formats.tables.words.long import keep_other_columns, read_entries
from retiphy.plugins.formats.tables.words.roles import find_roles

_TERMS = {
    "taxon": "languageReference",
    "concept": "parameterReference",
    "form": "form",
    "segments": "segments",
    "cognates": "cognatesetReference",
    "alignment": "alignment",
}
_MAIN_TABLES = ("FormTable", "ValueTable")
_UNKNOWN = ("", "?", "NA")


def dataset_of_forms(file: InputFile) -> Path | None:
    """If this file is a data set's main table, that set's metadata or, without any, its folder."""
    folder, name = file.path.parent, file.path.name
    # Every table is asked this, so the metadata is read only if it mentions the file.
    for path in filter(Path.is_file, sorted(folder.glob("*metadata.json"))):
        try:
            if name.encode() in (metadata := InputFile(path)).content:
                urls = {table.url: component for component, table in describe(metadata).items()}
                if urls.get(name) in _MAIN_TABLES:
                    return path
        except InputError as error:
            if name in map(DEFAULT_FILES.get, _MAIN_TABLES):
                message = f"{error.message}; --table-layout long reads {name} alone"
                raise InputError(message, path, error.line) from None
    if name == "forms.csv" and "Language_ID" in file.head and not metadata_in(folder):
        present = sum((folder / url).is_file() for url in DEFAULT_FILES.values())
        return folder if present > 1 else None
    return None


@without_collection()
def read(file: InputFile) -> Wordlist | CharacterMatrix:
    dataset = Dataset(file)
    if forms := dataset.open("FormTable"):
        return _wordlist(forms, dataset)
    if values := dataset.open("ValueTable"):
        return _structures(values, dataset)
    raise InputError("this is not a CLDF wordlist: there is no form table (forms.csv)")


def _structures(values: Component, dataset: Dataset) -> CharacterMatrix:
    """A structure data set's features are characters."""
    taxa, features = values.required("languageReference"), values.required("parameterReference")
    attributes = {}
    if languages := dataset.open("LanguageTable"):
        taxa = _named(list(enumerate(taxa)), values, languages, "taxon", dataset.file)
        attributes = _attributes(languages)
    has_codes = any(values.optional("codeReference")) and not any(values.optional("value"))
    term = "codeReference" if has_codes else "value"
    values.required(term)
    rows, cells = zip(*values.items(term), strict=True) if values.lines else ((), ())
    if dataset.described and "+" not in cells:
        # The metadata says what is missing, so "none" and "-" are states like any other.
        cells = tuple(f"state {c}" if is_missing(c) and c not in _UNKNOWN else c for c in cells)
    with faults_in(values.path):
        matrix = characters.read_long(
            [taxa[row] for row in rows],
            [features[row] for row in rows],
            list(cells),
            [values.lines[row] for row in rows],
        )
    return matrix.with_attributes(attributes)


def _wordlist(forms: Component, dataset: Dataset) -> Wordlist:
    listed = dataset.open("CognatesetTable")
    if listed and "0" in listed.optional("id") and "uncoded" not in dataset.file.given:
        dataset.file = replace(dataset.file, given={**dataset.file.given, "uncoded": ("none",)})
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
    if mark := forms.separator("segments").strip():
        entries.segments = [cell.replace(mark, " ") for cell in entries.segments]
    if not any(entries.segments):
        file.read_from.pop("segments", None)
    if roles["taxon"] == declared.get("taxon") and (languages := dataset.open("LanguageTable")):
        entries.taxa = _named(list(enumerate(entries.taxa)), forms, languages, "taxon", file)
        entries.attributes = _attributes(languages)
    if not dataset.described:
        entries.respell(file.notes)
    words = judgements.judged_words(entries, forms, roles, dataset)
    if roles["concept"] == declared.get("concept"):
        # A form with several concepts is a word for each.
        several = forms.separator("parameterReference")
        items = forms.items("parameterReference") if several else list(enumerate(entries.concepts))
        names = [name for _, name in items]
        if table := dataset.open("ParameterTable"):
            names = _named(items, forms, table, "concept", file)
        pairs = zip((words[row] for row, _ in items), names, strict=True)
        words = [Word(word.taxon, name, *word[2:]) for word, name in pairs]
    return build(entries, file, words)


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
    items: list[tuple[int, str]], source: Component, table: Component, role: str, file: InputFile
) -> list[str]:
    names = _names(table)
    if any(table.optional("name")):
        file.read_from[role] = f"{table.path.name}, column Name"
    return [names[row] for row in source.rows_in(table, items)]


def _attributes(languages: Component) -> dict[str, dict[str, str]]:
    """Coordinates get their usual names, whatever the table calls them."""
    renamed = {languages.position(term): term.title() for term in ("latitude", "longitude")}
    names, attributes = _names(languages), {}
    for index, column in enumerate(languages.names):
        values = {name: cell for name, cell in zip(names, languages[index], strict=True) if cell}
        if values and index != languages.position("name"):
            attributes[renamed.get(index, column)] = values
    return attributes
