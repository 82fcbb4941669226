"""One tree for all sampled histories."""

from collections import defaultdict
from itertools import accumulate
from operator import or_

import numpy as np

from retiphy import Tree
from retiphy.toolkit import Floats
from retiphy.toolkit.contacts import Draw


def consensus(draws: list[Draw], taxa: tuple[str, ...]) -> tuple[Tree, Floats]:
    """The commonest clades that fit together, and their ages. Each has its mean length and age."""
    seen = defaultdict(list)
    for draw in draws:
        lengths = ((draw.age[draw.parent] - draw.age) * draw.pace).tolist()
        for clade, *figures in zip(draw.clades, lengths, draw.age.tolist(), strict=True):
            seen[clade].append(figures)
    clades: list[int] = []
    for clade in sorted(seen, key=lambda clade: (-len(seen[clade]), clade)):
        if all(clade & other in (0, clade, other) for other in reversed(clades)):
            clades.append(clade)
    clades = _resolved(clades)
    clades.sort(key=lambda clade: (clade.bit_count(), clade))
    length, ages = np.array([np.mean(seen[c] or [[0, 0]], axis=0) for c in clades]).T
    parents = np.full(len(clades), -1)
    for node, clade in enumerate(clades[:-1]):
        above = next(k for k in range(node + 1, len(clades)) if clades[k] & clade)
        # Means over different draws need not be in order.
        parents[node], ages[above] = above, max(ages[above], ages[node] + 1e-6)
    support = np.array([len(seen[clade]) / len(draws) for clade in clades]).round(3)
    support[: len(taxa)] = support[-1] = length[-1] = np.nan
    return Tree(parents, length, support, rooted=True, taxa=taxa), ages


def _resolved(clades: list[int]) -> list[int]:
    """Where no sampled clade fits, the children of a node are joined in order."""
    tops: list[int] = []
    resolved = []
    for clade in sorted(clades, key=lambda clade: (clade.bit_count(), clade)):
        resolved += [*accumulate((top for top in tops if top & clade), or_)][1:] or [clade]
        tops = [*(top for top in tops if not top & clade), clade]
    return resolved
