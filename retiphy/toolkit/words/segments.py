"""Splitting written forms into sounds."""

import re
import unicodedata
from collections.abc import Sequence

from linse.annotate import soundclass
from linse.segment import ipa

from retiphy import Word

__all__ = ["classes_of", "segment", "segments_of"]

WORD_BREAK = "_"

# Stress and the marks of an editor (reconstructed, doubtful, optional) are not sounds.
_SILENT_MARKS = re.compile(r"[ˈˌ'’*?()\[\]{}<>=,;\"]")


def segment(form: str, *, diphthongs: bool = True) -> tuple[str, ...]:
    """The sounds of a form in IPA. Capitals are spelling, and are read in lower case.

    Args:
        form: A word or phrase.
        diphthongs: Whether a run of vowels is one sound.

    >>> segment("tʰaun"), segment("tʰaun", diphthongs=False)
    (('tʰ', 'au', 'n'), ('tʰ', 'a', 'u', 'n'))
    """
    text = _SILENT_MARKS.sub("", unicodedata.normalize("NFC", form.lower()))
    parts = [sounds for part in text.split() if (sounds := ipa(part, merge_vowels=diphthongs))]
    return tuple(sound for sounds in parts for sound in (WORD_BREAK, *sounds))[1:]


def segments_of(words: Sequence[Word], *, diphthongs: bool = True) -> list[tuple[str, ...]]:
    """Each word's own segments or, where it has none, those of its form.

    Args:
        words: Any words.
        diphthongs: As for `segment`.

    >>> segments_of([Word("A", "hand", "mano"), Word("B", "hand", "main", ("m", "ɛ̃"))])
    [('m', 'a', 'n', 'o'), ('m', 'ɛ̃')]
    """
    given = [word.segments for word in words]
    if all(given):
        return given
    forms = {word.form for word in words if not word.segments}
    found = {form: segment(form, diphthongs=diphthongs) for form in forms}
    return [word.segments or found[word.form] for word in words]


def classes_of(sound: str, *models: str) -> list[str]:
    """The sound's class in each of linse's models.

    Args:
        sound: One segment.
        models: Their names, such as "sca" and "dolgo".

    >>> classes_of("b", "sca", "cv")
    ['P', 'C']
    """
    # With a known sound beside it, linse has no warning to print for an unknown one.
    pair = [unicodedata.normalize("NFC", sound), "a"]
    return [soundclass(pair, model)[0] for model in models]
