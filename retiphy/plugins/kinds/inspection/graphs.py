"""Inspecting trees, splits and networks."""

from collections import Counter

import numpy as np

from retiphy import Network, Report, SplitSystem, Tree, TreeSet
from retiphy.toolkit import Floats, counted, listing, percent


def inspect_trees(value: Tree | TreeSet, report: Report) -> None:
    trees, taxa = value.trees if isinstance(value, TreeSet) else [value], value.taxa
    polytomies = 0
    for tree in trees:
        children = np.bincount(tree.parent[:-1], minlength=len(tree.parent))
        polytomies += int((children[:-1] > 2).sum()) + int(children[-1] > 3 - tree.rooted)
    partial = sum(len(tree.taxa) < len(taxa) for tree in trees)
    report.facts |= {
        "rooted_trees": sum(tree.rooted for tree in trees),
        "trees_with_lengths": sum(tree.has_lengths for tree in trees),
        "trees_with_support": sum(not np.isnan(tree.support).all() for tree in trees),
        "polytomies": polytomies,
    }
    _lengths(np.concatenate([tree.length[:-1] for tree in trees]), report)
    if len(trees) < 2:
        return
    report.facts["trees_lacking_taxa"] = partial
    held = Counter(taxon for tree in trees for taxon in tree.taxa)
    for taxon in taxa:
        share = percent(held[taxon], len(trees))
        report.coverage.append({"taxon": taxon, "trees": held[taxon], "percent": share})
    if partial:
        report.doubt(
            f"{partial:,} of the {len(trees):,} trees lack some of the taxa.", affects_results=False
        )
    if lone := sorted(taxon for taxon in taxa if held[taxon] == 1):
        report.doubt(f"Only one tree has {listing(lone)}; are they spelled otherwise in the rest?")


def inspect_splits(splits: SplitSystem, report: Report) -> None:
    sizes = splits.sides.sum(axis=1)
    report.facts |= {
        "trivial_splits": int(((sizes == 1) | (sizes == len(splits.taxa) - 1)).sum()),
        "has_cycle": bool(splits.cycle),
        "has_support": not np.isnan(splits.support).all(),
    }
    if negative := int((splits.weights < 0).sum()):
        report.doubt(f"The weight is negative for {counted(negative, 'split')}.")
    if repeated := len(splits) - len(set(splits.masks)):
        report.doubt(f"{counted(repeated, 'split')} repeat an earlier one.", affects_results=False)
    columns = (column.tobytes() for column in splits.sides.T)
    report.check_identical(splits.taxa, columns, "no split parts them")


def inspect_network(network: Network, report: Report) -> None:
    unshared = sum(any(parent.share is None for parent in e.parents) for e in network.events)
    report.facts |= {"reticulations": len(network.reticulations), "events_without_shares": unshared}
    for event in network.events:
        shares = [parent.share for parent in event.parents]
        if None not in shares and abs((total := sum(filter(None, shares))) - 1) > 0.02:
            report.doubt(f"The parents' shares in {listing(event.recipient)} add up to {total:g}.")
    _lengths(np.array([edge.length for edge in network.edges]), report)


def _lengths(lengths: Floats, report: Report) -> None:
    if negative := int((lengths < 0).sum()):
        report.doubt(f"The length is negative for {counted(negative, 'edge')}.")
    if 0 < (absent := int(np.isnan(lengths).sum())) < len(lengths):
        report.doubt(
            f"There is no length for {absent:,} of the {len(lengths):,} edges.",
            affects_results=False,
        )
