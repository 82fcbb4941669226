"""What the forms say about a contact that rests on shared sets."""

from dataclasses import dataclass, field

import numpy as np
from scipy.special import expit, logit

from retiphy.plugins.contact.history import Contact
from retiphy.plugins.contact.origins.fit import Fit
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.routes import Route, Routes
from retiphy.plugins.contact.origins.scan import log_bayes_factor
from retiphy.toolkit import Floats

# All are log odds. The likeness of words can seem to give this much where there was no contact.
_SLACK = 4.0
# What it must give for a contact in shared sets that the sampled histories lack.
_BORNE_OUT = 2.5
# The most that the forms can add to a contact that the sets have shown.
_FOR = 4.0
# A contact's sets and forms together must outweigh this many times the pairs of branches.
_PLACES = 10
# The prior of loans coded apart, in such a contact.
_APART = -2.0
# The chains' draws cannot show more support than this.
_SUREST = 0.995
_LEAST_CARRIED = 0.15


@dataclass(eq=False)
class Found:
    recipient: int
    donor: int
    # Each branch's part in the loans, which went to the ancestor or to its clade at any time.
    reach: Floats
    support: float = 1.0
    reversed: float = 0.0
    log_odds: float = 0.0
    by_sets: Contact | None = None
    # Whether a contact that the sets have shown also has loans in sets of their own.
    coded_apart: bool = False
    # For striking and faint lookalikes, and then for shared sets or unlisted sources.
    routes: list[Route] = field(default_factory=list)


def hear_forms(fit: Fit, found: Found) -> None:
    """Update the contact's supports. Sounds can settle or unsettle a direction, not turn it."""
    routes, by_sets = fit.routes, found.by_sets
    if by_sets:
        found.reversed = by_sets.reversed
    if not routes.has_forms or not found.routes[-1].within:
        return
    striking, _, shared = found.routes
    plain = routes.contact(found.reach, found.donor, routes.shared, plain=True)
    together = log_bayes_factor(fit, shared, shared)
    too_alike = together - log_bayes_factor(fit, plain, shared)
    apart = log_bayes_factor(fit, striking, striking)
    onward = logit(np.clip(1 - found.reversed / max(found.support, 1e-9), 1e-9, 1 - 1e-9))
    before = onward
    if by_sets:
        odds = float(logit(min(by_sets.support, _SUREST)))
        if routes.vocabulary.doubtful.all():
            odds = min(odds, 0) + too_alike - _SLACK
        else:
            odds += min(
                together - np.log(_PLACES * routes.branches.related[found.donor].sum() ** 2),
                too_alike + _SLACK,
                0,
            )
            # Close relatives are also alike because they are spelled or transcribed alike.
            if routes.branches.remote[found.recipient, found.donor]:
                odds += np.clip(too_alike - _SLACK, 0, _FOR)
        found.support = float(expit(odds + np.logaddexp(0, apart + _APART)))
        found.coded_apart = bool(apart + _APART > 0)
        onward += PARAMETERS.temper * _onward(routes, by_sets)
    else:
        found.support = min(found.support, float(expit(max(too_alike - _BORNE_OUT, apart))))
    found.reversed = found.support * float(expit(-max(onward, min(before, 0))))


def _onward(routes: Routes, contact: Contact) -> float:
    """The log odds, by whose sounds its words fit, that a contact did not run the other way."""
    vocabulary, total = routes.vocabulary, 0.0
    witnesses = routes.branches.witnesses[[contact.recipient, contact.donor]]
    for words, carried in zip(vocabulary.by_meaning, contact.carried, strict=True):
        if carried > _LEAST_CARRIED:
            same = vocabulary.set[words, None] == vocabulary.set[words]
            pairs = np.outer(*witnesses[:, vocabulary.language[words]]) * same
            factor = routes.sounds.direction(words)
            total += carried * (pairs * np.log(factor / factor.T)).sum() / max(pairs.sum(), 1e-9)
    return total
