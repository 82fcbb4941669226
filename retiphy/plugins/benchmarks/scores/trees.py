"""A tree against the true one, or against the true network's line of descent."""

from collections.abc import Iterator

from retiphy import Network, Tree, Trial
from retiphy.plugins.benchmarks.answers import find, part


def true_tree(trial: Trial) -> Tree:
    return find(trial.truth, Tree) or part(trial.truth, Network).backbone()


def measure(tree: Tree, trial: Trial) -> Iterator[dict[str, float | None]]:
    found, true = _inner_splits(tree), _inner_splits(true_tree(trial).select(tree.taxa))
    yield {
        "splits found": len(found & true) / len(true) if true else None,
        "splits false": len(found - true) / len(found) if found else None,
    }


def _inner_splits(tree: Tree) -> set[int]:
    return {split for split in tree.splits() if 1 < split.bit_count() < len(tree.taxa) - 1}
