"""A network's links as arrows, with their labels."""

import cmath
from dataclasses import replace

import numpy as np

from retiphy.plugins.kinds.figures.links import Link
from retiphy.plugins.kinds.figures.placer import Placer
from retiphy.plugins.kinds.figures.rooted import Frame
from retiphy.toolkit.drawing.scene import ACCENT, Label, Lines, Points, Scene, Shapes, bezier, dots

_DOUBTFUL = "#737f8c"
_HEAD = np.array([0, 1 + 0.38j, 0.78, 1 - 0.38j])
_LABEL_PLACES = np.array([0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.55, 0.45, 0.65, 0.35, 0.9, 0.1])


class Arrows:
    """With `equal` parents they have no heads, and meet in a dot."""

    def __init__(self, frame: Frame, links: list[Link], equal: bool) -> None:
        self.frame, self.links, self.equal = frame, links, equal
        self.curves = np.array([self._curve(link) for link in links], np.complex128).reshape(-1, 4)

    def reach(self) -> float:
        """How far from the root the names can stand clear of every branch and arrow."""
        points = bezier(self.curves, np.linspace(0, 1, 9))
        across = np.abs(points) if self.frame.circular else points.real
        return float(max(self.frame.across.max(), across.max(initial=0) + 1))

    def add_to(self, scene: Scene, size: float) -> None:
        """Strong arrows lie on top, and their labels choose their places first."""
        pairs = list(zip(self.links, self.curves, strict=True))
        for link, curve in reversed(pairs):
            if not link.minor:
                self._add_arrow(scene, link, curve, size / 9)
        if labelled := [(link, curve) for link, curve in pairs if _text(link)]:
            placer = Placer(scene)
            for link, curve in labelled:
                _add_label(placer, link, curve, size - 1)
        beneath = Scene()
        for link, curve in pairs:
            if link.minor:
                self._add_arrow(beneath, link, curve, size / 9)
        scene.marks[:0] = beneath.marks
        scene.notes += self._explanation()

    def _curve(self, link: Link) -> Points:
        """The controls of a cubic curve."""
        frame, ends = self.frame, [link.source, link.target]
        across, down = frame.across[ends], frame.down[ends]
        if link.loose:
            above = [max(node, frame.skeleton.parent[node]) for node in ends]
            across = (across + frame.across[above]) / 2
        start, end = frame.project(across, down)
        chord = end - start
        if frame.circular:
            pull = 1 - min(0.6, 0.02 + 0.4 * abs(cmath.phase(cmath.rect(1, down[1] - down[0]))))
            return np.array([start, pull * (start + chord / 4), pull * (end - chord / 4), end])
        if self.equal and chord.real >= 0:
            return np.array([start, start + 0.7j * chord.imag, end - 0.8 * chord.real, end])
        bow = -1j * chord * min(0.16, 36 / (abs(chord) or 1))
        return np.array([start, start + chord / 4 + bow, end - chord / 4 + bow, end])

    def _add_arrow(self, scene: Scene, link: Link, curve: Points, pen: float) -> None:
        colour, tags = _colour(link), _tags(link)
        opacity = 0.3 if link.minor else 0.85 if link.unsupported else link.strength
        bold = 0.5 if link.minor else 0.8 if link.unsupported else 1.1 + 2 * (link.share or 0)
        width, shaft, heads = pen * bold, curve.copy(), []
        for tip, control in ((3, 2), (0, 1))[: 0 if self.equal else 1 + link.both_ways]:
            length = min(3.2 + 2.2 * width, 0.6 / (1 + link.both_ways) * abs(curve[3] - curve[0]))
            back = cmath.rect(length, cmath.phase(curve[control] - curve[tip]))
            heads.append(curve[tip] + back * _HEAD)
            shaft[[tip, control]] += 0.8 * back, 0.4 * back
        dashes = (2.4, 2.2) if link.unsupported and not (self.equal or link.minor) else ()
        scene.add(
            Lines(shaft[None, :], colour, width, opacity, dashes, curved=True, tags=tags),
            Shapes(np.array(heads, np.complex128).reshape(-1, 4), colour, opacity, tags),
        )
        if self.equal:
            scene.add(dots(curve[3], 2 * pen, colour, opacity, tags))
        elif not link.both_ways:
            scene.add(dots(curve[0], 0.6 + 0.7 * width, colour, opacity, tags))

    def _explanation(self) -> list[str]:
        links, prominent = self.links, sum(not link.minor for link in self.links)
        shares = ", with the donor’s share" * any(link.share is not None for link in links)
        undirected = [link.both_ways for link in links]
        resampled = any(k.event and k.event.probability != k.support for k in links)
        measure = "Bootstrap stability, which is no test," if resampled else "Support"
        sentences = {
            "Curves that meet in a dot lead to a lineage from its several parents.": self.equal,
            f"Arrows run from donor to recipient{shares}.": not (self.equal or all(undirected)),
            "An arrow with two heads has no known direction.": any(undirected),
            f"{measure} is in brackets, in percent; weaker events are fainter.": any(
                link.support is not None for link in links
            ),
            "Events in grey are unsupported.": any(link.unsupported for link in links),
            f"The {prominent} strongest of {len(links):,} arrows stand out.": prominent
            < len(links),
        }
        return [sentence for sentence, applies in sentences.items() if applies]


def _add_label(placer: Placer, link: Link, curve: Points, size: float) -> None:
    label = Label(_text(link), 0, size, "middle", colour=_colour(link), tags=_tags(link))
    spots, ahead = bezier(curve, _LABEL_PLACES), bezier(curve, _LABEL_PLACES + 0.01)
    if not any(placer.place_along(label, *step, gap=2) for step in zip(spots, ahead, strict=True)):
        placer.place(replace(label, at=spots[0]), 0.0, gap=2.5, patience=18)


def _text(link: Link) -> str:
    share = "" if link.share is None else f"{link.share:.0%}"
    support = "" if link.support is None else f"({100 * link.support:.0f})"
    return "" if link.minor else f"{share} {support}".strip()


def _colour(link: Link) -> str:
    return _DOUBTFUL if link.unsupported else ACCENT


def _tags(link: Link) -> dict[str, str]:
    return {} if link.number is None else {"event": str(link.number)}
