"""A wordlist's words as arrays of sounds."""

from collections import Counter
from collections.abc import Hashable, Iterable, Sequence
from functools import cached_property
from itertools import chain, groupby
from typing import Any

import numpy as np

from retiphy import Word
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.words.correspondences.parameters import Parameters
from retiphy.toolkit.words.segments import segments_of
from retiphy.toolkit.words.sounds import (
    CLASSES,
    KIND_OF_CLASS,
    TONE,
    sound_class,
    sound_kind,
    sound_quality,
)

LONGEST_WORD = 200
# Rarer sounds than these many are known by their class alone.
MOST_SOUNDS = 1000


class Lexicon:
    """The words that have sounds, sorted by language and then concept.

    Languages and concepts are numbered by their words, so that no result depends on a name.
    """

    def __init__(self, words: Sequence[Word], parameters: Parameters) -> None:
        self._parameters = parameters
        self.segments = segments_of(words, diphthongs=False)
        sounds_of = {segments: _sounds(segments) for segments in set(self.segments)}
        sounds = [sounds_of[segments] for segments in self.segments]
        usable = [index for index, own in enumerate(sounds) if own]
        concept = _ranks((words[i].concept, sounds[i]) for i in usable)
        language = _ranks((words[i].taxon, (concept[words[i].concept], sounds[i])) for i in usable)
        usable.sort(key=lambda i: (language[words[i].taxon], concept[words[i].concept], sounds[i]))

        # Each entry's position among the given words, and the reverse, with -1 for no entry.
        self.position = np.array(usable, np.int64)
        self.entry = np.full(len(words), -1)
        self.entry[usable] = np.arange(len(usable))
        self.language = np.array([language[words[i].taxon] for i in usable], np.int64)
        self.concept = np.array([concept[words[i].concept] for i in usable], np.int64)
        self.languages, self.concepts = len(language), len(concept)

        text = list(chain.from_iterable(sounds[i] for i in usable))
        self.number, self.class_of = _inventory(Counter(text))
        self.kind_of = KIND_OF_CLASS[self.class_of]
        # All entries' sounds in a row, where each entry starts, and the language at each place.
        self.sounds = np.fromiter(map(self.number.__getitem__, text), np.int64, len(text))
        self.starts = np.cumsum([0, *(len(sounds[i]) for i in usable)])
        self.speaker = np.repeat(self.language, np.diff(self.starts))
        self.classes, self.kinds = self.class_of[self.sounds], self.kind_of[self.sounds]
        self.sound_frequency = self._frequency(self.sounds, len(self.class_of))
        self.class_frequency = self._frequency(self.classes, len(CLASSES))

    @cached_property
    def first_entry(self) -> Ints:
        """At `language * concepts + concept`, where those entries start; then their number."""
        cells = self.language * self.concepts + self.concept
        return np.searchsorted(cells, np.arange(self.languages * self.concepts + 1))

    def pairs(self, languages: range) -> tuple[Ints, Ints]:
        """Each entry of these languages with each later one of its concept, by language pair."""
        firsts, seconds = [], []
        for language in languages:
            later = np.arange(self.first_entry[language * self.concepts], len(self.language))
            cell = language * self.concepts + self.concept[later]
            first, owner = spans(self.first_entry[cell], self.first_entry[cell + 1])
            second = later[owner]
            firsts.append(first[first < second])
            seconds.append(second[first < second])
        return np.concatenate(firsts), np.concatenate(seconds)

    def _frequency(self, symbols: Ints, size: int) -> Floats:
        counts = np.bincount(self.speaker * size + symbols, minlength=self.languages * size)
        counts = counts.reshape(self.languages, size)
        # A short list overstates how common its few sounds are.
        overall = (counts.sum(axis=0) + 1) / (counts.sum() + max(size, len(CLASSES)))
        prior = self._parameters.frequency_prior
        return np.asarray((counts + prior * overall) / (counts.sum(axis=1)[:, None] + prior))


def spans(starts: Ints, stops: Ints) -> tuple[Ints, Ints]:
    """The numbers of all these ranges in a row, and the range that each belongs to."""
    sizes = stops - starts
    owner = np.repeat(np.arange(len(sizes)), sizes)
    return np.arange(len(owner)) + (stops - sizes.cumsum())[owner], owner


def _sounds(segments: tuple[str, ...]) -> tuple[str, ...]:
    """A doubled sound counts once, as a long one does. Empty if the word cannot be compared."""
    if len(segments) > LONGEST_WORD or min(map(sound_kind, segments), default=TONE) >= TONE:
        return ()
    return tuple([sound for sound, _ in groupby(map(sound_quality, segments))])


def _ranks(members: Iterable[tuple[str, Any]]) -> dict[str, int]:
    """A number for each name, in the order of what is listed under it."""
    contents: dict[str, list[Any]] = {}
    for name, member in members:
        contents.setdefault(name, []).append(member)
    order = sorted(contents, key=lambda name: (sorted(contents[name]), name))
    return {name: rank for rank, name in enumerate(order)}


def _inventory(counts: Counter[str]) -> tuple[dict[str, int], Ints]:
    """A number for each sound, and the class of each number."""
    numbers: dict[tuple[int, Hashable], int] = {}
    number = {}
    for rank, sound in enumerate(sorted(counts, key=lambda sound: (-counts[sound], sound))):
        key = sound_class(sound), sound if rank < MOST_SOUNDS else None
        number[sound] = numbers.setdefault(key, len(numbers))
    return number, np.array([key[0] for key in numbers], np.int64)
