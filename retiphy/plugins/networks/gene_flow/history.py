"""A rooted species tree with pulses of gene flow, and the small changes that a search tries.

A lineage is known by its clade: the mask of the species below it.
"""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property
from itertools import permutations
from typing import NamedTuple, Self

from retiphy import Tree


class Flow(NamedTuple):
    recipient: int
    donor: int

    def moves(self, clade: int) -> int:
        """What becomes of a clade in the genes that took this way."""
        rest, donor = clade & ~self.recipient, self.donor & ~self.recipient
        if not rest:
            return clade
        return rest | self.recipient if rest != donor == rest & donor else rest

    def applied(self, clades: frozenset[int]) -> frozenset[int]:
        return frozenset([*map(self.moves, clades), self.recipient | self.donor])

    def passes(self, clade: int) -> bool:
        """Whether the edge above this clade lies between the recipient and the donor."""
        return (clade & self.recipient == self.recipient) != (clade & self.donor == self.donor)


@dataclass(frozen=True)
class History:
    clades: frozenset[int]
    flows: tuple[Flow, ...] = ()

    @cached_property
    def everyone(self) -> int:
        return max(self.clades)

    @cached_property
    def parent(self) -> dict[int, int]:
        """Of each clade but the root, in rising order, so that children come first."""
        parent, orphans = {}, list[int]()
        for clade in sorted(self.clades):
            below = [orphan for orphan in orphans if orphan & clade]
            parent.update(dict.fromkeys(below, clade))
            orphans = [orphan for orphan in orphans if not orphan & clade] + [clade]
        return dict(sorted(parent.items()))

    def sister(self, clade: int) -> int:
        return self.parent[clade] ^ clade

    def children(self, clade: int) -> list[int]:
        return [child for child, above in self.parent.items() if above == clade]

    def split(self, clade: int) -> int:
        """The side without species 0."""
        return clade ^ self.everyone if clade & 1 else clade

    def inner_splits(self, clades: frozenset[int]) -> set[int]:
        most = self.everyone.bit_count() - 1
        return {self.split(clade) for clade in clades if 1 < clade.bit_count() < most}

    @cached_property
    def tree_splits(self) -> set[int]:
        return self.inner_splits(self.clades)

    def gained(self, flow: Flow) -> set[int]:
        """The splits that a flow adds to the tree's. Flow between sisters adds none."""
        return self.inner_splits(flow.applied(self.clades)) - self.tree_splits

    def lost(self, flow: Flow) -> set[int]:
        return self.tree_splits - self.inner_splits(flow.applied(self.clades))

    def ends(self, flow: Flow) -> tuple[int, int]:
        """The splits that join the recipient to its donor, and to its own parent."""
        gained, lost = self.gained(flow), self.lost(flow)
        (new,) = (split for split in gained if self.split(split ^ flow.recipient) not in lost)
        (old,) = (split for split in lost if self.split(split ^ flow.recipient) not in gained)
        return new, old

    @cached_property
    def splits(self) -> tuple[int, ...]:
        """Those of the genes that took no flow, one, or two in either order."""
        splits = self.tree_splits.union(*map(self.gained, self.flows))
        for first, second in permutations(self.flows, 2):
            then = Flow(first.moves(second.recipient), first.moves(second.donor))
            if then.donor & ~then.recipient and first.recipient != second.recipient:
                splits |= self.inner_splits(then.applied(first.applied(self.clades)))
        return tuple(sorted(splits))

    @property
    def is_valid(self) -> bool:
        return len(set(self.flows)) == len(self.flows) and all(
            self.everyone not in flow and flow.donor & ~flow.recipient and self.gained(flow)
            for flow in self.flows
        )

    def plus(self, flow: Flow) -> Self:
        return type(self)(self.clades, tuple(sorted((*self.flows, flow))))

    def minus(self, flow: Flow) -> Self:
        return type(self)(self.clades, tuple(other for other in self.flows if other != flow))

    def regrafted(self, move: Flow) -> Self:
        """With a clade moved in the tree itself."""
        flows = sorted(Flow(*map(move.moves, flow)) for flow in self.flows)
        return type(self)(move.applied(self.clades), tuple(flows))

    def with_parents_swapped(self, flow: Flow) -> Self:
        """The same network, with the donor as the recipient's own line of descent."""
        back = Flow(flow.recipient, flow.moves(self.sister(flow.recipient)))
        return self.minus(flow).regrafted(flow).plus(back)

    def around(self, flow: Flow) -> list[int]:
        """The clades on the cycle that a flow closes, and those that hang from it."""
        cycle = [clade for clade in self.parent if flow.passes(clade) or clade == flow.donor]
        return sorted({*cycle, *map(self.sister, cycle)})

    def interchanges(self, edges: list[int]) -> Iterator[Self]:
        for clade in edges:
            for child in self.children(clade):
                yield self.regrafted(Flow(child, self.sister(clade)))

    def changes(self, flow: Flow, wide: bool) -> Iterator[Self]:
        """The histories one step away, where the step concerns this flow."""
        yield from (history for _, history in self.readings(flow, wide))
        yield self.with_parents_swapped(flow)
        around = self.around(flow)
        above = {self.parent[clade] for clade in around} - {self.everyone}
        yield from self.interchanges(sorted({*around, *above}))

    def readings(self, flow: Flow, wide: bool) -> Iterator[tuple[Flow, Self]]:
        """Other flows that could leave the same pattern, each with its history.

        A short cycle can be read in many ways, and a long one only backwards or a little aside.
        """
        near = [Flow(flow.donor, flow.recipient)]
        near += [Flow(clade, flow.donor) for clade in self._beside(flow.recipient)]
        near += [Flow(flow.recipient, clade) for clade in self._beside(flow.donor)]
        if len(self.gained(flow)) <= (5 if wide else 1):
            near += [Flow(*pair) for pair in permutations(self.around(flow), 2)]
        return ((other, self.minus(flow).plus(other)) for other in dict.fromkeys(near))

    def _beside(self, clade: int) -> list[int]:
        return [self.parent[clade], self.sister(clade), *self.children(clade)]

    def tree(self, names: tuple[str, ...]) -> Tree:
        order = sorted(self.clades, key=lambda clade: (clade.bit_count(), clade))
        node = {clade: index for index, clade in enumerate(order)}
        parent = [node[self.parent[clade]] for clade in order[:-1]]
        return Tree.from_parents([*parent, -1], dict(enumerate(names)), rooted=True)
