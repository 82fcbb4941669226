"""The `loans` method: three lines of evidence, and the table that they give."""

from dataclasses import replace

import numpy as np

from retiphy import Context, NotApplicable, Table, Wordlist
from retiphy.plugins.loans import LoanOptions
from retiphy.plugins.loans.contacts import by_contacts
from retiphy.plugins.loans.forms import Forms
from retiphy.plugins.loans.lookalikes import by_lookalikes
from retiphy.plugins.loans.patterns import by_patterns
from retiphy.plugins.loans.sets import find_sets
from retiphy.plugins.loans.suspicion import Suspicion, sums
from retiphy.toolkit import counted, listing

# Languages with at least this much of the likeliest donor's weight are named with it.
NEARLY_AS_LIKELY = 0.5
MOST_DONORS = 5


def loans(words: Wordlist, options: LoanOptions, context: Context) -> Table:
    unmarked = tuple(word._replace(loan=False, donor="") for word in words.words)
    words, named = replace(words, words=unmarked), words.positions(options.donor)
    lends = np.isin(np.arange(len(words.taxa)), named) | (not named)
    forms = Forms(words, context) if words.has_forms else None
    sets = find_sets(words, forms.measure if forms else None, named, context)
    suspicions = [by_patterns(sets, forms, lends, context.outgroup)]
    if forms:
        suspicions.append(by_lookalikes(sets, forms, lends))
    else:
        context.note("Without forms, only a loan that is coded in its source's set can be traced.")
    if sets.are_shared:
        try:
            suspicions.append(by_contacts(sets, lends, context))
        except NotApplicable as refusal:
            # What follows the reason is advice for someone who asked for `contact` itself.
            reason = str(refusal).partition("; ")[0]
            context.note(
                f"Loans between close relatives are missed, as contacts were not sought ({reason})."
            )
    native = np.prod([1 - suspicion.probability for suspicion in suspicions], axis=0)
    probability = (1 - native) * ~np.isin(words.taxon_of, named)
    rows = [
        {
            "taxon": word.taxon,
            "concept": word.concept,
            "form": word.form or "".join(word.segments),
            "probability": round(chance, 6),
            "donor": [words.taxa[donor] for donor in donors] if chance else [],
        }
        for word, chance, donors in zip(
            words.words, probability.tolist(), _donors(suspicions, words), strict=True
        )
    ]
    context.finding(_summary(words, np.bincount(words.taxon_of[probability >= 0.5]).tolist()))
    return Table(tuple(rows), taxa=words.taxa)


def _donors(suspicions: list[Suspicion], words: Wordlist) -> list[list[int]]:
    """For each word, the likeliest donors, best first; none where nothing points to one."""
    taxa = len(words.taxa)
    keys, place = np.unique(
        np.concatenate([found.word * taxa + found.donor for found in suspicions]),
        return_inverse=True,
    )
    weight = sums(place, np.concatenate([found.weight for found in suspicions]), len(keys))
    best = np.zeros(len(words.words))
    np.maximum.at(best, keys // taxa, weight)
    kept = np.flatnonzero((weight >= NEARLY_AS_LIKELY * best[keys // taxa]) & (weight > 0))
    donors: list[list[int]] = [[] for _ in words.words]
    for key in keys[kept[np.argsort(-weight[kept], kind="stable")]].tolist():
        donors[key // taxa].append(key % taxa)
    return [some[:MOST_DONORS] for some in donors]


def _summary(words: Wordlist, likely: list[int]) -> str:
    most = sorted((taxon for taxon, count in enumerate(likely) if count), key=lambda t: -likely[t])
    if not most:
        return "No word is more likely borrowed than not."
    leaders = listing([f"{words.taxa[taxon]} ({likely[taxon]:,})" for taxon in most[:3]])
    return f"More likely borrowed than not: {counted(sum(likely), 'word')}, most in {leaders}."
