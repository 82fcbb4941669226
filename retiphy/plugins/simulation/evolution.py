"""Vocabularies carried forward in time along a family history."""

import random
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from retiphy.plugins.simulation.history import Contact, Family, chain_order
from retiphy.plugins.simulation.options import SimulateOptions
from retiphy.plugins.simulation.sounds import change_sounds, coin_form

# A pair of synonyms is resolved this many times faster than a word is replaced.
SYNONYM_TURNOVER = 3.0
STEPS = 20


class Lexeme(NamedTuple):
    cognate_set: int
    form: str
    contact: int | None = None  # the contact that last carried it


Vocabulary = list[tuple[Lexeme, ...]]


class Evolution:
    """The vocabulary of every lineage, each advanced only when something needs it."""

    def __init__(self, family: Family, options: SimulateOptions, rng: np.random.Generator) -> None:
        self.family, self.options, self.rng = family, options, rng
        self.dice = random.Random(int(rng.integers(2**63)))
        shape, spread = options.rate_shape, options.branch_sd
        self.meaning_rate = options.depth * rng.gamma(shape, 1 / shape, options.meanings)
        self.branch_rate = rng.lognormal(-(spread**2) / 2, spread, len(family.age))
        self.coined: list[list[Lexeme]] = [[] for _ in range(options.meanings)]
        self.borrowed: list[list[int]] = []
        root = len(family.age) - 1
        self.reached = {root: 1.0}
        self.vocabulary = {
            root: [
                tuple(self._coin(meaning) for _ in range(1 + (rng.random() < options.synonyms)))
                for meaning in range(options.meanings)
            ]
        }

    def run(self, contacts: list[Contact]) -> list[Vocabulary]:
        """Today's vocabularies. `borrowed` then lists the meanings that each contact carried."""
        family = self.family
        agenda = [(family.age[v], "split", v) for v in range(family.languages, len(family.age))]
        agenda += [(contact.age, "contact", k) for k, contact in enumerate(contacts)]
        agenda += [(step / STEPS, "step", 0) for step in range(STEPS)]
        for age, kind, index in sorted(agenda, reverse=True):
            if kind == "split":
                self._split(index)
            elif kind == "contact":
                self._borrow(contacts[index])
            else:
                self._catch_up(age)
        return [self._at(language, 0.0) for language in range(family.languages)]

    def _split(self, node: int) -> None:
        age = self.family.age[node]
        for child in np.flatnonzero(self.family.parent == node).tolist():
            self.vocabulary[child], self.reached[child] = list(self._at(node, age)), age

    def _borrow(self, contact: Contact) -> None:
        source, target = (self._at(v, contact.age) for v in (contact.donor, contact.recipient))
        count = max(1, round(contact.share * len(target)))
        meanings = sorted(self.dice.sample(range(len(target)), count))
        for meaning in meanings:
            loan = self.dice.choice(source[meaning])._replace(contact=len(self.borrowed))
            if self.dice.random() < self.options.own_set:
                loan = loan._replace(cognate_set=self._coin(meaning).cognate_set)
            target[meaning] = (loan,)
        self.borrowed.append(meanings)

    def _catch_up(self, age: float) -> None:
        """Keep the lineages abreast, so that a parallel innovation repeats only an older word."""
        for lineage in self.rng.permutation(self.family.alive(age)).tolist():
            self._at(lineage, age)
        if self.options.dialect_chain:
            self._exchange_along_chain(age)

    def _exchange_along_chain(self, age: float) -> None:
        """Neighbours pass single words to and fro, the less the longer ago they parted."""
        family, place = self.family, chain_order(self.family)
        line = sorted(family.alive(age).tolist(), key=lambda lineage: place[lineage])
        for pair in pairwise(line):
            apart = family.age[family.common_ancestor(*pair)] - age
            chance = self.options.dialect_chain / STEPS * np.exp(-apart / 0.25)
            sides = [self._at(lineage, age) for lineage in pair]
            for meaning in np.flatnonzero(self.rng.random(len(sides[0])) < chance):
                source, target = self.dice.sample(sides, 2)
                target[meaning] = source[meaning]

    def _at(self, lineage: int, age: float) -> Vocabulary:
        """The lineage's vocabulary, brought up to that age."""
        span = (self.reached[lineage] - age) * self.branch_rate[lineage]
        self.reached[lineage] = age
        words = self.vocabulary[lineage]
        # Candidate events come at the fastest rate that any cell can have, and are thinned.
        rate = 1 + SYNONYM_TURNOVER * (self.options.synonyms > 0)
        counts = self.rng.poisson(rate * span * self.meaning_rate)
        for meaning in np.repeat(np.arange(len(words)), counts).tolist():
            words[meaning] = self._step(meaning, words[meaning], self.dice.random() * rate)
        if changes := self.rng.poisson(span * self.options.sound_changes):
            old = [lexeme.form for cell in words for lexeme in cell]
            new = iter(change_sounds(old, changes, self.dice))
            words[:] = [tuple(Lexeme(s, next(new), k) for s, _, k in cell) for cell in words]
        return words

    def _step(self, meaning: int, cell: tuple[Lexeme, ...], draw: float) -> tuple[Lexeme, ...]:
        """Replace a word if `draw` is under 1; otherwise perhaps gain or lose a synonym."""
        if draw < 1:
            return (self._innovate(meaning), *self.dice.sample(cell, len(cell) - 1))
        if len(cell) > 1:
            return (self.dice.choice(cell),)
        share = self.options.synonyms
        gains = self.dice.random() < share / (1 - share)
        return (*cell, self._innovate(meaning)) if gains else cell

    def _innovate(self, meaning: int) -> Lexeme:
        if self.dice.random() < self.options.parallel:
            return self.dice.choice(self.coined[meaning])
        return self._coin(meaning)

    def _coin(self, meaning: int) -> Lexeme:
        known = self.coined[meaning]
        known.append(Lexeme(len(known) + 1, coin_form(self.dice)))
        return known[-1]
