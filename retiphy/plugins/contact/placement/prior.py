"""What to expect of one more contact, given those that the list has shown."""

from collections.abc import Sequence

import numpy as np

from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.toolkit import Floats

# The share of a contact, or of both directions together.
SHARES = np.geomspace(PARAMETERS.least_share, PARAMETERS.greatest_share, 16)


def log_prior_odds(others: Sequence[tuple[float, Floats]]) -> Floats:
    """By [whether it runs both ways, share], from each other contact's support and posterior.

    As in a Dirichlet process, a further contact is one of a new sort or much like an earlier one.
    """
    two_way = PARAMETERS.two_way
    odds = np.outer([1 - two_way, two_way], np.full(len(SHARES), 1 / len(SHARES)))
    alike = np.exp(-((np.log(SHARES[:, None] / SHARES) / PARAMETERS.share_spread) ** 2) / 2)
    alike /= alike.sum(axis=1, keepdims=True)
    for support, posterior in others:
        odds += support * posterior @ alike
    return np.asarray(np.log(PARAMETERS.contact_odds * odds))
