"""The sound-class alignment distance between words (List 2012)."""

from collections import Counter
from collections.abc import Sequence
from functools import cache, lru_cache
from itertools import accumulate, pairwise

import numpy as np
from linse.annotate import REPLACEMENT, prosody

from retiphy import Context, NotApplicable, Word
from retiphy.plugins.words.options import ScaOptions
from retiphy.plugins.words.sca_alignment import fill_distances
from retiphy.plugins.words.sca_model import (
    BREAK,
    CONSONANTS,
    UNKNOWN,
    VOWELS,
    symbol_tables,
    symbols,
)
from retiphy.toolkit import Floats
from retiphy.toolkit.words.segments import classes_of, segments_of

MOST_UNKNOWN_SHARE = 0.5
UNKNOWN_SHOWN = 12

# Prosody depends on sonority alone, so one sound stands for each of its levels.
_SOUND_OF_SONORITY = dict(zip("12345678", ["t", "ʦ", "s", "n", "l", "j", "a", "⁵⁵"], strict=True))
_BREAK_SONORITY = "9"
_STOP_SONORITY = "1"


def prepare(words: Sequence[Word], options: ScaOptions, context: Context) -> list[str | None]:
    """Each word's symbols; None if most sounds are unknown, or none is a consonant or vowel."""
    segments = segments_of(words)
    distinct = set(segments)
    features = {sound: _class_and_sonority(sound) for sound in set().union(*distinct)}
    unknown = {sound for sound, found in features.items() if found[0] == UNKNOWN}
    if unknown:
        _report_unknown(unknown, words, segments, context)
    spelt = [word.form for word in words if not word.segments and word.form != word.form.lower()]
    if spelt:
        context.note(
            f"{len(spelt):,} forms have capitals, such as {min(spelt)!r}, so they look like "
            "spelling. SCA reads them in lower case, as if they were IPA."
        )
    spoken = frozenset(CONSONANTS + VOWELS)
    usable, classes, positions = [], [], []
    for word in distinct:
        both = "".join(map(features.__getitem__, word))
        own = both[::2]
        if own.count(UNKNOWN) <= MOST_UNKNOWN_SHARE * len(own) and not spoken.isdisjoint(own):
            usable.append(word)
            classes.append(own)
            positions.append(_positions(both[1::2]))
    text = symbols("".join(classes), "".join(positions))
    spans = pairwise(accumulate(map(len, classes), initial=0))
    found = dict(zip(usable, [text[start:stop] for start, stop in spans], strict=True))
    return list(map(found.get, segments))


def measure(first: Sequence[str], second: Sequence[str], options: ScaOptions) -> Floats:
    """The distance from each word of `first` to each of `second`."""
    distances = np.empty((len(first), len(second)))
    if distances.size:
        words = first if first is second else [*first, *second]
        lengths = list(map(len, words))
        overlap = options.mode == "overlap"
        fill_distances(
            np.frombuffer(bytearray("".join(words), "utf-16-le"), "<u2"),
            np.array([0, *accumulate(lengths)], np.int64),
            *symbol_tables(overlap),
            overlap,
            np.empty((max(lengths), 4)),
            distances,
        )
    return distances


@cache
def _class_and_sonority(sound: str) -> str:
    sound_class, sonority = classes_of(sound, "sca", "art")
    if sound_class == REPLACEMENT:
        return UNKNOWN + _STOP_SONORITY
    return sound_class + sonority.replace(REPLACEMENT, _STOP_SONORITY)


@lru_cache(maxsize=1 << 16)
def _positions(sonorities: str) -> str:
    return BREAK.join(
        "".join(prosody([_SOUND_OF_SONORITY[level] for level in morpheme]))
        for morpheme in sonorities.split(_BREAK_SONORITY)
    )


def _report_unknown(
    unknown: set[str], words: Sequence[Word], segments: list[tuple[str, ...]], context: Context
) -> None:
    affected = [index for index, sounds in enumerate(segments) if not unknown.isdisjoint(sounds)]
    counts = Counter(sound for index in affected for sound in segments[index] if sound in unknown)
    commonest = sorted(counts, key=lambda sound: (-counts[sound], sound))
    listed = ", ".join(f"{sound!r} ({counts[sound]:,})" for sound in commonest[:UNKNOWN_SHOWN])
    if len(commonest) > UNKNOWN_SHOWN:
        listed += f" and {len(commonest) - UNKNOWN_SHOWN} more"
    if counts.total() > MOST_UNKNOWN_SHARE * sum(map(len, segments)):
        raise NotApplicable(
            f"SCA needs forms in IPA, but most sounds here are unknown: {listed}. "
            "The levenshtein distance works on any script."
        )
    taxon, concept = min((words[index].taxon, words[index].concept) for index in affected)
    context.note(
        f"SCA does not know these sounds: {listed}. They are in {len(affected):,} words, such as "
        f"{concept!r} in {taxon}, and score 0 against every sound."
    )
