"""What sound a segment stands for, however it is typed, and the class of that sound.

Attributes:
    CLASSES: A sign for each class of sounds.
    CONSONANT, VOWEL, TONE, BREAK: The kinds of segment, in rising order.
    BREAKS: The segment between two morphemes.
    GAP_SIGN, BRACKETS: In an alignment, a gap, and the bounds of columns that are not compared.
"""

import unicodedata
from collections.abc import Sequence
from functools import cache

import numpy as np

from retiphy.toolkit.words.segments import classes_of

__all__ = [
    "BRACKETS",
    "BREAK",
    "BREAKS",
    "CLASSES",
    "CONSONANT",
    "GAP_SIGN",
    "TONE",
    "VOWEL",
    "morphemes",
    "plain_sound",
    "sound_class",
    "sound_kind",
    "sound_quality",
]

# The classes are linse's version of the ASJP alphabet, and one each for tones and breaks.
CONSONANTS, VOWELS, TONES, BREAKS = "pbfvmw8tdszcnrlSZCjTHykgxNqGh7L!", "ieEIauo", "1", "+"
CLASSES = CONSONANTS + VOWELS + TONES + BREAKS
CONSONANT, VOWEL, TONE, BREAK = range(4)
KIND_OF_CLASS = np.repeat(np.arange(4), [len(CONSONANTS), len(VOWELS), 1, 1])
GAP_SIGN = "-"
# In a row of an alignment, these enclose columns that are not to be compared.
BRACKETS = ("(", ")")

_GLOTTAL_STOP = "7"
_BREAK_SIGNS = frozenset("+_-#◦·.=")
_LIGATURES = {"ʦ": "ts", "ʣ": "dz", "ʧ": "tʃ", "ʤ": "dʒ", "ʨ": "tɕ", "ʥ": "dʑ"}
_TONE_DIGITS = dict(zip("₀₁₂₃₄₅₆₇₈₉", "⁰¹²³⁴⁵⁶⁷⁸⁹", strict=True))
_STRESS_AND_TIES = dict.fromkeys("ˈˌ\u035c\u0361")
_ONE_SPELLING = str.maketrans(_LIGATURES | _TONE_DIGITS | _STRESS_AND_TIES | {"ɡ": "g", ":": "ː"})
_LENGTH_AND_PITCH = str.maketrans(dict.fromkeys("ːˑ\u0300\u0301\u0302\u0304\u030c"))


@cache
def plain_sound(segment: str) -> str:
    """A segment without stress, in one spelling. Of `a/b`, b is the sound.

    Args:
        segment: One sound in IPA.

    >>> [plain_sound(segment) for segment in ("ʦ", "t͡s", "ˈaː", "à/a")]
    ['ts', 'ts', 'aː', 'a']
    """
    sound = unicodedata.normalize("NFD", segment.rpartition("/")[2]).translate(_ONE_SPELLING)
    return unicodedata.normalize("NFC", sound or segment)


@cache
def sound_quality(segment: str) -> str:
    """As `plain_sound`, and also without length and accents, which sources mark unevenly.

    Args:
        segment: One sound in IPA.

    >>> sound_quality("áː"), sound_quality("tʰ")
    ('a', 'tʰ')
    """
    sound = plain_sound(segment)
    if sound in _BREAK_SIGNS:
        return BREAKS
    bare = unicodedata.normalize("NFD", sound).translate(_LENGTH_AND_PITCH)
    # On a consonant, as in š, an accent makes another sound.
    if bare and _class_of(bare) not in VOWELS:
        bare = sound.rstrip("ːˑ")
    return unicodedata.normalize("NFC", bare or sound)


@cache
def sound_class(segment: str) -> int:
    """A segment's place in `CLASSES`. A letter of another script goes by its romanisation.

    Args:
        segment: One sound.

    >>> [CLASSES[sound_class(segment)] for segment in ("pʰ", "ɔ̃", "⁵⁵", "к")]
    ['p', 'o', '1', 'k']
    """
    return CLASSES.index(_class_of(sound_quality(segment)))


@cache
def sound_kind(segment: str) -> int:
    """Whether a segment is a CONSONANT, a VOWEL, a TONE or a BREAK between morphemes.

    Args:
        segment: One sound.

    >>> sound_kind("ə") == VOWEL
    True
    """
    return int(KIND_OF_CLASS[sound_class(segment)])


def morphemes(segments: Sequence[str], *, at_tones: bool = True) -> list[tuple[str, ...]]:
    """The parts of a word between its breaks.

    Args:
        segments: The word's sounds.
        at_tones: Whether, in a word with no break, each tone ends a morpheme.

    >>> morphemes("m a ⁵⁵ t i ²¹".split())
    [('m', 'a', '⁵⁵'), ('t', 'i', '²¹')]
    """
    kinds = [sound_kind(segment) for segment in segments]
    at_tones = at_tones and BREAK not in kinds
    parts: list[list[str]] = [[]]
    for segment, kind, before in zip(segments, kinds, [BREAK, *kinds], strict=False):
        if kind == BREAK or (at_tones and before == TONE and kind != TONE):
            parts.append([])
        if kind != BREAK:
            parts[-1].append(segment)
    return [tuple(part) for part in parts if part]


def _class_of(sound: str) -> str:
    if sound == BREAKS:
        return BREAKS
    if sound.startswith(("ts", "dz")):
        return "c"
    kind, found = classes_of(sound, "cv", "asjp")
    if kind == "T" or sound[:1].isdigit():
        return TONES
    foreign = unicodedata.name(sound[:1] or " ", "").startswith("CYRILLIC")
    if found in CONSONANTS + VOWELS and not foreign:
        return found
    from anyascii import anyascii  # Few lists need it.

    roman = "".join(filter(str.isalpha, anyascii(sound).lower()))
    return _class_of(roman) if roman and roman != sound else _GLOTTAL_STOP
