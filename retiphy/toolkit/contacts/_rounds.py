"""A Markov chain over histories, in rounds that each dwell on one contact, old or new.

Between rounds, each meaning has a rate and a list of the contacts that carried it. Within one, the
contact in focus is summed over its share and its meanings, so that it can move, appear and vanish.
"""

import math
from typing import NamedTuple

import numpy as np

from retiphy.toolkit.contacts._graph import FIRST_GATE, Graph, lay_out
from retiphy.toolkit.contacts._history import History, copy, same_tree
from retiphy.toolkit.contacts._moves import propose
from retiphy.toolkit.contacts._prior import Prior, log_prior
from retiphy.toolkit.contacts._pruning import (
    CLASSES,
    EVERYTHING,
    FOCUS_ALONE,
    GRAPH,
    LOG_SCALE,
    Words,
    update,
)
from retiphy.toolkit.kernels import step
from retiphy.toolkit.likelihood._vectors import (
    WIDTH,
    Singles,
    exp,
    fill,
    load,
    log,
    positive,
    store,
    total,
)

# The rows of `shares`, which has one lane for each share that a contact can have.
VALUE, LOG_PRIOR, LOG_POSTERIOR = range(3)
# The rows of `fits`.
PLAIN, CARRIED, ODDS, SETTLED, FORMER_RATE = range(5)


class Chain(NamedTuple):
    history: History
    graph: Graph
    rival: History
    rival_graph: Graph
    words: Words
    prior: Prior
    shares: Singles
    fits: Singles  # kind, block: log likelihoods without and with the contact in focus
    trust: Singles  # block: the power to which each meaning's likelihood is raised
    reach: float  # about the family's age


@step
def advance(chain: Chain, rounds: int, steps: int, shape: float, heat: float, seed: int) -> None:
    """`shape` is that of the meanings' rates. Under 1, `heat` flattens the likelihood."""
    np.random.seed(seed)
    for _ in range(rounds):
        focus = chain.history.whole[0].contacts
        if np.random.random() < 0.5:
            if focus == 0:
                continue
            focus -= 1
            _exchange(chain, int(np.random.random() * (focus + 1)), focus)
        _dwell(chain, focus, steps, heat)
        _settle(chain, focus)
        _redraw_rates(chain, shape)


@step
def refresh(chain: Chain) -> float:
    """The log likelihood, with every contact's meanings as they stand."""
    copy(chain.history, chain.rival)
    return _evaluate(chain, len(chain.history.contacts), int(EVERYTHING))


@step
def _dwell(chain: Chain, focus: int, steps: int, heat: float) -> None:
    """Metropolis and Hastings' steps. The first takes the history itself, to work it out anew."""
    prior = likelihood = 0.0
    for taken in range(steps + 1):
        copy(chain.history, chain.rival)
        ratio = propose(chain.rival, focus, chain.reach) if taken else math.inf
        new_prior = log_prior(chain.rival, chain.prior) if ratio > -math.inf else -math.inf
        if new_prior > -math.inf:
            stale = FOCUS_ALONE if same_tree(chain.history.nodes, chain.rival.nodes) else GRAPH
            new_likelihood = _evaluate(chain, focus, stale if taken else EVERYTHING)
            ratio += new_prior - prior + heat * (new_likelihood - likelihood)
            if ratio > math.log(np.random.random()):
                prior, likelihood = new_prior, new_likelihood
                _accept(chain)


@step
def _accept(chain: Chain) -> None:
    copy(chain.rival, chain.history)
    graph, rival = chain.graph, chain.rival_graph
    used = len(chain.history.nodes) + 2 * chain.history.whole[0].contacts
    for vertex in range(used):
        graph.vertices[vertex], graph.order[vertex] = rival.vertices[vertex], rival.order[vertex]
    # No edge has this length, so a new contact's vertices cannot pass for known ones.
    for vertex in range(used, used + 2):
        graph.vertices[vertex].length, graph.order[vertex] = -1.0, vertex


@step
def _evaluate(chain: Chain, focus: int, stale: int) -> float:
    count = lay_out(chain.rival, chain.rival_graph, chain.graph)
    update(chain.words, chain.rival_graph, count, chain.graph, focus, stale)
    return _log_likelihood(chain, chain.rival, chain.rival_graph)


@step
def _log_likelihood(chain: Chain, history: History, graph: Graph) -> float:
    """Summed over the shares of the contact in focus. It fills `fits` and `shares`."""
    root, fits, words = graph.vertices[history.whole[0].root], chain.fits, chain.words
    blocks, rows, plain = fits.shape[1], words.messages.shape[1], fill(0.0)
    for block in range(blocks):
        for kind in range(PLAIN, CARRIED + 1):
            fit = _over_classes(words, (root.carried if kind else root.plain) * rows, block)
            store(fits, kind * blocks + block, fit * load(chain.trust, block))
        plain += load(fits, PLAIN * blocks + block)
    if root.carried == root.plain:
        return float(total(plain))
    for block in range(blocks):
        gain = load(fits, CARRIED * blocks + block) - load(fits, PLAIN * blocks + block)
        store(fits, ODDS * blocks + block, exp(gain))
    return float(total(plain)) + _sum_over_shares(fits[ODDS], chain.shares)


@step
def _over_classes(words: Words, place: int, block: int) -> Singles:
    run = CLASSES * block
    clean = load(words.messages, place + words.start[run] + LOG_SCALE) + load(words.offset, run)
    noisy = load(words.messages, place + words.start[run + 1] + LOG_SCALE)
    noisy += load(words.offset, run + 1)
    higher = clean + positive(noisy - clean)
    fit: Singles = higher + log(exp(clean - higher) + exp(noisy - higher))
    return fit


@step
def _sum_over_shares(odds: Singles, shares: Singles) -> float:
    values, by_share = load(shares, VALUE), load(shares, LOG_PRIOR)
    for block in range(len(odds)):
        # Four of these factors cannot overflow.
        for first in range(0, WIDTH, 4):
            product = fill(1.0)
            for meaning in range(first, first + 4):
                product *= 1.0 + values * (odds[block, meaning] - np.float32(1))
            by_share += log(product)
    store(shares, LOG_POSTERIOR, by_share)
    peak = -math.inf
    for lane in range(WIDTH):
        peak = max(peak, shares[LOG_POSTERIOR, lane])
    mass = math.log(total(exp(by_share - peak))) + peak
    store(shares, LOG_POSTERIOR, by_share - mass)
    return mass


@step
def _settle(chain: Chain, focus: int) -> None:
    """Draw the share of the contact in focus, if there is one, and the meanings that it carried."""
    _log_likelihood(chain, chain.history, chain.graph)
    exists, rest, share = chain.history.whole[0].contacts > focus, np.random.random(), 0.0
    for lane in range(WIDTH * exists):
        if rest >= 0:
            share = chain.shares[VALUE, lane]
        rest -= math.exp(chain.shares[LOG_POSTERIOR, lane])
    fits, gates, kept = chain.fits, chain.words.gates, FIRST_GATE + 2 * focus
    for block in range(fits.shape[1]):
        for meaning in range(WIDTH):
            weight = share * fits[ODDS, block, meaning]
            carried = np.random.random() * (1 - share + weight) < weight
            gates[kept, block, meaning], gates[kept + 1, block, meaning] = not carried, carried
            fits[SETTLED, block, meaning] = fits[CARRIED if carried else PLAIN, block, meaning]


@step
def _redraw_rates(chain: Chain, shape: float) -> None:
    """Every meaning tries a new rate at once, and keeps it or not by itself."""
    rate, fits = chain.words.rate, chain.fits
    for block in range(len(rate)):
        for meaning in range(WIDTH):
            fits[FORMER_RATE, block, meaning] = rate[block, meaning]
            rate[block, meaning] *= math.exp(2.4 * (np.random.random() - 0.5))
    refresh(chain)
    for block in range(len(rate)):
        for meaning in range(WIDTH):
            old, new = fits[FORMER_RATE, block, meaning], rate[block, meaning]
            gain = fits[PLAIN, block, meaning] - fits[SETTLED, block, meaning]
            if gain + shape * (math.log(new / old) - new + old) < math.log(np.random.random()):
                rate[block, meaning] = old


@step
def _exchange(chain: Chain, first: int, last: int) -> None:
    """Swap two contacts. The meanings of the one that ends up last are about to be redrawn."""
    contacts, gates = chain.history.contacts, chain.words.gates
    chain.rival.contacts[0] = contacts[first]
    contacts[first] = contacts[last]
    contacts[last] = chain.rival.contacts[0]
    pair, start = 2 * gates.shape[1], FIRST_GATE * gates.shape[1]
    for row in range(start, start + pair):
        store(gates, row + first * pair, load(gates, row + last * pair))
