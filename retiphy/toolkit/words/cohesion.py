"""Telling cognate sets from bins of unrelated words, by their forms.

Most words of a real set have a close partner in it, from a sister language. In a bin the nearest
partner is no closer than the nearest of as many words for other concepts.
"""

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import cached_property
from random import Random
from statistics import fmean, median
from typing import TypeVar
from unicodedata import category, normalize

from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from retiphy import Word

__all__ = ["Cohesion", "class_of"]

Item = TypeVar("Item")
# A concept and a label.
SetName = tuple[str, str]

# A bin has less than this part of a typical set's cohesion.
BIN_RATIO = 0.2
# Where typical sets have less cohesion than this, the forms say nothing.
TELLING = 0.15
# Sets of at least three languages that a class needs before its forms alone can condemn it.
ENOUGH_SETS = 10
# Smaller sets are too easily unlike by chance to be named alone.
ENOUGH_LANGUAGES = 6
# Words of a set that are compared with the rest, and chance sets that they are compared with.
_QUERIES = 16
_DRAWS = 3


def class_of(label: str) -> str:
    """The part of a label that recurs from concept to concept: 14 in `above-14`.

    Args:
        label: A cognate set's name.

    >>> class_of("above-14")
    '14'
    """
    return label[max(map(label.rfind, "-:_")) + 1 :] or label


class Cohesion:
    """How much more alike than chance the forms of each cognate set are.

    Args:
        words: Coded words.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> Cohesion(words.words).shared
    [('hand', '1')]
    """

    def __init__(self, words: Iterable[Word]) -> None:
        self._members: dict[SetName, list[Word]] = defaultdict(list)
        for word in words:
            for label in word.cognates:
                self._members[word.concept, label].append(word)
        self._measured: dict[SetName, float | None] = {}

    @cached_property
    def shared(self) -> list[SetName]:
        """The sets that several languages have."""
        return sorted(
            name
            for name, words in self._members.items()
            if any(word.taxon != words[0].taxon for word in words)
        )

    @cached_property
    def classes(self) -> dict[str, list[SetName]]:
        """The shared sets, by `class_of` their labels."""
        classes = defaultdict(list)
        for name in self.shared:
            classes[class_of(name[1])].append(name)
        return dict(classes)

    def spellings(self, name: SetName) -> list[str]:
        """A word for each language of the set that has one."""
        spelled = ((w.taxon, w.form or "".join(w.segments)) for w in self._members[name])
        return list(dict(sorted(pair for pair in spelled if pair[1])).values())

    def of(self, name: SetName) -> float | None:
        """From about 0 for unrelated words to 1 where every word has a twin."""
        if name not in self._measured:
            self._measured[name] = self._measure(name[0], self.spellings(name))
        return self._measured[name]

    def _measure(self, concept: str, spellings: list[str]) -> float | None:
        strangers = [form for other, form in self._pool if other != concept]
        size = min(len(spellings) - 1, len(strangers))
        if size < 1:
            return None
        forms, draws = list(map(_letters, spellings)), min(_DRAWS, len(strangers) // size)
        chosen = _spread(range(len(forms)), _QUERIES)
        alike = cdist(
            [forms[at] for at in chosen],
            forms + strangers[: draws * size],
            scorer=Levenshtein.normalized_similarity,
        )
        alike[range(len(chosen)), chosen] = 0
        within = alike[:, : len(forms)].max(axis=1).mean()
        chance = alike[:, len(forms) :].reshape(-1, size).max(axis=1).mean()
        return float((within - chance) / max(1 - chance, 0.1))

    @cached_property
    def _pool(self) -> list[tuple[str, str]]:
        """Words from many sets, shuffled."""
        names = _spread(self.shared, 200)
        pool = [(n[0], _letters(form)) for n in names for form in _spread(self.spellings(n), 3)]
        Random(0).shuffle(pool)
        return pool

    def _sample(self, names: Sequence[SetName], count: int) -> list[float]:
        return [value for name in _spread(names, count) if (value := self.of(name)) is not None]

    def typical(self, besides: str = "") -> float:
        """The median cohesion of the sets outside one class."""
        names = [name for name in self._references if class_of(name[1]) != besides]
        return median(self._sample(names, len(names)) or [0.0])

    @cached_property
    def _references(self) -> list[SetName]:
        return _spread(self.shared, 60)

    def is_bin(self, name: str, ratio: float = BIN_RATIO) -> bool | None:
        """Whether a class collects unrelated words; None if the forms cannot tell."""
        typical = self.typical(besides=name)
        first = self._sample(self.classes[name], 4)
        if typical < TELLING or not first:
            return None
        if fmean(first) > (1 + ratio) / 2 * typical:
            return False
        return fmean(self._sample(self.classes[name], 40) or first) < ratio * typical

    def bins(self) -> set[str]:
        """The classes that are bins beyond doubt: in many concepts, and most of them."""
        least = max(ENOUGH_SETS, len({concept for concept, _ in self.shared}) // 3)
        return {
            name
            for name, sets in self.classes.items()
            if sum(len(self._members[one]) > 2 for one in sets) >= least and self.is_bin(name)
        }

    def suspects(self) -> list[SetName]:
        """The single sets that look like bins, the largest first."""
        typical = self.typical()
        large = [name for name in self.shared if len(self._members[name]) >= ENOUGH_LANGUAGES]
        sizes = {name: len(self.spellings(name)) for name in large if typical >= TELLING}
        weak = [
            name
            for name, size in sizes.items()
            if size >= ENOUGH_LANGUAGES
            and (cohesion := self.of(name)) is not None
            and cohesion < BIN_RATIO * typical
        ]
        return sorted(weak, key=lambda name: -sizes[name])


def _letters(form: str) -> str:
    """Without case, accents, tones or punctuation, in which sources differ most."""
    signs = normalize("NFD", form[:40].casefold())
    return "".join(sign for sign in signs if category(sign) in ("Ll", "Lo")) or signs


def _spread(items: Sequence[Item], count: int) -> list[Item]:
    """Up to `count` items, evenly spaced."""
    count = min(count, len(items))
    return [items[step * len(items) // count] for step in range(count)]
