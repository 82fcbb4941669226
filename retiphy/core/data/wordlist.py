"""Words by language and concept."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import compress
from operator import attrgetter
from typing import Any, NamedTuple, Self

import numpy as np

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.limits import MAX_WORD_LENGTH
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Bools, Data, Ints, distinct_names, frozen_array
from retiphy.core.data.characters import MISSING, CharacterMatrix
from retiphy.core.data.frames import is_frame, new_frame

# The annotation of a word that only says that its language has none for the concept.
NO_WORD = "no_word"


class Word(NamedTuple):
    """One language's word for a concept.

    Args:
        taxon: The language.
        concept: The meaning.
        form: As it was written.
        segments: Its sounds.
        cognates: Its cognate sets, named within the concept: none if unknown, several if partial.
        loan: Whether it is marked as borrowed.
        donor: The language that it was borrowed from.
        alignment: Its segments with gaps ("-"), in step with the other words of its cognate set.
        annotations: Its other columns, as (column, text). Pairs keep a word hashable.

    >>> Word("Welsh", "hand", "llaw").annotated({"Page": "12"}).annotations
    (('Page', '12'),)
    """

    taxon: str
    concept: str
    form: str = ""
    segments: tuple[str, ...] = ()
    cognates: tuple[str, ...] = ()
    loan: bool = False
    donor: str = ""
    alignment: tuple[str, ...] = ()
    annotations: tuple[tuple[str, str], ...] = ()

    @property
    def is_absent(self) -> bool:
        """Whether the language is known to have no word, and so none of the concept's sets."""
        return NO_WORD in dict(self.annotations)

    def annotated(self, columns: Mapping[str, str]) -> "Word":
        """With these cells, beside its other columns or in their place."""
        return self._replace(annotations=tuple({**dict(self.annotations), **columns}.items()))


@dataclass(frozen=True, eq=False, repr=False)
class Wordlist(Data):
    """Words by language and concept.

    Args:
        words: Each a `Word`.
        concepts: By default those of the words, in order of appearance; so are `taxa`.
        automatic_cognates: Whether a program found the cognate sets.

    >>> Wordlist([Word("Irish", "hand", "lámh"), Word("Welsh", "hand", "llaw")])
    <Wordlist: 2 languages, 1 concept, 2 words>
    """

    kind = "wordlist"
    words: tuple[Word, ...]
    concepts: tuple[str, ...] = ()
    automatic_cognates: bool = False

    def __post_init__(self) -> None:
        if is_frame(self.words):
            raise InvalidData("retiphy.read(frame) makes a wordlist of a data frame")
        self._set(words=tuple(self.words))
        if not self.words:
            raise InvalidData("the wordlist has no words")
        taxa = dict.fromkeys(map(attrgetter("taxon"), self.words))
        concepts = dict.fromkeys(map(attrgetter("concept"), self.words))
        self._set(
            taxa=self.taxa or taxa, concepts=distinct_names(self.concepts or concepts, "concept")
        )
        super().__post_init__()
        if strays := (taxa.keys() - self.taxa) | (concepts.keys() - self.concepts):
            raise InvalidData(f"a word belongs to {min(strays)!r}, which is not listed")
        for spelling in attrgetter("form"), attrgetter("segments"):
            if (length := max(map(len, map(spelling, self.words)))) > MAX_WORD_LENGTH:
                word = next(word for word in self.words if len(spelling(word)) == length)
                raise InvalidData(
                    f"the word for {word.concept!r} in {word.taxon!r} has {length:,} letters or "
                    f"sounds, more than the limit of {MAX_WORD_LENGTH:,}"
                )

    def describe(self) -> str:
        sizes = (self.taxa, "language"), (self.concepts, "concept"), (self.words, "word")
        return ", ".join(counted(len(items), what) for items, what in sizes)

    @cached_property
    def taxon_of(self) -> Ints:
        """Each word's position in `taxa`."""
        return frozen_array(self.positions(word.taxon for word in self.words), np.int64)

    @cached_property
    def concept_of(self) -> Ints:
        """Each word's position in `concepts`."""
        position = {concept: index for index, concept in enumerate(self.concepts)}
        return frozen_array([position[word.concept] for word in self.words], np.int64)

    @cached_property
    def by_concept(self) -> dict[str, list[Word]]:
        """The words for each concept."""
        words: dict[str, list[Word]] = {concept: [] for concept in self.concepts}
        for word in self.words:
            words[word.concept].append(word)
        return words

    @cached_property
    def is_coded(self) -> bool:
        """Whether any word is in a cognate set."""
        return any(word.cognates for word in self.words)

    @cached_property
    def has_forms(self) -> bool:
        """Whether any word has a form or segments."""
        return any(word.form or word.segments for word in self.words)

    def recorded(self, *, coded: bool = False) -> Bools:
        """Taxa by concepts: where there is a word or, with `coded`, one in a cognate set."""
        counts = np.array([not coded or bool(w.cognates) or w.is_absent for w in self.words])
        table = np.zeros((len(self.taxa), len(self.concepts)), np.bool_)
        table[self.taxon_of[counts], self.concept_of[counts]] = True
        return table

    def comparable(self) -> Bools:
        """Taxa by the concepts in use: where there is a word, with a set if the list is coded."""
        recorded = self.recorded(coded=self.is_coded)
        return recorded[:, recorded.any(axis=0)]

    def sparse_taxa(self, percent: float) -> set[str]:
        """The languages with a comparable word for under this percentage of the concepts."""
        recorded = self.comparable()
        least = max(percent * recorded.shape[1] / 100 - 1e-9, 0)
        return set(compress(self.taxa, recorded.sum(axis=1) < least))

    def characters(self) -> CharacterMatrix:
        """A binary character for each cognate set; missing where a concept has no coded word."""
        holders: dict[tuple[int, str], list[int]] = {}
        places = zip(self.words, self.taxon_of.tolist(), self.concept_of.tolist(), strict=True)
        for word, taxon, concept in places:
            for label in word.cognates:
                holders.setdefault((concept, label), []).append(taxon)
        sets = sorted(holders)
        concept_of_set = [concept for concept, _ in sets]
        states = np.where(self.recorded(coded=True), 0, MISSING).astype(np.int8)[:, concept_of_set]
        for column, key in enumerate(sets):
            states[holders[key], column] = 1
        coded, group = np.unique(concept_of_set, return_inverse=True)
        return CharacterMatrix(
            states,
            taxa=self.taxa,
            attributes=self.attributes,
            labels=tuple(f"{self.concepts[concept]}:{label}" for concept, label in sets),
            groups=tuple(self.concepts[concept] for concept in coded),
            group_of=group,
        )

    def to_frame(self) -> Any:
        """A word a row, with the columns that are in use."""
        rows = [
            {**word._asdict(), "annotations": (), **dict(word.annotations)} for word in self.words
        ]
        frame = new_frame(rows)
        for column in ("segments", "cognates", "alignment"):
            frame[column] = frame[column].map(" ".join)
        frame = frame.loc[:, frame.astype(bool).any()]
        return frame.assign(**{name: frame.taxon.map(of) for name, of in self.attributes.items()})

    def select(self, taxa: Sequence[str]) -> Self:
        place = np.full(len(self.taxa), -1)
        place[self.positions(taxa)] = np.arange(len(taxa))
        chosen = place[self.taxon_of] >= 0
        words = tuple(compress(self.words, chosen.tolist()))
        if not words:
            raise InvalidData("the wordlist has no words")
        return self._unchecked(
            words=words,
            taxa=distinct_names(taxa, "taxon"),
            taxon_of=frozen_array(place[self.taxon_of[chosen]], np.int64),
            concept_of=frozen_array(self.concept_of[chosen], np.int64),
        )

    def select_concepts(self, concepts: Iterable[str]) -> Self:
        """Only the words for these concepts."""
        kept = dict.fromkeys(concepts)
        words = tuple(word for word in self.words if word.concept in kept)
        return replace(self, words=words, concepts=tuple(kept))

    def sorted(self) -> Self:
        """Taxa and concepts by name; words by concept, then taxon."""
        concepts = tuple(sorted(self.concepts))
        words = tuple(word for concept in concepts for word in sorted(self.by_concept[concept]))
        return replace(self, words=words, taxa=tuple(sorted(self.taxa)), concepts=concepts)

    @property
    def units(self) -> int:
        return len(self.concepts)

    def resample(self, counts: Ints) -> Self:
        words: list[Word] = []
        for concept, count in zip(self.concepts, counts.tolist(), strict=True):
            for copy in range(count):
                name = f"{concept} #{copy}"
                words += [word._replace(concept=name) for word in self.by_concept[concept]]
        return replace(self, words=tuple(words), concepts=())
