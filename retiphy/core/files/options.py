"""What a user can tell the readers and the writers."""

from dataclasses import dataclass
from typing import Literal

from retiphy.core.basics.options import option


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = option(None, "The input's format, if its content does not tell.")
    encoding: str = option("utf-8-sig", "The input's text encoding, such as cp1252 or utf-16.")


@dataclass(frozen=True)
class DrawOptions:
    """What the user asks of a figure. Every writer gets them.

    Args:
        layout: "auto", "map", or one of the kind's `layouts`.
        lengths: Whether to draw edges to scale; None for where that has meaning.
        support: Whether to show the support of branches and splits.
        unsupported: Whether to draw a network's unsupported events beside its others.
        tree: The trees of a set to draw, by name or else by number.
        title: A heading.
        dpi: A PNG file's pixels per inch.

    >>> DrawOptions(layout="circular").dpi
    300
    """

    layout: Literal["auto", "rectangular", "circular", "unrooted", "outline", "map"] = option(
        "auto", "An outline is a split network's boundary. A map needs coordinates."
    )
    lengths: bool | None = option(None, "Draw edges to scale. By default, where that has meaning.")
    support: bool = option(True, "Show the support of branches and splits.")
    unsupported: bool = option(False, "Draw a network's unsupported events too.")
    tree: tuple[str, ...] = option((), "The trees of a set to draw, by name or else by number.")
    title: str | None = option(None, "A heading for the figure.")
    dpi: int = option(300, "A PNG file's pixels per inch.", min=10, max=2400)
