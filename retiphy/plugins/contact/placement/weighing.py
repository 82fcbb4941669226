"""The probability of one contact, among all the readings of the same words."""

from dataclasses import dataclass

import numpy as np

from retiphy.plugins.contact.history import Contact
from retiphy.plugins.contact.placement.evidence import Lineage, log_sum
from retiphy.plugins.contact.placement.geometry import Geometry, around
from retiphy.plugins.contact.placement.likelihood import Likelihood
from retiphy.plugins.contact.placement.messages import Singles, log_mixtures
from retiphy.plugins.contact.placement.prior import SHARES
from retiphy.plugins.contact.placement.topology import STRETCHES
from retiphy.toolkit import LIKE_PARENT, SAME_RECIPIENT, Bools, Floats


@dataclass(frozen=True, eq=False)
class Found:
    """A contact by its taxa, which outlast a change of the tree."""

    contact: Contact
    # The recipient's taxa and the donor's.
    ends: Bools
    # Taxa by meanings: a fair draw of the words that it carried.
    loans: Bools
    log_odds: float
    # The log posterior of the tree with it, up to a constant.
    score: float
    # By whether it runs both ways, and share.
    posterior: Floats


def weigh(
    fit: Likelihood, geometry: Geometry, strays: Singles, first: int, second: int, prior: Floats
) -> Found | None:
    """The likeliest contact near two branches. `prior` is that of `log_prior_odds`."""
    sides = around(geometry.tree, first), around(geometry.tree, second)
    lineages = {node: Lineage(fit, geometry, strays, node) for side in sides for node in side}
    readings = _one_way(lineages, geometry, first, second) | _one_way(
        lineages, geometry, second, first
    )
    if not readings:
        return None
    readings |= _two_way(lineages, geometry, *sides)
    # Without a contact, one of these lineages would rather lie elsewhere.
    alone = max(lineage.gain_alone() for lineage in lineages.values())
    takers, givers, both = np.array(list(readings)).T
    table = np.array(list(readings.values())) + prior[both] - alone
    total = float(log_sum(table))
    chances = np.exp(table - np.logaddexp(0, total))
    each = chances.sum(axis=1)
    same, like = geometry.overlap >= SAME_RECIPIENT, geometry.overlap >= LIKE_PARENT
    direct = same[np.ix_(takers, takers)] & like[np.ix_(givers, givers)]
    turned = same[np.ix_(takers, givers)] & like[np.ix_(givers, takers)]
    turned |= turned.T
    onward = direct | turned & (both > 0)
    merit = (direct | turned) @ each + onward @ each + each / 2
    best = int(np.argmax(merit * (each >= 1e-3 * each.max())))
    recipient, donor = int(takers[best]), int(givers[best])
    shares = SHARES / (1 + both[onward[best], None])
    share, interval = _share(shares, table[onward[best]])
    support = float(each[direct[best] | turned[best]].sum())
    # Words that went back count against the direction, though the contact is the same.
    reverse = float(
        each[turned[best] & ~direct[best] | (direct[best] | turned[best]) & (both > 0)].sum()
    )
    carried, loans = _loans(lineages, geometry, recipient, donor, bool(both[best]), share)
    return Found(
        Contact(recipient, donor, min(support, 1.0), reverse, share, interval, carried),
        geometry.holds[[recipient, donor]],
        loans,
        total,
        fit.log + total + alone,
        np.array([np.exp(table[both == way] - total).sum(axis=0) for way in (0, 1)]),
    )


def _loans(
    lineages: dict[int, Lineage],
    geometry: Geometry,
    recipient: int,
    donor: int,
    both: bool,
    share: float,
) -> tuple[Floats, Bools]:
    """Each meaning's chance of being a loan, and a fair draw of the loans, by taxon and meaning."""
    ratio = lineages[recipient].ratios(donor)
    back = lineages[donor].ratios(recipient) if both else np.zeros_like(ratio)
    carried, returned = (
        share * np.array([ratio, back]) / (1 - share * (1 + both) + share * (ratio + back))
    )
    crossed = carried + returned
    order = np.argsort(-crossed.round(4), kind="stable")
    drawn = np.empty(len(order), np.bool_)
    drawn[order] = np.diff(crossed[order].cumsum().round(), prepend=0) > 0
    takers, givers = geometry.holds[[recipient, donor]]
    return carried, np.outer(takers, drawn & (carried >= returned)) | np.outer(
        givers, drawn & (carried < returned)
    )


Readings = dict[tuple[int, int, bool], Floats]


def _one_way(lineages: dict[int, Lineage], geometry: Geometry, near: int, far: int) -> Readings:
    """By recipient, donor and whether words also went back: the log odds of each share."""
    is_donor = geometry.nested[far].copy()
    is_donor[around(geometry.tree, far)] = True
    readings: Readings = {}
    for node in around(geometry.tree, near):
        if len(donors := np.flatnonzero(is_donor & np.isfinite(geometry.pair_prior[node]))):
            logs = np.max([lineages[node].log_odds(donors, scale=by) for by in STRETCHES], axis=0)
            by_share = log_sum(logs, (1, 2))
            readings |= {
                (node, d, False): row for d, row in zip(donors.tolist(), by_share, strict=True)
            }
    return readings


def _two_way(
    lineages: dict[int, Lineage], geometry: Geometry, first: list[int], second: list[int]
) -> Readings:
    readings: Readings = {}
    for one, other in {(min(a, b), max(a, b)) for a in first for b in second}:
        prior = np.logaddexp(geometry.pair_prior[one, other], geometry.pair_prior[other, one])
        if np.isfinite(prior):
            ratios = (lineages[one].ratios(other) + lineages[other].ratios(one)) / 2
            logs = log_mixtures(ratios[None].astype(np.float32), SHARES)[0]
            readings[one, other, True] = logs + prior - np.log(2)
    return readings


def _share(shares: Floats, logs: Floats) -> tuple[float, tuple[float, float]]:
    """The mean, and a 95% interval that takes in the whole of the steps at its ends."""
    weights, order = np.exp(logs - log_sum(logs)), np.argsort(shares, axis=None)
    ends = np.searchsorted(weights.ravel()[order].cumsum(), [0.025, 0.975])
    (low, high), step = shares.ravel()[order][ends], np.sqrt(SHARES[1] / SHARES[0])
    return float((weights * shares).sum()), (float(low / step), float(high * step))
