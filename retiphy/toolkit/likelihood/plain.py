"""Felsenstein's pruning in double precision: the definition that the fast path is held to."""

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from retiphy import Tree
from retiphy.toolkit import Floats
from retiphy.toolkit.likelihood.sites import Sites
from retiphy.toolkit.likelihood.substitution import Substitution

# What a leaf allows of the four states when it is absent, present and unknown.
_LEAVES = np.array([[1.0, 0, 1, 0], [0, 1, 0, 1], [1, 1, 1, 1]])
_PRESENT, _ABSENT = _LEAVES[1], _LEAVES[0]


class Reconstruction(NamedTuple):
    """Probabilities, each an array of nodes by characters.

    Args:
        present: That the node has the character.
        gained: That it has it, and its parent does not.
        lost: That its parent has it, and it does not.

    >>> Reconstruction._fields
    ('present', 'gained', 'lost')
    """

    present: Floats
    gained: Floats
    lost: Floats


def log_likelihood(
    tree: Tree, sites: Sites, model: Substitution, rates: Floats | None = None
) -> float:
    """The log probability of the characters, given that each could be seen.

    Args:
        tree: Its lengths are expected changes, and its taxa are in the order of the sites' rows.
        sites: The characters.
        model: How they change.
        rates: A factor on the lengths for each rate class; 1 if not given.

    >>> from retiphy import CharacterMatrix, Tree
    >>> tree = Tree([2, 2, -1], [50.0, 50.0, 0.0], taxa=("a", "b"))
    >>> sites = Sites.of(CharacterMatrix([[1], [0]], taxa=tree.taxa), least=1)
    >>> round(float(np.exp(log_likelihood(tree, sites, Substitution(0.5)))), 4)
    0.3333
    """
    rates = np.ones(sites.classes) if rates is None else rates
    total = 0.0
    for members in sites.partitions:
        steps = model.transitions(tree.spans * rates[sites.rate_class[members[0]]])
        patterns = np.hstack([sites.states[:, members], sites.unseen(members[0])])
        partials, scale = _prune(tree, patterns, steps[:, None])
        logs = np.log(partials[-1] @ model.frequencies) + scale
        unseen = np.exp(logs[len(members) :]).sum()
        total += logs[: len(members)].sum() - len(members) * np.log1p(-unseen)
    return float(total)


def reconstruct(
    tree: Tree, sites: Sites, model: Substitution, rates: Floats | None = None
) -> Reconstruction:
    """Each character's marginal probability at each node, and of its change on the branch above.

    Args:
        tree: As for `log_likelihood`.
        sites: The characters.
        model: How they change.
        rates: A factor on the lengths for each rate class; 1 if not given.

    >>> from retiphy import CharacterMatrix, Tree
    >>> tree = Tree([2, 2, -1], [0.1, 0.1, 0.0], taxa=("a", "b"))
    >>> sites = Sites.of(CharacterMatrix([[1], [0]], taxa=tree.taxa))
    >>> reconstruct(tree, sites, Substitution(0.5)).present.round(2).tolist()
    [[1.0], [0.0], [0.5]]
    """
    rates = np.ones(sites.classes) if rates is None else rates
    steps = model.transitions(np.outer(tree.spans, rates))[:, sites.rate_class]
    partials, _ = _prune(tree, sites.states, steps)
    marginal = partials * model.frequencies
    marginal[-1] /= marginal[-1].sum(axis=1, keepdims=True)
    gained, lost = np.zeros((2, len(tree.parent), sites.size))
    for node in range(tree.root - 1, -1, -1):
        joint = steps[node] * partials[node][:, None, :]
        joint *= (marginal[tree.parent[node]] / np.einsum("sij->si", joint))[:, :, None]
        marginal[node] = np.einsum("sij->sj", joint)
        gained[node] = joint.reshape(-1, 16) @ np.outer(_ABSENT, _PRESENT).ravel()
        lost[node] = joint.reshape(-1, 16) @ np.outer(_PRESENT, _ABSENT).ravel()
    return Reconstruction(marginal @ _PRESENT, gained, lost)


def _prune(tree: Tree, patterns: NDArray[np.int8], steps: Floats) -> tuple[Floats, Floats]:
    """The chance of the leaves below each node given its state, scaled; and the log scale."""
    partials = np.ones((len(tree.parent), patterns.shape[1], 4))
    partials[: len(patterns)] = _LEAVES[patterns]
    scale = np.zeros(patterns.shape[1])
    for node, above in enumerate(tree.parent[:-1].tolist()):
        partials[above] *= np.einsum("...ij,...j->...i", steps[node], partials[node])
        size = partials[above] @ np.ones(4)
        partials[above] /= size[:, None]
        scale += np.log(size)
    return partials, scale
