"""The paper's workflow: runs on groups of taxa, each without the hybrids found before it."""

from collections.abc import Collection, Mapping

from retiphy import Context, DistanceMatrix, InputError, Network
from retiphy.plugins.networks.hybridization import HybridizationOptions
from retiphy.plugins.networks.hybridization.assembly import assemble
from retiphy.plugins.networks.hybridization.search import FEWEST_TAXA, Run, search
from retiphy.toolkit import listing, members


def hybridization(
    distances: DistanceMatrix, options: HybridizationOptions, context: Context
) -> Network:
    taxa = tuple(sorted(distances.taxa))
    groups = _group_masks(taxa, context.groups)
    scope = options.scope if options.scope != "auto" else "both" if groups else "all"
    if scope != "all" and not groups:
        raise InputError(f"--scope {scope} needs --groups")
    context.describe(
        f"A hybrid needed a score above {options.min_score:g} and a first parent's share from "
        f"{options.min_alpha:g} to {options.max_alpha:g}."
    )
    runs = _Runs(distances, taxa, options)
    if scope == "all":
        runs.repeat(runs.left, {"scope": "all"})
        if len(taxa) < FEWEST_TAXA:
            context.note(f"No hybrid can be found among fewer than {FEWEST_TAXA} taxa.")
    if scope in ("within", "both"):
        for name, group in groups.items():
            runs.repeat(group, {"scope": "within", "group": name})
        if small := [name for name, group in groups.items() if group.bit_count() < FEWEST_TAXA]:
            context.note(f"Too few taxa to search within {listing(small)}: it takes {FEWEST_TAXA}.")
    if scope == "within":
        runs.repeat(runs.left, {}, ancestors=())
    if scope in ("between", "both"):
        runs.repeat(runs.left, {"scope": "between"}, groups.values())
        _note_unformed(groups, runs.done[-1][0], context)
    return assemble(taxa, runs.done, context)


class _Runs:
    """The runs made so far, each with the details that its events get, and the taxa left."""

    def __init__(
        self, distances: DistanceMatrix, taxa: tuple[str, ...], options: HybridizationOptions
    ) -> None:
        self.matrix, self.rows, self.options = distances.matrix, distances.positions(taxa), options
        self.left = (1 << len(taxa)) - 1
        self.done: list[tuple[Run, Mapping[str, object]]] = []

    def repeat(
        self, taxa: int, details: Mapping[str, object], ancestors: Collection[int] | None = None
    ) -> None:
        for number in range(1, self.options.rounds + 1):
            rows = {taxon: self.rows[taxon] for taxon in members(taxa & self.left)}
            only = None if ancestors is None else {group & self.left for group in ancestors}
            run = search(self.matrix, rows, self.options, only)
            self.done.append((run, {**details, "round": number}))
            if not run.hybrids:
                break
            for hybrid in run.hybrids:
                self.left &= ~run.clusters[hybrid.node]


def _group_masks(taxa: tuple[str, ...], groups: Mapping[str, str]) -> dict[str, int]:
    masks: dict[str, int] = {}
    for index, name in enumerate(taxa):
        if name in groups:
            masks[groups[name]] = masks.get(groups[name], 0) | 1 << index
    return dict(sorted(masks.items()))


def _note_unformed(groups: Mapping[str, int], run: Run, context: Context) -> None:
    """A group that the tree breaks up has no ancestor of its own."""
    present = sum(cluster for cluster in run.clusters if cluster.bit_count() == 1)
    whole = {0, *run.clusters}
    if broken := [name for name, group in groups.items() if group & present not in whole]:
        context.note(
            f"The search between groups left out {listing(broken)}: "
            "neighbour joining forms no cluster of that group alone."
        )
