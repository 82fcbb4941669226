"""Trees, alone and in sets."""

from collections.abc import Mapping
from dataclasses import replace

import numpy as np

from retiphy import DrawOptions, InputError, SplitSystem, Tree, TreeSet
from retiphy.plugins.kinds.figures.rooted import ROWS_UP_TO, Frame
from retiphy.plugins.kinds.figures.skeleton import Skeleton
from retiphy.plugins.kinds.figures.splits import draw_splits
from retiphy.plugins.kinds.figures.timeline import add_timeline, has_ages, share_of_width
from retiphy.toolkit import Floats, to_rows, unknown
from retiphy.toolkit.drawing import keys
from retiphy.toolkit.drawing.lettering import name_size
from retiphy.toolkit.drawing.palette import Palette
from retiphy.toolkit.drawing.placer import Placer
from retiphy.toolkit.drawing.scene import INK, MUTED, Label, Scene, dots, line_pitch
from retiphy.toolkit.rooting import rooted

_UNROOTED_UP_TO = 5_000
_WELL_SUPPORTED = 0.7


def draw_tree(tree: Tree, palette: Palette, options: DrawOptions, width: float = 0) -> Scene:
    if options.lengths is None and not tree.has_lengths:
        tree = replace(tree, length=np.full_like(tree.length, np.nan))
    if options.layout == "unrooted":
        return _draw_unrooted(tree, palette, options)
    taxa, notes = len(tree.taxa), []
    measured = options.lengths is not False and bool(np.nan_to_num(tree.length[:-1]).max(initial=0))
    if not tree.rooted and taxa > 2:
        notes.append("Unrooted; drawn from its midpoint.")
    tree = rooted(tree)
    if measured and (tree.spans < 0).any():
        notes.append(keys.NEGATIVE_LENGTHS)
    skeleton = skeleton_of(tree, measured)
    dated = measured and has_ages(tree) and options.layout != "circular"
    circular = options.layout == "circular" or (
        options.layout == "auto" and taxa > ROWS_UP_TO and not dated
    )
    size = name_size(taxa)
    pitch = max(line_pitch(tree.taxa, size), 0 if circular else min(20, 300 / taxa))
    width = width or min(230 + 3 * taxa, 390)
    width *= 1.25 * share_of_width(tree) if dated else 1
    frame = Frame.fit(skeleton, skeleton.rows(), pitch, width, circular)
    scene = Scene(notes=notes)
    frame.add_branches(scene, palette.clade_colours(skeleton.parent, tree.taxa), size / 9)
    frame.add_names(scene, palette, size)
    if options.support:
        add_support(scene, frame, tree.support, size - 1.5, tree.labels)
    if dated:
        add_timeline(scene, frame, tree, size - 1)
    elif measured:
        keys.add_scale_bar(scene, frame.scale)
    return scene


def draw_trees(trees: TreeSet, palette: Palette, options: DrawOptions) -> Scene:
    """Small multiples of the chosen trees, or of as many of the first as fill a page."""
    names = [tree.name or str(number) for number, tree in enumerate(trees.trees, 1)]
    for name in options.tree:
        if name not in names:
            raise unknown("tree", name, names)
    room = 9 if len(trees.taxa) <= 10 else 6 if len(trees.taxa) <= 30 else 3
    chosen = [names.index(name) for name in options.tree] or list(range(len(names)))[:room]
    if len(chosen) == len(names) == 1:
        return draw_tree(trees.trees[0], palette, options)
    panels = [draw_tree(trees.trees[index], palette, options, width=130) for index in chosen]
    for index, panel in zip(chosen, panels, strict=True):
        keys.add_title(panel, names[index])
    sizes = np.array([panel.page()[1] for panel in panels]) + 8j
    scene = Scene(notes=list(dict.fromkeys(note for panel in panels for note in panel.notes)))
    for place, panel in enumerate(panels):
        scene.paste(panel, complex(place % 3 * sizes.real.max(), place // 3 * sizes.imag.max()))
    if len(chosen) < len(names):
        scene.notes.insert(0, f"{len(chosen)} of {len(names):,} trees.")
    return scene


def skeleton_of(tree: Tree, measured: bool) -> Skeleton:
    """To scale, or else with the leaves in line."""
    parent = tree.parent.tolist()
    if measured:
        return Skeleton(tree.taxa, parent, replace(tree, length=tree.spans.clip(0)).depths())
    height = np.zeros(len(parent))
    for node, above in enumerate(parent[:-1]):
        height[above] = max(height[above], height[node] + 1)
    return Skeleton(tree.taxa, parent, height[-1] - height)


def add_support(
    scene: Scene,
    frame: Frame,
    support: Floats,
    size: float,
    names: Mapping[int, str],
    measure: str = "support",
) -> None:
    """Numbers beside inner nodes. A circle or a long tree has no room for them, and gets dots."""
    taxa, nodes = len(frame.skeleton.taxa), frame.nodes.tolist()
    support = np.where(np.arange(len(nodes)) >= taxa, support, np.nan)
    support[-1] = np.nan
    texts = keys.support_texts(support)
    if frame.circular or taxa > 4 * ROWS_UP_TO:
        scene.add(dots(frame.nodes[keys.as_fractions(support) >= _WELL_SUPPORTED], 1.9, INK))
        if texts:
            scene.notes.append(
                f"Dots mark branches with {measure} of at least {_WELL_SUPPORTED:.0%}."
            )
        return
    if texts:
        scene.notes.append(f"Numbers on branches are {measure}, in percent.")
    if not (texts := {node: name for node, name in names.items() if node >= taxa} | texts):
        return
    placer = Placer(scene)
    for node, text in sorted(texts.items()):
        label = Label(text, nodes[node], size, "end", colour=MUTED)
        corner = complex(-1.3, -0.58 * size)
        spots = (
            replace(label, at=label.at + corner),
            replace(label, at=label.at + corner.conjugate()),
            replace(label, at=label.at + 1.5, anchor="start"),
        )
        if not any(map(placer.place_if_free, spots)):
            placer.place(label, np.radians(-135), gap=1.5, patience=7)


def _draw_unrooted(tree: Tree, palette: Palette, options: DrawOptions) -> Scene:
    taxa = len(tree.taxa)
    if taxa > _UNROOTED_UP_TO:
        raise InputError(f"the unrooted layout takes up to {_UNROOTED_UP_TO:,} taxa; use circular")
    cycle = np.argsort(skeleton_of(tree, measured=False).rows()[:taxa])
    edges = [node for node, cluster in enumerate(tree.clusters) if cluster != tree.clusters[-1]]
    sides = to_rows([tree.clusters[node] for node in edges], taxa)
    splits = SplitSystem(
        sides, tree.spans[edges], tree.support[edges], tuple(cycle), taxa=tree.taxa
    )
    lengths = options.lengths if tree.has_any_length else False
    return draw_splits(splits, palette, replace(options, lengths=lengths))
