"""Progress and notes, on standard error."""

import os
import re
import shutil
import sys
import threading
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass, field
from time import monotonic

from retiphy.core.basics import progress

# Work that is over sooner than this is not worth a line.
_PATIENCE = 1.0
_LOG_EVERY = 15.0


def printable(text: object) -> str:
    """One line, without the control characters that a terminal would obey."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f]+", " ", str(text))


def tell(sentence: str) -> None:
    """A reader that has gone away does not stop the work."""
    try:
        print(printable(sentence), file=sys.stderr)
    except BrokenPipeError:
        os.dup2(os.open(os.devnull, os.O_WRONLY), sys.stderr.fileno())


@dataclass(eq=False)
class _Task:
    name: str
    total: int | None
    done: int = 0
    start: float = field(default_factory=monotonic)

    def advance(self, units: int) -> None:
        self.done += units

    def __str__(self) -> str:
        return f"{self.name} {self.done:,}/{self.total:,}" if self.total else self.name


class _Status:
    """One line that a terminal rewrites in place; a log gets a new one now and then."""

    def __init__(self) -> None:
        self.tasks: list[_Task] = []
        self.lock, self.over = threading.Lock(), threading.Event()
        self.logged: dict[str, float] = {}
        self.on_screen = False

    @contextmanager
    def task(self, name: str, total: int | None) -> Iterator[progress.Advance]:
        task = _Task(name, total)
        self.tasks.append(task)
        try:
            yield task.advance
        finally:
            with self.lock:
                self.tasks.remove(task)
                if self.on_screen and not self.tasks:
                    print("\r\x1b[K", end="", file=sys.stderr, flush=True)
                    self.on_screen = False

    def watch(self) -> None:
        while not self.over.wait(0.2):
            with self.lock:
                if self.tasks:
                    self._show(self.tasks[:3], monotonic())

    def _show(self, tasks: list[_Task], now: float) -> None:
        elapsed = now - tasks[0].start
        line = printable(f"{': '.join(map(str, tasks))} ... {elapsed:.0f} s")
        if sys.stderr.isatty():
            width = shutil.get_terminal_size().columns - 1
            print(f"\r\x1b[K{line[:width]}", end="", file=sys.stderr, flush=True)
            self.on_screen = True
        elif elapsed > _PATIENCE and now > self.logged.get(tasks[0].name, 0):
            self.logged[tasks[0].name] = now + _LOG_EVERY
            tell(line)


@contextmanager
def showing_progress() -> Iterator[None]:
    status = _Status()
    progress.displays.append(status.task)
    threading.Thread(target=status.watch, daemon=True).start()
    try:
        yield
    finally:
        status.over.set()
        progress.displays.remove(status.task)
