"""Aligning all the words of a cognate set."""

from collections.abc import Mapping, Sequence

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import step
from retiphy.toolkit.words.correspondences.model import Correspondences
from retiphy.toolkit.words.sounds import (
    BRACKETS,
    BREAK,
    CONSONANT,
    GAP_SIGN,
    VOWEL,
    sound_kind,
    sound_quality,
)

Row = tuple[str, ...]
_BOTH, _COLUMN, _SOUND = range(3)
_PLACES = 5


def align_words(
    model: Correspondences, words: Sequence[Row], fixed: Mapping[int, Row] | None = None
) -> list[Row]:
    """Rows of one length, with "-" for gaps, scored by the family's correspondences.

    Words join one at a time, the most typical first. Then each is taken out and aligned again.

    Args:
        model: The correspondences of the list that the words come from.
        words: The segments of each word.
        fixed: By position in `words`, rows of one length that are to stay in step.

    >>> from retiphy import Word
    >>> model = Correspondences([Word("A", "star", "stela"), Word("B", "star", "estela")])
    >>> [" ".join(row) for row in align_words(model, model.lexicon.segments)]
    ['- s t e l a', 'e s t e l a']
    """
    fixed = fixed or {}
    like = {words[place]: row for place, row in sorted(fixed.items(), key=lambda item: item[1])}
    keys = [fixed.get(place) or like.get(word, word) for place, word in enumerate(words)]
    if len(set(keys)) == 1:
        return keys
    segments = dict(sorted(zip(keys, words, strict=True)))
    sounds = {key: _placed_sounds(model, own) for key, own in segments.items()}
    profile = _Profile(model, sorted({sound for own in sounds.values() for sound in own}))
    local = {key: profile.inventory.searchsorted(own) for key, own in sounds.items()}
    given = sorted(set(fixed.values()))
    profile.given_width = len(given[0]) if given else 0
    for row in given:
        filled = [sign != GAP_SIGN and sign not in BRACKETS for sign in row]
        profile.place(row, local[row], np.flatnonzero(filled), len(row))
    free = _most_typical_first(sorted(segments.keys() - given), local)
    for word in free * (1 + (len(segments) > 2)):
        profile.align(word, local[word])
    rows = profile.rows(segments, given[0] if given else ())
    return [rows[key] for key in keys]


def _placed_sounds(model: Correspondences, word: Row) -> list[int]:
    """A number for each sound in its place: 0 initial, 1 onset, 2 coda, 3 first vowel, 4 other."""
    kinds, found = [*map(sound_kind, word), BREAK], []
    for at, segment in enumerate(word):
        if kinds[at] == CONSONANT:
            place = 0 if at == 0 else 1 if kinds[at + 1] == VOWEL else 2
        else:
            place = 3 if kinds[at] == VOWEL and VOWEL not in kinds[:at] else 4
        found.append(model.lexicon.number[sound_quality(segment)] * _PLACES + place)
    return found


def _most_typical_first(words: list[Row], sounds: Mapping[Row, Ints]) -> list[Row]:
    """By how many of the others share each pair of neighbouring sounds."""
    pairs = {
        word: set(zip([-1, *sounds[word]], [*sounds[word], -1], strict=True)) for word in words
    }
    counts: dict[tuple[int, int], int] = {}
    for own in pairs.values():
        for pair in own:
            counts[pair] = counts.get(pair, 0) + 1
    return sorted(words, key=lambda w: -sum(map(counts.__getitem__, pairs[w])) / (len(w) + 4))


class _Profile:
    """An alignment as counts of each sound in each column."""

    def __init__(self, model: Correspondences, inventory: list[int]) -> None:
        parameters, self.inventory = model.parameters, np.array(inventory)
        sounds, places = np.divmod(self.inventory, _PLACES)
        # These words are known to be cognate, so a change that is rare in the family still fits.
        cells = np.ix_(sounds, sounds)
        self._scores = np.maximum(model.family_scores[cells], model.general_scores[cells])
        self._scores = self._scores + parameters.same_place * (places[:, None] == places)
        self._gaps = np.take(parameters.multiple_gaps, model.lexicon.kind_of[sounds])
        self._costs = parameters.gap_opening, parameters.multiple_end_gap_share
        self._counts = np.zeros((0, len(inventory)))
        # Columns keep their names as others come and go, so words need no renumbering.
        self._names, self._named = np.zeros(0, np.int64), 0
        self._columns: dict[Row, Ints] = {}
        # The first names are those of the first row's columns, which stay if the user gave it.
        self.given_width = 0

    def place(self, word: Row, sounds: Ints, columns: Ints, width: int) -> None:
        if not self._columns:
            self._counts, self._names = np.zeros((width, len(self.inventory))), np.arange(width)
            self._named = width
        self._counts[columns, sounds] += 1
        self._columns[word] = self._names[columns]

    def align(self, word: Row, sounds: Ints) -> None:
        if word in self._columns:
            self._counts[self._places()[self._columns.pop(word)], sounds] -= 1
            used = self._counts.any(axis=1) | (self._names < self.given_width)
            self._counts, self._names = self._counts[used], self._names[used]
        if not self._columns:
            return self.place(word, sounds, np.arange(len(word)), len(word))
        shares = self._counts / len(self._columns)
        width, length = len(shares), len(sounds)
        matches = shares @ self._scores[:, sounds]
        matches[~shares.any(axis=1)] = -np.inf
        path = np.empty(width + length, np.int64)
        best, moves = np.empty((2, width + 1, length + 1, 3))
        size = _best_path(
            matches, shares @ self._gaps, self._gaps[sounds], *self._costs, best, moves, path
        )
        path = path[:size]
        if size > width:
            counts, names = np.zeros((size, len(self.inventory))), self._named + np.arange(size)
            counts[path != _SOUND], names[path != _SOUND] = self._counts, self._names
            self._counts, self._names, self._named = counts, names, self._named + size
        return self.place(word, sounds, np.flatnonzero(path != _COLUMN), size)

    def rows(self, segments: Mapping[Row, Row], given: Row) -> dict[Row, Row]:
        places, rows, blank = self._places(), {}, [GAP_SIGN] * len(self._names)
        for name, sign in enumerate(given):
            blank[places[name]] = sign if sign in BRACKETS else GAP_SIGN
        for word, names in self._columns.items():
            row = blank.copy()
            for place, segment in zip(places[names].tolist(), segments[word], strict=True):
                row[place] = segment
            rows[word] = tuple(row)
        return rows

    def _places(self) -> Ints:
        places = np.empty(self._named, np.int64)
        places[self._names] = np.arange(len(self._names))
        return places


@step
def _best_path(
    matches: Floats,
    column_gaps: Floats,
    sound_gaps: Floats,
    opening: float,
    end_share: float,
    best: Floats,
    moves: Floats,
    path: Ints,
) -> int:
    """Gotoh's alignment of columns with sounds. It fills `path` and gives its length.

    `best[i, j, last]` scores the rest, from column i and sound j, after the move `last`.
    """
    n, m = matches.shape
    for i in range(n, -1, -1):
        for j in range(m, -1, -1):
            for last in range(3):
                score, move = (0.0 if i == n and j == m else -np.inf), _BOTH
                if i < n and j < m:
                    score = matches[i, j] + best[i + 1, j + 1, _BOTH]
                if i < n:
                    cost = column_gaps[i] * (1 + opening * (last != _COLUMN))
                    other = cost * (1 if 0 < j < m else end_share) + best[i + 1, j, _COLUMN]
                    if other > score:
                        score, move = other, _COLUMN
                if j < m:
                    cost = sound_gaps[j] * (1 + opening * (last != _SOUND))
                    other = cost * (1 if 0 < i < n else end_share) + best[i, j + 1, _SOUND]
                    if other > score:
                        score, move = other, _SOUND
                best[i, j, last], moves[i, j, last] = score, move
    i = j = size = 0
    move = _BOTH
    while i < n or j < m:
        path[size] = move = int(moves[i, j, move])
        i += move != _SOUND
        j += move != _COLUMN
        size += 1
    return size
