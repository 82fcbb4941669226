"""Files that hold several things: one of each kind is read, and `--block` says which."""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import partial
from math import isnan

import numpy as np

from retiphy import Bundle, Data, InputError, InputFile, Network, Tree, TreeSet
from retiphy.plugins.formats import BlockOptions, TreeOptions
from retiphy.plugins.formats.chains import after_burn_in
from retiphy.toolkit import counted

Pending = Callable[[], Data]
# With its weight, or NaN.
Weighted = tuple[Tree | Network, float]


def choose(file: InputFile, found: Mapping[str, Sequence[Pending]]) -> Data:
    """`found` lists, under a plural such as "networks", the means to read each one."""
    wanted, most = file.options(BlockOptions).block, max(map(len, found.values()))
    if wanted > most:
        raise InputError(f"--block is {wanted}, but the file has only {most} of any one kind")
    parts = []
    for plural, readers in found.items():
        if len(readers) == 1:
            parts.append(readers[0]())
        elif len(readers) >= wanted:
            parts.append(readers[wanted - 1]())
            file.notes.append(
                f"The file holds {len(readers):,} {plural}; number {wanted} was read, "
                "and --block chooses another."
            )
    return parts[0] if len(parts) == 1 else Bundle(tuple(parts))


def sort_graphs(file: InputFile, lists: Iterable[Sequence[Weighted]]) -> dict[str, list[Pending]]:
    """The trees of one list belong together, whereas each network stands alone."""
    sets: list[Pending] = []
    networks: list[Pending] = []
    for graphs in lists:
        networks += [_ready(graph) for graph, _ in graphs if isinstance(graph, Network)]
        if trees := [(graph, weight) for graph, weight in graphs if isinstance(graph, Tree)]:
            sets.append(partial(_tree_set, file, trees) if trees[1:] else _ready(trees[0][0]))
    return {"sets of trees": sets, "networks": networks}


def _tree_set(file: InputFile, listed: list[tuple[Tree, float]]) -> TreeSet:
    trees, weights = zip(*listed, strict=True)
    kept = after_burn_in(trees, file.options(TreeOptions).burn_in, file.notes)
    if weightless := sum(weights[place] == 0 for place in kept):
        file.notes.append(f"Left out {counted(weightless, 'tree')} of weight 0.")
        kept = [place for place in kept if weights[place]]
    given = np.nan_to_num(weights, nan=1.0)[kept] if not all(map(isnan, weights)) else np.empty(0)
    return TreeSet(tuple(trees[place] for place in kept), given)


def _ready(data: Data) -> Pending:
    return lambda: data
