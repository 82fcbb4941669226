"""The minimal lateral network (Nelson-Sathi et al. 2011; List et al. 2014)."""

from collections.abc import Iterator
from fractions import Fraction
from typing import Any

import numpy as np
from numpy.typing import NDArray
from scipy.stats import mannwhitneyu

from retiphy import CharacterMatrix, Context, Network, Tree
from retiphy.plugins.networks.borrowing.gain_loss import map_sets
from retiphy.plugins.networks.borrowing.lateral import Link, language_tree, lateral_network
from retiphy.plugins.networks.borrowing.options import MlnOptions
from retiphy.toolkit import Bools

# The costs of a gain, in losses, among which the data choose.
RATIOS = (3.0, 2.5, 2.0, 1.5, 1.0)


def mln(characters: CharacterMatrix, options: MlnOptions, context: Context) -> Network:
    tree = language_tree(characters, context)
    states = characters.states[characters.positions(tree.taxa)].T.copy()
    if options.missing == "absent" and (gaps := np.mean(states < 0)):
        context.note(f"{gaps:.1%} of the entries are missing, and count as absent (see --missing).")
        states = np.maximum(states, 0)
    weights = (
        [options.gain_weight] if options.gain_weight else [r * options.loss_weight for r in RATIOS]
    )
    shared = np.count_nonzero(states == 1, axis=1) > 1
    models = []
    for weight in weights:
        present = _mapped(states[shared], tree, weight, options)
        models.append({"gain_weight": weight, **_vocabularies(present, len(tree.taxa))})
    weight = max(models, key=lambda model: model["p"])["gain_weight"]
    present = _mapped(states, tree, weight, options)
    origins = present & ~np.where(tree.parent >= 0, present[:, tree.parent], False)
    labels = characters.labels
    if len(set(labels)) < characters.size:
        labels = tuple(str(number + 1) for number in range(characters.size))
    words = tuple(characters.groups[group] for group in characters.group_of) or labels
    counts = origins.sum(axis=1)
    context.finding(
        f"With gains and losses weighted {weight:g} to {options.loss_weight:g}, "
        f"{np.count_nonzero(counts > 1):,} of the {np.count_nonzero(shared):,} shared sets "
        "have more than one origin."
    )
    details = {
        "gain_weight": weight,
        "loss_weight": options.loss_weight,
        "models": models,
        "origins": dict(zip(labels, counts.tolist(), strict=True)),
    }
    links = (Link(*ends, words[row]) for row, ends in _links(origins))
    return lateral_network(tree, links, options, context, details, shares_of=None)


def _mapped(states: NDArray[np.int8], tree: Tree, gain_weight: float, options: MlnOptions) -> Bools:
    ratio = Fraction(gain_weight / options.loss_weight)
    # Whole numbers make ties exact.
    ratio = ratio.limit_denominator(1000) if ratio > 1 else 1 / (1 / ratio).limit_denominator(1000)
    present = np.empty((len(states), len(tree.parent)), np.bool_)
    map_sets(states, tree.parent, ratio.numerator, ratio.denominator, options.regains, present)
    return present


def _vocabularies(present: Bools, leaves: int) -> dict[str, float]:
    """The mean number of sets in a language and in an ancestor, and a test of their likeness."""
    sizes = present.sum(axis=0)
    living, ancestral = sizes[:leaves], sizes[leaves:] if len(sizes) > leaves else sizes
    test = mannwhitneyu(living, ancestral, use_continuity=False, method="asymptotic")
    return {
        "living_size": float(living.mean()),
        "ancestral_size": float(ancestral.mean()),
        "p": float(np.nan_to_num(test.pvalue, nan=1.0)),
    }


def _links(origins: Bools) -> Iterator[tuple[int, tuple[int, int]]]:
    """For each set, the fewest links that join its origins, favouring those of many sets."""
    patchy = np.flatnonzero(origins.sum(axis=1) > 1)
    table = origins[patchy].astype(np.float32)
    together = table.T @ table
    for row in patchy.tolist():
        nodes = np.flatnonzero(origins[row])
        for first, second in _heaviest_spanning_tree(together[np.ix_(nodes, nodes)]):
            yield row, (int(nodes[first]), int(nodes[second]))


def _heaviest_spanning_tree(weights: NDArray[Any]) -> Iterator[tuple[int, int]]:
    """Prim's algorithm, since SciPy leaves ties open. It overwrites the positive weights."""
    best, partner, newest = np.zeros(len(weights)), np.zeros(len(weights), np.int64), 0
    for _ in range(len(weights) - 1):
        weights[:, newest] = best[newest] = 0
        partner[weights[newest] > best] = newest
        np.maximum(best, weights[newest], out=best)
        newest = int(best.argmax())
        yield int(partner[newest]), newest
