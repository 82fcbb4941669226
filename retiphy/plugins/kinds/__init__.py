"""The built-in kinds of data: how each is saved, inspected, shown, drawn and compared."""

from operator import methodcaller
from typing import Any

from retiphy import (
    Bundle,
    CharacterMatrix,
    Data,
    DistanceMatrix,
    Kind,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
    hookimpl,
)

_TREE_LAYOUTS = ("rectangular", "circular", "unrooted")


def _kind(sort: type[Data], layouts: tuple[str, ...] = (), **code: str) -> Kind:
    """`code` is named within this folder. Its JSON form is named after the kind."""
    code |= {
        "to_json": f"json.writing:{sort.kind}",
        "json_type": f"json.reading:Saved{sort.kind.capitalize()}",
    }
    named: dict[str, Any] = {job: f"{__name__}.{place}" for job, place in code.items()}
    return Kind(sort, from_json=methodcaller("build"), layouts=layouts, **named)


@hookimpl
def retiphy_kinds() -> list[Kind]:
    return [
        _kind(
            Wordlist,
            inspect="inspection.wordlists:inspect_wordlist",
            show="listings:wordlist",
            figure="figures.bars:draw_wordlist",
            differences="differences:wordlist",
        ),
        _kind(
            CharacterMatrix,
            inspect="inspection.matrices:inspect_characters",
            figure="figures.bars:draw_characters",
            differences="differences:characters",
            sample="samples:alignment",
        ),
        _kind(
            DistanceMatrix,
            inspect="inspection.matrices:inspect_distances",
            show="listings:distances",
            figure="figures.heatmap:draw_distances",
            differences="differences:distances",
        ),
        _kind(
            TreeSet,
            _TREE_LAYOUTS,
            inspect="inspection.graphs:inspect_trees",
            show="listings:trees",
            figure="figures.trees:draw_trees",
            differences="differences:trees",
        ),
        _kind(
            Tree,
            _TREE_LAYOUTS,
            inspect="inspection.graphs:inspect_trees",
            show="listings:tree",
            figure="figures.trees:draw_tree",
            differences="differences:splits",
            support="support:Support",
        ),
        _kind(
            SplitSystem,
            ("unrooted", "outline"),
            inspect="inspection.graphs:inspect_splits",
            show="listings:splits",
            figure="figures.splits:draw_splits",
            differences="differences:splits",
            support="support:Support",
        ),
        _kind(
            Network,
            ("rectangular", "circular"),
            inspect="inspection.graphs:inspect_network",
            show="listings:network",
            figure="figures.networks:draw_network",
            differences="differences:network",
            support="support:Support",
            on_backbone="backbone:map_onto",
        ),
        _kind(
            Table,
            inspect="inspection.matrices:inspect_table",
            show="listings:table",
            figure="figures.bars:draw_table",
            differences="differences:table",
        ),
        _kind(Bundle),
    ]
