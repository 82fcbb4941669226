"""Numbers and names in running text."""

from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    """A number with its noun.

    Args:
        count: How many.
        one: The singular.
        many: The plural, unless it only adds an s.

    >>> counted(1200, "taxon", "taxa")
    '1,200 taxa'
    """
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listing(names: Sequence[str], last: str = "and", most: int = 8) -> str:
    """Names in running text.

    Args:
        names: In the order to show them.
        last: The word before the last one.
        most: Past this many, the rest are counted.

    >>> listing(["A", "B", "C", "D"], most=3)
    'A, B and 2 more'
    """
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def percent(part: float, whole: float) -> float:
    """A percentage, to one decimal place.

    Args:
        part, whole: The two amounts. Nothing of nothing is 0.

    >>> percent(1, 3)
    33.3
    """
    return round(100 * part / (whole or 1), 1)
