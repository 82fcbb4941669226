"""The moves of one sweep, in order."""

from collections.abc import Container
from typing import NamedTuple

import numpy as np

from retiphy.toolkit.sampling._priors import Prior
from retiphy.toolkit.sampling._state import (
    BIRTH,
    CLOCK,
    MEANING_SPREAD,
    POPULATION,
    PRESENCE,
    SLOW,
    SPREAD,
    SWITCH,
    Records,
    State,
)

# From STRETCH on they may change a parameter, and from TRADE on the rates of meanings.
(
    FOCUS,
    EXCHANGE,
    REGRAFT,
    REROOT,
    LENGTH,
    AGE,
    STRETCH,
    PARAMETER,
    SUBSTITUTION,
    SPREAD_BRANCHES,
    TRADE,
    SPREAD_MEANINGS,
    MEANINGS,
) = range(13)
# How much of the likelihood a move can change: none, that near one node, or all of it.
FREE, LOCAL, WHOLE = range(3)
# The last of the directions that SUBSTITUTION takes changes only the tree's length.
DIRECTIONS = 4
TUNERS = 64
# A calibration whose spread is under this share of its age stays put when the tree is stretched.
_TIGHT = 0.12
_MOST_TRIES = 6


class Move(NamedTuple):
    kind: int
    scope: int
    # A node, a parameter or a direction.
    subject: int = 0
    hold: bool = False
    # For LENGTH, which child; for STRETCH, whether the parameters follow.
    flag: bool = False
    pin: float = 0.0


_FIELDS = zip((*Move._fields, "tuner"), ("i8", "i8", "i8", "?", "?", "f8", "i8"), strict=True)
MOVE = np.dtype(list(_FIELDS), align=True)


def schedule(state: State, prior: Prior, doubtful: Container[int] = ()) -> Records:
    """Neighbouring nodes come one after another, so that few messages have to turn round.

    The larger the tree, the more its shape is what mixes last, so `doubtful` nodes get more tries.
    """
    relaxed, nodes = bool(state.values[SPREAD]), state.nodes
    root = len(nodes) - 1
    inner, waiting = [], [root]
    while waiting:
        inner.append(node := waiting.pop())
        waiting += [int(c) for c in (nodes["left"][node], nodes["right"][node]) if c > root // 2]
    leaves = sorted({int(node) for node in state.anchors if node <= root // 2})

    local = []
    for node in inner:
        local += [Move(FOCUS, LOCAL, node), Move(AGE, LOCAL, node)]
        local += [Move(LENGTH, LOCAL, node, flag=side) for side in (False, True)] * relaxed
        reshaping = [Move(REROOT, LOCAL, node, relaxed)] * (node != root or not relaxed)
        if node != root:
            reshaping += [Move(EXCHANGE, LOCAL, node, relaxed), Move(REGRAFT, LOCAL, node, relaxed)]
            reshaping += [Move(REGRAFT, LOCAL, node)]
        local += reshaping * (min(1 + len(inner) // 12, _MOST_TRIES) if node in doubtful else 1)
    for leaf in leaves:
        local += [Move(FOCUS, LOCAL, leaf), Move(AGE, LOCAL, leaf)]
    moves = local + _free(state, prior, inner, leaves) + _whole(state, prior)

    # Moves that differ only in their node share a step size.
    kinds = [
        move._replace(subject=-1, flag=False) if _is_at_a_node(move, root) else move
        for move in moves
    ]
    tuner = {kind: index for index, kind in enumerate(sorted(set(kinds)))}
    return np.array([(*move, tuner[kind]) for move, kind in zip(moves, kinds, strict=True)], MOVE)


def _is_at_a_node(move: Move, root: int) -> bool:
    return move.kind < STRETCH or (move.kind == STRETCH and move.subject != root)


def _stretches(state: State, prior: Prior, scope: int) -> list[Move]:
    looseness, root = prior.calibrations["looseness"], len(state.nodes) - 1
    pins = [0.0, _TIGHT] if ((looseness > 0) & (looseness <= _TIGHT)).any() else [0.0]
    moves = [Move(STRETCH, scope, root, scope == FREE, True, pin) for pin in pins]
    return [*moves, Move(STRETCH, scope, root, scope == FREE, False, pins[-1])]


def _free(state: State, prior: Prior, inner: list[int], leaves: list[int]) -> list[Move]:
    """Given the branch lengths, ages and rates can be resampled for next to nothing."""
    parameters = [POPULATION] if prior.coalescent else [BIRTH]
    parameters += [MEANING_SPREAD] * bool(len(state.meaning_rates))
    moves = [Move(TRADE, FREE)] * bool(len(state.meaning_rates))
    if state.values[SPREAD]:
        parameters += [CLOCK, SPREAD]
        moves += [Move(AGE, FREE, node, True) for node in inner + leaves]
        moves += [Move(REROOT, FREE, inner[0], True)] * 4 + _stretches(state, prior, FREE)
    moves += [Move(PARAMETER, FREE, parameter) for parameter in parameters]
    clades = [Move(STRETCH, FREE, node, True, pin=_TIGHT) for node in inner[1:]]
    return moves + clades * bool(state.values[SPREAD]) + moves


def _whole(state: State, prior: Prior) -> list[Move]:
    directions = [PRESENCE, SLOW, SWITCH] if state.values[SLOW] < 1 else [PRESENCE]
    moves = [Move(SUBSTITUTION, WHOLE, direction) for direction in (*directions, DIRECTIONS - 1)]
    if state.values[SPREAD]:
        moves += [Move(SPREAD_BRANCHES, WHOLE)]
    else:
        moves += _stretches(state, prior, WHOLE)
    if len(state.meaning_rates):
        moves += [Move(SPREAD_MEANINGS, WHOLE), Move(MEANINGS, WHOLE)]
    return moves
