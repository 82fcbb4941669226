"""Splitting written forms into sounds."""

import re
import unicodedata
from collections.abc import Sequence

from linse.annotate import soundclass
from linse.segment import ipa

from retiphy import Word

WORD_BREAK = "_"

# Stress and the marks of an editor (reconstructed, doubtful, optional) are not sounds.
_SILENT_MARKS = re.compile(r"[ˈˌ'’*?()\[\]{}<>=,;\"]")


def segment(form: str) -> tuple[str, ...]:
    """The sounds of a form in IPA. Capitals are spelling, and are read in lower case."""
    text = _SILENT_MARKS.sub("", unicodedata.normalize("NFC", form.lower()))
    parts = [sounds for part in text.split() if (sounds := ipa(part))]
    return tuple(sound for sounds in parts for sound in (WORD_BREAK, *sounds))[1:]


def segments_of(words: Sequence[Word]) -> list[tuple[str, ...]]:
    """Each word's own segments or, where it has none, those of its form."""
    given = [word.segments for word in words]
    if all(given):
        return given
    found = {form: segment(form) for form in {word.form for word in words if not word.segments}}
    return [word.segments or found[word.form] for word in words]


def classes_of(sound: str, *models: str) -> list[str]:
    """The sound's class in each of linse's models."""
    # With a known sound beside it, linse has no warning to print for an unknown one.
    pair = [unicodedata.normalize("NFC", sound), "a"]
    return [soundclass(pair, model)[0] for model in models]
