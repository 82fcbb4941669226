"""A comparison speaks of words to linguists, and of genes to biologists."""

from collections.abc import Iterable
from typing import NamedTuple

from retiphy.core.data import CharacterMatrix, Data, TreeSet, Wordlist
from retiphy.core.data.bundle import parts_of


class Terms(NamedTuple):
    """What passes between lineages, what that is called, and what a share is a share of."""

    things: str
    process: str
    whole: str
    outsider: str = "an unsampled lineage"


WORDS = Terms("words", "contact", "these words", "a language outside the list")
GENES = Terms("genes", "gene flow", "its genes")
# Distances and bare characters may come from either field.
TRAITS = Terms("traits", "reticulation", "its ancestry")


def terms_for(data: Data, values: Iterable[Data] = ()) -> Terms:
    """By the input or, where that could be either, by whether a method took it as genetic."""
    parts = parts_of(data)
    if any(isinstance(part, Wordlist) for part in parts):
        return WORDS
    sequences = any(isinstance(p, CharacterMatrix) and p.alphabet != "standard" for p in parts)
    loci = any("loci" in e.details for value in values for e in getattr(value, "events", ()))
    return GENES if sequences or loci or any(isinstance(p, TreeSet) for p in parts) else TRAITS
