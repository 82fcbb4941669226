"""Long work announces itself here; the command line shows it, and a library call stays quiet."""

from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, ExitStack, contextmanager

Advance = Callable[[int], None]
Display = Callable[[str, int | None], AbstractContextManager[Advance]]

displays: list[Display] = []


@contextmanager
def progress(task: str, total: int | None = None) -> Iterator[Advance]:
    """Mark a stretch of work. Call what this yields with the number of units just finished.

    Args:
        task: What the terminal calls it.
        total: How many units it has, if that is known.

    >>> with progress("aligning", 2) as advance:
    ...     advance(2)
    """
    with ExitStack() as stack:
        bars = [stack.enter_context(display(task, total)) for display in displays]

        def advance(units: int) -> None:
            for bar in bars:
                bar(units)

        yield advance
