"""Numbers and names in running text."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from contextvars import ContextVar

# For a text such as "A, B and 12 more", each list that it has stood for.
FullLists = dict[str, set[tuple[str, ...]]]
_full_lists: ContextVar[FullLists | None] = ContextVar("full_lists", default=None)


@contextmanager
def keeping_full_lists() -> Iterator[FullLists]:
    """Collect every list that is shortened meanwhile, so that a report can open it.

    >>> with keeping_full_lists() as kept:
    ...     text = listing(["A", "B", "C"], most=2)
    >>> kept
    {'A and 2 more': {('A', 'B', 'C')}}
    """
    kept = _full_lists.get()
    token = _full_lists.set(kept := {} if kept is None else kept)
    try:
        yield kept
    finally:
        _full_lists.reset(token)


def shortened(text: str, names: Sequence[str]) -> str:
    """A text that a reader of the report can open, to see the names that it stands for.

    Args:
        text: As it is to appear in a note or a finding.
        names: In full.

    >>> shortened("2 taxa", ["A", "B"])
    '2 taxa'
    """
    if (kept := _full_lists.get()) is not None:
        kept.setdefault(text, set()).add(tuple(names))
    return text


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
    text = f"{', '.join(shown[:-1])} {last} {shown[-1]}" if len(shown) > 1 else "".join(shown)
    return shortened(text, names) if len(names) > most else text


def percent(part: float, whole: float) -> float:
    """A percentage, to one decimal place.

    Args:
        part, whole: The two amounts. Nothing of nothing is 0.

    >>> percent(1, 3)
    33.3
    """
    return round(100 * part / (whole or 1), 1)
