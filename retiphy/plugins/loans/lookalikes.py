"""Loans that sit in a set of their own, where only their form gives them away.

Each set is native, or a copy of a word in another set, or from a donor whose list lacks the source.
Who borrows from whom, and how they adapt sounds, are learned from the likely loans in turn.
"""

import numpy as np

from retiphy.plugins.loans import links
from retiphy.plugins.loans.copies import SetPairs
from retiphy.plugins.loans.forms import Forms
from retiphy.plugins.loans.sets import Sets
from retiphy.plugins.loans.suspicion import Suspicion, sums
from retiphy.toolkit import Bools, Floats

# Before anything is learned: the odds that a word comes from a given language, or from one that the
# user names; and the weight of that guess, in words.
PRIOR_ODDS, NAMED_ODDS, PRIOR_WEIGHT = 0.04, 0.2, 1000.0
# Among relatives, words that the coding keeps apart are mostly alike for other reasons.
AMONG_RELATIVES = 0.01
# The shares of loans whose source is listed under another meaning, and is not listed.
SHIFTED, UNLISTED = 0.15, 0.15
# A language has a main donor once that gives this much of its words.
MAIN_DONOR = 0.07
# A widespread set is more often lent or borrowed, though far less than in proportion.
SPREAD = 0.4
ROUNDS_EACH = 3


def by_lookalikes(sets: Sets, forms: Forms, lends: Bools) -> Suspicion:
    search = _Search(sets, forms, lends)
    for _ in range(ROUNDS_EACH):
        search.refit()
    search.widen()
    for _ in range(ROUNDS_EACH):
        search.refit()
    word, source, _ = search.links
    unlisted = np.flatnonzero(search.unlisted)
    return Suspicion(
        search.probability,
        np.append(word, unlisted),
        np.append(search.taxon[source], search.main_donor[search.taxon[unlisted]]),
        np.append(search.posterior, (search.unlisted * (1 - search.probability))[unlisted]),
    )


class _Search:
    def __init__(self, sets: Sets, forms: Forms, lends: Bools) -> None:
        self.sets, self.forms, self.taxon = sets, forms, sets.words.taxon_of
        self.members = sets.size[sets.of]
        self.vocabulary = np.bincount(self.taxon, minlength=len(lends))
        related = np.where(sets.related, AMONG_RELATIVES, 1)
        self.prior = (
            (PRIOR_ODDS if lends.all() else NAMED_ODDS) * related * (1 - sets.kinship) ** 2 * lends
        )
        # The odds that a word of each language comes from each other language.
        self.flow = self.prior
        self.main_donor = np.zeros(len(lends), np.int64)
        self.has_main_donor = np.zeros(len(lends), np.bool_)
        self.probability, self.matched, self.unlisted = np.zeros((3, len(self.taxon)))
        found = links.same_meaning(sets, forms.measure, lends)
        spread = self.members[found.word] ** SPREAD * self.members[found.source] ** (SPREAD - 1)
        self._use(found, (1 - SHIFTED - UNLISTED) * spread)

    def widen(self) -> None:
        """Look through the whole list of each language's main donor."""
        self.main_donor = self.flow.argmax(axis=1)
        self.has_main_donor = self.flow.max(axis=1) > MAIN_DONOR
        shifted = [
            links.other_meaning(self.sets, self.forms.spelling, self.forms.measure, taxon, donor)
            for taxon, donor in enumerate(self.main_donor.tolist())
            if self.has_main_donor[taxon]
        ]
        shares = [SHIFTED / self.vocabulary[self.taxon[found.source]] for found in shifted]
        self._use(links.joined([self.links, *shifted]), np.concatenate([self.share, *shares]))

    def refit(self) -> None:
        (word, source, _), forms, count = self.links, self.forms, len(self.taxon)
        recipient, donor = self.taxon[word], self.taxon[source]
        if self.has_main_donor.any():
            self.unlisted = self._unlisted_odds()
        odds = self.flow[recipient, donor] * self.share * forms.evidence(self.links)
        odds = self.pairs.agreed(odds, self.flow)
        by_set = sums(self.sets.of[word], odds, len(self.sets.size))
        total = 1 + self.unlisted + by_set[self.sets.of]
        self.probability = 1 - 1 / total
        posterior = odds * self.members[word] / total[word]
        self.posterior = posterior / np.maximum(sums(word, posterior, count), 1)[word]
        self.matched = sums(word, self.posterior, count)
        self._learn()

    def _learn(self) -> None:
        (word, source, distance), forms = self.links, self.forms
        recipient, donor = self.taxon[word], self.taxon[source]
        taxa, listed = len(self.flow), self.posterior * ~np.isnan(distance)
        loans = sums(recipient * taxa + donor, listed, taxa**2) / (1 - SHIFTED - UNLISTED)
        natives = self.vocabulary - sums(self.taxon, self.probability, taxa)
        self.flow = loans.reshape(taxa, taxa) + PRIOR_WEIGHT * self.prior
        self.flow /= natives[:, None] + PRIOR_WEIGHT
        likely = self.posterior > 0.02
        weights = (self.posterior / self.members[word])[likely]
        forms.adaptation.learn(word[likely], source[likely], forms.native, weights)
        forms.native = forms.phonotactics.of(1 - self.probability)

    def _use(self, found: links.Links, share: Floats) -> None:
        """`share` is each link's part of the flow between its two languages."""
        self.links, self.share, self.pairs = found, share, SetPairs(self.sets, found)

    def _unlisted_odds(self) -> Floats:
        """From how much more a word sounds like the main donor's, and like known loans."""
        forms, count = self.forms, len(self.taxon)
        donors = forms.phonotactics.of(1 - self.probability, self.main_donor)
        foreign = (donors + forms.phonotactics.of(self.matched, base=donors)) / 2
        ratio = sums(forms.spelling.word_of, np.log(foreign / forms.native), count)
        by_set = (np.bincount(self.sets.of, ratio) / self.sets.size)[self.sets.of]
        flow = self.flow[np.arange(len(self.flow)), self.main_donor] * self.has_main_donor
        return np.asarray(UNLISTED * flow[self.taxon] * np.exp(by_set.clip(max=30)))
