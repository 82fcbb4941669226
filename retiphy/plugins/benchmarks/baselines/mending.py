"""Contacts as the pairs of edges that mend far more meanings than chance."""

from collections.abc import Iterator

import numpy as np
from scipy.special import comb

import retiphy
from retiphy import Event, Network, Parent, Tree, Trial, Wordlist
from retiphy.plugins.benchmarks.answers import find, with_events
from retiphy.plugins.benchmarks.baselines import MOST_TAXA
from retiphy.toolkit import Bools, Ints

# States are bits of an integer, and a missing entry has them all.
_MOST_STATES, _ANY = 63, -1


def upgma(trial: Trial) -> Tree:
    tree: Tree = retiphy.run("upgma", trial.data, threads=1, min_coverage=0).value
    return tree


def mending_edges(trial: Trial) -> Network | None:
    """On the true tree where there is one, and else on UPGMA's.

    It uses the meanings without synonyms that need exactly one extra change. Two edges mend one if
    moving either's clade onto the other saves that change.
    """
    words = find(trial.data, Wordlist)
    if not words or not words.is_coded or not 3 < len(words.taxa) <= MOST_TAXA:
        return None
    history = find(trial.truth, Network)
    tree = history.backbone() if history and not trial.facts.get("no_tree") else upgma(trial)
    states, least = _states(words, tree)
    states = states[:, _fitch(tree, states)[1] == least + 1]
    moved = np.array([_savings(tree, states, node) for node in range(tree.root)])
    return with_events(tree.taxa, _events(tree, moved))


def _events(tree: Tree, moved: Bools) -> Iterator[Event]:
    """While chance would give less than one pair so good, the best takes its meanings with it.

    `moved` is by recipient, donor and meaning.
    """
    mends = moved | moved.transpose(1, 0, 2)
    clusters = tree.clusters[: tree.root]
    apart = np.array([[not a & b for b in clusters] for a in clusters])
    mends &= apart[:, :, None]
    while mends.any():
        counts = mends.sum(axis=2)
        # A pair mends a meaning by chance as often as all pairs do.
        surprise = mends @ np.log(apart.sum() / mends.sum(axis=(0, 1)).clip(1))
        ways = comb(mends.any(axis=(0, 1)).sum(), counts) * apart.sum() / 2
        expected = np.where(counts > 0, ways * np.exp(-surprise), np.inf)
        first, second = map(int, np.unravel_index(expected.argmin(), expected.shape))
        if expected[first, second] >= 1:
            return
        taken = mends[first, second]
        if moved[first, second, taken].sum() < moved[second, first, taken].sum():
            first, second = second, first
        yield Event(tree.names(clusters[first]), (Parent(tree.names(clusters[second])),))
        mends, moved = mends[:, :, ~taken], moved[:, :, ~taken]


def _states(words: Wordlist, tree: Tree) -> tuple[Ints, Ints]:
    """Taxa by meanings, and the fewest changes that each meaning needs on any tree."""
    columns, least = [], []
    for listed in words.by_concept.values():
        held = {(word.taxon, label) for word in listed for label in word.cognates}
        state, labels = dict(held), sorted({label for _, label in held})
        if len(state) == len(held) and 1 < len(labels) <= _MOST_STATES:
            columns.append([1 << labels.index(state[t]) if t in state else _ANY for t in tree.taxa])
            least.append(len(labels) - 1)
    return np.array(columns, np.int64).reshape(-1, len(tree.taxa)).T, np.array(least, np.int64)


def _join(first: Ints, second: Ints) -> Ints:
    both = first & second
    return np.where(both, both, first | second)


def _fitch(tree: Tree, states: Ints, without: int | None = None) -> tuple[list[Ints], Ints]:
    """Each node's best states given those below it, and the changes, with one clade cut off."""
    below, changes = list(states), np.zeros(states.shape[1], np.int64)
    for children in tree.children[len(states) :]:
        best = np.full(states.shape[1], _ANY)
        for child in children:
            if child != without:
                changes += (best & below[child]) == 0
                best = _join(best, below[child])
        below.append(best)
    return below, changes


def _savings(tree: Tree, states: Ints, clade: int) -> Bools:
    """Edges by meanings: whether moving the clade onto that edge saves a change."""
    below, changes = _fitch(tree, states, without=clade)
    above = {tree.root: np.full(states.shape[1], _ANY)}
    for node in reversed(range(tree.root)):
        parent = int(tree.parent[node])
        above[node] = above[parent]
        for sister in set(tree.children[parent]) - {node, clade}:
            above[node] = _join(above[node], below[sister])
    fits = [_join(above[node], below[node]) & below[clade] != 0 for node in range(tree.root)]
    return np.asarray(np.array(fits) & (changes < _fitch(tree, states)[1]))
