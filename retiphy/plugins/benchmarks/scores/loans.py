"""Each word's probability of being a loan, against the marks.

The truth is a wordlist of the words to score. A language's words for one concept count as one,
unless the trial's fact "by_word" is set. A word that the method leaves out has probability 0.
"""

from collections.abc import Iterator, Sequence

import numpy as np

from retiphy import Data, Table, Trial, Wordlist
from retiphy.plugins.benchmarks.answers import find, hidden, identity, part
from retiphy.toolkit import Bools, Floats

LIKELY, SURE = 0.5, 0.8


def measure(table: Table, trial: Trial) -> Iterator[Floats]:
    """For each concept, a row of mark and probability for each unit."""
    if lacking := table.rows and {"taxon", "concept", "probability"} - {*table.columns}:
        raise TypeError(f"its table has no column {min(lacking)!r}")
    given: dict[tuple[str, str, str | None], float] = {}
    for row in table.rows:
        key, probability = (row["taxon"], row["concept"], row.get("form")), row["probability"]
        if not 0 <= probability <= 1:
            raise ValueError(f"{probability} is no probability")
        given[key] = max(probability, given.get(key, 0))
    for _, words in sorted(part(trial.truth, Wordlist).by_concept.items()):
        units: dict[object, tuple[bool, float]] = {}
        for place, word in enumerate(words):
            unit = place if trial.facts.get("by_word") else word.taxon
            probability = given.get(identity(word), given.get((word.taxon, word.concept, None), 0))
            marked, highest = units.get(unit, (False, 0))
            units[unit] = marked or word.loan, max(highest, probability)
        if units:
            yield np.array(list(units.values()), np.float64)


def summarise(concepts: Sequence[Floats]) -> dict[str, float | None]:
    marks, probability = np.concatenate(concepts).T
    marked, likely, sure = marks > 0, probability >= LIKELY, probability >= SURE
    ranked = _ranking(marked, probability) if marked.any() and not marked.all() else {}
    return ranked | {
        "F1": 2 * (marked & likely).sum() / (marked.sum() + likely.sum()) if ranked else None,
        "precision": marked[likely].mean() if likely.any() else None,
        "right from 0.8": marked[sure].mean() if sure.any() else None,
        "predicted": probability.mean(),
    }


def _ranking(marked: Bools, probability: Floats) -> dict[str, float | None]:
    """Words of equal probability pass the bar together."""
    _, level = np.unique(-probability, return_inverse=True)
    loans, others = np.bincount(level, marked), np.bincount(level, ~marked)
    precision = loans.cumsum() / (loans + others).cumsum()
    outranked = others.sum() - others.cumsum() + others / 2
    return {
        "average precision": float(loans @ precision / loans.sum()),
        "AUC": float(loans @ outranked / (loans.sum() * others.sum())),
    }


def no_loans(trial: Trial) -> Table:
    return Table((), taxa=trial.data.taxa)


def own_trial(data: Data) -> Trial | None:
    words = find(data, Wordlist)
    return Trial(hidden(words), words) if words and any(w.loan for w in words.words) else None
