"""The input as one table for each meaning: its cognate sets by the taxa that have them."""

from collections import Counter

import numpy as np

from retiphy import CharacterMatrix, Word, Wordlist
from retiphy.plugins.networks.contact.forms import Form, form_of, with_loans_rejoined
from retiphy.toolkit import Bools, Floats

# Among this many sets, some would have just one word.
MANY_SETS = 400


def tables_of(data: Wordlist | CharacterMatrix, use_forms: bool) -> dict[str, Bools]:
    """A table's first row marks the taxa whose word is in none of the sets."""
    if isinstance(data, CharacterMatrix):
        members = {name: data.states.T[data.group_of == k] for k, name in enumerate(data.groups)}
        tables = {name: states == 1 for name, states in members.items()}
        unlisted = {name: (states == 0).all(axis=0) for name, states in members.items()}
    else:
        tables = {
            concept: _table([word for word in words if word.cognates], data, use_forms)
            for concept, words in data.by_concept.items()
        }
        dropped = lacks_unique_words(data)
        unlisted = {concept: ~table.any(axis=0) & dropped for concept, table in tables.items()}
    # Sets are put in an order of their own, so that their labels cannot matter.
    return {
        name: np.vstack([unlisted[name], np.unique(table[table.any(axis=1)], axis=0)])
        for name, table in sorted(tables.items())
        if table.any()
    }


def lacks_unique_words(words: Wordlist) -> bool:
    """Whether words without cognates must have been left out, so that they look like gaps."""
    holders = Counter((word.concept, label) for word in words.words for label in word.cognates)
    return len(holders) >= MANY_SETS and min(holders.values()) > 1


def _table(words: list[Word], data: Wordlist, use_forms: bool) -> Bools:
    labels = sorted({label for word in words for label in word.cognates})
    row = {label: index for index, label in enumerate(labels)}
    table = np.zeros((len(labels), len(data.taxa)), bool)
    forms: list[set[Form]] = [set() for _ in labels]
    for word in words:
        for label in word.cognates:
            table[row[label], data.position[word.taxon]] = True
        if form := form_of(word):
            forms[row[word.cognates[0]]].add(form)
    return with_loans_rejoined(table, forms) if use_forms else table


def distances(tables: list[Bools]) -> Floats:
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
    return -np.log(retained)  # type: ignore[no-any-return]
