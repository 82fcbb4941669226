"""Saying how two values differ, for a kind's `differences`."""

from retiphy.core.checking.differences import (
    Tolerance,
    braced,
    differences,
    event_differences,
    number_differences,
    unmatched,
)

__all__ = [
    "Tolerance",
    "braced",
    "differences",
    "event_differences",
    "number_differences",
    "unmatched",
]
