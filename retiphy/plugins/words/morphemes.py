"""Words taken apart into morphemes, each with its own cognate set."""

from collections.abc import Sequence

from retiphy import Word
from retiphy.toolkit.words.segments import segments_of
from retiphy.toolkit.words.sounds import BREAKS, morphemes

# The column for a set a morpheme, with repeats, and with 0 for none. The writers know it.
MORPHEME_SETS = "morpheme_sets"


def morpheme_sets(word: Word) -> tuple[str, ...]:
    """The word's sets in order, with "" for a morpheme that has none."""
    given = dict(word.annotations).get(MORPHEME_SETS, "").split()
    labels = tuple(label if label != "0" or label in word.cognates else "" for label in given)
    return labels if word.cognates and set(labels) - {""} == set(word.cognates) else word.cognates


def is_partial(words: Sequence[Word]) -> bool:
    """Whether the sets are those of morphemes: most coded compounds have one for each."""
    coded = [word for word in words if word.cognates]
    if all(len(morpheme_sets(word)) == 1 for word in coded):
        return False
    counts = zip(coded, (len(morphemes(own)) for own in segments_of(coded)), strict=True)
    fits = [len(morpheme_sets(word)) == count for word, count in counts if count > 1]
    return 2 * sum(fits) > len(fits)


def taken_apart(words: Sequence[Word]) -> list[list[Word]]:
    """Each word's morphemes. They have sets only if the word has one for each."""
    found = []
    for word, segments in zip(words, segments_of(words, diphthongs=False), strict=True):
        parts, labels = morphemes(segments), morpheme_sets(word)
        sets = [(label,) if label else () for label in labels]
        sets = sets if len(sets) == len(parts) else [()] * len(parts)
        pairs = zip(parts, sets, strict=True)
        found.append([Word(word.taxon, word.concept, "", part, own) for part, own in pairs])
    return found


def joined(parts: Sequence[Sequence[str]]) -> tuple[str, ...]:
    return tuple(segment for part in parts for segment in (BREAKS, *part))[1:]
