"""How likely a history is before any word is seen."""

from math import exp, inf, log, log1p
from typing import NamedTuple

from retiphy.toolkit import Floats
from retiphy.toolkit.contacts._history import (
    BOTH_SIDES,
    History,
    coexistence,
    lineage,
    parting,
)
from retiphy.toolkit.kernels import step

OLDEST = 8.0
# The spread of the lineages' log rates: its usual value, how many lineages that counts for, and
# its limit, without which rates would take over from ages in a list with ancient languages.
USUAL_SPREAD, SPREAD_WEIGHT, WIDEST_SPREAD = 0.25, 6.0, 0.5
COST_STEP = 0.025


class Prior(NamedTuple):
    costs: Floats  # of a contact, by the time since its lineages parted, in steps of COST_STEP
    ancients: float  # the weight of a first ancient language; each one adds 1 for the next
    replies: float  # the odds on words going back as well
    least_spread: float = 0.0  # of the lineages' log rates


@step
def log_prior(history: History, prior: Prior) -> float:
    """Minus infinity for an impossible history. It also finds the edges of each contact."""
    nodes, count = history.nodes, history.whole[0].contacts
    taxa = (len(nodes) + 1) // 2
    time = scatter = result = 0.0
    ancients = 0
    for index in range(len(nodes)):
        node = nodes[index]
        scatter += node.log_pace**2
        if node.parent >= 0:
            above = nodes[node.parent]
            crosses = above.side != node.side and above.side != BOTH_SIDES
            if crosses or node.side == BOTH_SIDES or not 0 <= node.age < above.age < OLDEST:
                return -inf
            time += above.age - node.age
        if index < taxa and node.age > 0:
            result += log(ancients + prior.ancients)
            ancients += 1
    # Splits and ancient languages come at rates, and paces have a spread. All are integrated out.
    result -= (taxa - 1 + ancients) * log(time + 0.05)
    weight, scatter = len(nodes) + SPREAD_WEIGHT, scatter + SPREAD_WEIGHT * USUAL_SPREAD**2
    variance = max(min(scatter / weight, WIDEST_SPREAD**2), prior.least_spread**2)
    result -= (weight * log(variance) + scatter / variance) / 2
    for index in range(count):
        history.contacts[index].density = _log_density(history, index, prior) - log(time)
        result += history.contacts[index].density
    return result + _log_replies(history, prior) if result > -inf else -inf


@step
def _log_replies(history: History, prior: Prior) -> float:
    """Of two contacts that run both ways between two edges, one needs no place of its own.

    The odds are shared among the contacts, as each could be the one that is answered.
    """
    nodes, contacts, count, result = history.nodes, history.contacts, history.whole[0].contacts, 0.0
    for index in range(count):
        for earlier in range(index):
            one, other = contacts[earlier], contacts[index]
            if one.recipient == other.recipient and one.donor == other.donor:
                return -inf
            if one.recipient == other.donor and one.donor == other.recipient:
                start, end = coexistence(nodes, one.recipient, one.donor)
                ways = (end - start) * nodes[one.recipient].size * nodes[one.donor].size
                result += log1p(
                    prior.replies / (count * ways) * exp(-(one.density + other.density) / 2)
                )
    return result


@step
def _log_density(history: History, index: int, prior: Prior) -> float:
    """A contact falls anywhere on the tree, and its donor is any lineage of that time."""
    nodes, contact = history.nodes, history.contacts[index]
    recipient = contact.recipient = lineage(nodes, contact.taker, contact.age)
    donor = contact.donor = lineage(nodes, contact.giver, contact.age)
    if recipient == donor or contact.age <= max(nodes[recipient].age, nodes[donor].age):
        return -inf
    others = 0
    for node in range((len(nodes) + 1) // 2, len(nodes)):
        others += nodes[node].age > contact.age
    apart = parting(nodes, recipient, donor) - contact.age
    cost = prior.costs[min(int(apart / COST_STEP), len(prior.costs) - 1)]
    return float(-cost - log(others * nodes[recipient].size * nodes[donor].size))
