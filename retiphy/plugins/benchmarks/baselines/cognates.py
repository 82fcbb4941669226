"""Cognate sets by consonant classes."""

from dataclasses import replace

from retiphy import Trial, Wordlist
from retiphy.plugins.benchmarks.answers import part
from retiphy.plugins.benchmarks.sounds import sound_class
from retiphy.toolkit.words.segments import segments_of

_CONSONANTS = frozenset("PTSKMNRWJH")


def two_consonants(trial: Trial) -> Wordlist:
    """Words are cognate if their first two consonants share Dolgopolsky's classes.

    An initial vowel counts as H, as in Turchin, Peiros and Gell-Mann (2010).
    """
    words = part(trial.data, Wordlist)
    coded = []
    for word, sounds in zip(words.words, segments_of(words.words), strict=True):
        classes = "".join(sound_class(sound, "dolgo") for sound in sounds)
        skeleton = "H" * classes.startswith("V") + "".join(c for c in classes if c in _CONSONANTS)
        coded.append(word._replace(cognates=(skeleton[:2],) if skeleton else ()))
    return replace(words, words=tuple(coded))
