"""A heavy contact bends the tree, so that one of its ends may lie at the wrong parent."""

from collections.abc import Iterator

from retiphy.plugins.contact.placement.geometry import Geometry, nearest
from retiphy.plugins.contact.placement.likelihood import Likelihood
from retiphy.plugins.contact.placement.messages import POINTS, Singles
from retiphy.plugins.contact.placement.topology import refitted, regrafted
from retiphy.plugins.contact.placement.weighing import Found, weigh
from retiphy.toolkit import Bools, Floats, to_rows


def recast(
    contact: Found, fit: Likelihood, strays: Singles, prior: Floats, outgroup: list[str]
) -> tuple[Found, Likelihood]:
    """The likeliest reading, each on a tree that is fitted to it, and that tree's fit."""

    def weighed(fit: Likelihood, ends: Bools) -> Found | None:
        first, second = (nearest(fit.tree, taxa) for taxa in ends)
        return weigh(fit, Geometry(fit.tree), strays, first, second, prior)

    trials = []
    for start, ends in _readings(fit, contact.ends):
        if rough := weighed(start, ends):
            refit = refitted(start.on(seen=fit.seen & ~rough.loans), outgroup, rough.ends)
            if found := weighed(refit := refit.on(seen=fit.seen), rough.ends):
                trials.append((found, refit))
    return max(trials, key=lambda trial: trial[0].score, default=(contact, fit))


def _readings(fit: Likelihood, ends: Bools) -> Iterator[tuple[Likelihood, Bools]]:
    """As it is; and with either end moved to the other, in contact with the sister that it left."""
    yield fit, ends
    tree = fit.tree
    first, second = (nearest(tree, taxa) for taxa in ends)
    if not tree.clusters[first] & tree.clusters[second]:
        for mover, goal in ((first, second), (second, first)):
            sister = sum(tree.children[tree.parent[mover]]) - mover
            if tree.parent[mover] != tree.root and goal != sister:
                moved = fit.on(regrafted(tree, [(0, mover, goal, POINTS // 2)]))
                yield moved, to_rows([tree.clusters[sister], tree.clusters[mover]], len(tree.taxa))
