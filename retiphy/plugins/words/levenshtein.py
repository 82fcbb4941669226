"""The normalised edit distance between words."""

from collections.abc import Sequence
from itertools import accumulate, chain, pairwise
from unicodedata import normalize

import numpy as np
from rapidfuzz.distance.Levenshtein import normalized_distance
from rapidfuzz.process import cdist

from retiphy import Context, Word
from retiphy.plugins.words.options import LevenshteinOptions
from retiphy.toolkit import Floats
from retiphy.toolkit.words.segments import segments_of


def prepare(
    words: Sequence[Word], options: LevenshteinOptions, context: Context
) -> list[str | None]:
    """Each word as a string with one character for each letter or segment."""
    if options.over == "segments" or (
        options.over == "auto" and all(word.segments or not word.form for word in words)
    ):
        segments = segments_of(words)
        text = "".join(map(_Alphabet().__getitem__, chain.from_iterable(segments)))
        ends = accumulate(map(len, segments), initial=0)
        return [text[start:stop] or None for start, stop in pairwise(ends)]
    return [normalize("NFC", word.form or "".join(word.segments)) or None for word in words]


def measure(first: Sequence[str], second: Sequence[str], options: LevenshteinOptions) -> Floats:
    return cdist(first, second, scorer=normalized_distance, dtype=np.float64)


class _Alphabet(dict[str, str]):
    """A character for each segment, the same for its composed and decomposed spellings."""

    def __missing__(self, segment: str) -> str:
        self[segment] = self.setdefault(normalize("NFC", segment), chr(len(self)))
        return self[segment]
