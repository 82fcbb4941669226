"""`ancestral`: which sets each ancestor had, and which it was the first to gain or lose."""

import numpy as np

from retiphy import CharacterMatrix, Context, Table, Tree
from retiphy.plugins.dating import AncestralOptions
from retiphy.plugins.dating.analysis import draw_sample, posterior_of
from retiphy.plugins.dating.calibrations import backbone_for
from retiphy.toolkit import Floats, counted, in_threads, listing
from retiphy.toolkit.likelihood import reconstruct
from retiphy.toolkit.sampling import Sample, summary_tree

_DRAWS = 100
_BATCH = 10
_LIKELY = 0.5
_CLADES_NAMED = 5


def ancestral(characters: CharacterMatrix, options: AncestralOptions, context: Context) -> Table:
    if backbone := backbone_for(characters.taxa, context):
        characters = characters.select(backbone.taxa)
    posterior = posterior_of(characters, backbone, options, context)
    drawn = draw_sample(posterior, options, context)
    tree = summary_tree(drawn, backbone)
    chances = _averaged(drawn, tree, context).round(4)
    sets = [_name(characters, column) for column in posterior.sites.columns.tolist()]
    rows = []
    for node in reversed(range(len(tree.taxa), len(tree.parent))):
        about = {"node": tree.root - node, "taxa": tree.names(tree.clusters[node])}
        for names, (present, gain, loss) in zip(sets, chances[:, node].T.tolist(), strict=True):
            if max(present, loss) >= options.min_probability:
                change = ("gain" if gain > _LIKELY else "") or ("loss" if loss > _LIKELY else "")
                numbers = {"gain": gain, "loss": loss, "probability": present}
                rows.append(
                    about
                    | names
                    | numbers
                    | {"change": change, "support": float(tree.support[node])}
                )
    _name_best_defined(tree, chances, context)
    return Table(tuple(rows), taxa=tree.taxa)


def _averaged(drawn: Sample, tree: Tree, context: Context) -> Floats:
    """Presence, gain and loss by node and set, at the taxa's last common ancestor in each draw."""

    def reconstructed(place: int) -> Floats:
        draw = drawn.draw(place)
        chances = reconstruct(
            draw.changes, drawn.posterior.sites, draw.substitution, draw.meaning_rates
        )
        parent, nodes = draw.tree.parent.tolist(), list(range(len(tree.taxa)))
        for cluster, children in list(zip(tree.clusters, tree.children, strict=True))[len(nodes) :]:
            node = nodes[children[0]]
            while draw.tree.clusters[node] & cluster != cluster:
                node = parent[node]
            nodes.append(node)
        return np.array(chances)[:, nodes]

    places, total = (
        drawn.spaced(_DRAWS),
        np.zeros((3, len(tree.parent), drawn.posterior.sites.size)),
    )
    with context.progress("reconstructing", len(places)) as advance:
        for start in range(0, len(places), _BATCH):
            for chances in in_threads(
                reconstructed, places[start : start + _BATCH], context.threads
            ):
                total += chances
                advance(1)
    return total / len(places)


def _name(characters: CharacterMatrix, column: int) -> dict[str, str]:
    label = characters.labels[column] if characters.labels else str(column + 1)
    if not characters.groups:
        return {"set": label}
    concept = characters.groups[characters.group_of[column]]
    return {"concept": concept, "set": label.removeprefix(f"{concept}:")}


def _name_best_defined(tree: Tree, chances: Floats, context: Context) -> None:
    gains, losses = (chances[1:] > _LIKELY).sum(axis=2).tolist()
    nodes = sorted(range(len(tree.taxa), tree.root), key=lambda node: -gains[node] - losses[node])
    for node in nodes[:_CLADES_NAMED]:
        if gains[node] or losses[node]:
            context.finding(
                f"The clade of {listing(tree.names(tree.clusters[node]), most=4)} is defined by "
                f"{counted(gains[node], 'gain')} and {counted(losses[node], 'loss', 'losses')}."
            )
