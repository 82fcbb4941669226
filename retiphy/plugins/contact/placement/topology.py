"""The likeliest tree, by moving lineages to the places where they fit best."""

from collections.abc import Iterable
from dataclasses import replace

import numpy as np

from retiphy import Tree
from retiphy.plugins.contact.placement.geometry import around, nearest
from retiphy.plugins.contact.placement.likelihood import HEIGHTS, SHORTEST, Blocks, Likelihood
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.messages import POINTS, Singles
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.toolkit import Bools, Floats, on_edge, rooted, to_rows
from retiphy.toolkit.joining import NJ, UPGMA, build_tree

# A lineage that is tried elsewhere is tried with these multiples of its branch's length.
STRETCHES = (0.6, 1.0, 1.6)
_ROUNDS = 12
# A gain in log likelihood that is worth a move.
_WORTHWHILE = 1.0


def first_fit(blocks: Blocks, outgroup: list[str], seen: Bools, rule: int) -> Likelihood:
    """On the tree that neighbour joining or UPGMA makes of the words that are `seen`."""
    parent, length = build_tree(blocks.meanings.distances(seen), rule=rule)
    tree = Tree(parent, np.maximum(length, SHORTEST), taxa=blocks.meanings.taxa)
    tree = _rooted(tree, outgroup) if outgroup or rule == NJ else replace(tree, rooted=True)
    classes = np.full((len(PARAMETERS.repeats), blocks.count), 1 / len(PARAMETERS.repeats))
    return _polished(Likelihood(blocks, tree, seen, np.ones(blocks.count), classes), 3)


def fits_a_clock(meanings: Meanings) -> bool:
    distances = meanings.distances(meanings.recorded)
    level = Tree(*build_tree(distances, rule=UPGMA), taxa=meanings.taxa).distances()
    misfit = np.linalg.norm(distances - level)
    return bool(misfit <= PARAMETERS.clock_misfit * np.linalg.norm(distances))


def refitted(fit: Likelihood, outgroup: list[str], near: Bools | None = None) -> Likelihood:
    """With `near`, only the lineages around these sets of taxa may move."""
    for _ in range(_ROUNDS):
        fit = _polished(fit, 3)
        fit = fit.on(_rooted(fit.tree, outgroup)).improved()
        moves = [move for node in _movable(fit.tree, near) if (move := _best_move(fit, node))]
        moves.sort(reverse=True)
        while moves and (moved := _polished(fit.on(regrafted(fit.tree, moves)), 2)).log < fit.log:
            moves = moves[: len(moves) // 2]
        if not moves:
            return fit
        fit = moved
    return fit.on(_rooted(fit.tree, outgroup))


def _movable(tree: Tree, near: Bools | None) -> Iterable[int]:
    if near is None:
        return range(tree.root)
    return sorted({at for taxa in near for at in around(tree, nearest(tree, taxa))})


def _polished(fit: Likelihood, steps: int) -> Likelihood:
    for _ in range(steps):
        fit = fit.improved()
    return fit


def hung(match: Singles, rates: Floats, length: float | Floats) -> Singles:
    """The likelihood of a lineage on a branch of this length, over that on an endless one."""
    keep = np.exp(-np.multiply.outer(length, rates)).astype(np.float32)
    likelihood = keep * match
    likelihood += 1 - keep
    return np.asarray(likelihood)


def single_fits(fit: Likelihood, lineage: int, match: Singles) -> Floats:
    """The log likelihood by place, with the best of a few lengths."""
    lengths = np.add(np.multiply(STRETCHES, fit.lengths[lineage]), [0, 0, 0.01])
    logs = [np.log(hung(match, fit.rates, stem)).sum(axis=-1) for stem in lengths]
    return np.asarray(np.max(logs, axis=0))


def _best_move(fit: Likelihood, lineage: int) -> tuple[float, int, int, int] | None:
    tree, (match, home) = fit.tree, fit.placements(lineage)
    logs, staying = single_fits(fit, lineage, match), single_fits(fit, lineage, home)
    above = tree.parent[lineage]
    beside = [above, *tree.children[above]]
    staying = max(staying, logs[beside].max())
    logs[[*beside, tree.root]] = -np.inf
    node, point = divmod(int(logs.argmax()), POINTS)
    gain = float(logs[node, point] - staying)
    return (gain, lineage, node, point) if gain > _WORTHWHILE else None


def clade_support(fit: Likelihood) -> Floats:
    """For each clade, the chance that both of its halves belong beside each other or within it."""
    tree, support = fit.tree, np.ones(len(fit.lengths))
    holds = to_rows(tree.clusters, len(tree.taxa))
    for lineage in range(tree.root):
        clade, (match, home) = tree.parent[lineage], fit.placements(lineage)
        logs = single_fits(fit, lineage, match).max(axis=1)
        logs[lineage] = single_fits(fit, lineage, home)
        # Without the lineage, its sister's branch and its parent's are one.
        alike = [lineage, *set(tree.children[clade]) - {lineage}, clade]
        logs[alike] = logs[alike].max(), -np.inf, -np.inf
        logs[tree.root] = -np.inf
        chances = np.exp(logs - logs.max())
        inside = ~(holds & ~holds[clade]).any(axis=1)
        support[clade] = min(support[clade], chances[inside].sum() / chances.sum())
    support[: len(tree.taxa)] = support[-1] = np.nan
    return support.round(3)


def regrafted(tree: Tree, moves: list[tuple[float, int, int, int]]) -> Tree:
    """After those of the moves, best first, whose paths do not meet."""
    parent, length, touched = tree.parent.tolist(), tree.spans.tolist(), set[int]()
    for _, lineage, node, point in moves:
        joint = int(tree.parent[lineage])
        sister = sum(tree.children[joint]) - lineage
        path = {sister, *_path(tree, lineage, node)}
        if path & touched:
            continue
        touched |= path
        parent[sister], length[sister] = parent[joint], length[sister] + length[joint]
        parent[joint], length[joint] = parent[node], length[node] * (1 - HEIGHTS[point])
        parent[node], length[node] = joint, length[node] * HEIGHTS[point]
    return tree.rebuilt(parent, length)


def _path(tree: Tree, first: int, second: int) -> list[int]:
    """The nodes from one to the other, and their common ancestor."""
    path = [first, second]
    while first != second:
        first, second = sorted((int(tree.parent[min(first, second)]), max(first, second)))
        path += first, second
    return path


def _rooted(tree: Tree, outgroup: list[str]) -> Tree:
    tree = rooted(replace(tree, rooted=False), outgroup)
    top = tree.children[tree.root]
    return on_edge(tree, top[0], 0.99) if len(top) > 2 else tree
