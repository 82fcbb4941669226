"""How much room a piece of text takes, known without a renderer."""

import re
from functools import cache, lru_cache
from importlib.util import find_spec
from pathlib import Path
from typing import NamedTuple

from PIL import ImageFont

__all__ = ["measure", "name_size"]

FAMILY = "DejaVu Sans"
"""Ships with Matplotlib and covers IPA. Its substitutes, Arial and Helvetica, are narrower."""

_UNITS = 256
_ASCENT, _DESCENT = 0.94, 0.25
_SUBSTITUTE_WIDTH = 1.2
_SLACK = 1.02
_UNPRINTABLE = re.compile("[\x00-\x1f\x7f-\x9f\u2028\u2029\ud800-\udfff\ufffe\uffff]")


class Extent(NamedTuple):
    """Width, and reach above and below the baseline, at font size 1."""

    width: float
    ascent: float
    descent: float


def name_size(taxa: int) -> float:
    """The font size of taxon names, in points.

    Args:
        taxa: How many the figure shows.

    >>> name_size(30)
    8.0
    """
    return 9.0 if taxa <= 20 else 8.0 if taxa <= 45 else 7.0


def printable(text: str) -> str:
    """The text on one line, without the characters that XML forbids."""
    return _UNPRINTABLE.sub(" ", text)


@lru_cache(maxsize=65536)
def measure(text: str) -> Extent:
    """The `width`, `ascent` and `descent` of text at font size 1, stacked accents included.

    Args:
        text: One line.

    >>> measure("Welsh").width > measure("Irish").width
    True
    """
    text = printable(text)
    width = _SLACK * sum(map(_advance, text))
    if text.isascii():
        return Extent(width, _ASCENT, _DESCENT)
    _, top, _, bottom = _font().getbbox(text, anchor="ls")
    return Extent(width, max(_ASCENT, 0.1 - top / _UNITS), max(_DESCENT, bottom / _UNITS))


@cache
def is_covered(letter: str) -> bool:
    """Whether the font has the letter; if not, it draws the same box as for a non-character."""
    return letter.isascii() or bytes(_font().getmask(letter)) != _missing_glyph()


@cache
def _advance(letter: str) -> float:
    return _font().getlength(letter) / _UNITS if is_covered(letter) else _SUBSTITUTE_WIDTH


@cache
def _missing_glyph() -> bytes:
    return bytes(_font().getmask("\U0010ffff"))


@cache
def _font() -> ImageFont.FreeTypeFont:
    # Importing Matplotlib to ask for its data folder would cost more than all the drawing.
    package = find_spec("matplotlib")
    assert package is not None and package.origin is not None
    path = Path(package.origin).parent / "mpl-data" / "fonts" / "ttf" / "DejaVuSans.ttf"
    return ImageFont.truetype(str(path) if path.exists() else path.name, _UNITS)
