"""`gene-flow`, from the input to the network and what is said about it."""

from collections import Counter
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np

from retiphy import (
    CharacterMatrix,
    Context,
    DistanceMatrix,
    Network,
    NotApplicable,
    Transfer,
    Tree,
    TreeSet,
)
from retiphy.plugins.networks.gene_flow import FEWEST_LOCI, GeneFlowOptions
from retiphy.plugins.networks.gene_flow.blocks import Blocks
from retiphy.plugins.networks.gene_flow.contrasts import Contrasts
from retiphy.plugins.networks.gene_flow.genes import Genes
from retiphy.plugins.networks.gene_flow.history import Flow, History
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.plugins.networks.gene_flow.search import Found, Search
from retiphy.plugins.networks.gene_flow.shares import Share, share, strongest_blocks
from retiphy.plugins.networks.gene_flow.sites import Sites
from retiphy.toolkit import at_midpoint, counted, lineage, listing, rooted, to_rows

_TREES_FOR_ROOT = 200
_MOST_COALESCENT_UNITS = 10.0


def gene_flow(
    data: CharacterMatrix | TreeSet, options: GeneFlowOptions, context: Context
) -> Network:
    evidence = Genes(data) if isinstance(data, TreeSet) else Sites(data)
    blocks = evidence.blocks(options.block, context)
    _check(blocks)
    start = _start(blocks, data, context)
    if options.block is None and not blocks.from_trees:
        blocks = blocks.unlinked(Contrasts(start))
    root = frozenset(start.children(start.everyone) if context.outgroup else ())
    found = Search(blocks, root, options.level, context.seed).run(start, options.max_events)
    shares = {flow: share(found.fitter, found.fit, flow) for flow in found.fit.history.flows}
    tree = found.fit.history.tree(blocks.species)
    if not blocks.from_trees:
        tree = replace(tree, length=_lengths(found, shares, tree))
    tree, concordance = _with_concordance(tree, found.fit.history, evidence)
    flows = sorted(shares, key=lambda flow: -found.tests[flow].z)
    network = Network.from_tree(tree, [_transfer(found, f, shares[f], tree) for f in flows])
    details = {
        "blocks": len(blocks),
        "level": options.level,
        "p_left_over": found.left_over.p,
        "saturation": float(found.fit.saturation),
        "concordance": concordance,
    }
    network = replace(network, details=details)
    _explain(network, options, context)
    context.describe(
        f"The data were {len(blocks):,} independent blocks of "
        f"{'gene trees' if blocks.from_trees else 'sites'}. Events were added one at a time while "
        f"the strongest candidate was significant at {options.level:g}, corrected for all "
        f"candidates by {PARAMETERS.sign_flips:,} random changes of the blocks' signs or by "
        f"Bonferroni's bound; for one event more, p = {found.left_over.p:.2g}. Shares are "
        "f4-ratios with 95% Fieller intervals. The search was local."
    )
    return network


def _check(blocks: Blocks) -> None:
    apart = blocks.square(blocks.compared.sum(axis=0) == 0)
    if apart.any():
        first, second = (blocks.species[index] for index in np.argwhere(apart)[0])
        raise NotApplicable(f"{first!r} and {second!r} have no locus in common; --exclude one")
    if (varying := int(blocks.differences.any(axis=1).sum())) < FEWEST_LOCI:
        raise NotApplicable(
            f"it needs variation in at least {FEWEST_LOCI} blocks of loci, and found {varying}"
        )


def _start(blocks: Blocks, data: Any, context: Context) -> History:
    """The distances are additive on the species tree under the coalescent, so joining finds it."""
    distances = DistanceMatrix(blocks.square(blocks.distances), taxa=blocks.species)
    outgroup = context.outgroup or (_usual_outgroup(data) if blocks.from_trees else ())
    tree = rooted(context.run("bionj", distances, negative="shift"), outgroup).select(
        blocks.species
    )
    if not context.outgroup:
        where = "as most gene trees are" if outgroup else "at the midpoint"
        context.note(f"The species tree is rooted {where}; --outgroup names a better root.")
    clades = set(tree.clusters)
    for children in tree.children:
        masks = [tree.clusters[child] for child in children]
        clades.update(sum(masks[:stop]) for stop in range(2, len(masks)))
    return History(frozenset(clades))


def _usual_outgroup(trees: TreeSet) -> tuple[str, ...]:
    """The commonest smallest clade at a gene tree's root, which is its midpoint if it has none."""
    votes: Counter[tuple[str, ...]] = Counter()
    for tree in trees.sorted().trees[:: 1 + len(trees) // _TREES_FOR_ROOT]:
        if len(tree.taxa) > 2:
            tree = tree if len(tree.children[tree.root]) == 2 else at_midpoint(tree)
            clades = (tree.names(tree.clusters[child]) for child in tree.children[tree.root])
            votes[min(clades, key=lambda names: (len(names), names))] += 1
    return min(votes, key=lambda names: (-votes[names], names), default=())


def _lengths(found: Found, shares: dict[Flow, Share], tree: Tree) -> Any:
    """An edge that a flow goes round was seen only in the genes that stayed."""
    history, weights = found.fit.history, found.fitter.all_weights(found.fit)
    for flow, taken in shares.items():
        for split in history.lost(flow):
            weights[split] /= max(0.5, 1 - taken.estimate)
    lengths = np.array([weights.get(history.split(clade), np.nan) for clade in tree.clusters])
    lengths[tree.children[tree.root]] /= 2
    return lengths


def _with_concordance(
    tree: Tree, history: History, evidence: Genes | Sites
) -> tuple[Tree, list[dict[str, Any]]]:
    """Of the quartets round each inner edge, the share that have it, and the two other ways."""
    around: dict[int, list[int]] = {}
    for clade in history.parent:
        sister = history.sister(clade)
        rest = history.everyone ^ clade ^ sister
        sides = [*history.children(clade), *([sister, rest] if rest else history.children(sister))]
        if len(sides) == 4 and clade.bit_count() > 1:
            around.setdefault(history.split(clade), sides)
    rows = np.array([to_rows(sides, len(tree.taxa)) for sides in around.values()], np.float64)
    counts = evidence.quartets(rows)
    support, listed = {}, []
    for (split, (a, b, c, _)), (own, second, first) in zip(around.items(), counts, strict=True):
        if total := float(own + first + second):
            support[split] = factor = float(own / total)
            others = {tree.names(b | c): first / total, tree.names(a | c): second / total}
            entry = {
                "taxa": list(tree.names(a | b)),
                "factor": factor,
                "others": [{"taxa": list(k), "factor": float(v)} for k, v in others.items()],
                f"{evidence.unit}s": total,
            }
            if isinstance(evidence, Genes):
                units = -np.log(max(1.5 * (1 - factor), np.exp(-_MOST_COALESCENT_UNITS)))
                entry["coalescent_units"] = max(0.0, float(units))
            listed.append(entry)
    factors = [support.get(history.split(clade), np.nan) for clade in tree.clusters]
    return replace(tree, support=np.array(factors)), listed


def _transfer(found: Found, flow: Flow, taken: Share, tree: Tree) -> Transfer:
    test, rivals = found.tests[flow], found.rivals[flow]
    strongest = strongest_blocks(found.fitter, found.fit, flow, taken.estimate)
    details = {
        "p_value": test.p,
        "z": test.z,
        "share_is_least": taken.is_least,
        "rivals": [
            {"recipient": list(tree.names(taker)), "donor": list(tree.names(giver & ~taker))}
            for taker, giver in rivals
        ],
        "loci": [found.fitter.blocks.name(block) for block in strongest],
    }
    return Transfer(
        tree.clusters.index(flow.recipient),
        tree.clusters.index(flow.donor),
        taken.estimate,
        support=1 - test.p,
        details=details,
        interval=taken.interval,
        directed=not taken.is_least and all(rival.recipient & flow.recipient for rival in rivals),
    )


def _explain(network: Network, options: GeneFlowOptions, context: Context) -> None:
    p, blocks = network.details["p_left_over"], network.details["blocks"]
    if p <= options.level:
        full = len(network.events) >= options.max_events
        context.note(
            f"These events leave a significant pattern unexplained (p = {p:.2g}). "
            + ("Raise --max-events." if full else "No single further pulse accounts for it.")
        )
    elif not network.events:
        context.note(
            f"Lineage sorting explains the conflict among {blocks:,} blocks of loci (p = {p:.2g}). "
            "Gene flow between sisters would leave no trace in it."
        )
    name = partial(lineage, clades=context.clades)
    for event in network.events:
        pair = f"{name(event.recipient)} and {name(event.parents[-1].taxa)}"
        if event.details["share_is_least"]:
            context.note(
                f"No species branches off between {pair} but their nearest relative, so the "
                "direction cannot be told, and the share is a lower bound."
            )
        elif rivals := event.details["rivals"]:
            told = [f"{name(r['donor'])} into {name(r['recipient'])}" for r in rivals]
            context.note(
                f"For the flow between {pair}, {counted(len(told), 'other reading')} would fit "
                f"about as well: {listing(told, 'or', most=3)}."
            )
