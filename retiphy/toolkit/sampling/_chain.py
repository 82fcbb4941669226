"""One Markov chain, as a value: all that is needed to carry on, here or on another machine."""

from dataclasses import dataclass, replace

import numpy as np

from retiphy.toolkit import Floats
from retiphy.toolkit.likelihood._packing import Packed
from retiphy.toolkit.likelihood._pruning import new_pruner
from retiphy.toolkit.sampling._draws import Draws, name_clades, new_draws, sliced
from retiphy.toolkit.sampling._metropolis import TUNER, Walk, run
from retiphy.toolkit.sampling._random import Random
from retiphy.toolkit.sampling._schedule import DIRECTIONS, TUNERS, schedule
from retiphy.toolkit.sampling._start import first_state
from retiphy.toolkit.sampling._state import PRESENCE, SLOW, SWITCH, Records, State
from retiphy.toolkit.sampling.posterior import Posterior, compile_prior

_SURE = 0.99


@dataclass(frozen=True)
class Chain:
    state: State
    moves: Records
    tuners: Records
    directions: Floats
    random: Random


def new_chain(posterior: Posterior, seed: int, number: int) -> Chain:
    random = np.random.default_rng([seed % 2**64, number])
    state = first_state(posterior, random)
    tuners = np.zeros(TUNERS + len(state.meaning_rates), TUNER)
    tuners["size"] = 1.0
    # Characters that are never seen are not counted, so rarer ones mean shorter branches.
    directions = np.diag([0.2, 0.5, 0.5, 0.05])
    directions[PRESENCE, -1] = 0.15 * bool(posterior.sites.least)
    stream = random.integers(2**64, size=1, dtype=np.uint64)
    return Chain(state, schedule(state, compile_prior(posterior)), tuners, directions, stream)


def advance(
    posterior: Posterior, packed: Packed, count: int, thin: int, chain: Chain
) -> tuple[Chain, Draws]:
    """The chain after `count` further draws, and those draws."""
    state, trial = (State._make(array.copy() for array in chain.state) for _ in range(2))
    characters = 0 if posterior.prior_only else posterior.sites.size
    tuners, random, lanes = chain.tuners.copy(), chain.random.copy(), state.meaning_rates * 0
    walk = Walk(chain.moves.copy(), tuners, chain.directions.copy(), random, characters, lanes)
    draws = new_draws(state, count)
    packed = Packed(packed.least, *(np.require(array, requirements="W") for array in packed[1:]))
    run(state, trial, compile_prior(posterior), new_pruner(packed), walk, thin, draws)
    name_clades(draws)
    return replace(chain, state=state, tuners=tuners, random=random), draws


def adapted(chain: Chain, draws: Draws, posterior: Posterior) -> Chain:
    """With its moves ordered along today's tree, and aimed along the posterior's own axes."""
    recent = sliced(draws, slice(len(draws.values) // 2, None))
    used = [PRESENCE, SLOW, SWITCH] if posterior.model.covarion else [PRESENCE]
    shares = recent.values[:, used]
    levels = np.log(shares) - np.log1p(-shares * (np.array(used) != SWITCH))
    length = np.log(recent.scores[:, -1])
    if recent.meaning_rates.size:
        length += recent.meaning_rates.mean(axis=1, dtype=float)
    centered = np.column_stack([levels, length])
    centered -= centered.mean(axis=0)
    covariance = np.einsum("ni,nj->ij", centered, centered) / len(centered)
    # With the length last, each parameter's direction takes along the length that suits it.
    factor = np.linalg.cholesky(covariance + 1e-4 * np.eye(len(covariance)))
    directions = np.zeros((DIRECTIONS, DIRECTIONS))
    directions[np.ix_([*used, -1], [*used, -1])] = factor.T.round(6)
    names, counts = np.unique(recent.clade, return_counts=True)
    unsure = np.flatnonzero(counts[names.searchsorted(recent.clade[-1])] < _SURE * len(length))
    doubtful = {*unsure.tolist(), *recent.parent[-1, unsure].tolist()}
    moves = schedule(chain.state, compile_prior(posterior), doubtful)
    # A new direction needs its step size learnt afresh.
    tuners = chain.tuners.copy()
    tuners["tries"] = np.minimum(tuners["tries"], len(draws.values) / 8)
    return replace(chain, moves=moves, directions=directions, tuners=tuners)
