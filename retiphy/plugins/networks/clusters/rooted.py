"""The methods that give rooted networks."""

from contextlib import suppress
from dataclasses import replace
from functools import partial
from math import inf

from retiphy import Context, Network, TreeSet
from retiphy.plugins.networks.clusters.budget import Budget, OutOfBudget
from retiphy.plugins.networks.clusters.cass import resolve_level
from retiphy.plugins.networks.clusters.conflicts import Tangle, untangle
from retiphy.plugins.networks.clusters.galled import Galls, alternatives, resolve_galled
from retiphy.plugins.networks.clusters.graph import nested, reticulation_number
from retiphy.plugins.networks.clusters.hasse import hasse_diagram
from retiphy.plugins.networks.clusters.kept import kept_clusters
from retiphy.plugins.networks.clusters.options import NetworkOptions
from retiphy.toolkit import lineage, listing, members, shortened

MILLIONS_OF_STEPS = 5
MILLIONS_OF_STEPS_FOR_CASS = 20
FIRST_BATCH = 500
ADVICE = "Raise --budget, --time-limit or --threshold."


def galled(trees: TreeSet, options: NetworkOptions, context: Context) -> Network:
    kept = kept_clusters(trees, options, context)
    free, tangles = untangle(kept.masks)
    budget = _budget(options, MILLIONS_OF_STEPS)
    resolved = {tangle: resolve_galled(tangle, budget) for tangle in tangles}
    links = nested(len(trees.taxa), free, {t: galls.links for t, galls in resolved.items()})
    minimal = all(galls.proven for galls in resolved.values())
    if not minimal:
        context.note(
            "The search ran out of budget: this galled network displays every kept cluster, but "
            f"its reticulations are not proven to be the fewest. {ADVICE}"
        )
    return _with_alternatives(kept.network(links, finished=minimal), resolved, context)


def level_k(trees: TreeSet, options: NetworkOptions, context: Context) -> Network:
    kept = kept_clusters(trees, options, context)
    free, tangles = untangle(kept.masks)
    budget = _budget(options, MILLIONS_OF_STEPS_FOR_CASS)
    bounds = {tangle: resolve_galled(tangle, budget).links for tangle in tangles}
    resolved = {}
    for done, tangle in enumerate(sorted(tangles, key=lambda t: reticulation_number(bounds[t]))):
        with budget.share(1 / (len(tangles) - done)) as part:
            resolved[tangle] = resolve_level(tangle, bounds[tangle], part)
    level = max((reticulation_number(found.links) for found in resolved.values()), default=0)
    finished = all(found.finished for found in resolved.values())
    if not finished:
        context.note(
            f"The search ran out of budget: this level-{level} network displays every kept "
            f"cluster, but a simpler one may exist. {ADVICE}"
        )
    links = nested(len(trees.taxa), free, {t: found.links for t, found in resolved.items()})
    return kept.network(links, finished=finished)


def cluster_network(trees: TreeSet, options: NetworkOptions, context: Context) -> Network:
    kept = kept_clusters(trees, options, context)
    budget, size = _budget(options, MILLIONS_OF_STEPS), len(trees.taxa)
    # Ever larger batches of the best clusters, so that there is a whole network when work stops.
    shown = kept.best(FIRST_BATCH)
    links = hasse_diagram(size, shown.masks, Budget())
    with suppress(OutOfBudget):
        while len(shown.masks) < len(kept.masks):
            more = kept.best(4 * len(shown.masks))
            shown, links = more, hasse_diagram(size, more.masks, budget)
    finished = len(shown.masks) == len(kept.masks)
    if not finished:
        context.note(
            f"The work ran out of budget: this network displays only the {len(shown.masks):,} best "
            f"supported of the {len(kept.masks):,} kept clusters. {ADVICE}"
        )
    return shown.network(links, finished=finished)


def _budget(options: NetworkOptions, usual_millions: float) -> Budget:
    if options.time_limit is None:
        return Budget(1e6 * (usual_millions if options.budget is None else options.budget))
    return Budget(inf if options.budget is None else 1e6 * options.budget, options.time_limit)


def _with_alternatives(
    network: Network, resolved: dict[Tangle, Galls], context: Context
) -> Network:
    """Name, for each event, the lineages that could have been the reticulate one instead."""
    others = {
        network.names(tangle.units[unit]): [
            list(network.names(tangle.units[other])) for other in alternatives(tangle, galls, unit)
        ]
        for tangle, galls in resolved.items()
        for unit in members(galls.reticulate)
    }
    events = [
        replace(event, details={**event.details, "alternatives": others[event.recipient]})
        for event in network.events
    ]
    name = partial(lineage, clades=context.clades)
    swaps = [
        f"{listing([name(taxa) for taxa in instead], 'or', most=4)} for {name(recipient)}"
        for recipient, instead in sorted(others.items())
        if instead
    ]
    if swaps:
        more = [shortened(f"and {len(swaps) - 6} more", swaps[6:])] if swaps[6:] else []
        context.note(
            "The clusters do not settle which lineages are reticulate. Equally few reticulations "
            f"would do with {'; '.join(swaps[:6] + more)}."
        )
    choices = [
        [
            [list(network.names(tangle.units[unit])) for unit in members(units)]
            for units in (galls.reticulate, *galls.others)
        ]
        for tangle, galls in resolved.items()
    ]
    return replace(
        network, events=tuple(events), details={**network.details, "equally_small": choices}
    )
