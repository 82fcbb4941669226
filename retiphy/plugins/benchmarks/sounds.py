"""Sound classes, for planting loans and for the baselines."""

from functools import cache

from retiphy.toolkit.words.segments import classes_of


@cache
def sound_class(sound: str, model: str) -> str:
    return classes_of(sound, model)[0]
