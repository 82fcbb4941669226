"""Dated trees and characters drawn from `dated-tree`'s model, by code that shares none with it."""

import numpy as np
from scipy.linalg import expm

from retiphy import CharacterMatrix, Tree


def random_tree(random, leaf_ages, birth=None, population=None):
    """Under the Yule process or the coalescent. Gives the tree and its nodes' ages."""
    leaves = len(leaf_ages)
    ages, parent = list(leaf_ages), [-1] * (2 * leaves - 1)
    waiting = sorted(range(leaves), key=ages.__getitem__, reverse=True)
    alive, now = [], 0.0
    while waiting or len(alive) > 1:
        count = len(alive)
        rate = count * birth if birth else count * (count - 1) / 2 / population
        now += random.exponential(1 / rate) if count > 1 else np.inf
        if waiting and now >= ages[waiting[-1]]:
            alive.append(waiting.pop())
            now = ages[alive[-1]]
            continue
        for _ in range(2):
            parent[alive.pop(random.integers(len(alive)))] = len(ages)
        alive.append(len(ages))
        ages.append(now)
    ages, taxa = np.array(ages), tuple(f"t{leaf:03}" for leaf in range(leaves))
    lengths = np.append(ages[parent[:-1]] - ages[:-1], np.nan)
    return Tree(parent, lengths, rooted=True, taxa=taxa), ages


def rate_matrix(presence, slow, switch):
    gain, loss = presence, 1 - presence
    rates = np.array(
        [
            [0, slow * gain, switch, 0],
            [slow * loss, 0, 0, switch],
            [switch, 0, 0, gain],
            [0, switch, loss, 0],
        ]
    )
    return (rates - np.diag(rates.sum(axis=1))) / (gain * loss * (1 + slow))


def random_characters(
    random, tree, changes, presence, slow=1.0, switch=1.0, *, rates=(1.0,), each=300, gaps=0.0
):
    """`each` characters present in some taxon, for each of the meanings' `rates`.

    Also gives whether each node has each character.
    """
    matrix, leaves, blocks, histories = rate_matrix(presence, slow, switch), len(tree.taxa), [], []
    for rate in rates:
        steps = expm(np.multiply.outer(np.nan_to_num(changes) * rate, matrix)).cumsum(axis=2)
        known = random.random(leaves) >= gaps
        known[random.integers(leaves)] = True
        seen = np.zeros((len(tree.parent), 0), int)
        while seen.shape[1] < each:
            states = np.zeros((len(tree.parent), 20 * each), int)
            states[-1] = random.choice(4, 20 * each, p=np.tile([1 - presence, presence], 2) / 2)
            for node in reversed(range(tree.root)):
                above = steps[node][states[tree.parent[node]], :3]
                states[node] = (random.random((20 * each, 1)) > above).sum(axis=1)
            seen = np.hstack([seen, states[:, (states[:leaves][known] % 2).any(axis=0)] % 2])
        histories.append(seen[:, :each])
        blocks.append(np.where(known[:, None], seen[:leaves, :each], -1))
    grouping = {}
    if len(rates) > 1:
        groups = tuple(f"m{meaning:03}" for meaning in range(len(rates)))
        grouping = {"groups": groups, "group_of": np.arange(len(rates)).repeat(each)}
    return CharacterMatrix(np.hstack(blocks), taxa=tree.taxa, **grouping), np.hstack(histories)
