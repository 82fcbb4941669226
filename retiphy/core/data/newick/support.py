"""Support in the labels of inner nodes."""

import re
from collections.abc import Mapping
from math import isnan, nan

_NUMBER = r"(?:\d++\.?\d*+|\.\d++)(?:[eE][-+]?\d{1,2})?"
NUMBER = re.compile(_NUMBER, re.ASCII)
SEVERAL = re.compile(rf"(?:(?:{_NUMBER}|NA|-|\*)?/)++(?:{_NUMBER}|NA|-|\*)?", re.ASCII)


def supports_among(labels: Mapping[int, str]) -> dict[int, float]:
    """The bootstrap value of each label in one tree that holds several, as 98.5/100 does."""
    by_count: dict[int, dict[int, list[float]]] = {}
    for node, label in labels.items():
        if "/" in label and SEVERAL.fullmatch(label):
            row = [float(field) if NUMBER.fullmatch(field) else nan for field in label.split("/")]
            by_count.setdefault(len(row), {})[node] = row
    supports: dict[int, float] = {}
    for rows in by_count.values():
        field = _bootstrap(
            [[v for v in c if not isnan(v)] for c in zip(*rows.values(), strict=True)]
        )
        supports |= {node: row[field] for node, row in rows.items()}
    return supports


def _bootstrap(fields: list[list[float]]) -> int:
    """IQ-TREE writes SH-aLRT/aBayes/bootstrap/gCF/sCF, or some of them, and does not say which.

    Only the bootstrap is a whole percentage throughout. Where that leaves a choice, a field after
    aBayes is the bootstrap, and otherwise the last two of three or more are concordance factors.
    """
    shares = [bool(values) and max(values) <= 1 for values in fields]
    usual = shares.index(True, 1) + 1 if any(shares[1:-1]) else len(fields) - 3
    usual = 1 if usual < 0 else usual
    whole = [
        index
        for index, values in enumerate(fields)
        if values and not shares[index] and all(map(float.is_integer, values))
    ]
    return min(whole, key=lambda index: abs(index - usual), default=usual)
