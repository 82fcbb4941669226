"""A random family history: a dated Yule tree, and contacts between its lineages."""

from dataclasses import dataclass

import numpy as np

from retiphy.toolkit import Floats, Ints

# Ages are fractions of the root's age.
AGES = {"any": (0.0, 1.0), "recent": (0.0, 0.15), "ancient": (0.3, 1.0)}
CLOSE_RELATIVES = 0.25
ATTEMPTS = 2000


@dataclass(frozen=True)
class Family:
    """A dated binary tree. Leaves come first, and a parent's index is above its children's."""

    parent: Ints
    age: Floats

    @property
    def languages(self) -> int:
        return (len(self.parent) + 1) // 2

    def alive(self, age: float) -> Ints:
        """The lineages spoken at that age, each named by the node at its lower end."""
        return np.flatnonzero((self.age[:-1] <= age) & (age < self.age[self.parent[:-1]]))

    def common_ancestor(self, first: int, second: int) -> int:
        while first != second:
            first, second = int(self.parent[min(first, second)]), max(first, second)
        return first

    def leaves(self) -> list[list[int]]:
        below: list[list[int]] = [[v] if v < self.languages else [] for v in range(len(self.age))]
        for node, parent in enumerate(self.parent[:-1]):
            below[parent] += below[node]
        return below


@dataclass(frozen=True)
class Contact:
    age: float
    recipient: int
    donor: int
    share: float


def yule_family(languages: int, rng: np.random.Generator) -> Family:
    """Join random lineages backwards in time; k of them last for a time of rate k."""
    parent = np.full(2 * languages - 1, -1)
    age = np.zeros(len(parent))
    lineages, now = list(range(languages)), 0.0
    for node in range(languages, len(parent)):
        now += rng.exponential(1 / len(lineages))
        for _ in range(2):
            parent[lineages.pop(rng.integers(len(lineages)))] = node
        age[node] = now
        lineages.append(node)
    return Family(parent, age / now)


def draw_contacts(
    family: Family, count: int, ages: str, shares: tuple[float, float], rng: np.random.Generator
) -> list[Contact]:
    """Up to `count` contacts, oldest first, at points spread evenly over the tree's length."""
    youngest, oldest = AGES[ages]
    start = np.clip(family.age[:-1], youngest, oldest)
    span = np.clip(family.age[family.parent[:-1]], youngest, oldest) - start
    contacts: list[Contact] = []
    for _ in range(ATTEMPTS + 20 * count):
        if len(contacts) == count or not span.any():
            break
        recipient = int(rng.choice(len(span), p=span / span.sum()))
        age = float(start[recipient] + rng.random() * span[recipient])
        donor = int(rng.choice(family.alive(age)))
        if _are_strangers(family, recipient, donor, age):
            contacts.append(Contact(age, recipient, donor, float(rng.uniform(*shares))))
            span[recipient] = 0
    return sorted(contacts, key=lambda contact: -contact.age)


def _are_strangers(family: Family, first: int, second: int, age: float) -> bool:
    apart = family.age[family.common_ancestor(first, second)] - age
    return bool(apart >= CLOSE_RELATIVES and family.parent[first] != family.parent[second])


def chain_order(family: Family) -> Ints:
    """Each lineage's place on a line along which relatives live side by side."""
    below = family.leaves()
    place = np.argsort(below[-1])
    return np.array([place[leaves[0]] for leaves in below])
