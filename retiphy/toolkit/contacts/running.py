"""Several independent chains, run side by side."""

from collections.abc import Sequence
from math import ceil, log2
from operator import methodcaller

import numpy as np

from retiphy import Tree
from retiphy.toolkit import Bools, in_threads, progress
from retiphy.toolkit.contacts._layout import Layout
from retiphy.toolkit.contacts._power import detectable_share
from retiphy.toolkit.contacts._walker import Walker, dated
from retiphy.toolkit.contacts.draws import Draw

CHAINS = 4
# Among fewer languages, uneven rates pass for contact.
FEWEST_TAXA = 4
# The chains run in stretches, and give a draw after each.
WARM_UP, LOT, MOST_LOTS = 20, 32, 3
ROUNDS_A_CONTACT = 2.0
# The budget, in rows of messages, for each taxon and in all.
WORK, MOST_WORK = 2e7, 1.2e10
FIRST_HEAT, LEAST_HEAT, HEATING = 0.5, 0.3, 0.14


class Chains:
    """Markov chains over dated trees with contacts, warmed up and ready to be drawn from.

    Where a list needs a crowd of contacts, it conflicts with every tree. Its likelihood is then
    raised to a power under 1, the heat, at which only that many remain.

    Args:
        tables: For each meaning, its sets by the taxa that have them. A first row marks the taxa
            whose word is in no set.
        tree: A rooted binary tree to start from, with lengths in replacements a meaning.
        root_is_known: Whether the two sides of its root stay as they are.
        effort: Multiplies the length of the chains, and their budget.
        seed: The seed of the chains.
        threads: The most to use.

    >>> tables = [np.array([[0, 0, 0], [1, 1, 0], [0, 0, 1]]) > 0] * 20
    >>> chains = Chains(tables, read("((A:0.1,B:0.1):1,C:1.1);"))
    >>> 0b011 in chains.draw()[0][-1].clades
    True
    """

    def __init__(
        self,
        tables: Sequence[Bools],
        tree: Tree,
        *,
        root_is_known: bool = False,
        effort: float = 1,
        seed: int = 0,
        threads: int = 1,
    ) -> None:
        self._tables, self._threads, layout, taxa = tables, threads, Layout(tables), len(tree.taxa)
        crowd = min(6 + taxa / 8, 40)
        self._room = 2 * ceil(crowd) * (taxa >= FEWEST_TAXA)
        self._walkers = [
            Walker(layout, dated(tree, root_is_known, self._room), [seed, k]) for k in range(CHAINS)
        ]
        # Enough steps to outweigh a round's two passes over the whole tree.
        self._steps = 2 * taxa + 20
        work = CHAINS * self._steps * layout.start[-1] * log2(taxa)
        self._budget = effort * min(WORK * taxa, MOST_WORK) / work
        affordable, contacts, self._heat = self._budget / (WARM_UP + LOT), 1.0, FIRST_HEAT
        with progress("seeking contacts", WARM_UP) as advance:
            for _ in range(WARM_UP):
                self._rounds = ceil(min(effort * ROUNDS_A_CONTACT * (contacts + 2), affordable))
                held = float(np.mean([len(draw.time) for draw in self._stretch()]))
                contacts += (held - contacts) / 3
                change = np.exp(HEATING * np.clip(2 - 2 * held / crowd, -1, 1))
                self._heat = float(np.clip(self._heat * change, LEAST_HEAT, 1))
                advance(1)
        self._draws: list[list[Draw]] = []

    @property
    def heat(self) -> float:
        """The power to which the likelihood is raised."""
        return self._heat

    @property
    def has_budget(self) -> bool:
        """Whether another lot of draws can be afforded."""
        return self._budget >= LOT * self._rounds and len(self._draws) < MOST_LOTS * LOT

    def draw(self) -> list[list[Draw]]:
        """Run on for one lot of draws, and give each chain's draws so far."""
        with progress("weighing contacts", LOT) as advance:
            for _ in range(LOT):
                self._draws.append(self._stretch())
                advance(1)
        return [list(chain) for chain in zip(*self._draws, strict=True)]

    def detectable_share(self) -> float | None:
        """The least share at which a recent contact between two typical taxa would be seen."""
        return detectable_share(self._walkers[0], self._tables, self._heat) if self._room else None

    def _stretch(self) -> list[Draw]:
        self._budget -= self._rounds
        walk = methodcaller("walk", self._rounds, self._steps, self._heat)
        return in_threads(walk, self._walkers, self._threads)
