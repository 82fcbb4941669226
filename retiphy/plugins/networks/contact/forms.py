"""What the shapes of words add to their cognate sets."""

from unicodedata import category, normalize

import numpy as np
from rapidfuzz.distance import Levenshtein
from rapidfuzz.process import cdist

from retiphy import Context, Word, Wordlist
from retiphy.toolkit import Bools, Ints
from retiphy.toolkit.likelihood._vectors import WIDTH, Singles, zeros
from retiphy.toolkit.words.clustering import default_measure
from retiphy.toolkit.words.meanings import cognate_sets

Form = tuple[str, ...]

# Forms of different sets count as one word if they are this alike, and long enough to tell.
SAME_WORD = 0.26
LONG_ENOUGH = 4
# A loan's distance from its source is about this, but some look no nearer than other cognates.
LOAN_DISTANCE, DISGUISED = 0.12, 0.25
MOST_PAIRS = 1e8
# Accents, and signs of stress and length, differ more between sources than between words.
MARKS = {"Mn", "Lm", "Sk", "Po", "Pf"}


def form_of(word: Word) -> Form:
    """Empty unless the whole word is in one set."""
    if len(word.cognates) != 1:
        return ()
    signs = normalize("NFD", word.form.casefold())
    return word.segments or tuple(sign for sign in signs if category(sign) not in MARKS)


def with_loans_rejoined(table: Bools, forms: list[set[Form]]) -> Bools:
    """Join a set to a larger one if most of its forms have near twins there.

    Many data sets give a loan a set of its own, which hides it from the cognate pattern.
    """
    rows = [row for row, held in enumerate(forms) if held]
    if len(rows) < 2:
        return table
    listed = [form for row in rows for form in forms[row]]
    counts = np.array([len(forms[row]) for row in rows])
    starts = counts.cumsum() - counts
    apart = cdist(listed, listed, scorer=Levenshtein.normalized_distance, score_cutoff=SAME_WORD)
    twinned = np.minimum.reduceat(apart, starts, axis=1) <= SAME_WORD
    twinned &= np.array([len(form) >= LONG_ENOUGH for form in listed])[:, None]
    twins = np.add.reduceat(twinned, starts, dtype=float) / counts[:, None]
    np.fill_diagonal(twins, 0)
    for small, large in sorted(np.argwhere(twins > 0.5).tolist(), key=lambda p: -twins[*p]):
        loan, source = table[rows[small]], table[rows[large]]
        if source.any() and not (loan & source).any():
            source |= loan
            loan[:] = False
    return table


def likeness_of(
    words: Wordlist | None, concepts: tuple[str, ...], order: Ints, context: Context
) -> Singles | None:
    """By two taxa and meaning, the log odds of their cognates' distance if one is a loan.

    The odds average 1 over the cognates of each two taxa. So related spellings and slow change
    are no evidence, and it counts only if the words that a contact carries are the nearest.
    """
    if words is None:
        return None
    taxa = len(words.taxa)
    if taxa**2 * len(concepts) > MOST_PAIRS:
        context.note("There are too many words for contact to compare their forms.")
        return None
    measure, sets = default_measure(words, None, context), cognate_sets(words)
    likeness = zeros(taxa, taxa, -(-len(concepts) // WIDTH))
    odds = likeness.reshape(taxa, taxa, -1)
    for index, meaning in enumerate(order):
        for members in sets[concepts[meaning]].values():
            if len(members := members[measure.measurable[members]]) > 1:
                (apart, row), holder = measure.among(members), words.taxon_of[members]
                alike = np.exp(-apart[np.ix_(row, row)] / LOAN_DISTANCE, dtype=np.float32)
                np.maximum.at(odds[:, :, index], (holder[:, None], holder), alike)
    for taker in odds:
        known = taker > 0
        mean = taker.sum(axis=1, keepdims=True) / np.maximum(known.sum(axis=1, keepdims=True), 1)
        taker[:] = known * np.log(DISGUISED + (1 - DISGUISED) * taker / np.maximum(mean, 1e-9))
    return likeness
