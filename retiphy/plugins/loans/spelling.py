"""Words as strings of a few dozen kinds of sound."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np
from linse.annotate import REPLACEMENT

from retiphy import Word
from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.words.sca_model import BREAK, CLASSES, TONES, UNKNOWN, class_scores
from retiphy.toolkit.words.segments import classes_of, segments_of

END, GAP, RARE = 0, 1, 2
MOST_SYMBOLS = 64
LONGEST_WORD = 40


@dataclass(frozen=True)
class Spelling:
    """Word i is `symbols[starts[i] : starts[i + 1]]`, and its last symbol is END.

    GAP parts its morphemes. `likeness` holds the SCA score of each two symbols.
    """

    symbols: Ints
    starts: Ints
    likeness: Floats

    @cached_property
    def word_of(self) -> Ints:
        return np.repeat(np.arange(len(self.starts) - 1), np.diff(self.starts))

    @cached_property
    def texts(self) -> list[str]:
        return self.symbols.astype(np.uint8).tobytes().decode("ascii").split(chr(END))[:-1]


def spell(words: Sequence[Word]) -> Spelling:
    """In ASJP's classes, without tones. A letter that IPA lacks stands for itself."""
    segmented = segments_of(words)
    kinds = {sound: _kind(sound) for sound in set().union(*segmented)}
    counts = Counter(kinds[sound] for sounds in segmented for sound in sounds)
    spoken = [kind for kind in counts if kind[1] not in TONES + BREAK]
    common = sorted(spoken, key=lambda kind: (-counts[kind], kind))[: MOST_SYMBOLS - RARE - 1]
    number = {kind: chr(symbol) for symbol, kind in enumerate(common, RARE + 1)}
    unspoken = dict.fromkeys(TONES, "") | {BREAK: chr(GAP)}
    letter = {
        sound: unspoken.get(kind[1], number.get(kind, chr(RARE))) for sound, kind in kinds.items()
    }
    texts = ["".join(map(letter.__getitem__, sounds))[:LONGEST_WORD] for sounds in segmented]
    joined = "".join(text.strip(chr(GAP)) + chr(END) for text in texts)
    symbols = np.frombuffer(joined.encode("ascii"), np.uint8).astype(np.int64)
    classes = [CLASSES.index(c) for c in (BREAK, BREAK, UNKNOWN, *(kind[1] for kind in common))]
    starts = np.append(0, np.flatnonzero(symbols == END) + 1)
    return Spelling(symbols, starts, class_scores()[np.ix_(classes, classes)])


def _kind(sound: str) -> tuple[str, str]:
    fine, coarse = classes_of(sound, "asjp", "sca")
    return (sound, UNKNOWN) if coarse == REPLACEMENT else (fine, coarse)
