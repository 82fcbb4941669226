"""Contacts as the pairs of languages with more lookalike words than chance."""

from collections.abc import Iterator
from itertools import combinations

import numpy as np
from scipy.special import bdtrc

from retiphy import Event, Network, Parent, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.answers import find, with_events
from retiphy.plugins.benchmarks.baselines import MOST_TAXA
from retiphy.plugins.benchmarks.baselines.loans import likeness, share_a_set
from retiphy.toolkit import Bools, Floats

ALIKE, SIGNIFICANCE = 0.6, 0.05
# Each meaning is set against this many others, for the rate of chance.
_OTHER_MEANINGS = 10


def lookalike_pairs(trial: Trial) -> Network | None:
    """A pair has no direction, so the first by name is given as the recipient."""
    words = find(trial.data, Wordlist)
    if not words or not words.has_forms or len(words.taxa) > MOST_TAXA:
        return None
    pairs = len(words.taxa) * (len(words.taxa) - 1) / 2
    events = (
        Event((first,), (Parent((second,)),), directed=False)
        for first, second, chance in chances(words.sorted())
        if chance * pairs <= SIGNIFICANCE
    )
    return with_events(words.taxa, events)


def chances(words: Wordlist) -> Iterator[tuple[str, str, float]]:
    """For each pair: the chance of so many meanings that look alike though they share no set."""
    size, meanings = len(words.taxa), list(filter(None, words.by_concept.values()))
    stride = max(1, len(meanings) // (_OTHER_MEANINGS + 1))
    alike, tried, by_chance, chance_tried = np.zeros((4, size, size))

    def cells(first: list[Word], second: list[Word], holds: Bools | Floats) -> Bools:
        """Languages by languages: whether it holds of any two of their words."""
        one, other = (np.eye(size)[words.positions(w.taxon for w in s)] for s in (first, second))
        return np.asarray(one.T @ holds @ other > 0)

    for place, listed in enumerate(meanings):
        present = cells(listed, listed, np.ones((len(listed), len(listed))))
        apart = present & ~cells(listed, listed, share_a_set(listed))
        tried += apart
        alike += apart & cells(listed, listed, likeness(listed, listed) >= ALIKE)
        for step in range(1, min(_OTHER_MEANINGS + 1, len(meanings))):
            others = meanings[place - step * stride]
            found = likeness(listed, others) >= ALIKE
            by_chance += cells(listed, others, found)
            chance_tried += cells(listed, others, np.ones(found.shape))
    rate = (by_chance + by_chance.T + 1) / (chance_tried + chance_tried.T + 2)
    chance = bdtrc(alike - 1, tried.astype(int), rate)
    for first, second in combinations(range(size), 2):
        yield words.taxa[first], words.taxa[second], float(chance[first, second])
