"""One Markov chain: setting it up, running it, and keeping samples of where it went."""

from copy import copy
from math import lgamma, log

import numpy as np

from retiphy import Tree
from retiphy.toolkit.contacts import _rounds as rounds
from retiphy.toolkit.contacts._graph import FIRST_GATE, OPEN, VERTEX, Graph
from retiphy.toolkit.contacts._history import BOTH_SIDES, CONTACT, NODE, WHOLE, History
from retiphy.toolkit.contacts._layout import Layout
from retiphy.toolkit.contacts._parameters import (
    LINGERING_TRUST,
    SHARES,
    USUAL_SHAPE,
    history_prior,
    share_prior,
)
from retiphy.toolkit.contacts._prior import OLDEST
from retiphy.toolkit.contacts._pruning import CLASSES, PLACES, Words
from retiphy.toolkit.contacts._repeats import Repeats
from retiphy.toolkit.contacts.draws import Draw
from retiphy.toolkit.likelihood._vectors import zeros


class Walker:
    def __init__(self, layout: Layout, history: History, seed: list[int]) -> None:
        self.layout, self.rng, self.shape = layout, np.random.default_rng(seed), USUAL_SHAPE
        graph, words = _workspace(layout, len(history.contacts))
        shares, trust = zeros(3), zeros(layout.blocks)
        shares[rounds.VALUE], shares[rounds.LOG_PRIOR] = SHARES, np.log(share_prior())
        trust[:] = np.where(layout.lingering, LINGERING_TRUST, 1)[:, None]
        self.chain = rounds.Chain(
            history,
            graph,
            History(*map(np.copy, history)),
            Graph(*map(np.copy, graph)),
            words,
            history_prior(layout.taxa, 1),
            shares,
            zeros(5, layout.blocks),
            trust,
            float(history.nodes["age"].max()),
        )
        self.repeats = Repeats()
        self.repeats.apply(self.chain, layout)

    def walk(self, count: int, steps: int, heat: float) -> Draw:
        """Run that many rounds, of that many steps each."""
        self.chain = self.chain._replace(prior=history_prior(self.layout.taxa, heat))
        rounds.advance(self.chain, count, steps, self.shape, heat, int(self.rng.integers(2**32)))
        self._redraw_shape()
        self.repeats.redraw(self.chain, self.layout, self.rng)
        return self.draw()

    def draw(self) -> Draw:
        history, gates = self.chain.history, self.chain.words.gates
        nodes, held = history.nodes, history.contacts[: history.whole[0]["contacts"]]
        return Draw(
            parent=nodes["parent"].copy(),
            age=nodes["age"].copy(),
            pace=nodes["pace"].copy(),
            recipient=held["recipient"].copy(),
            donor=held["donor"].copy(),
            time=held["age"].copy(),
            carried=self.layout.in_input_order(gates[FIRST_GATE + 1 :: 2][: len(held)] > 0),
        )

    def on(self, layout: Layout) -> "Walker":
        """With this tree, these rates and these classes, other words, and room for one contact."""
        nodes, _, whole = map(np.copy, self.chain.history)
        whole["contacts"] = 0
        other = Walker(layout, History(nodes, np.zeros(1, CONTACT), whole), [0])
        other.chain.words.rate[:] = layout.in_blocks(
            self.layout.in_input_order(self.chain.words.rate)
        )
        other.repeats = copy(self.repeats)
        other.repeats.apply(other.chain, layout)
        return other

    def _redraw_shape(self) -> None:
        rates = self.chain.words.rate
        spread = float((np.log(rates) - rates).sum())

        def score(shape: float) -> float:
            fit = rates.size * (shape * log(shape) - lgamma(shape)) + shape * spread
            return fit - log(shape / USUAL_SHAPE) ** 2

        new = self.shape * self.rng.lognormal(0, 0.15)
        if score(new) - score(self.shape) > log(self.rng.random()):
            self.shape = new


def dated(tree: Tree, root_is_known: bool, room: int) -> History:
    """A leaf near the root starts as ancient, and each node is as old as its leaves imply."""
    nodes = np.zeros(len(tree.parent), NODE)
    nodes["parent"], nodes["size"], nodes["pace"] = tree.parent, 1, 1
    age, size = nodes["age"], nodes["size"]
    depths = tree.depths()[: len(tree.taxa)]
    age[: len(depths)] = (np.quantile(depths, 0.75) - depths).clip(0)
    for node in range(len(tree.taxa), len(nodes)):
        below = sorted(tree.children[node])
        nodes["left"][node], nodes["right"][node] = below
        size[node] = size[below].sum()
        mean = np.average(age[below] + tree.spans[below], weights=size[below])
        age[node] = max(mean, age[below].max() + 0.005)
    age *= min(1, 0.9 * OLDEST / age[-1])
    if root_is_known:
        outside = tree.clusters[tree.children[tree.root][0]]
        nodes["side"] = [bool(cluster & outside) for cluster in tree.clusters]
        nodes["side"][tree.root] = BOTH_SIDES
    return History(nodes, np.zeros(room, CONTACT), np.array([(tree.root, 0)], WHOLE))


def _workspace(layout: Layout, room: int) -> tuple[Graph, Words]:
    """With room for one contact too many, so that the kernels need not check."""
    fixed, rows, runs = len(layout.tips), layout.start[-1], CLASSES * layout.blocks
    changing = 2 * layout.taxa - 1 + 2 * (room + 1)
    places = np.append(PLACES * np.arange(changing), PLACES * changing + np.arange(fixed))
    vertices = np.zeros(len(places), VERTEX)
    vertices["plain"] = vertices["carried"] = places
    messages = zeros(places[-1] + 1, rows)
    messages[-fixed:] = layout.tips
    gates, rate = zeros(FIRST_GATE + 2 * (room + 1), layout.blocks), zeros(layout.blocks)
    gates[OPEN] = rate[:] = 1
    words = Words(
        layout.lingering, layout.start, rate, zeros(rows), zeros(runs), zeros(runs), gates, messages
    )
    return Graph(vertices, np.arange(changing)), words
