"""An event's words, side by side in the recipient, the donor and the recipient's relatives."""

from collections.abc import Sequence
from functools import cached_property
from typing import NamedTuple

from retiphy import Word, Wordlist

_FORMS_IN_A_CELL = 3


class Sides(NamedTuple):
    recipient: tuple[str, ...]
    donor: tuple[str, ...]
    relatives: tuple[str, ...]


class Form(NamedTuple):
    """One word that stands for its cognates on the same side."""

    text: str
    taxon: str
    others: int
    # Its cognate set is the one that recipient and donor have in common.
    shared: bool


class Row(NamedTuple):
    concept: str
    cells: list[list[Form]]


class Lexicon:
    def __init__(self, words: Wordlist) -> None:
        self.words = words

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

    def rows(self, concepts: Sequence[str], sides: Sides) -> list[Row]:
        recipient, donor, relatives = map(self._mask, sides)
        members, rows = [set(side) for side in sides], []
        for concept in concepts:
            sets = self._holders.get(concept, {})
            common = {label for label, held in sets.items() if held & recipient and held & donor}
            shared = {label for label in common if not sets[label] & relatives} or common
            words = self.words.by_concept.get(concept, [])
            cells = [_forms([w for w in words if w.taxon in side], shared) for side in members]
            rows.append(Row(concept, cells))
        return rows

    def _mask(self, taxa: Sequence[str]) -> int:
        return self.words.mask(taxon for taxon in taxa if taxon in self.words.position)


def _forms(words: list[Word], shared: set[str]) -> list[Form]:
    """A word for each cognate set: the shared one first, then the most widespread."""
    alike: dict[tuple[str, ...] | str, list[Word]] = {}
    for word in sorted(words):
        alike.setdefault(word.cognates or _text(word), []).append(word)
    forms = [
        Form(
            _text(group[0]),
            group[0].taxon,
            len({word.taxon for word in group}) - 1,
            not shared.isdisjoint(group[0].cognates),
        )
        for group in alike.values()
    ]
    return sorted(forms, key=lambda form: (not form.shared, -form.others))[:_FORMS_IN_A_CELL]


def _text(word: Word) -> str:
    return word.form or "".join(word.segments) or "set " + ", ".join(word.cognates or "?")
