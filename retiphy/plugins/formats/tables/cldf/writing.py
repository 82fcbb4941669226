"""A CLDF wordlist: forms, languages, concepts and cognates, with their metadata."""

import csv
import io
import json
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import groupby, pairwise
from typing import Any

from retiphy import Result, Word, Wordlist
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.words.codes import Sets
from retiphy.plugins.formats.tables.words.writing import (
    Cells,
    morpheme_sets,
    numbered,
    with_other_columns,
)

_TERMS = "http://cldf.clld.org/v1.0/terms.rdf#"
_IDENTIFIER = re.compile(r"[a-zA-Z0-9_\-]+")
_GLOTTOCODE = re.compile(r"([a-z0-9]{4}[1-9][0-9]{3})?")
_FORMS = {"Language_ID": "languageReference", "Parameter_ID": "parameterReference"}
_FORMS |= {"Form": "form", "Segments": "segments"}
_COGNATES = {"Form_ID": "formReference", "Cognateset_ID": "cognatesetReference"}
_COGNATES |= {"Segment_Slice": "segmentSlice", "Alignment": "alignment"}
_LISTS = ("segments", "segmentSlice", "alignment")
_TARGETS = {"Language_ID": "languages", "Parameter_ID": "parameters", "Form_ID": "forms"}


def files_of(result: Result[Wordlist]) -> dict[str, bytes]:
    listed = result.value
    words = listed.words
    own_ids = listed.attributes.get("ID", {})
    language = dict(zip(listed.taxa, _ids([own_ids.get(t, t) for t in listed.taxa]), strict=True))
    concept = dict(zip(listed.concepts, _ids(listed.concepts), strict=True))
    sets = numbered(words, list(map(morpheme_sets, words)))
    forms: Cells = {
        "ID": _ids([dict(word.annotations).get("ID", "") for word in words]),
        "Language_ID": [language[word.taxon] for word in words],
        "Parameter_ID": [concept[word.concept] for word in words],
        "Form": [word.form for word in words],
        "Segments": [" ".join(word.segments) for word in words],
        "Loan": ["true" if word.loan else "" for word in words],
        "Donor": [word.donor for word in words],
    }
    required = {name: forms[name] for name in ("ID", "Language_ID", "Parameter_ID", "Form")}
    forms = required | with_other_columns(forms, replace(listed, attributes={}))
    if any(irregular := ["" in own or len(set(own)) < len(own) for own in sets]):
        spelt = (" ".join(label or "0" for label in own) for own in sets)
        forms[usual.MORPHEME_SETS] = [own * odd for own, odd in zip(spelt, irregular, strict=True)]
    tables = {
        "forms": ("FormTable", forms, _FORMS),
        "languages": ("LanguageTable", *_languages(listed, language)),
        "parameters": (
            "ParameterTable",
            {"ID": list(concept.values()), "Name": list(concept)},
            {"Name": "name"},
        ),
    }
    if listed.is_coded:
        tables["cognates"] = "CognateTable", _cognates(listed, forms["ID"], sets), _COGNATES
    metadata = {
        "@context": ["http://www.w3.org/ns/csvw", {"@language": "en"}],
        "dc:conformsTo": _TERMS + "Wordlist",
        "dialect": {"commentPrefix": None},
        "tables": [_described(name, *table) for name, table in tables.items()],
    }
    files = {f"{name}.csv": _csv(cells) for name, (_, cells, _) in tables.items()}
    text = json.dumps(metadata, indent=2, ensure_ascii=False)
    return files | {"cldf-metadata.json": f"{text}\n".encode()}


def _ids(names: Sequence[str]) -> list[str]:
    """The names themselves if CLDF allows them all, and else numbers."""
    if len(set(filter(_IDENTIFIER.fullmatch, names))) == len(names):
        return list(names)
    return [str(number) for number in range(1, len(names) + 1)]


def _languages(listed: Wordlist, ids: Mapping[str, str]) -> tuple[Cells, dict[str, str]]:
    """A column gets its CLDF meaning only if all its cells are valid for it."""
    cells: Cells = {"ID": list(ids.values()), "Name": list(ids)}
    terms = {"Name": "name"}
    for name, values in listed.attributes.items():
        own = [values.get(taxon, "") for taxon in ids]
        if cells.setdefault(name, own) != own:
            cells[f"{name}_in_source"] = own
        term = name.casefold()
        limit = {"latitude": 90, "longitude": 180}.get(term)
        if term not in terms.values() and (
            (limit and all(_within(cell, limit) for cell in own if cell))
            or (term == "glottocode" and all(map(_GLOTTOCODE.fullmatch, own)))
        ):
            terms[name] = term
    return cells, terms


def _within(cell: str, limit: int) -> bool:
    return bool(re.fullmatch(r"-?\d+(\.\d+)?", cell)) and abs(float(cell)) <= limit


def _cognates(listed: Wordlist, ids: list[str], sets: list[Sets]) -> Cells:
    rows = [
        (form, *judgement)
        for form, word, own in zip(ids, listed.words, sets, strict=True)
        for judgement in _judgements(word, own)
    ]
    cells = dict(zip(_COGNATES, map(list, zip(*rows, strict=True)), strict=True))
    if listed.automatic_cognates:
        cells["Cognate_Detection_Method"] = ["automatic"] * len(rows)
    return {"ID": _ids([""] * len(rows))} | {name: own for name, own in cells.items() if any(own)}


def _judgements(word: Word, sets: Sets) -> Iterator[tuple[str, str, str]]:
    """Each set with its part of the word, if it is a morpheme's, and that part's alignment."""
    breaks = [-1, *(at for at, sign in enumerate(word.segments) if sign == "+"), len(word.segments)]
    slices = [f"{start + 2}:{stop}" for start, stop in pairwise(breaks)]
    rows = [" ".join(row) for is_break, row in groupby(word.alignment, "+".__eq__) if not is_break]
    if not 1 < len(sets) == len(slices):
        slices, rows = [""] * len(sets), [" ".join(word.alignment)] * len(sets)
    rows = rows if len(rows) == len(sets) else [""] * len(sets)
    return (judgement for judgement in zip(sets, slices, rows, strict=True) if judgement[0])


def _described(name: str, component: str, cells: Cells, terms: Mapping[str, str]) -> dict[str, Any]:
    columns: list[dict[str, Any]] = []
    for title in cells:
        is_name = re.fullmatch(r"[A-Za-z0-9]\w*", title, re.ASCII)
        column = {"name" if is_name else "titles": title, "datatype": "string"}
        if term := {"ID": "id", **terms}.get(title):
            column["propertyUrl"] = _TERMS + term
        if term in _LISTS:
            column["separator"] = " "
        if term in ("latitude", "longitude"):
            column["datatype"] = "decimal"
        columns.append(column)
    keys = [
        {
            "columnReference": [own],
            "reference": {"resource": f"{to}.csv", "columnReference": ["ID"]},
        }
        for own, to in _TARGETS.items()
        if own in terms
    ]
    schema = {"columns": columns, "primaryKey": ["ID"], "foreignKeys": keys}
    return {"url": f"{name}.csv", "dc:conformsTo": _TERMS + component, "tableSchema": schema}


def _csv(cells: Cells) -> bytes:
    text = io.StringIO()
    rows = [list(cells), *zip(*cells.values(), strict=True)]
    csv.writer(text).writerows(rows)
    return text.getvalue().encode()
