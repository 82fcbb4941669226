"""Hiding the answers from a method, and finding them again."""

import re
from collections.abc import Iterable
from dataclasses import replace
from typing import TypeVar

from retiphy import Data, Edge, Event, Network, Word, Wordlist
from retiphy.toolkit import parts_of

Part = TypeVar("Part", bound=Data)
_TELLTALE = re.compile("loan|borrow|donor", re.IGNORECASE)


def hidden(words: Wordlist, *, coded: bool = True) -> Wordlist:
    """Without the loan marks, the words' other columns, or the name of the file."""
    return Wordlist(
        tuple(
            Word(w.taxon, w.concept, w.form, w.segments, w.cognates if coded else ())
            for w in words.words
        ),
        words.concepts,
        words.automatic_cognates and coded,
        taxa=words.taxa,
        attributes={k: v for k, v in words.attributes.items() if not _TELLTALE.search(k)},
    )


def find(data: Data, kind: type[Part]) -> Part | None:
    return next((part for part in parts_of(data) if isinstance(part, kind)), None)


def part(data: Data, kind: type[Part]) -> Part:
    found = find(data, kind)
    if found is None:
        raise TypeError(f"the scenario has no {kind.kind}")
    return found


def identity(word: Word) -> tuple[str, str, str]:
    """What a word is known by in a method's value."""
    return word.taxon, word.concept, word.form or "".join(word.segments)


def with_events(taxa: tuple[str, ...], events: Iterable[Event] = ()) -> Network:
    """Events that claim no tree."""
    star = Network(tuple(Edge(len(taxa), leaf) for leaf in range(len(taxa))), taxa=taxa)
    return replace(star, events=tuple(events))
