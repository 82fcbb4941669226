"""The fixed numbers of the model. docs/methods/contact.md has its equations."""

import numpy as np
from scipy.special import logit

from retiphy.toolkit import Floats
from retiphy.toolkit.contacts._prior import COST_STEP, Prior

# Words linger in a meaning if more than this share of its languages have synonyms. A replacement
# is then both a loss and a gain, and would count twice at full trust.
MANY_SYNONYMS, LINGERING_TRUST = 0.07, 0.75
# The log odds of a repeat in each class, and their spread; and the shape of the meanings' rates.
USUAL_REPEATS, REPEAT_SPREAD, USUAL_SHAPE = logit([0.01, 0.2]), 1.5, 1.6
# The part of the repeats that falls evenly on the sets. The rest goes by their number of words.
EVEN_REPEATS = 0.5

# The shares that a contact can have: one for each lane of a vector.
SHARES = np.array([2, 4, 6, 9, 12, 15, 19, 23, 27, 31, 36, 41, 46, 52, 60, 70]) / 100


def share_prior() -> Floats:
    """Three contacts in five are light. A donor seldom gives more than half."""
    light, heavy = np.gradient(SHARES) * [(SHARES + 0.1) ** -3 + 12, SHARES * (1 - SHARES) ** 3]
    chances = (3 * light / light.sum() + 2 * heavy / heavy.sum()) * np.exp(-((SHARES / 0.47) ** 6))
    return np.asarray(chances / chances.sum())


def history_prior(taxa: int, heat: float) -> Prior:
    """A larger family has had more contacts. A low heat shows conflict, most of it among kin.

    It also weakens the words against the clock, which is loosened to match.
    """
    closeness = np.exp(-((COST_STEP * (np.arange(60) + 0.5) / 0.2) ** 2))
    costs = 5 * closeness / heat**2 - np.log(min(taxa / 50, 0.6) * heat**3)
    return Prior(costs, ancients=0.2, replies=1.0, least_spread=1.0 - heat)
