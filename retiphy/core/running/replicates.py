"""Independent replicates, on this machine's cores or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from functools import partial
from time import perf_counter
from typing import TypeVar

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.progress import progress
from retiphy.core.basics.threads import in_threads
from retiphy.core.running.environment import Environment

Item = TypeVar("Item")
Outcome = TypeVar("Outcome")

# Starting worker processes takes a second or two, so shorter work stays in threads.
_WORTH_PROCESSES = 6.0
_BATCH_SECONDS = 0.25
_GROWTH, _PROBE = 8, 64


def replicate(
    work: Callable[[Environment, range], list[Outcome]], count: int, context: Environment, task: str
) -> list[Outcome]:
    """The outcomes of independent replicates, in order, from the user's cores or cluster.

    Args:
        work: `work(context, batch)` gives a list with an outcome for each number in a range. An
            outcome must depend on its number and the seed alone, since batches vary with speed.
        count: How many, numbered from 0.
        context: The method's.
        task: What the terminal calls the work.

    >>> replicate(lambda context, batch: [n * n for n in batch], 4, Context(), "squaring")
    [0, 1, 4, 9]
    """
    outcomes: list[Outcome] = []
    with progress(task, count) as advance:
        # Growing batches load the kernels, outweigh any cost of setting up, and give the pace.
        size, seconds = 1, 0.0
        while len(outcomes) < count:
            batch, start = range(len(outcomes), count)[:size], perf_counter()
            outcomes += work(context, batch)
            seconds = (perf_counter() - start) / len(batch)
            advance(len(batch))
            size = min(int(_BATCH_SECONDS / (seconds + 1e-6)), _GROWTH * len(batch)) or 1
            if len(outcomes) > 1 and (size < 4 * len(batch) or len(batch) >= _PROBE):
                break
        rest = range(len(outcomes), count)
        size = max(1, min(int(_BATCH_SECONDS / (seconds + 1e-6)), len(rest) // context.threads))
        batches = [rest[start : start + size] for start in range(0, len(rest), size)]
        for done in _spread(work, batches, context, seconds * len(rest)):
            outcomes += done
            advance(len(done))
    return outcomes


def in_parallel(
    work: Callable[[Item], Outcome], items: Sequence[Item], context: Environment
) -> list[Outcome]:
    """`work` on each of a few long jobs, in their order: in threads, or on the user's cluster.

    Args:
        work: It should spend its time in kernels, which release the interpreter's lock.
        items: One for each job.
        context: Gives the number of threads, or the Dask scheduler.

    >>> in_parallel(abs, [-1, 2], Context(threads=2))
    [1, 2]
    """
    if not context.scheduler:
        return in_threads(work, items, context.threads)
    from joblib import Parallel, delayed

    with _cluster(context.scheduler):
        return list(Parallel(batch_size=1)(delayed(partial(work, item))() for item in items))


def _spread(
    work: Callable[[Environment, range], list[Outcome]],
    batches: list[range],
    context: Environment,
    seconds: float,
) -> Iterator[list[Outcome]]:
    if not context.scheduler and (context.threads == 1 or seconds < _BATCH_SECONDS):
        yield from (work(context, batch) for batch in batches)
        return
    from joblib import Parallel, delayed, parallel_config

    # The data go inside the function: Dask would scatter arguments, and lose them with a worker.
    job = delayed(partial(_with_context, context.on_one_thread(), work))
    backend = "loky" if seconds > _WORTH_PROCESSES else "threading"
    with (
        _cluster(context.scheduler)
        if context.scheduler
        else parallel_config(backend, n_jobs=context.threads)
    ):
        yield from Parallel(return_as="generator", batch_size=1)(map(job, batches))


def _with_context(
    context: Environment, work: Callable[[Environment, range], list[Outcome]], batch: range
) -> list[Outcome]:
    """The context is unpickled first, which loads any plugin files that `work` refers to."""
    return work(context, batch)


@contextmanager
def _cluster(address: str) -> Iterator[None]:
    from joblib import parallel_config

    try:
        from distributed import Client
    except ImportError:
        raise InputError("--scheduler needs retiphy's `dask` extra") from None
    try:
        client = Client(address, timeout=10)
    except (OSError, ValueError) as error:
        raise InputError(f"no Dask scheduler answers at {address}: {error}") from None
    with client, parallel_config("dask", client=client, n_jobs=-1):
        yield
