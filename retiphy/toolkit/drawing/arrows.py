"""A network's links as arrows, with their labels.

Attributes:
    CHAIN_COLOURS: Those of dialect chains, in turn.
"""

import cmath
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from retiphy.toolkit.drawing.links import Link
from retiphy.toolkit.drawing.placer import Placer
from retiphy.toolkit.drawing.scene import ACCENT, Label, Lines, Points, Scene, Shapes, bezier, dots

__all__ = ["CHAIN_COLOURS", "add_arrows", "tie_line"]

CHAIN_COLOURS = ("#6a4c9c", "#1f7a74", "#9c6b1c", "#3d6db5")
_DOUBTFUL = "#737f8c"
_HEAD = np.array([0, 1 + 0.38j, 0.78, 1 - 0.38j])
_LABEL_PLACES = np.array([0.5, 0.6, 0.4, 0.7, 0.3, 0.8, 0.2, 0.55, 0.45, 0.65, 0.35, 0.9, 0.1])


def add_arrows(
    scene: Scene, links: Sequence[Link], curves: Points, size: float, equal: bool = False
) -> None:
    """Draw, label and explain them. Strong arrows lie on top, and are labelled first.

    Args:
        scene: The drawing so far.
        links: Strongest first.
        curves: For each, the controls of a cubic curve from donor to recipient.
        size: The font size of the taxa's names.
        equal: Whether parents are equal. Their curves then have no heads, and meet in a dot.

    >>> from retiphy.toolkit.drawing.links import Link
    >>> add_arrows(scene := Scene(), [Link(0, 1, 0.25)], polylines(0, 20, 40, 60), 9)
    >>> scene.marks[-1].text
    '25%'
    """
    pairs, beneath = list(zip(links, curves, strict=True)), Scene()
    for link, curve in reversed(pairs):
        _add_arrow(beneath if link.minor else scene, link, curve, size / 9, equal)
    if labelled := [(link, curve) for link, curve in pairs if _text(link)]:
        placer = Placer(scene)
        for link, curve in labelled:
            _add_label(placer, link, curve, size - 1)
    scene.marks[:0] = beneath.marks
    scene.notes += _explanation(links, equal) if links else []


def tie_line(points: Points, share: float, support: float, chain: int) -> Lines:
    """A link within a dialect chain. It has no head, as words go both ways.

    Args:
        points: Its course.
        share, support: They set its width and its opacity.
        chain: The chain's position.

    >>> tie_line(np.array([0, 10j]), 0.1, 1.0, 0).tags
    {'chain': '0'}
    """
    colour, width = CHAIN_COLOURS[chain % len(CHAIN_COLOURS)], 0.6 + 5 * min(share, 0.4)
    return Lines(points[None, :], colour, width, 0.3 + 0.6 * support, tags={"chain": str(chain)})


def _add_arrow(scene: Scene, link: Link, curve: Points, pen: float, equal: bool) -> None:
    colour, tags = _colour(link), _tags(link)
    opacity = 0.3 if link.minor else 0.85 if link.unsupported else link.strength
    bold = 0.5 if link.minor else 0.8 if link.unsupported else 1.1 + 2 * (link.share or 0)
    width, shaft, heads = pen * bold, curve.copy(), []
    room = 0.6 / (1 + link.both_ways) * np.abs(np.diff(curve)).sum()
    for tip, control in ((3, 2), (0, 1))[: 0 if equal else 1 + link.both_ways]:
        back = cmath.rect(min(3.2 + 2.2 * width, room), cmath.phase(curve[control] - curve[tip]))
        heads.append(curve[tip] + back * _HEAD)
        shaft[[tip, control]] += 0.8 * back, 0.4 * back
    dashes = (2.4, 2.2) if link.unsupported and not (equal or link.minor) else ()
    scene.add(
        Lines(shaft[None, :], colour, width, opacity, dashes, curved=True, tags=tags),
        Shapes(np.array(heads, np.complex128).reshape(-1, 4), colour, opacity, tags),
    )
    if equal:
        scene.add(dots(curve[3], 2 * pen, colour, opacity, tags))
    elif link.source is None:
        scene.add(dots(curve[0], 2.6, colour, opacity, tags), dots(curve[0], 1.7, "#fff", 1, tags))
    elif not link.both_ways:
        scene.add(dots(curve[0], 0.6 + 0.7 * width, colour, opacity, tags))


def _explanation(links: Sequence[Link], equal: bool) -> list[str]:
    prominent = sum(not link.minor for link in links)
    shares = ", with the donor’s share" * any(link.share is not None for link in links)
    undirected = [link.both_ways for link in links]
    resampled = any(k.event and k.event.probability != k.support for k in links)
    measure = "Bootstrap stability, which is no test," if resampled else "Support"
    sentences = {
        "Curves that meet in a dot lead to a lineage from its several parents.": equal,
        f"Arrows run from donor to recipient{shares}.": not (equal or all(undirected)),
        "An arrow with two heads has no known direction.": any(undirected),
        "An arrow from a ring has a donor outside the data.": any(k.source is None for k in links),
        f"{measure} is in brackets, in percent; weaker events are fainter.": any(
            link.support is not None for link in links
        ),
        "Events in grey are unsupported.": any(link.unsupported for link in links),
        f"The {prominent} strongest of {len(links):,} arrows stand out.": prominent < len(links),
    }
    return [sentence for sentence, applies in sentences.items() if applies]


def _add_label(placer: Placer, link: Link, curve: Points, size: float) -> None:
    label = Label(_text(link), 0, size, "middle", colour=_colour(link), tags=_tags(link))
    if link.source is None and placer.place_if_free(replace(label, at=curve[0] - 4, anchor="end")):
        return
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
