"""Values as JSON. Each kind of data declares its own keys; the rest are the same for all."""

import re
from collections.abc import Mapping
from typing import Any

import msgspec
import numpy as np
from msgspec import Raw, Struct

from retiphy.core.basics.errors import InputError, InvalidData
from retiphy.core.basics.limits import check_taxa
from retiphy.core.data import Data
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed

SCHEMA = 1


class _Version(Struct):
    schema: int


class _Envelope(Struct):
    """What a result holds beside its value."""

    schema: int
    kind: str
    provenance: dict[str, Any] | None = None
    fit: float | None = None
    notes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    groups: dict[str, str] = {}


class _Header(Struct):
    kind: str
    taxa: tuple[str, ...]
    attributes: dict[str, dict[str, Any]] = {}


def to_dict(value: Data) -> dict[str, Any]:
    """A value's JSON form.

    Args:
        value: Data of any installed kind.

    >>> from retiphy import Table
    >>> to_dict(Table([{"taxon": "Irish"}]))["taxa"]
    ['Irish']
    """
    own = load(installed().kind_of(type(value)).to_json)(value)
    attributes = {"attributes": value.attributes} if value.attributes else {}
    return {"kind": value.kind, "taxa": list(value.taxa), **own, **attributes}


def decode(document: str | Raw) -> Data:
    """The value in a JSON object, such as a part of another value.

    Args:
        document: Its text.

    >>> decode('{"kind": "tree", "taxa": ["A", "B"], "newick": "(A,B);"}')
    <Tree: 2 taxa>
    """
    header = msgspec.json.decode(document, type=_Header)
    check_taxa(len(header.taxa))
    if header.kind not in installed().kinds:
        raise InputError(f"no plugin here declares the kind {header.kind!r}; see --plugin")
    kind = installed().kinds[header.kind]
    fields = msgspec.json.decode(document, type=load(kind.json_type))
    try:
        return load(kind.from_json)(fields).with_attributes(header.attributes)
    except (InputError, msgspec.MsgspecError):
        raise
    except (LookupError, TypeError, ValueError) as error:
        raise InvalidData(f"not valid {kind.name}: {type(error).__name__}: {error}") from None


def from_json(text: str) -> tuple[Data, dict[str, Any]]:
    """A result's value, and the rest of what it records.

    Args:
        text: A saved result.

    >>> from_json('{"schema": 1, "kind": "tree", "taxa": ["A", "B"], "newick": "(A,B);"}')[0]
    <Tree: 2 taxa>
    """
    try:
        version = msgspec.json.decode(text, type=_Version).schema
        if version != SCHEMA:
            advice = "; a newer retiphy wrote it, so upgrade" if version > SCHEMA else ""
            raise InputError(f"this result has schema {version}, not {SCHEMA}{advice}")
        history = msgspec.structs.asdict(msgspec.json.decode(text, type=_Envelope))
        if history["kind"] == "comparison":
            raise InputError("this is a comparison's summary; read a method's file beside it")
        return decode(text), history
    except msgspec.ValidationError as error:
        raise InputError(f"not a valid retiphy result: {error}") from None
    except msgspec.DecodeError as error:
        place = re.search(r" \(byte (\d+)\)", str(error))
        line = text.encode().count(b"\n", 0, int(place[1]) if place else None) + 1
        raise InputError(f"damaged JSON: {error}", line=line) from None
    except RecursionError:
        raise InputError("the JSON is nested too deeply") from None


def to_json(value: object) -> bytes:
    """Strict JSON, in which NaN and infinity become null.

    Args:
        value: Plain values and NumPy arrays, such as `to_dict` gives.

    >>> to_json({"lengths": np.array([1.5, np.nan])})
    b'{"lengths":[1.5,null]}'
    """
    return msgspec.json.encode(value, enc_hook=plain)


def plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    return dict(value) if isinstance(value, Mapping) else str(value)
