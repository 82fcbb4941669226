"""Threads over kernels, which release the interpreter's lock."""

import os
from collections.abc import Callable, Iterable
from concurrent.futures import ThreadPoolExecutor
from typing import TypeVar

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")


def available_cores() -> int:
    return len(os.sched_getaffinity(0)) if hasattr(os, "sched_getaffinity") else os.cpu_count() or 1


def in_threads(
    work: Callable[[Item], Outcome], items: Iterable[Item], threads: int
) -> list[Outcome]:
    """`work` on each item, in the items' order. An error or Ctrl-C drops the items not begun.

    Args:
        work: A function of one item. It gains from threads only inside kernels or NumPy.
        items: What to work on.
        threads: The most to use.

    >>> in_threads(len, ["Irish", "Manx"], 2)
    [5, 4]
    """
    if threads <= 1:
        return [work(item) for item in items]
    pool = ThreadPoolExecutor(threads)
    try:
        return list(pool.map(work, items))
    finally:
        pool.shutdown(cancel_futures=True)
