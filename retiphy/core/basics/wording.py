"""Numbers and names in running text."""

from collections.abc import Sequence


def counted(count: int, one: str, many: str = "") -> str:
    return f"{count:,} {one if count == 1 else many or one + 's'}"


def listing(names: Sequence[str], last: str = "and", most: int = 8) -> str:
    """Names in running text: 'A, B and C', or 'A, B and 12 more'."""
    shown = [*names[: most - 1], f"{len(names) - most + 1} more"] if len(names) > most else names
    return f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)


def percent(part: float, whole: float) -> float:
    return round(100 * part / (whole or 1), 1)
