"""Which sounds answer to which: in the whole family, and between each two languages."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from itertools import pairwise as successive
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike

from retiphy import Word
from retiphy.toolkit import Floats, Ints, in_threads
from retiphy.toolkit.words.correspondences import features
from retiphy.toolkit.words.correspondences.chance import Chance, bins, chance_pairs
from retiphy.toolkit.words.correspondences.lexicon import Lexicon, spans
from retiphy.toolkit.words.correspondences.parameters import (
    Parameters,
    Singles,
    log_odds,
    probability,
    trained,
)

_PAIRS_AT_ONCE = 30_000
# Weights are multiples of this, so that sums of them are exact in any order.
_WEIGHT_STEP = 2.0**-10


class Evidence(NamedTuple):
    """Likely cognates, in order of `language * languages + language` and then of concept."""

    pairs: Ints
    weights: Singles
    languages: Ints


class Correspondences:
    """The sound correspondences of one wordlist.

    They are counted in likely cognates. The scores of two languages rest on those of the family,
    and those on general sound likeness, so each level departs from the next as far as counts allow.

    Args:
        words: The words. Methods know them by their positions here.
        coded: Whether to trust the words' cognate sets, where two words both have one.
        threads: How many cores to use. It changes no result.
        parameters: In place of those that come with retiphy.

    >>> forms = ["tin", "tsin", "mol", "tan", "tsan", "mur"]
    >>> words = [Word("ABC"[i % 3], str(i // 3), form) for i, form in enumerate(forms)]
    >>> (Correspondences(words).regularity([0, 0], [1, 2]) > 0).tolist()
    [True, False]
    """

    evidence: Evidence
    # The score of each two of the lexicon's sounds, over all languages.
    family_scores: Singles

    def __init__(
        self,
        words: Sequence[Word],
        *,
        coded: bool = True,
        threads: int = 1,
        parameters: Parameters | None = None,
    ) -> None:
        self.parameters, self._threads = parameters or trained(), threads
        self.lexicon = lexicon = Lexicon(words, self.parameters)
        self.general_scores = self.parameters.class_scores[lexicon.class_of][:, lexicon.class_of]
        numbers: dict[tuple[str, ...], int] = {(): 0}
        sets = (words[index].cognates if coded else () for index in lexicon.position.tolist())
        self._set_of = np.array([numbers.setdefault(own, len(numbers)) for own in sets])
        self._pairs = int((np.bincount(lexicon.concept) ** 2).sum()) // 2
        if lexicon.languages:
            self._learn()

    def likeness(self, first: ArrayLike, second: ArrayLike) -> Singles:
        """The log odds that words are cognate by general sound likeness; NaN if one has no sounds.

        Args:
            first: Positions of words.
            second: As many more, of any language and meaning.
        """
        return self._of_words(self._likeness, first, second)

    def regularity(self, first: ArrayLike, second: ArrayLike) -> Singles:
        """As `likeness`, by the correspondences of the words' languages.

        A pair is no evidence for itself: its concept is left out of the two languages' counts.

        Args:
            first: Positions of words.
            second: As many more, of any language and meaning.
        """
        return self._of_words(self.regularity_of_entries, first, second)

    def _learn(self) -> None:
        """Count in words that look alike. Those counts reveal further cognates, so count again."""
        if self._set_of.all():
            self._count(np.zeros(len(pairs), np.float32) for pairs in self.blocks())
            return
        rounds = (
            self.parameters.rounds if self._pairs <= self.parameters.most_pairs_to_repeat else 1
        )
        for judge in [self._likeness, *[self.regularity_of_entries] * (rounds - 1)]:
            odds, chance = self.scan(judge)
            null, real = chance.tails()
            true_share = (1 - np.exp(null - real)).clip(0)
            self._count(probability(own) * true_share[bins(own)] for own in odds)

    def _count(self, guesses: Iterable[Singles]) -> None:
        """Each block's pairs weigh as guessed, unless the user has coded both words."""
        lexicon, found = self.lexicon, []
        for pairs, guess in zip(self.blocks(), guesses, strict=True):
            (one, other), sets = lexicon.language[pairs.T], self._set_of[pairs.T]
            weights = np.where(sets.all(axis=0), sets[0] == sets[1], guess)
            kept = (weights >= self.parameters.least_evidence) & (one != other)
            weights = np.round(weights[kept] / _WEIGHT_STEP) * _WEIGHT_STEP
            languages = (one * lexicon.languages + other)[kept]
            found.append((pairs[kept].astype(np.int32), weights, languages.astype(np.int32)))
        self.evidence = pairs, weights, _ = Evidence(*map(np.concatenate, zip(*found, strict=True)))
        # Each word is in a pair with every other language, but is only one observation.
        share = min(1.0, 4 / lexicon.languages)
        by_class, by_sound = features.count_matches(
            lexicon, pairs, share * weights, self.general_scores, self.parameters
        )
        prior, classes = self.parameters.family_prior, lexicon.class_of
        scores = features.estimate(by_class, self.parameters.class_scores, prior)
        scores = features.estimate(by_sound, scores[classes][:, classes], prior)
        self.family_scores = features.with_fixed_scores(scores, lexicon.kind_of)

    def blocks(self) -> Iterator[Ints]:
        """All pairs of entries with one meaning, some first languages at a time."""
        lexicon = self.lexicon
        size = max(1, _PAIRS_AT_ONCE * lexicon.languages // max(2 * self._pairs, 1))
        for start in range(0, lexicon.languages, size):
            stop = min(start + size, lexicon.languages)
            yield np.column_stack(lexicon.pairs(range(start, stop)))

    def scan(self, judge: Callable[[Ints], Singles]) -> tuple[list[Singles], Chance]:
        """The log odds of each block's pairs, and their tally against pairs by chance."""

        def judged(pairs: Ints) -> tuple[Singles, Singles, Ints]:
            null = chance_pairs(self.lexicon, pairs, self.parameters.chance_partners)
            odds = judge(np.concatenate([pairs, null]))
            return odds[: len(pairs)], odds[len(pairs) :], null

        chance, found, blocks = Chance(len(self.lexicon.language)), [], self.blocks()
        while batch := [pairs for _, pairs in zip(range(self._threads), blocks, strict=False)]:
            for real, null, null_pairs in in_threads(judged, batch, self._threads):
                chance.add(real, null, null_pairs)
                found.append(real)
        return found, chance

    def regularity_of_entries(self, pairs: Ints) -> Singles:
        """`regularity` for rows of two entries of the lexicon, the earlier language first."""
        return log_odds(self.parameters.regularity, self.regularity_features(pairs))

    def regularity_features(self, pairs: Ints) -> Singles:
        """What the classifier of `regularity` sees."""
        lexicon, evidence = self.lexicon, self.evidence
        one, other = lexicon.language[pairs.T]
        wanted = np.unique(one * lexicon.languages + other).astype(np.int32)
        rows, _ = spans(*(evidence.languages.searchsorted(wanted + step) for step in (0, 1)))
        weights: Floats = np.concatenate([np.zeros(len(pairs)), evidence.weights[rows]])
        pairs = np.concatenate([pairs, evidence.pairs[rows]])
        scores = self.general_scores, self.family_scores
        return features.regularity(lexicon, pairs, weights, *scores, self.parameters)

    def _likeness(self, pairs: Ints) -> Singles:
        found = features.likeness(self.lexicon, pairs, self.general_scores, self.parameters)
        return log_odds(self.parameters.likeness, found)

    def _of_words(
        self, judge: Callable[[Ints], Singles], first: ArrayLike, second: ArrayLike
    ) -> Singles:
        pairs = np.sort(self.lexicon.entry[np.array([first, second], np.int64).T], axis=1)
        found = np.full(len(pairs), np.nan, np.float32)
        usable = np.flatnonzero(pairs[:, 0] >= 0)
        usable = usable[np.lexsort(self.lexicon.language[pairs[usable].T[::-1]])]
        for start, stop in successive([*range(0, len(usable), _PAIRS_AT_ONCE), len(usable)]):
            found[usable[start:stop]] = judge(pairs[usable[start:stop]])
        return found
