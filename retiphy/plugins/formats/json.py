"""retiphy's own results: a value, with its provenance, fit, notes, findings and groups."""

from typing import Any, BinaryIO

from retiphy import Data, DistanceMatrix, InputFile, Result, SplitSystem
from retiphy.toolkit import SCHEMA, from_json, to_dict, to_json

# These lists get a line for each item.
_LONG = {"words", "states", "matrix", "trees", "splits", "events", "rows", "parts"}


def read(file: InputFile) -> Data:
    value, history = from_json(file.text)
    file.saved.update(history)
    return value


def write(result: Result[Data], stream: BinaryIO, _: object) -> None:
    opening = b"{"
    for key, value in _document(result).items():
        stream.write(b"%s\n %s: " % (opening, to_json(key)))
        if key in _LONG and len(value):
            for index, item in enumerate(value):
                stream.write(b"%s\n  %s" % (b"," if index else b"[", to_json(item)))
            stream.write(b"\n ]")
        else:
            stream.write(to_json(value))
        opening = b","
    stream.write(b"\n}\n")


def _document(result: Result[Data]) -> dict[str, Any]:
    value = result.value
    document: dict[str, Any] = {"schema": SCHEMA}
    if isinstance(value, DistanceMatrix):  # As lists, its rows would take four times the memory.
        document |= {"kind": value.kind, "taxa": value.taxa, "matrix": value.matrix}
        document |= {"attributes": value.attributes} if value.attributes else {}
    else:
        document |= to_dict(value)
    if result.fit is not None or isinstance(value, SplitSystem):
        document["fit"] = result.fit
    document |= {"notes": result.notes, "findings": result.findings}
    if result.groups:
        document["groups"] = result.groups
    return document | {"provenance": result.provenance}
