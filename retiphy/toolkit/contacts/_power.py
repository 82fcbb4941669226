"""How large a contact would have been seen, by planting one in the list itself."""

from collections.abc import Sequence
from math import inf, log

import numpy as np

from retiphy.toolkit import Bools, Floats
from retiphy.toolkit.contacts._graph import FIRST_GATE
from retiphy.toolkit.contacts._layout import Layout
from retiphy.toolkit.contacts._parameters import SHARES, history_prior
from retiphy.toolkit.contacts._prior import log_prior
from retiphy.toolkit.contacts._rounds import PLAIN, refresh
from retiphy.toolkit.contacts._walker import Walker

_PAIRS = 7
# The odds at which a contact counts as seen, and how long before the words were recorded it came.
_SEEN, _LATELY = 9, 0.002


def detectable_share(walker: Walker, tables: Sequence[Bools], heat: float) -> float | None:
    """The median over pairs of languages, or None if most would show no contact of any size."""
    parent = walker.chain.history.nodes["parent"][: walker.layout.taxa]
    pairs = np.argwhere(parent[:, None] != parent)
    chosen = pairs[np.linspace(0, len(pairs) - 1, _PAIRS).astype(int)].tolist()
    least = sorted(_least_share(walker, tables, one, other, heat) for one, other in chosen)
    return least[_PAIRS // 2] if least[_PAIRS // 2] < inf else None


def _least_share(
    walker: Walker, tables: Sequence[Bools], recipient: int, donor: int, heat: float
) -> float:
    """The least at which the expected log odds of the contact suffice."""
    planted = [table.copy() for table in tables]
    for table in planted:
        if table[1:, donor].any() and table[:, recipient].any():
            table[:, recipient] = table[:, donor]
    (prior, native), (_, loan) = (
        _recent_contact(walker.on(layout), recipient, donor, heat)
        for layout in (walker.layout, Layout(planted))
    )
    share = SHARES[:, None]
    expected = (1 - share) * np.log1p(share * (native - 1)) + share * np.log1p(share * (loan - 1))
    return float(min(SHARES[heat * expected.sum(axis=1) + prior > log(_SEEN)], default=inf))


def _recent_contact(
    walker: Walker, recipient: int, donor: int, heat: float
) -> tuple[float, Floats]:
    """Its log prior odds, anywhere on the recipient's edge, and each meaning's odds on a loan."""
    chain, prior = walker.chain, history_prior(walker.layout.taxa, heat)
    history, nodes = chain.history, chain.history.nodes
    refresh(chain)
    before, without = log_prior(history, prior), chain.fits[PLAIN].astype(float)
    age = nodes["age"][[recipient, donor]].max() + _LATELY
    history.contacts[["taker", "giver", "age"]][0] = recipient, donor, age
    history.whole["contacts"] = chain.words.gates[FIRST_GATE + 1] = 1
    if (after := log_prior(history, prior)) > -inf:
        refresh(chain)
    edge = nodes[history.contacts[0]["recipient"]]
    odds = np.exp(walker.layout.in_input_order(chain.fits[PLAIN] - without).clip(max=20))
    return after - before + log(max(nodes[edge["parent"]]["age"] - edge["age"], _LATELY)), odds
