"""The figures of the SCA model (List 2012): scores of sound classes and weights of gaps.

A sound is known to the aligner as one symbol, made of its class and its prosodic position.
"""

from functools import cache

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Bools, Floats

Symbols = NDArray[np.uint16]

CONSONANTS = "!9BCDGHJKLMNPRSTW"
VOWELS = "AEIOUY"
TONES = "123456"
BREAK = "_"
UNKNOWN = "0"
CLASSES = CONSONANTS + VOWELS + TONES + BREAK + UNKNOWN

# Pairs of classes that score otherwise than their kinds would.
_SPECIAL_PAIRS = {
    9: "9M 9N",
    6: "BP BW CK CS CT DS DT GK GS HS",
    4: "!H !K LR",
    3: "IU",
    2: "CD CG CH DH GH KS PW ST",
    1: "MN",
    -5: "IJ WY",
    -9: "BY",
}

# Consonants: initial, opening a syllable, rising, falling, closing a syllable, final.
# Vowels: first, later, final. Then tones and breaks.
GAP_WEIGHTS = {
    "A": 1.6,
    "B": 1.3,
    "C": 1.2,
    "L": 1.1,
    "M": 1.1,
    "N": 0.5,
    "X": 3.0,
    "Y": 3.0,
    "Z": 0.7,
    "T": 1.0,
    BREAK: 0.0,
}
POSITIONS = "".join(GAP_WEIGHTS)
SAME_POSITION_BONUS = 0.3
FORBIDDEN = -1e6

_CLASS_NUMBERS = bytes.maketrans(CLASSES.encode(), bytes(range(len(CLASSES))))
_POSITION_NUMBERS = bytes.maketrans(POSITIONS.encode(), bytes(range(len(POSITIONS))))


def class_scores() -> Floats:
    """The score of matching any two classes, in the order of `CLASSES`."""
    scores = np.full((len(CLASSES), len(CLASSES)), -20.0)

    def score(first: str, second: str, value: float) -> None:
        cells = np.ix_([CLASSES.index(c) for c in first], [CLASSES.index(c) for c in second])
        scores[cells] = scores.T[cells] = value

    score(CONSONANTS, VOWELS, -10)
    score("JW", VOWELS, -6)
    for kind, alike, same in ((CONSONANTS, 0, 10), (VOWELS, 4, 5), (TONES, 1, 2), (BREAK, 0, 0)):
        score(kind, kind, alike)
        for sound_class in kind:
            score(sound_class, sound_class, same)
    for value, pairs in _SPECIAL_PAIRS.items():
        for pair in pairs.split():
            score(pair[0], pair[1], value)
    score(UNKNOWN, CLASSES, 0)
    return scores


def symbols(classes: str, positions: str) -> str:
    """A character for each class in its position, whose code is the aligner's number for it."""
    rows = np.frombuffer(classes.encode().translate(_CLASS_NUMBERS), np.uint8)
    columns = np.frombuffer(positions.encode().translate(_POSITION_NUMBERS), np.uint8)
    codes = rows.astype(np.uint16) * len(POSITIONS) + columns
    return codes.astype("<u2").tobytes().decode("utf-16-le")


@cache
def symbol_tables(overlap: bool) -> tuple[Floats, Floats, Bools]:
    """For symbols: each pair's score and bonus, each one's gap score, and which are boundaries."""
    classes, positions = np.divmod(np.arange(len(CLASSES) * len(POSITIONS)), len(POSITIONS))
    scores = class_scores()[np.ix_(classes, classes)]
    letters = np.array([ord(letter) for letter in POSITIONS])[positions]
    apart = np.abs(letters[:, None] - letters)
    # The published scores give half the bonus to far positions in one mode, near ones in the other.
    halved = apart <= 2 if overlap else apart >= 2
    bonus = scores * SAME_POSITION_BONUS * np.where(apart == 0, 1.0, 0.5 * halved)
    boundary = np.isin(letters, [ord("T"), ord(BREAK)])
    bonus[boundary[:, None] != boundary] = FORBIDDEN
    gaps = np.array(list(GAP_WEIGHTS.values()))[positions] * (-2.0 if overlap else -1.0)
    return np.stack([scores, bonus], axis=-1), gaps, boundary
