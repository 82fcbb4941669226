"""The layout of each kind in JSON, checked as it is read."""

from collections import defaultdict
from collections.abc import Sequence
from dataclasses import replace
from math import isnan
from typing import Annotated, Any, Literal, TypeVar

import msgspec
import numpy as np
from msgspec import Meta, Raw, Struct

import retiphy
from retiphy import InputError
from retiphy.plugins.kinds.json.writing import node_order
from retiphy.toolkit import (
    MAX_MATRIX_TAXA,
    TYPED_FACTS,
    check_cells,
    check_taxa,
    decode,
    parse_newick,
)

Names = tuple[str, ...]
Graph = TypeVar("Graph", retiphy.Tree, retiphy.Network)


class SavedValue(Struct, kw_only=True):
    taxa: Names


class _Word(Struct):
    taxon: str
    concept: str
    form: str = ""
    segments: Names = ()
    cognates: Names = ()
    loan: bool = False
    donor: str = ""
    alignment: Names = ()
    annotations: dict[str, str] = {}


class SavedWordlist(SavedValue):
    words: list[_Word]
    concepts: Names = ()
    automatic_cognates: bool = False

    def build(self) -> retiphy.Wordlist:
        rows = map(msgspec.structs.astuple, self.words)
        words = tuple(retiphy.Word._make([*row[:-1], tuple(row[-1].items())]) for row in rows)
        return retiphy.Wordlist(words, self.concepts, self.automatic_cognates, taxa=self.taxa)


class SavedCharacters(SavedValue):
    states: list[list[Annotated[int, Meta(ge=-128, le=127)]]]
    symbols: str = "01"
    alphabet: Literal["standard", "dna", "protein"] = "standard"
    ambiguities: Names = ()
    labels: Names = ()
    character_groups: Names = ()
    group_of: list[int] = []

    def build(self) -> retiphy.CharacterMatrix:
        fields = msgspec.structs.asdict(self)
        return retiphy.CharacterMatrix(groups=fields.pop("character_groups"), **fields)


class SavedDistances(SavedValue):
    matrix: list[Raw]

    def build(self) -> retiphy.DistanceMatrix:
        size = len(self.taxa)
        check_taxa(size, MAX_MATRIX_TAXA)
        if len(self.matrix) != size or any(len(row) < 2 * size for row in self.matrix):
            raise InputError(f"`matrix` must have {size:,} rows of {size:,} numbers")
        matrix, decoder = np.empty((size, size)), msgspec.json.Decoder(list[float])
        for name, row, written in zip(self.taxa, matrix, self.matrix, strict=True):
            try:
                row[:] = np.array(decoder.decode(written)).reshape(size)
            except ValueError:
                raise InputError(f"the row of {name!r} must be {size:,} numbers") from None
        return retiphy.DistanceMatrix(matrix, taxa=self.taxa)


class _Annotated(Struct, kw_only=True):
    annotations: dict[str, list[Any]] = {}
    edge_annotations: dict[str, list[Any]] = {}

    def onto(self, graph: Graph) -> Graph:
        if not (self.annotations or self.edge_annotations):
            return graph
        order = node_order(graph)

        def by_node(columns: dict[str, list[Any]]) -> dict[str, dict[int, Any]]:
            if any(len(values) != len(order) for values in columns.values()):
                raise InputError(f"an annotation needs a value for each of {len(order):,} nodes")
            return {
                column: {node: v for node, v in zip(order, values, strict=True) if v is not None}
                for column, values in columns.items()
            }

        nodes, edges = by_node(self.annotations), by_node(self.edge_annotations)
        return replace(graph, annotations=nodes, edge_annotations=edges)


class _ListedTree(_Annotated):
    newick: str
    name: str | None = None
    rooted: bool | None = None


class SavedTree(_ListedTree, kw_only=True):
    taxa: Names

    def build(self) -> retiphy.Tree:
        tree = _tree(self)
        return tree.rebuilt(tree.parent.tolist(), leaves=_leaves(tree, self.taxa))


class SavedTrees(SavedValue):
    trees: list[_ListedTree]
    weights: list[float] = []

    def build(self) -> retiphy.TreeSet:
        return retiphy.TreeSet(
            tuple(map(_tree, self.trees)), np.array(self.weights), taxa=self.taxa
        )


class _Split(Struct):
    side: Names
    weight: float
    support: float | None = None


class SavedSplits(SavedValue):
    splits: list[_Split]
    cycle: Names | None = None

    def build(self) -> retiphy.SplitSystem:
        check_cells(len(self.taxa), len(self.splits), "splits")
        taxa = retiphy.Data(taxa=self.taxa)
        sides = np.zeros((len(self.splits), len(self.taxa)), np.bool_)
        for side, split in zip(sides, self.splits, strict=True):
            side[taxa.positions(split.side)] = True
        return retiphy.SplitSystem(
            sides,
            np.array([split.weight for split in self.splits]),
            np.array([split.support for split in self.splits], np.float64),
            tuple(taxa.positions(self.cycle or ())),
            taxa=self.taxa,
        )


class _Parent(Struct):
    taxa: Names
    share: float | None = None


class _Event(Struct):
    recipient: Names
    parents: list[_Parent]
    length: float | None = None
    support: float | None = None
    words: Names = ()
    hybrid: Annotated[int, Meta(ge=1)] | None = None
    interval: tuple[float, float] | None = None
    directed: bool | None = None
    strength: str | None = None
    verdict: str | None = None


class SavedNetwork(_Annotated):
    taxa: Names
    newick: str
    events: list[dict[str, Any]] = []
    dated: bool = False
    details: dict[str, Any] = {}

    def build(self) -> retiphy.Network:
        graph = _graph(self.newick)
        drawn = retiphy.Network.from_tree(graph) if isinstance(graph, retiphy.Tree) else graph
        events = [_event(fields, drawn) for fields in self.events] or drawn.events
        edges = drawn.edges
        if all(event.node is None for event in events):
            events, edges = _placed(events, drawn)
        network = retiphy.Network.from_edges(edges, _leaves(drawn, self.taxa), events)
        return self.onto(replace(network, dated=self.dated, details=self.details))


class SavedTable(SavedValue):
    rows: list[dict[str, Any]]

    def build(self) -> retiphy.Table:
        if not all(isinstance(row.get("taxon", ""), str) for row in self.rows):
            raise InputError("a row's `taxon` must be a name")
        if strays := {row.get("taxon", "") for row in self.rows} - {"", *self.taxa}:
            raise InputError(f"a row belongs to {min(strays)!r}, which is not listed")
        return retiphy.Table(tuple(self.rows), taxa=self.taxa)


class SavedBundle(SavedValue):
    parts: list[Raw]

    def build(self) -> retiphy.Bundle:
        return retiphy.Bundle(tuple(map(decode, self.parts)), taxa=self.taxa)


def _graph(newick: str) -> retiphy.Tree | retiphy.Network:
    try:
        graphs = list(parse_newick(newick))
    except InputError as error:
        raise InputError(f"in `newick`: {error.message}") from None
    if len(graphs) != 1:
        raise InputError(f"`newick` must hold one tree or network, not {len(graphs)}")
    return graphs[0]


def _tree(saved: _ListedTree) -> retiphy.Tree:
    tree = _graph(saved.newick)
    if not isinstance(tree, retiphy.Tree):
        raise InputError("the `newick` of a tree has reticulations")
    rooted = tree.rooted if saved.rooted is None else saved.rooted
    return saved.onto(replace(tree, name=saved.name or "", rooted=rooted))


def _leaves(graph: retiphy.Data, taxa: Names) -> dict[int, str]:
    """The graph's leaves, in the order of `taxa`."""
    if strays := set(graph.taxa).symmetric_difference(retiphy.Data(taxa=taxa).taxa):
        raise InputError(f"{min(strays)!r} is in only one of `taxa` and `newick`")
    return dict(zip(graph.positions(taxa), taxa, strict=True))


def _event(fields: dict[str, Any], drawn: retiphy.Network) -> retiphy.Event:
    event = msgspec.convert(fields, _Event)
    if (event.hybrid or 0) > len(drawn.events):
        raise InputError(f"an event refers to #H{event.hybrid}, which `newick` lacks")
    return retiphy.Event(
        event.recipient,
        tuple(retiphy.Parent(parent.taxa, parent.share) for parent in event.parents),
        event.length,
        event.support,
        event.words,
        {key: value for key, value in fields.items() if key not in _Event.__struct_fields__},
        drawn.events[event.hybrid - 1].node if event.hybrid else None,
        **{name: getattr(event, name) for name in TYPED_FACTS},
    )


def _placed(
    events: Sequence[retiphy.Event], drawn: retiphy.Network
) -> tuple[list[retiphy.Event], tuple[retiphy.Edge, ...]]:
    """Events without `hybrid` find their reticulations by recipient, and give them their shares."""
    free = defaultdict(list)
    for found in drawn.events:
        free[found.recipient].append(found)
    placed, shares = [], {}
    for event in events:
        given = dict(event.parents)
        fits = free[event.recipient]
        match = max(fits, key=lambda e: sum(p.taxa in given for p in e.parents), default=None)
        if match and match.node is not None:
            fits.remove(match)
            for edge, parent in zip(drawn.incoming[match.node], match.parents, strict=True):
                if isnan(edge.share) and (share := given.get(parent.taxa)) is not None:
                    shares[edge[:2]] = share
        placed.append(replace(event, node=match.node) if match else event)
    return placed, tuple(e._replace(share=shares.get(e[:2], e.share)) for e in drawn.edges)
