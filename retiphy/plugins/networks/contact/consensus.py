"""One tree for all sampled histories."""

from collections import defaultdict
from statistics import fmean

import numpy as np

from retiphy import Tree
from retiphy.plugins.networks.contact.walker import Sample
from retiphy.toolkit import Floats


def consensus(samples: list[Sample], taxa: tuple[str, ...]) -> tuple[Tree, Floats]:
    """The commonest clades that fit together, and their ages. Each has its mean length and age."""
    seen = defaultdict(list)
    for sample in samples:
        age, parent, pace = (sample.nodes[field] for field in ("age", "parent", "pace"))
        lengths = (age[parent] - age) * pace
        for clade, *figures in zip(sample.clades, lengths.tolist(), age.tolist(), strict=True):
            seen[clade].append(figures)
    clades: list[int] = []
    for clade in sorted(seen, key=lambda clade: (-len(seen[clade]), clade)):
        if all(clade & other in (0, clade, other) for other in reversed(clades)):
            clades.append(clade)
    clades.sort(key=lambda clade: (clade.bit_count(), clade))
    length, ages = np.array([[*map(fmean, zip(*seen[c], strict=True))] for c in clades]).T
    parents = np.full(len(clades), -1)
    for node, clade in enumerate(clades[:-1]):
        above = next(k for k in range(node + 1, len(clades)) if clades[k] & clade)
        # Means over different samples need not be in order.
        parents[node], ages[above] = above, max(ages[above], ages[node] + 1e-6)
    return Tree(parents, np.append(length[:-1], np.nan), rooted=True, taxa=taxa), ages
