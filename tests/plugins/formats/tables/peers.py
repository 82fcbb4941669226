"""CLDF as pycldf reads it."""

from collections import Counter, defaultdict
from unicodedata import normalize

import pycldf


def as_list(value):
    return value if isinstance(value, list) else [value]


def nfc(text):
    return normalize("NFC", text or "").strip()


def names_in(dataset, table):
    rows = list(dataset.iter_rows(table, "id", "name")) if table in dataset else []
    count = Counter(nfc(row["name"]) for row in rows)
    return {
        row["id"]: nfc(row["name"]) + f" ({row['id']})" * (count[nfc(row["name"])] > 1)
        for row in rows
    }


def words_of(metadata):
    """Each form's ID, language, concept, form and segments."""
    dataset = pycldf.Dataset.from_metadata(metadata)
    languages, concepts = (names_in(dataset, f"{name}Table") for name in ("Language", "Parameter"))
    terms = "id", "languageReference", "parameterReference", "form"
    return [
        (
            row["id"],
            languages.get(row["languageReference"], row["languageReference"]),
            concepts.get(concept, concept),
            nfc(row["form"]),
            tuple(nfc(" ".join(filter(None, row.get("Segments") or ()))).split()),
        )
        for row in dataset.iter_rows("FormTable", *terms)
        for concept in as_list(row["parameterReference"])
    ]


def sets_of(metadata):
    """The expert's cognate sets, by the form's ID."""
    dataset, sets = pycldf.Dataset.from_metadata(metadata), defaultdict(set)
    terms = "formReference", "cognatesetReference"
    for row in dataset.iter_rows("CognateTable", *terms) if "CognateTable" in dataset else ():
        if row["cognatesetReference"] and row.get("Cognate_Detection_Method") in (None, "expert"):
            sets[row["formReference"]].add(str(row["cognatesetReference"]))
    return sets


def values_of(metadata):
    """The values that each language has for each feature."""
    terms, values = ("languageReference", "parameterReference", "value"), defaultdict(set)
    for row in pycldf.Dataset.from_metadata(metadata).iter_rows("ValueTable", *terms):
        values[row[terms[0]], row[terms[1]]].update(as_list(row["value"]))
    return {place: given - {None} for place, given in values.items() if given - {None}}
