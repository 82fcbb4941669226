"""Loans between close relatives, which show only as the many words of one contact."""

import numpy as np

from retiphy import Context, NotApplicable
from retiphy.plugins.loans.sets import Sets
from retiphy.plugins.loans.suspicion import Suspicion
from retiphy.toolkit import Bools

# Past this many languages the search for contacts takes minutes.
MOST_LANGUAGES = 150
# How far to believe a word that a contact names. Belief falls to nothing between these shares of
# cognates, since near neighbours differ in chains that look like contact.
BELIEF, DISTINCT, DIALECTS = 0.85, 0.55, 0.75


def by_contacts(sets: Sets, lends: Bools, context: Context) -> Suspicion:
    words = sets.words
    if len(words.taxa) > MOST_LANGUAGES:
        raise NotApplicable(f"there are over {MOST_LANGUAGES} languages")
    probability, blamed, donors = np.zeros(len(sets.of)), [], []
    for event in context.run("contact", words).events:
        recipient, source = (
            words.positions(taxa) for taxa in (event.recipient, event.parents[-1].taxa)
        )
        source = [taxon for taxon in source if lends[taxon]]
        if not source:
            continue
        share = sets.kinship[np.ix_(recipient, source)].mean()
        belief = np.interp(share, [DISTINCT, DIALECTS], [BELIEF, 0])
        belief *= event.support or 0
        carried = np.isin(words.concept_of, [words.concepts.index(name) for name in event.words])
        lent = np.isin(sets.of, sets.of[np.isin(words.taxon_of, source)])
        found = np.flatnonzero(carried & lent & np.isin(words.taxon_of, recipient))
        probability[found] = np.maximum(probability[found], belief)
        blamed += np.repeat(found, len(source)).tolist()
        donors += source * len(found)
    word = np.array(blamed, np.int64)
    return Suspicion(probability, word, np.array(donors, np.int64), probability[word])
