"""One Markov chain: setting it up, running it, and keeping samples of where it went."""

from dataclasses import dataclass
from functools import cached_property
from math import lgamma, log
from typing import NamedTuple

import numpy as np

from retiphy import Tree
from retiphy.plugins.networks.contact.models import POOL, SHARES, Model
from retiphy.plugins.networks.contact.sampler import rounds
from retiphy.plugins.networks.contact.sampler.graph import FIRST_GATE, OPEN, VERTEX, Graph
from retiphy.plugins.networks.contact.sampler.history import (
    BOTH_SIDES,
    CONTACT,
    NODE,
    WHOLE,
    History,
    Records,
)
from retiphy.plugins.networks.contact.sampler.prior import OLDEST
from retiphy.plugins.networks.contact.sampler.pruning import PLACES, Words
from retiphy.toolkit import Bools, Floats
from retiphy.toolkit.likelihood._vectors import Singles, zeros

USUAL_SHAPE = 1.6


class Start(NamedTuple):
    tree: Tree
    root_is_known: bool
    most_contacts: int


@dataclass(frozen=True, eq=False)
class Sample:
    nodes: Records
    contacts: Records
    carried: Bools  # contact, meaning

    @cached_property
    def clades(self) -> list[int]:
        """The leaves below each node, as a mask."""
        taxa, parent = (len(self.nodes) + 1) // 2, self.nodes["parent"].tolist()
        clades = [1 << leaf for leaf in range(taxa)] + [0] * (taxa - 1)
        for node in np.argsort(self.nodes["size"])[:-1].tolist():
            clades[parent[node]] |= clades[node]
        return clades


class Walker:
    def __init__(
        self, model: Model, start: Start, seed: list[int], likeness: Singles | None = None
    ) -> None:
        self.model, self.rng, self.shape = model, np.random.default_rng(seed), USUAL_SHAPE
        history, (graph, words) = _dated(start), _workspace(model, start.most_contacts)
        shares, chances = zeros(3), np.gradient(SHARES) * model.share_density
        shares[rounds.VALUE], shares[rounds.LOG_PRIOR] = SHARES, np.log(chances / chances.sum())
        self.chain = rounds.Chain(
            history,
            graph,
            History(*map(np.copy, history)),
            Graph(*map(np.copy, graph)),
            words,
            model.prior,
            shares,
            zeros(5, model.data.blocks),
            zeros(1, 1, model.data.blocks) if likeness is None else likeness,
            model.trust,
            float(history.nodes["age"].max()),
        )

    def walk(self, count: int, steps: int, heat: float = 1.0) -> Sample:
        """Run that many rounds, of that many steps each."""
        history, gates = self.chain.history, self.chain.words.gates
        rounds.advance(self.chain, count, steps, self.shape, heat, int(self.rng.integers(2**32)))
        self._redraw_shape()
        held = history.whole[0]["contacts"]
        carried = self.model.data.in_input_order(gates[FIRST_GATE + 1 :: 2][:held] > 0)
        return Sample(history.nodes.copy(), history.contacts[:held].copy(), carried)

    def log_likelihood(self, surprise: Floats) -> float:
        """That of the present state, with other odds against repeats."""
        words, data = self.chain.words, self.model.data
        words.surprise[:] = data.in_blocks(surprise, 1)
        found = rounds.refresh(self.chain)
        words.surprise[:] = data.in_blocks(self.model.surprise, 1)
        return found

    def _redraw_shape(self) -> None:
        rates = self.chain.words.rate
        spread = float((np.log(rates) - rates).sum())

        def score(shape: float) -> float:
            fit = rates.size * (shape * log(shape) - lgamma(shape)) + shape * spread
            return fit - log(shape / USUAL_SHAPE) ** 2

        new = self.shape * self.rng.lognormal(0, 0.15)
        if score(new) - score(self.shape) > log(self.rng.random()):
            self.shape = new


def _dated(start: Start) -> History:
    """Each node is as old as its leaves are far on average."""
    tree = start.tree
    nodes = np.zeros(len(tree.parent), NODE)
    nodes["parent"], nodes["size"], nodes["pace"] = tree.parent, 1, 1
    age, size = nodes["age"], nodes["size"]
    for node in range(len(tree.taxa), len(nodes)):
        below = sorted(tree.children[node])
        nodes["left"][node], nodes["right"][node] = below
        size[node] = size[below].sum()
        mean = np.average(age[below] + tree.spans[below], weights=size[below])
        age[node] = max(mean, age[below].max() + 0.005)
    age *= min(1, 0.9 * OLDEST / age[-1])
    if start.root_is_known:
        outside = tree.clusters[tree.children[tree.root][0]]
        nodes["side"] = [bool(cluster & outside) for cluster in tree.clusters]
        nodes["side"][tree.root] = BOTH_SIDES
    return History(nodes, np.zeros(start.most_contacts, CONTACT), np.array([(tree.root, 0)], WHOLE))


def _workspace(model: Model, most_contacts: int) -> tuple[Graph, Words]:
    """With room for one contact too many, so that the kernels need not check."""
    data, fixed = model.data, len(model.data.leaves)
    changing = 2 * (fixed - 1) - 1 + 2 * (most_contacts + 1)
    places = np.append(PLACES * np.arange(changing), PLACES * changing + np.arange(fixed))
    vertices = np.zeros(len(places), VERTEX)
    vertices["plain"] = vertices["carried"] = places
    messages = zeros(places[-1] + 1, data.start[-1])
    messages[-fixed:] = data.leaves
    gates = zeros(FIRST_GATE + 2 * (most_contacts + 1), data.blocks)
    rate = zeros(data.blocks)
    gates[OPEN] = rate[:] = 1
    surprise, unrecorded = data.in_blocks(model.surprise, 1), data.in_blocks(POOL - model.sets)
    words = Words(model.lingering, data.start, rate, surprise, unrecorded.clip(0), gates, messages)
    return Graph(vertices, np.arange(changing)), words
