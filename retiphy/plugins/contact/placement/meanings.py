"""Each meaning as one character, whose states are its cognate sets."""

from collections import Counter
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retiphy import CharacterMatrix, Wordlist
from retiphy.toolkit import Bools, Floats

# Among this many sets, some would have just one word.
_MANY_SETS = 400


@dataclass(frozen=True, eq=False)
class Meanings:
    taxa: tuple[str, ...]
    names: tuple[str, ...]
    # For each meaning, its sets by the taxa that have them.
    tables: tuple[Bools, ...]
    # Taxa by meanings: where there is a word, but it is in none of the sets.
    unlisted: Bools

    @classmethod
    def of(cls, data: Wordlist | CharacterMatrix) -> "Meanings":
        """A taxon that has none of a meaning's sets has a word of its own, or no record."""
        matrix = data.characters() if isinstance(data, Wordlist) else data
        gaps_are_words = isinstance(data, Wordlist) and lacks_unique_words(data)
        tables, unlisted = {}, {}
        for group, name in enumerate(matrix.groups):
            states = matrix.states.T[matrix.group_of == group]
            unlisted[name] = (
                (states != 1).all(axis=0) if gaps_are_words else (states == 0).all(axis=0)
            )
            table = states == 1
            # Sets are put in an order of their own, so that their labels cannot matter.
            if table.any():
                tables[name] = np.unique(table[table.any(axis=1)], axis=0)
        names = tuple(sorted(tables))
        alone = np.array([unlisted[name] for name in names], np.bool_).T
        return cls(data.taxa, names, tuple(tables[name] for name in names), alone)

    @cached_property
    def recorded(self) -> Bools:
        """Taxa by meanings."""
        return np.array([table.any(axis=0) for table in self.tables]).T | self.unlisted

    @cached_property
    def has_synonyms(self) -> Bools:
        return np.array([table.sum(axis=0).max() > 1 for table in self.tables])

    def origins(self, meaning: int, seen: Bools) -> tuple[int, int]:
        """How many sets these taxa need, and how many of the taxa have a word in none."""
        key = meaning, seen.tobytes()
        if key not in self._origins:
            shared = self.tables[meaning] & seen
            self._origins[key] = _needed_sets(shared), int((seen & ~shared.any(axis=0)).sum())
        return self._origins[key]

    @cached_property
    def _origins(self) -> dict[tuple[int, bytes], tuple[int, int]]:
        return {}

    def distances(self, seen: Bools) -> Floats:
        """Replacements a meaning between each two taxa, to start the search from."""
        kept = (
            (t & known).astype(np.float32) for t, known in zip(self.tables, seen.T, strict=True)
        )
        shared, compared = sum(sets.T @ sets > 0 for sets in kept), seen.astype(float) @ seen.T
        # Taxa with nothing to compare are given the average.
        average = (np.triu(shared, 1).sum() + 1) / (np.triu(compared, 1).sum() + 2)
        retained = np.maximum((shared + average) / (compared + 1), 0.03)
        np.fill_diagonal(retained, 1)
        return np.asarray(-np.log(retained))


def lacks_unique_words(words: Wordlist) -> bool:
    """Whether words without cognates must have been left out, so that they look like gaps."""
    holders = Counter((word.concept, label) for word in words.words for label in word.cognates)
    return len(holders) >= _MANY_SETS and min(holders.values()) > 1


def _needed_sets(table: Bools) -> int:
    """Less those, rarest first, that only ever stand beside a synonym."""
    words, needed = table.sum(axis=0), 0
    for row in np.argsort(table.sum(axis=1), kind="stable").tolist():
        if (words[table[row]] == 1).any():
            needed += 1
        else:
            words -= table[row]
    return needed
