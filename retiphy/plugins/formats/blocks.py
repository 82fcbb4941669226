"""Files that hold several things: one of each kind is read, and `--block` says which."""

from collections.abc import Callable, Iterable, Mapping, Sequence

from retiphy import Bundle, Data, InputError, InputFile, Network, Tree, TreeSet
from retiphy.plugins.formats import BlockOptions

Pending = Callable[[], Data]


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


def sort_graphs(lists: Iterable[Iterable[Tree | Network]]) -> dict[str, list[Pending]]:
    """The trees of one list belong together, whereas each network stands alone."""
    sets: list[Data] = []
    networks: list[Data] = []
    for graphs in map(list, lists):
        networks += [graph for graph in graphs if isinstance(graph, Network)]
        if trees := tuple(graph for graph in graphs if isinstance(graph, Tree)):
            sets.append(TreeSet(trees) if len(trees) > 1 else trees[0])
    return {"sets of trees": list(map(_ready, sets)), "networks": list(map(_ready, networks))}


def _ready(data: Data) -> Pending:
    return lambda: data
