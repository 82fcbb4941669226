"""A tree with contacts between its branches."""

from collections.abc import Callable
from dataclasses import dataclass

from retiphy import Tree
from retiphy.toolkit import Floats

# The donor of a contact with a language that is not in the list.
OUTSIDE = -1


def most_support(heat: float) -> float:
    """Under a low heat the model has failed too widely for the sets alone to support a contact."""
    return 0.8 if heat < 0.8 else 1.0


@dataclass(frozen=True, eq=False)
class Contact:
    """The recipient and the donor are the branches above two nodes of the tree."""

    recipient: int
    donor: int
    # The probability of a contact between these lineages, or near neighbours, in any direction.
    support: float
    # The part of that in which words went only the other way.
    reversed: float
    share: float
    interval: tuple[float, float]
    # For each meaning, the probability that the recipient took its word.
    carried: Floats
    # The standard error of the support, from how far the chains differ.
    error: float = 0.0


@dataclass(frozen=True, eq=False)
class History:
    # Rooted and binary, with lengths in replacements a meaning.
    tree: Tree
    contacts: tuple[Contact, ...]
    meanings: tuple[str, ...]
    # By node, how many contacts a sampled history has within its clade, on average.
    crowd: Floats
    # The power to which the sets' likelihood was raised: under 1 where no tree fits them.
    heat: float = 1.0
    # Works out the least share at which a contact would have been seen.
    detectable_share: Callable[[], float | None] = lambda: None
