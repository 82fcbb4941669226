"""Binary characters as the likelihood sees them: what could be observed, and in which class."""

from dataclasses import dataclass
from functools import cached_property
from typing import Self

import numpy as np
from numpy.typing import NDArray

from retiphy import CharacterMatrix
from retiphy.toolkit import Ints


@dataclass(frozen=True, eq=False)
class Sites:
    """Characters, each with its rate class, of which only those seen often enough were recorded.

    Args:
        states: Taxa by characters: 0 absent, 1 present, -1 unknown.
        rate_class: Each character's class, from 0. Those of a class share a rate.
        least: A character is on record only if it is present in this many taxa: 0, 1 or 2.
        columns: Each character's position in the matrix that it came from.

    >>> from retiphy import CharacterMatrix
    >>> matrix = CharacterMatrix([[1, 0, 0], [1, 1, 0], [0, 0, 0]], taxa=("a", "b", "c"))
    >>> Sites.of(matrix, least=1).columns.tolist()
    [0, 1]
    """

    states: NDArray[np.int8]
    rate_class: Ints
    least: int
    columns: Ints

    @classmethod
    def of(cls, characters: CharacterMatrix, least: int = 1, *, by_group: bool = False) -> Self:
        """The characters that can be seen; with `by_group`, each meaning is a rate class."""
        states = np.maximum(characters.states, -1)
        seen = ((states == 1).sum(axis=0) >= least) & (states >= 0).any(axis=0)
        columns = np.flatnonzero(seen)
        group = characters.group_of[columns] if by_group else np.zeros_like(columns)
        return cls(states[:, columns], np.unique(group, return_inverse=True)[1], least, columns)

    @property
    def size(self) -> int:
        """The number of characters."""
        return len(self.columns)

    @property
    def classes(self) -> int:
        """The number of rate classes."""
        return int(self.rate_class.max(initial=0)) + 1

    @cached_property
    def partitions(self) -> list[Ints]:
        """Characters of one class that are known in the same taxa, and so equally easy to see."""
        gaps = self.states < 0 if self.least else np.zeros((0, self.size), np.bool_)
        members: dict[tuple[int, bytes], list[int]] = {}
        for site, (group, gap) in enumerate(zip(self.rate_class.tolist(), gaps.T, strict=True)):
            members.setdefault((group, gap.tobytes()), []).append(site)
        return [np.array(members[key]) for key in sorted(members)]

    def unseen(self, site: int) -> NDArray[np.int8]:
        """Taxa by patterns: those that would have kept this character off the record."""
        absent = np.where(self.states[:, [site]] < 0, -1, 0).astype(np.int8)
        single = absent + np.eye(len(absent), dtype=np.int8)[:, absent[:, 0] == 0]
        return np.hstack([absent[:, :0], absent, single][: self.least + 1])
