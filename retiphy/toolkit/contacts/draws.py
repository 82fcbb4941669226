"""One history from the posterior."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from retiphy.toolkit import Bools, Floats, Ints


@dataclass(frozen=True, eq=False)
class Draw:
    """A dated tree and its contacts. Leaves come first, and an edge is known by its lower node.

    Args:
        parent: For each node; -1 for the root.
        age: For each node, in replacements a meaning.
        pace: For each edge, its rate of replacement.
        recipient, donor, time: For each contact, its two edges and its age.
        carried: Contacts by meanings: which words it carried.

    >>> none = np.zeros(0, int)
    >>> ages, paces = np.array([0, 0, 0.3]), np.ones(3)
    >>> Draw(np.array([2, 2, -1]), ages, paces, none, none, none, none > 0).clades
    [1, 2, 3]
    """

    parent: Ints
    age: Floats
    pace: Floats
    recipient: Ints
    donor: Ints
    time: Floats
    carried: Bools

    @cached_property
    def clades(self) -> list[int]:
        """The leaves below each node, as a mask."""
        taxa, parent = (len(self.parent) + 1) // 2, self.parent.tolist()
        clades = [1 << leaf for leaf in range(taxa)] + [0] * (taxa - 1)
        for node in np.argsort(self.age)[:-1].tolist():
            clades[parent[node]] |= clades[node]
        return clades
