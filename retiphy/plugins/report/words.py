"""An event's words, each beside its likeliest source and what the recipient's relatives have."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from functools import cache, cached_property
from itertools import chain
from typing import NamedTuple

from rapidfuzz.distance import Indel

from retiphy import Word, Wordlist
from retiphy.toolkit.words.segments import segment
from retiphy.toolkit.words.sounds import sound_class

_RELATIVES_SHOWN, _OWN_FORMS_TRIED = 2, 4
# A source that suits the whole event is kept unless another language's word is this much closer.
_CLEARLY_CLOSER = 0.25


class Sides(NamedTuple):
    recipient: tuple[str, ...]
    donor: tuple[str, ...]
    relatives: tuple[str, ...]


class Form(NamedTuple):
    """One word that stands for its cognates in so many `others` of the relatives."""

    word: Word
    others: int


@dataclass(frozen=True)
class Row:
    word: Word
    source: Word | None
    relatives: list[Form]


class Match(NamedTuple):
    likeness: float
    word: Word
    source: Word


class Lexicon:
    def __init__(self, words: Wordlist) -> None:
        self.words = words
        self._classes = cache(_classes)

    @cached_property
    def _holders(self) -> dict[str, dict[str, int]]:
        """For each concept and cognate set, the taxa that have it, as a mask."""
        holders: dict[str, dict[str, int]] = {
            concept: {} for concept in sorted(self.words.concepts)
        }
        for word, taxon in zip(self.words.words, self.words.taxon_of.tolist(), strict=True):
            for label in word.cognates:
                holders[word.concept][label] = holders[word.concept].get(label, 0) | 1 << taxon
        return holders

    def fitting(self, sides: Sides) -> list[str]:
        """Concepts with a set in recipient and donor, where the relatives have only other sets."""
        recipient, donor, relatives = map(self._mask, sides)
        return [
            concept
            for concept, sets in self._holders.items()
            if any(
                held & recipient and held & donor and not held & relatives for held in sets.values()
            )
            and any(held & relatives for held in sets.values())
        ]

    def recorded(self, concepts: Iterable[str], taxa: Sequence[str]) -> list[str]:
        """Those for which one of these taxa has a word."""
        members = set(taxa)
        return [concept for concept in concepts if self._words(concept, members)]

    def rows(
        self, concepts: Sequence[str], sides: Sides, sources: Mapping[str, Sequence[str]]
    ) -> list[Row]:
        """Where the method names no `sources`, as many words as can come from one language."""
        recipient, donor, relatives = map(set, sides)
        own, matches = {}, {}
        for concept in concepts:
            shared = self._shared_sets(concept, sides)
            own[concept] = _commonest(_of_sets(self._words(concept, recipient), shared))
            named = (self._words(concept, {taxon}) for taxon in sources.get(concept, ()))
            theirs = next(filter(None, named), None) or self._words(concept, donor)
            matches[concept] = self._matches(own[concept], _of_sets(theirs, shared))
        # For each language, how many of the words it could be the source of, and how well.
        merit: dict[str, tuple[int, float]] = {}
        for match in chain.from_iterable(matches.values()):
            count, likeness = merit.get(match.source.taxon, (0, 0.0))
            merit[match.source.taxon] = count + 1, likeness + match.likeness
        rows = []
        for concept, near in matches.items():
            best = max(near, key=lambda match: merit[match.source.taxon], default=None)
            others = _commonest(self._words(concept, relatives))[:_RELATIVES_SHOWN]
            word, source = (best.word, best.source) if best else (own[concept][0].word, None)
            rows.append(Row(word, source, others))
        return rows

    def _shared_sets(self, concept: str, sides: Sides) -> set[str]:
        """Those of both recipient and donor and, if there are such, not of the relatives."""
        recipient, donor, relatives = map(self._mask, sides)
        sets = self._holders.get(concept, {})
        common = {label for label, held in sets.items() if held & recipient and held & donor}
        return {label for label in common if not sets[label] & relatives} or common

    def _matches(self, own: Sequence[Form], theirs: Sequence[Word]) -> list[Match]:
        """The word of each donor language that is about as like the recipient's as any is."""
        best: dict[str, Match] = {}
        for source in sorted(theirs):
            for word, _ in own[:_OWN_FORMS_TRIED]:
                sounds = (self._classes(w.segments or w.form) for w in (word, source))
                likeness = Indel.normalized_similarity(*sounds)
                if source.taxon not in best or likeness > best[source.taxon].likeness:
                    best[source.taxon] = Match(likeness, word, source)
        closest = max((match.likeness for match in best.values()), default=0)
        return [match for match in best.values() if match.likeness >= closest - _CLEARLY_CLOSER]

    def _words(self, concept: str, taxa: set[str]) -> list[Word]:
        words = self.words.by_concept.get(concept, [])
        return [word for word in words if word.taxon in taxa and not word.is_absent]

    def _mask(self, taxa: Sequence[str]) -> int:
        return self.words.mask(taxon for taxon in taxa if taxon in self.words.position)


def written(word: Word) -> str:
    return word.form or "".join(word.segments) or "set " + ", ".join(word.cognates or "?")


def _of_sets(words: list[Word], labels: set[str]) -> list[Word]:
    """All of them, if none is in these sets: many lists code a loan apart from its source."""
    return [word for word in words if not labels.isdisjoint(word.cognates)] or words


def _commonest(words: list[Word]) -> list[Form]:
    """A word for each cognate set, the most widespread first."""
    alike: dict[tuple[str, ...] | str, list[Word]] = {}
    for word in sorted(words):
        alike.setdefault(word.cognates or written(word), []).append(word)
    forms = [Form(group[0], len({word.taxon for word in group}) - 1) for group in alike.values()]
    return sorted(forms, key=lambda form: -form.others)


def _classes(sounds: tuple[str, ...] | str) -> bytes:
    return bytes(
        map(sound_class, segment(sounds, diphthongs=False) if isinstance(sounds, str) else sounds)
    )
