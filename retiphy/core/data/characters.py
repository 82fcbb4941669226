"""Discrete characters: alignments, morphology, cognate sets."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import Any, Literal, Self

import numpy as np
from numpy.typing import NDArray

from retiphy.core.basics.errors import InvalidData
from retiphy.core.basics.wording import counted
from retiphy.core.data.base import Data, Ints, distinct_names, frozen_array
from retiphy.core.data.frames import new_frame

MISSING = -1
GAP = -2


@dataclass(frozen=True, eq=False, repr=False)
class CharacterMatrix(Data):
    """Discrete characters: an alignment, morphology or cognate sets.

    Args:
        states: `states[taxon, character]` indexes `symbols`. Any negative state is unknown.
        symbols: A letter for each state.
        alphabet: "standard", "dna" or "protein".
        ambiguities: State -3 - k is one of the symbols in `ambiguities[k]`, such as "AG" for R.
        labels: Each character's name, or none.
        groups: The meanings or genes, or none.
        group_of: Each character's position in `groups`.

    >>> CharacterMatrix([[0, 1, 1], [1, 1, -1]], taxa=("Irish", "Welsh"))
    <CharacterMatrix: 2 taxa, 3 binary characters>
    """

    kind = "characters"
    states: NDArray[np.int8]
    symbols: str = "01"
    alphabet: Literal["standard", "dna", "protein"] = "standard"
    ambiguities: tuple[str, ...] = ()
    labels: tuple[str, ...] = ()
    groups: tuple[str, ...] = ()
    group_of: Ints = field(default_factory=lambda: np.empty(0, np.int64))

    def __post_init__(self) -> None:
        super().__post_init__()
        states = frozen_array(self.states, np.int8)
        self._set(
            states=states,
            labels=tuple(self.labels),
            groups=distinct_names(self.groups, "group"),
            group_of=frozen_array(self.group_of, np.int64),
        )
        if states.ndim != 2 or len(states) != len(self.taxa):
            raise InvalidData(f"{len(self.taxa)} taxa, but the states have shape {states.shape}")
        if not states.size:
            raise InvalidData("the matrix has no characters")
        if states.max() >= len(self.symbols) or states.min() < GAP - len(self.ambiguities):
            raise InvalidData(f"a state is not among the symbols {self.symbols!r}")
        if self.labels and len(self.labels) != self.size:
            raise InvalidData(f"{self.size} characters, but {len(self.labels)} labels")
        if len(self.group_of) != (self.size if self.groups else 0) or not np.array_equal(
            np.unique(self.group_of), np.arange(len(self.groups))
        ):
            raise InvalidData("each character needs one group, and each group a character")

    @property
    def size(self) -> int:
        """The number of characters."""
        return int(self.states.shape[1])

    @property
    def is_binary(self) -> bool:
        """Whether its symbols are 0 and 1."""
        return self.symbols == "01"

    def describe(self) -> str:
        name = "binary" if self.is_binary else self.alphabet.replace("dna", "DNA")
        groups = f" in {counted(len(self.groups), 'group')}" if self.groups else ""
        return f"{super().describe()}, {counted(self.size, f'{name} character')}{groups}"

    def __array__(self, dtype: Any = None, copy: bool | None = None) -> NDArray[Any]:
        return np.array(self.states, dtype, copy=copy)

    def to_frame(self) -> Any:
        unknown = [*(f"{{{given}}}" for given in reversed(self.ambiguities)), "-", None]
        cells = np.array([*self.symbols, *unknown], object)[self.states]
        return new_frame(cells, index=list(self.taxa), columns=list(self.labels) or None)

    def select(self, taxa: Sequence[str]) -> Self:
        states = self.states[self.positions(taxa)]
        states.flags.writeable = False  # This spares a second copy.
        return replace(self, states=states, taxa=tuple(taxa))

    def select_concepts(self, concepts: Iterable[str]) -> Self:
        """Only the characters in these groups."""
        kept = set(concepts)
        return self.resample(np.array([group in kept for group in self.groups], np.int64))

    @property
    def units(self) -> int:
        """Meanings or genes where there are several, else single characters."""
        return len(self.groups) if self._groups_are_units else self.size

    @property
    def unit_of(self) -> Ints:
        """The unit of the bootstrap that each character belongs to."""
        return self.group_of if self._groups_are_units else np.arange(self.size)

    @cached_property
    def _groups_are_units(self) -> bool:
        """Groups that take turns along a sequence are codon positions, not genes."""
        stretches = np.count_nonzero(np.diff(self.group_of)) + 1
        codons = self.alphabet != "standard" and stretches > 3 * len(self.groups)
        return len(self.groups) > 1 and not codons

    def resample(self, counts: Ints) -> Self:
        if len(counts) != len(self.groups):
            columns = np.repeat(np.arange(self.size), counts)
            return self._with_columns(columns, (), np.empty(0, np.int64))
        sizes = np.bincount(self.group_of)
        members = np.split(np.argsort(self.group_of, kind="stable"), np.cumsum(sizes)[:-1])
        drawn = [(unit, copy) for unit, count in enumerate(counts) for copy in range(count)]
        return self._with_columns(
            np.concatenate([members[unit] for unit, _ in drawn]),
            tuple(self.groups[unit] + (f" #{copy}" if copy else "") for unit, copy in drawn),
            np.repeat(np.arange(len(drawn)), np.repeat(sizes, counts)),
        )

    def _with_columns(self, columns: Ints, groups: tuple[str, ...], group_of: Ints) -> Self:
        labels = tuple(self.labels[column] for column in columns.tolist()) if self.labels else ()
        return replace(
            self, states=self.states[:, columns], labels=labels, groups=groups, group_of=group_of
        )
