"""The input as one table for each meaning: its cognate sets by the taxa that have them."""

from collections import Counter
from collections.abc import Sequence

import numpy as np

from retiphy import Wordlist
from retiphy.toolkit import Bools, Floats

# Among this many sets, some would have just one word.
_MANY_SETS = 400


def tables_of(words: Wordlist, gaps_are_words: bool) -> dict[str, Bools]:
    """A table's first row marks the taxa whose word is in none of the sets."""
    matrix, tables = words.characters(), {}
    for group, name in enumerate(matrix.groups):
        table = matrix.states.T[matrix.group_of == group] == 1
        if table.any():
            # Sets are put in an order of their own, so that their labels cannot matter.
            sets = np.unique(table[table.any(axis=1)], axis=0)
            tables[name] = np.vstack([~table.any(axis=0) & gaps_are_words, sets])
    return dict(sorted(tables.items()))


def lacks_unique_words(words: Wordlist) -> bool:
    """Whether words without cognates must have been left out, so that they look like gaps."""
    holders = Counter((word.concept, label) for word in words.words for label in word.cognates)
    return len(holders) >= _MANY_SETS and min(holders.values()) > 1


def distances(tables: Sequence[Bools]) -> Floats:
    """Replacements a meaning between each two taxa. Allowing for uneven rates would add noise."""
    taxa = tables[0].shape[1]
    shared, compared = np.zeros((2, taxa, taxa), np.float32)
    for table in tables:
        sets = table[1:].astype(np.float32)
        shared += sets.T @ sets > 0
        compared += np.outer(table.any(axis=0), table.any(axis=0))
        # Two words that are in no set may or may not be cognate.
        compared -= np.outer(table[0], table[0])
    # Taxa with nothing to compare are given the average.
    average = (shared.sum() - shared.trace() + 1) / (compared.sum() - compared.trace() + 2)
    retained = np.maximum((shared + average) / (compared + 1), 0.03).astype(float)
    np.fill_diagonal(retained, 1)
    return np.asarray(-np.log(retained))
