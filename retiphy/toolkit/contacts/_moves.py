"""Random edits of a history.

Each returns its log Hastings ratio: the chance of the edit that undoes it, over its own.
"""

from math import exp, inf, log

import numpy as np

from retiphy.toolkit.contacts._history import (
    History,
    Record,
    Records,
    any_leaf,
    coexistence,
    duration,
    graft,
    lineage,
    prune,
    sister,
)
from retiphy.toolkit.kernels import step

BIRTH, DEATH = 0.7, 0.03
# The share of births that answer another contact, by running the other way.
REPLY = 0.03


@step
def propose(history: History, focus: int, reach: float) -> float:
    """The contact in focus is the last, or one yet to be born. `reach` sets the size of a shift."""
    draw = np.random.random()
    if history.whole[0].contacts == focus:
        if draw >= BIRTH:
            return _edit_tree(history, _any_node(history.nodes), reach)
        if focus == len(history.contacts):
            return -inf
        return _add_reply(history) if draw < BIRTH * REPLY else _add_contact(history)
    if draw < DEATH:
        return _drop_contact(history)
    ratio = _edit(history, reach)
    # Some readings of a contact are two edits apart, with a worse one between them.
    if ratio > -inf and np.random.random() < 0.3:
        ratio += _edit(history, reach)
    return ratio


@step
def _edit(history: History, reach: float) -> float:
    nodes, contact = history.nodes, history.contacts[history.whole[0].contacts - 1]
    draw = np.random.random()
    if draw < 0.2:
        return _edit_tree(history, _any_node(nodes), reach)
    if draw < 0.65:
        role = int(np.random.random() * 7)
        node = _near(nodes, contact, role)
        ratio = _edit_tree(history, node, reach)
        return ratio if ratio > -inf and _near(nodes, contact, role) == node else -inf
    if draw < 0.9:
        age = contact.age + _shift(reach)
        summit = max(age, contact.age)
        contact.taker = any_leaf(nodes, lineage(nodes, contact.taker, summit + _detour(reach)))
        contact.giver = any_leaf(nodes, lineage(nodes, contact.giver, summit + _detour(reach)))
        contact.age = age
        return 0.0
    if draw < 0.93:
        contact.taker, contact.giver = contact.giver, contact.taker
        return 0.0
    return _swap_parents(history, contact)


@step
def _near(nodes: Records, contact: Record, role: int) -> int:
    """An end of the contact, its sister or its parent. The recipient has two turns."""
    node = lineage(nodes, contact.giver if role % 2 else contact.taker, contact.age)
    if nodes[node].parent < 0 or role % 6 < 2:
        return node
    return sister(nodes, node) if role < 4 else nodes[node].parent


@step
def _edit_tree(history: History, node: int, reach: float) -> float:
    nodes, draw = history.nodes, np.random.random()
    if draw < 0.2:
        _quicken(nodes[node], 0.5 * (2 * np.random.random() - 1))
        return 0.0
    if draw < 0.45:
        return _redate(nodes, node, reach)
    return _regraft(history, node, reach) if nodes[node].parent >= 0 else -inf


@step
def _redate(nodes: Records, index: int, reach: float) -> float:
    """Give a node another age, and its edges such paces that their lengths stay."""
    node, ratio = nodes[index], 0.0
    old, new = node.age, node.age + _shift(reach)
    upper = nodes[node.parent].age if node.parent >= 0 else inf
    if node.size == 1 and np.random.random() < 0.5:
        new, ratio = (0.0, -log(upper)) if old else (np.random.random() * upper, log(upper))
    elif old == 0:
        return -inf
    if not 0 <= new < upper:
        return -inf
    if node.size > 1:
        for child in (nodes[node.left], nodes[node.right]):
            if new <= child.age or old <= child.age:
                return -inf
            _quicken(child, log((old - child.age) / (new - child.age)))
    if node.parent >= 0 and (node.size > 1 or np.random.random() < 0.5):
        _quicken(node, log((upper - old) / (upper - new)))
    node.age = new
    return ratio


@step
def _regraft(history: History, clade: int, reach: float) -> float:
    """Slide the node that joins a clade up or down, perhaps over a summit to another branch."""
    nodes = history.nodes
    old = nodes[nodes[clade].parent].age
    new, former = old + _shift(reach), prune(history, clade)
    leaf = any_leaf(nodes, lineage(nodes, former, max(old, new) + _detour(reach)))
    target = lineage(nodes, leaf, new)
    if new <= max(nodes[clade].age, nodes[target].age):
        return -inf
    ratio = log(nodes[former].size / nodes[target].size)
    graft(history, clade, target, new)
    return ratio


@step
def _swap_parents(history: History, contact: Record) -> float:
    """The donor becomes the recipient's own line, and that line the donor."""
    nodes = history.nodes
    clade = lineage(nodes, contact.taker, contact.age)
    if clade == lineage(nodes, contact.giver, contact.age):
        return -inf
    age = nodes[nodes[clade].parent].age
    former = prune(history, clade)
    target = lineage(nodes, contact.giver, age)
    if age <= max(nodes[target].age, nodes[clade].age) or contact.age <= nodes[clade].age:
        return -inf
    ratio = log(nodes[former].size / nodes[target].size)
    contact.giver = any_leaf(nodes, former)
    graft(history, clade, target, age)
    return ratio


@step
def _add_contact(history: History) -> float:
    """At a point spread evenly over the tree, from any other lineage of that time."""
    nodes, contact = history.nodes, history.contacts[history.whole[0].contacts]
    history.whole[0].contacts += 1
    rest, recipient = np.random.random() * _total_time(nodes), 0
    while recipient < len(nodes) - 1 and rest >= duration(nodes, recipient):
        rest, recipient = rest - duration(nodes, recipient), recipient + 1
    contact.age, contact.taker = nodes[recipient].age + rest, any_leaf(nodes, recipient)
    rank = int(np.random.random() * _count_others(nodes, contact.age))
    for donor in range(len(nodes)):
        if donor != recipient and _is_alive(nodes, donor, contact.age):
            if rank == 0:
                contact.giver = any_leaf(nodes, donor)
                return log(DEATH / BIRTH) - _log_chance(
                    history, contact, history.whole[0].contacts - 1
                )
            rank -= 1
    return -inf


@step
def _add_reply(history: History) -> float:
    nodes, others = history.nodes, history.whole[0].contacts
    if others == 0:
        return -inf
    contact, answered = history.contacts[others], history.contacts[int(np.random.random() * others)]
    history.whole[0].contacts += 1
    start, end = coexistence(nodes, answered.recipient, answered.donor)
    contact.age = start + np.random.random() * (end - start)
    contact.taker, contact.giver = (
        any_leaf(nodes, answered.donor),
        any_leaf(nodes, answered.recipient),
    )
    return log(DEATH / BIRTH) - _log_chance(history, contact, others)


@step
def _drop_contact(history: History) -> float:
    history.whole[0].contacts -= 1
    contact = history.contacts[history.whole[0].contacts]
    return log(BIRTH / DEATH) + _log_chance(history, contact, history.whole[0].contacts)


@step
def _log_chance(history: History, contact: Record, others: int) -> float:
    """That of proposing this contact, beside so many others."""
    nodes = history.nodes
    recipient = lineage(nodes, contact.taker, contact.age)
    donor = lineage(nodes, contact.giver, contact.age)
    chance = (1 - REPLY) / (_total_time(nodes) * _count_others(nodes, contact.age))
    for index in range(others):
        if (
            history.contacts[index].donor == recipient
            and history.contacts[index].recipient == donor
        ):
            start, end = coexistence(nodes, recipient, donor)
            chance += REPLY / (others * (end - start))
    return log(chance / (nodes[recipient].size * nodes[donor].size))


@step
def _total_time(nodes: Records) -> float:
    total = 0.0
    for node in range(len(nodes)):
        total += duration(nodes, node)
    return total


@step
def _count_others(nodes: Records, age: float) -> int:
    alive = 0
    for node in range(len(nodes)):
        alive += _is_alive(nodes, node, age)
    return alive - 1


@step
def _is_alive(nodes: Records, node: int, age: float) -> bool:
    return bool(0 <= age - nodes[node].age < duration(nodes, node))


@step
def _any_node(nodes: Records) -> int:
    return int(np.random.random() * len(nodes))


@step
def _shift(reach: float) -> float:
    return reach * (np.random.random() - 0.5) * exp(-3 * np.random.random() - 0.5)


@step
def _detour(reach: float) -> float:
    return 0.0 if np.random.random() < 0.6 else 1.5 * reach * np.random.random() ** 3


@step
def _quicken(node: Record, change: float) -> None:
    node.log_pace += change
    node.pace = exp(node.log_pace)
