"""How large a contact would have been seen, by planting one in the list itself."""

from dataclasses import replace

import numpy as np

from retiphy.plugins.contact.placement.evidence import Lineage
from retiphy.plugins.contact.placement.likelihood import Blocks, Likelihood
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.prior import SHARES
from retiphy.plugins.contact.placement.search import FEWEST_TAXA, Search

_PAIRS = 7
# The odds at which a contact counts as seen.
_SEEN = 9


def detectable_share(search: Search) -> float | None:
    """The median over pairs of languages, or None if most would show no contact of any size."""
    leaves = len(search.meanings.taxa)
    if leaves < FEWEST_TAXA:
        return None
    pairs = np.argwhere(np.isfinite(search.geometry.pair_prior[:leaves, :leaves]))
    chosen = pairs[np.linspace(0, len(pairs) - 1, min(_PAIRS, len(pairs))).astype(int)]
    least = sorted(_least_share(search, *pair) for pair in chosen.tolist()) or [np.inf]
    median = least[len(least) // 2]
    return round(median, 3) if median < np.inf else None


def _least_share(search: Search, recipient: int, donor: int) -> float:
    """The least at which the expected log odds of the contact suffice."""
    fit, meanings = search.fit, search.meanings
    source = np.arange(len(meanings.taxa))
    source[recipient] = donor
    planted = replace(
        meanings,
        tables=tuple(table[:, source] for table in meanings.tables),
        unlisted=meanings.unlisted[source],
    )
    borrowed = Likelihood(Blocks(planted), fit.tree, planted.recorded, fit.rates, fit.classes)
    native, loan = (
        Lineage(one, search.geometry, search.strays, recipient).recent_ratios(donor)
        for one in (fit, borrowed)
    )
    share = SHARES[:, None]
    expected = (1 - share) * np.log1p(share * (native - 1)) + share * np.log1p(share * (loan - 1))
    odds = (
        expected.sum(axis=1)
        + search.geometry.pair_prior[recipient, donor]
        + np.log(PARAMETERS.contact_odds)
    )
    return float(min(SHARES[odds > np.log(_SEEN)], default=np.inf))
