"""Neighbour joining, BIONJ and UPGMA on plain arrays, whole or a step at a time.

Attributes:
    NJ, BIONJ, UPGMA: The rules by which clusters are joined.
    RELATIVE_TOLERANCE: Scores this close, as a share of the mean distance, are tied.
"""

from retiphy.toolkit.joining.agglomeration import build_tree, finish, start
from retiphy.toolkit.joining.steps import (
    BIONJ,
    NJ,
    RELATIVE_TOLERANCE,
    UPGMA,
    closest,
    join,
    join_down_to,
    remove,
)

__all__ = [
    "BIONJ",
    "NJ",
    "RELATIVE_TOLERANCE",
    "UPGMA",
    "build_tree",
    "closest",
    "finish",
    "join",
    "join_down_to",
    "remove",
    "start",
]
