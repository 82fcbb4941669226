"""The keys that each kind has in JSON."""

from typing import Any

import numpy as np

from retiphy import (
    Bundle,
    CharacterMatrix,
    DistanceMatrix,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
    to_newick,
)
from retiphy.toolkit import hybrid_tags, present, to_dict

Keys = dict[str, Any]


def wordlist(value: Wordlist) -> Keys:
    words = (word._asdict() | {"annotations": dict(word.annotations)} for word in value.words)
    return {
        "concepts": value.concepts,
        "words": list(map(_given, words)),
        "attributes": value.attributes,
        "automatic_cognates": value.automatic_cognates,
    }


def characters(value: CharacterMatrix) -> Keys:
    names = "symbols", "alphabet", "ambiguities", "labels"
    return {name: getattr(value, name) for name in names} | {
        "character_groups": value.groups,
        "group_of": value.group_of.tolist(),
        "states": value.states.tolist(),
    }


def distances(value: DistanceMatrix) -> Keys:
    return {"matrix": value.matrix.tolist()}


def tree(value: Tree) -> Keys:
    return _listed_tree(value) | _given({"nodes": _dated_nodes(value)})


def trees(value: TreeSet) -> Keys:
    return {"trees": list(map(_listed_tree, value))} | _given({"weights": value.weights.tolist()})


def splits(value: SplitSystem) -> Keys:
    order = sorted(range(len(value.taxa)), key=value.taxa.__getitem__)
    names = np.array(value.taxa, object)[order]
    rows = zip(value.sides[:, order], value.weights.tolist(), value.support, strict=True)
    listed = [
        {"side": names[side].tolist(), "weight": weight} | _given({"support": present(support)})
        for side, weight, support in rows
    ]
    return {"splits": listed} | _given({"cycle": [value.taxa[index] for index in value.cycle]})


def network(value: Network) -> Keys:
    tags: dict[int | None, int] = dict(hybrid_tags(value).items())
    events = [event.to_dict() | _given({"hybrid": tags.get(event.node)}) for event in value.events]
    rest = _given({"dated": value.dated, "details": value.details}) | _annotations(value)
    return {"newick": to_newick(value), "events": events} | rest


def table(value: Table) -> Keys:
    return {"rows": value.rows}


def bundle(value: Bundle) -> Keys:
    return {"parts": list(map(to_dict, value.parts))}


def node_order(graph: Tree | Network) -> list[int]:
    """The nodes in an order that depends on neither their numbers nor the order of the taxa."""
    rank = {taxon: place for place, taxon in enumerate(sorted(graph.taxa))}
    first = [rank[taxon] for taxon in graph.taxa]
    for below in graph.children[len(first) :]:
        first.append(min(first[child] for child in below))
    main = graph.clusters if isinstance(graph, Tree) else graph.backbone_clusters()
    keys = list(
        zip(first, map(int.bit_count, graph.clusters), map(int.bit_count, main), strict=True)
    )
    return sorted(range(len(first)), key=keys.__getitem__)


def _listed_tree(value: Tree) -> Keys:
    return {"name": value.name, "newick": to_newick(value), "rooted": value.rooted} | _annotations(
        value
    )


def _annotations(graph: Tree | Network) -> Keys:
    both = _given({"annotations": graph.annotations, "edge_annotations": graph.edge_annotations})
    order = node_order(graph) if both else []
    return {
        key: {column: list(map(values.get, order)) for column, values in columns.items()}
        for key, columns in both.items()
    }


def _dated_nodes(value: Tree) -> list[Keys]:
    """The clades again, by their taxa, for programs that want no Newick."""
    ages, intervals = (value.annotations.get(column, {}) for column in ("age", "interval"))
    return [
        {
            "taxa": value.names(value.clusters[node]),
            "support": present(value.support[node]),
            "age": ages[node],
            "interval": intervals.get(node),
        }
        for node in sorted(ages)
        if node >= len(value.taxa)
    ]


def _given(values: Keys) -> Keys:
    return {key: value for key, value in values.items() if value or type(value) is float}
