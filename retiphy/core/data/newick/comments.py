"""Annotations in comments: [&key=value,range={1,2}] as BEAST and FigTree write them, and NHX."""

import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from math import isfinite
from typing import Any, Self
from urllib.parse import quote, unquote

import numpy as np

from retiphy.core.data.base import Ints

# Our columns, under the names that FigTree and treeio know.
BEAST_NAMES = {"age": "height", "interval": "height_95%_HPD"}
# In a node's comments, this stands before those that follow its colon.
COLON = "\x01"

_NEXT_NODE = "\x00"
_KEY = re.compile(r'[&,]\s*+"?([^=,"\[\]{}&]++)"?=')
_ITEM = re.compile(r'"[^"]*+"|[{}=\[\]\x01]|[^\s,"{}=\[\]&\x01][^,{}=\[\]\x01]*+')
_OF_AN_EDGE = re.compile(
    r"(?i)(?:length|rate|posterior|prob|bootstrap|pp\d|[gs][CD]F\d?|[gs]N|b)(?![a-z])"
)
# These are fields of the tree itself.
_TYPED = {"support", "gamma", "label"}
_UNSAFE = re.compile(r"""["'\[\]{}=;\x00-\x1f]|%(?=[0-9A-F]{2})""")
_ESCAPE = re.compile(r"%(?:2[257]|3[BD]|[57][BD]|[01][0-9A-F])")
_BARE_KEY = re.compile(r"[\w.!]++(?:%_?HPD\w*+)?")
_DEEPEST = 20


@dataclass(frozen=True, eq=False, repr=False)
class Comments(Mapping[str, Mapping[int, Any]]):
    """Columns that are parsed when first used, since those of a posterior sample rarely are."""

    text: str
    # The node of each stretch of the text, or -1.
    nodes: Ints
    of_edges: bool

    def __getitem__(self, column: str) -> Mapping[int, Any]:
        return self._columns[column]

    def __iter__(self) -> Iterator[str]:
        return iter(self._columns)

    def __len__(self) -> int:
        return len(self._columns)

    def __bool__(self) -> bool:
        return True

    def __repr__(self) -> str:
        return repr(self._columns)

    def moved(self, number: Mapping[int, int]) -> Self:
        return replace(self, nodes=np.array([number.get(old, -1) for old in self.nodes.tolist()]))

    @cached_property
    def _columns(self) -> dict[str, dict[int, Any]]:
        columns: dict[str, dict[int, Any]] = {}
        for node, text in zip(self.nodes.tolist(), self.text.split(_NEXT_NODE), strict=True):
            for key, value, of_edge in pairs(text) if node >= 0 else ():
                if of_edge == self.of_edges and key not in _TYPED and value is not None:
                    key = (
                        f"{key} as written" if key in BEAST_NAMES and not _fits(key, value) else key
                    )
                    columns.setdefault(key, {}).setdefault(node, value)
        for ours, theirs in BEAST_NAMES.items():
            if dates := {n: v for n, v in columns.get(theirs, {}).items() if _fits(ours, v)}:
                columns.setdefault(ours, dates)
        return columns


def columns_in(comments: Mapping[int, str]) -> tuple[Comments | None, Comments | None]:
    """Those about nodes and those about edges, if any, from each node's comments."""
    nodes = sorted(comments)
    text = _NEXT_NODE.join([comments[node].replace(_NEXT_NODE, "") for node in nodes])
    before = re.sub(rf"{COLON}[^{_NEXT_NODE}]*+", "", text)
    sides = {bool(_OF_AN_EDGE.match(key)) for key in set(_KEY.findall(before)) - _TYPED}
    if COLON in text and set(_KEY.findall(text)) - _TYPED:
        sides.add(True)
    order = np.array(nodes)
    of_nodes, of_edges = (Comments(text, order, s) if s in sides else None for s in (False, True))
    return of_nodes, of_edges


def pairs(text: str) -> Iterator[tuple[str, Any, bool]]:
    """Each key of a node's comments, its value, and whether it is about the edge."""
    key, previous, past_colon, lists = "", "", False, list[list[Any]]()
    for item in _ITEM.findall(text):
        if item in ("[", "]", COLON):
            key, lists, past_colon = "", [], past_colon or item == COLON
        elif item == "=":
            key = key if lists else _unquoted(previous)
        elif item == "{" and len(lists) < _DEEPEST:
            lists.append([])
        elif key:
            value = lists.pop() if item == "}" and lists else _value(item)
            if lists:
                lists[-1].append(value)
            else:
                yield key, value, past_colon or bool(_OF_AN_EDGE.match(key))
                key = ""
        previous = item


def to_comment(values: Mapping[str, Any]) -> str:
    fields = (
        f"{key if _BARE_KEY.fullmatch(key) else _text(key)}={_text(value)}"
        for key, value in values.items()
        if value is not None and value == value
    )
    return f"[&{text}]" if (text := ",".join(fields)) else ""


def _fits(column: str, value: object) -> bool:
    ends = value if isinstance(value, list) else [value]
    return len(ends) == 1 + (column == "interval") and all(type(e) in (int, float) for e in ends)


def _value(item: str) -> object:
    item = item.strip()
    with suppress(ValueError):
        if "_" not in item:
            number = (
                int(item) if item.removeprefix("-").isdigit() and len(item) < 19 else float(item)
            )
            return number if isfinite(number) else None
    return {"true": True, "false": False}.get(item, _unquoted(item))


def _unquoted(item: str) -> str:
    return _ESCAPE.sub(lambda escape: unquote(escape[0]), item.strip().strip('"'))


def _text(value: object) -> str:
    if isinstance(value, list | tuple):
        return "{" + ",".join(map(_text, value)) + "}"
    if isinstance(value, int | float):
        return str(value).lower()
    if isinstance(value, str) and re.fullmatch(r"#-?\w+", value):
        return value  # FigTree's colours.
    return '"' + _UNSAFE.sub(lambda sign: quote(sign[0]), str(value)) + '"'
