"""Tables for a person, before any terminal or page has a say."""

from collections.abc import Sequence
from typing import NamedTuple


class Stack(tuple[str, ...]):
    """A cell of several lines.

    Args:
        iterable: The lines.

    >>> Listing(["sounds"], [[Stack(["t: English", "ts: German"])]]).rows[0][0][1]
    'ts: German'
    """


class Listing(NamedTuple):
    """A table that a kind of data shows of itself. Columns that are all empty are left out.

    Args:
        header: The title of each column.
        rows: The cells: text, numbers, lists of names, or None.
        most: How many rows to print.

    >>> Listing(["taxon", "words"], [["Irish", 200]]).header
    ['taxon', 'words']
    """

    header: Sequence[str]
    rows: Sequence[Sequence[object]]
    most: int = 200
