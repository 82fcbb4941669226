"""The sampler's loop: propose, weigh, and accept or reject."""

from math import exp, log
from typing import Any, NamedTuple

import numpy as np

from retiphy.toolkit import Floats
from retiphy.toolkit.kernels import step
from retiphy.toolkit.likelihood._pruning import Pruner, gather, keep, log_likelihood_at, set_model
from retiphy.toolkit.sampling import _schedule as kinds
from retiphy.toolkit.sampling._age_moves import IMPOSSIBLE, move_age, move_length, stretch
from retiphy.toolkit.sampling._clocks import meaning_density
from retiphy.toolkit.sampling._draws import Draws, record
from retiphy.toolkit.sampling._parameter_moves import (
    move_substitution,
    scale_parameter,
    spread_branches,
    spread_meanings,
    trade_rates,
)
from retiphy.toolkit.sampling._priors import Prior, history_density, locate, parameter_density
from retiphy.toolkit.sampling._random import Random, jump, uniform
from retiphy.toolkit.sampling._shape_moves import exchange, regraft, reroot
from retiphy.toolkit.sampling._state import (
    CLOCK,
    MEANING_SPREAD,
    PRESENCE,
    SLOW,
    SPREAD,
    SWITCH,
    Records,
    State,
    copy_state,
)

TUNER = np.dtype([("size", "f8"), ("tries", "f8"), ("accepted", "f8")])
_ACCEPTANCE = 0.32
_LARGEST_STEP = 6.0
_BENEFIT_OF_DOUBT = 3.0


class Walk(NamedTuple):
    moves: Records
    # A step size for each kind of move, and then for each meaning.
    tuners: Records
    directions: Floats
    random: Random
    # The number of characters, which sets how far a branch can move; 0 samples the prior.
    characters: int
    # Working space for the rates of meanings.
    lanes: Floats


@step
def run(
    state: State, trial: State, prior: Prior, pruner: Pruner, walk: Walk, thin: int, draws: Draws
) -> None:
    """Fill `draws`, with `thin` sweeps through the schedule before each."""
    locate(state, prior)
    copy_state(state, trial, len(state.meaning_rates) > 0)
    history, parameters = history_density(state, prior), parameter_density(state, prior)
    likelihood, focus, root = 0.0, len(state.nodes) - 1, len(state.nodes) - 1
    for sweep in range(thin * len(draws.values)):
        for index in range(len(walk.moves)):
            move = walk.moves[index]
            if move.kind == kinds.MEANINGS:
                likelihood = _move_meanings(state, trial, pruner, walk, move.scope)
                parameters = parameter_density(state, prior)
                continue
            if move.kind == kinds.FOCUS:
                focus = (
                    move.subject if move.subject > root // 2 else state.nodes[move.subject].parent
                )
                if walk.characters and index == 0:
                    _load(state, pruner)
                    likelihood = _likelihood(state, pruner, focus, move.scope)
                elif walk.characters:
                    gather(pruner, state.nodes, focus, move.scope == kinds.LOCAL)
                keep(pruner)
                continue

            tuner = walk.tuners[move.tuner]
            ratio = _propose(trial, prior, walk, move, tuner.size * jump(walk.random))
            new_history, new_parameters, new_likelihood = history, parameters, likelihood
            if ratio > IMPOSSIBLE and (move.kind >= kinds.LENGTH or locate(trial, prior)):
                new_history = history_density(trial, prior)
                if move.kind > kinds.STRETCH or (move.kind == kinds.STRETCH and move.flag):
                    new_parameters = parameter_density(trial, prior)
                ratio += new_history - history + new_parameters - parameters
                if move.scope != kinds.FREE and walk.characters:
                    ratio = _screen(ratio, walk.random)
                    if ratio > IMPOSSIBLE:
                        new_likelihood = _likelihood(trial, pruner, focus, move.scope)
                        ratio += new_likelihood - likelihood
                accepted = ratio >= 0 or uniform(walk.random) < exp(ratio)
                _tune(tuner, accepted)
            else:
                accepted = False
                if move.kind != kinds.AGE:  # That one fails only for a node of exact age.
                    _tune(tuner, accepted)
            if accepted:
                copy_state(trial, state, move.kind >= kinds.TRADE)
                history, parameters, likelihood = new_history, new_parameters, new_likelihood
                if move.scope == kinds.LOCAL:
                    keep(pruner)
            else:
                copy_state(state, trial, move.kind >= kinds.TRADE)
        if (sweep + 1) % thin == 0:
            record(state, likelihood, history + parameters, draws, sweep // thin)


@step
def _screen(ratio: float, random: Random) -> float:
    """Delayed acceptance (Christen and Fox 2005): test first what the prior and the proposal hold
    strongly against a move, which spares the likelihood of most hopeless ones."""
    if ratio >= -_BENEFIT_OF_DOUBT:
        return min(ratio, _BENEFIT_OF_DOUBT)
    return -_BENEFIT_OF_DOUBT if uniform(random) < exp(ratio + _BENEFIT_OF_DOUBT) else IMPOSSIBLE


@step
def _propose(trial: State, prior: Prior, walk: Walk, move: Any, size: float) -> float:
    nodes, kind, subject, characters = trial.nodes, move.kind, move.subject, walk.characters + 0.1
    if kind == kinds.AGE:
        return move_age(trial, prior, subject, move.hold, size, characters)
    if kind == kinds.LENGTH:
        child = nodes[subject].left if move.flag else nodes[subject].right
        return move_length(trial, child, size, characters)
    if kind == kinds.REGRAFT:
        return regraft(nodes, subject, move.hold, walk.random)
    if kind == kinds.REROOT:
        return reroot(nodes, subject, move.hold, walk.random)
    if kind == kinds.EXCHANGE:
        return exchange(nodes, subject, move.hold, walk.random)
    if kind == kinds.STRETCH:
        return stretch(trial, prior, subject, move.hold, size / 8, move.pin, move.flag)
    if kind == kinds.PARAMETER:
        size *= trial.values[SPREAD] if subject == CLOCK else 1.0
        return scale_parameter(trial.values, subject, size / 2)
    if kind == kinds.SUBSTITUTION:
        return move_substitution(trial, walk.directions[subject], size)
    if kind == kinds.SPREAD_BRANCHES:
        return spread_branches(trial, size / 4)
    if kind == kinds.TRADE:
        return trade_rates(trial, size * trial.values[MEANING_SPREAD] / 4)
    return spread_meanings(trial, size / 4)


@step
def _tune(tuner: Any, accepted: bool) -> None:
    """The adjustments shrink as the chain grows, so they do not bias it."""
    tuner.tries += 1
    tuner.accepted += accepted
    gain = 4 / (tuner.tries + 10)
    tuner.size = min(_LARGEST_STEP, tuner.size * (1 + gain * (accepted - _ACCEPTANCE)))


@step
def _load(state: State, pruner: Pruner) -> None:
    values = state.values
    set_model(pruner, values[PRESENCE], values[SLOW], values[SWITCH], state.meaning_rates)


@step
def _likelihood(state: State, pruner: Pruner, focus: int, scope: int) -> float:
    if scope == kinds.WHOLE:
        _load(state, pruner)
    gather(pruner, state.nodes, focus, scope == kinds.LOCAL)
    return log_likelihood_at(pruner, state.nodes, focus)


@step
def _move_meanings(state: State, trial: State, pruner: Pruner, walk: Walk, scope: int) -> float:
    """Meanings are independent given the tree, so one pass weighs a new rate for each of them."""
    rates, spread, lanes = state.meaning_rates, state.values[MEANING_SPREAD], walk.lanes
    root, classes, total = len(state.nodes) - 1, pruner.packed.lane_class, 0.0
    for attempt in range(3):
        for meaning in range(len(rates)):
            size = walk.tuners[kinds.TUNERS + meaning].size * spread * jump(walk.random)
            trial.meaning_rates[meaning] = rates[meaning] + (size if attempt else 0.0)
        if walk.characters:
            _likelihood(trial, pruner, root, scope)
        total = 0.0
        for lane in range(len(rates)):
            block, place = divmod(lane, classes.shape[1])
            meaning, new = classes[block, place], pruner.lanes[block, place]
            ratio = new - lanes[lane] + meaning_density(trial.meaning_rates[meaning], spread)
            accepted = log(uniform(walk.random)) < ratio - meaning_density(rates[meaning], spread)
            if accepted or not attempt:
                rates[meaning], lanes[lane] = trial.meaning_rates[meaning], new
            if attempt:
                _tune(walk.tuners[kinds.TUNERS + meaning], accepted)
            trial.meaning_rates[meaning] = rates[meaning]
            total += lanes[lane]
    return total
