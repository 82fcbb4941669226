"""A network's events and dialect chains, between the places of their taxa."""

from collections.abc import Mapping, Sequence

import numpy as np

from retiphy import DrawOptions, Network
from retiphy.toolkit import Clades, counted, lineage
from retiphy.toolkit.drawing.arrows import CHAIN_COLOURS, add_arrows, tie_line
from retiphy.toolkit.drawing.links import Link, chains_of, has_equal_parents, hidden_events, ranked
from retiphy.toolkit.drawing.placer import Placer
from retiphy.toolkit.drawing.scene import MUTED, Label, Lines, Points, Scene, Shapes, polylines

_CLEAR_OF_SYMBOL, _FROM_OUTSIDE, _LEAST_BOW, _CHAIN_MARGIN = 3.5, 30.0, 12.0, 9.0
_AROUND = np.exp(2j * np.pi * np.arange(48) / 48)


def add_events(
    scene: Scene,
    network: Network,
    places: Mapping[str, complex],
    clades: Clades,
    size: float,
    options: DrawOptions,
) -> Scene:
    """Gives the faint marks that belong beneath the names, which need not avoid them."""
    equal, beneath = has_equal_parents(network), Scene()
    hidden = hidden_events(network, options.unsupported, beneath.notes)
    lineages: list[Sequence[str]] = []
    links = []
    for number, event in enumerate(network.events):
        target = len(lineages)
        lineages.append(event.recipient)
        for taxa, share in event.parents[0 if equal else 1 :] or event.parents:
            links.append(Link(len(lineages) if taxa else None, target, share, event, number))
            lineages.append(taxa)
    ends = [_points(taxa, places) for taxa in lineages]
    located = {None, *(end for end, points in enumerate(ends) if len(points))}
    links = [k for k in links if k.number not in hidden and {k.source, k.target} <= located]
    links = ranked(links, len(places), equal)
    everyone = np.array(list(places.values()))
    curves = np.array([_curve(link, ends, everyone) for link in links], np.complex128)
    add_arrows(scene, links, curves, size, equal)
    shown = (end for k in links if not k.minor for end in (k.source, k.target) if end is not None)
    groups = {lineages[end]: ends[end] for end in shown if len(lineages[end]) > 1}
    placer = Placer(scene)
    placer.reserve(everyone, _CLEAR_OF_SYMBOL / 2)
    for members, points in groups.items():
        beneath.add(Lines(polylines(points.mean(), points), MUTED, 0.35, 0.45))
        # Where it has no name of its own, the hairlines say more than a list would.
        if (name := lineage(members, clades)) in clades:
            label = Label(name, points.mean(), size - 1, colour=MUTED)
            placer.place(label, 0.0, gap=3, patience=15, farthest=30)
    if beneath.marks:
        scene.notes.append("A clade stands at the middle of its taxa, with a hairline to each.")
    if lost := len(network.events) - len(hidden) - len({link.number for link in links}):
        scene.notes.append(f"Not drawn, for lack of coordinates: {counted(lost, 'event')}.")
    _add_chains(chains := Scene(), network, places)
    beneath.marks[:0] = chains.marks
    scene.notes += beneath.notes + chains.notes
    return beneath


def _points(taxa: Sequence[str], places: Mapping[str, complex]) -> Points:
    """None if most are missing, as the few would then pass for the whole clade."""
    known = [places[taxon] for taxon in taxa if taxon in places]
    return np.array(known if 2 * len(known) >= len(taxa) else [], np.complex128)


def _curve(link: Link, ends: list[Points], everyone: Points) -> Points:
    """It bends to its left, so that two arrows between the same places stay apart."""
    end = ends[link.target].mean()
    if link.source is None:
        starts = end + _FROM_OUTSIDE * _AROUND
        start = starts[(1 / (1 + np.abs(starts[:, None] - everyone)) ** 2).sum(axis=1).argmin()]
    else:
        start = ends[link.source].mean()
    chord = end - start
    bend = 0 if link.source is None else min(max(0.18 * abs(chord), _LEAST_BOW), 50)
    bow = -1j * bend * (chord / abs(chord) if chord else 1)
    curve = np.array([start, start + chord / 4 + bow, end - chord / 4 + bow, end])
    for tip, control, taxa in ((0, 1, link.source), (3, 2, link.target)):
        if taxa is not None and len(ends[taxa]) == 1:
            curve[tip] += _CLEAR_OF_SYMBOL * np.exp(1j * np.angle(curve[control] - curve[tip]))
    return curve


def _add_chains(scene: Scene, network: Network, places: Mapping[str, complex]) -> None:
    for number, chain in enumerate(chains_of(network)):
        if len(members := _points([t for t in chain.taxa if t in places], places)) < 2:
            continue
        outermost = members[(members[:, None] * _AROUND.conj()).real.argmax(axis=0)]
        hull = (outermost + _CHAIN_MARGIN * _AROUND)[None, :]
        colour = CHAIN_COLOURS[number % len(CHAIN_COLOURS)]
        scene.add(Shapes(hull, colour, 0.11, {"chain": str(number)}))
        for tie in chain.ties:
            one, other = (_points(taxa, places) for taxa in tie.between)
            if len(one) and len(other):
                course = np.array([one.mean(), other.mean()])
                scene.add(tie_line(course, tie.share, tie.support, number))
        scene.notes = [
            "A shaded area is a dialect chain; its lines are the strongest links, "
            "wider for a larger share."
        ]
