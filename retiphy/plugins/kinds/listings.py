"""What each kind of data shows of itself in a terminal."""

from collections.abc import Callable, Iterator, Sequence

from retiphy import (
    DistanceMatrix,
    Listing,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
    to_newick,
)
from retiphy.toolkit import Stack, lineage, listing, named_clades

Shown = Iterator[Listing | str]

_MOST_NAMED = 200
_MOST_RANKED = 40
_MOST_COLUMNS = 12


def wordlist(value: Wordlist) -> Shown:
    rows = [
        (*w[:3], w.cognates, " ".join(w.alignment), dict(w.annotations).get("confidence"))
        for w in value.words
    ]
    yield Listing(["language", "concept", "form", "cognate set", "alignment", "confidence"], rows)


def distances(value: DistanceMatrix) -> Shown:
    if len(value.taxa) <= _MOST_COLUMNS:
        rows = zip(value.taxa, value.matrix.tolist(), strict=True)
        yield Listing(["", *value.taxa], [[name, *row] for name, row in rows])
        return
    nearest = []
    for index, (name, row) in enumerate(zip(value.taxa, value.matrix, strict=True)):
        other = next(place for place in row.argsort(kind="stable")[:2] if place != index)
        nearest.append((name, value.taxa[other], row[other], row.sum() / (len(row) - 1)))
    yield Listing(["taxon", "nearest", "its distance", "mean distance"], nearest)
    yield "-o FILE.csv saves the whole matrix."


def tree(value: Tree) -> Shown:
    ages, intervals = (value.annotations.get(column, {}) for column in ("age", "interval"))
    lines, pending = [], [(value.root, "", "")]
    while pending and len(value.taxa) <= _MOST_NAMED:
        node, branch, indent = pending.pop()
        name = value.taxa[node] if node < len(value.taxa) else "+"
        dates = _date(ages[node]) if node in ages else "", _span(intervals.get(node), _date)
        lines.append((branch + name, value.length[node], value.support[node], *dates))
        for place, child in enumerate(reversed(value.children[node])):
            pending.append(
                (child, indent + ("|-" if place else "`-"), indent + ("| " if place else "  "))
            )
    yield Listing(["tree", "length", "support", "age", "interval"], lines, len(lines))
    yield to_newick(value)


def trees(value: TreeSet) -> Shown:
    yield Listing(["tree", "taxa"], [(tree.name, len(tree.taxa)) for tree in value])


def splits(value: SplitSystem) -> Shown:
    everyone = (1 << len(value.taxa)) - 1
    rows: list[tuple[float, float, str]] = []
    for index in (-value.weights).argsort(kind="stable"):
        side = min(value.masks[index], everyone ^ value.masks[index], key=int.bit_count)
        names = value.names(side) if len(rows) < _MOST_NAMED else ()
        rows.append((value.weights[index], value.support[index], listing(names)))
    yield Listing(["weight", "support", "smaller side"], rows, _MOST_NAMED)


def network(value: Network) -> Shown:
    if not value.events:
        yield from tree(value.backbone())
        return
    clades = named_clades(value)
    rows = [
        {
            "recipient": lineage(event.recipient, clades),
            "parents": event.parent_lines(clades),
            "donor's share": _span(event.interval, "{:.0%}".format),
            "words": len(event.words) or None,
            "score": event.details.get("score"),
            "length": event.length,
            "support": _share(event.probability),
            "stability": _share(event.stability),
            "doubts": "; ".join(event.doubts),
            "evidence": event.strength,
            "window": _span(event.details.get("window"), _date)
            or "none" * ("window" in event.details),
        }
        for event in value.events
    ]
    yield Listing(list(rows[0]), [list(row.values()) for row in rows], _MOST_RANKED)
    yield "-o FILE.svg draws the network; -o FILE.json saves it all."


def table(value: Table) -> Shown:
    """Scores about taxa come highest first."""
    columns, rows, most = value.columns, value.rows, _MOST_NAMED
    if value.taxa and set(value.taxa) < set(columns):
        yield _by_value(value)
        return
    scores = [c for c in columns if all(isinstance(row.get(c), float) for row in rows)]
    if scores and value.taxa:
        rows = tuple(sorted(rows, key=lambda row: -row[scores[0]]))
        most = max(_MOST_RANKED, len(value.taxa))
    yield Listing(columns, [[row.get(column) for column in columns] for row in rows], most)


def _share(share: float | None) -> str | None:
    return None if share is None else f"{share:.0%}"


def _by_value(value: Table) -> Listing:
    """Where each taxon has a column, those with the same cell share a line, and lists are cut."""
    others = [column for column in value.columns if column not in value.position]
    rows = []
    for row in value.rows:
        holders: dict[str, list[str]] = {}
        for taxon in value.taxa:
            holders.setdefault(str(row.get(taxon, "")), []).append(taxon)
        lines = Stack(f"{cell}: {listing(own, most=4)}" for cell, own in holders.items() if cell)
        cells = (row.get(column) for column in others)
        rows.append(
            [lines, *(listing(c, most=3) if isinstance(c, list) and c else c for c in cells)]
        )
    return Listing(["taxa", *others], rows, _MOST_RANKED)


def _date(time: float) -> str:
    return f"{time:,.0f}" if time >= 100 else f"{time:.3g}"


def _span(bounds: Sequence[float] | None, style: Callable[[float], str]) -> str:
    return " to ".join(map(style, bounds or ()))
