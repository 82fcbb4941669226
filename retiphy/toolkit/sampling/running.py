"""Running chains until they agree."""

from pathlib import Path
from time import monotonic

from retiphy import Context
from retiphy.toolkit.likelihood._packing import Packed, pack
from retiphy.toolkit.sampling._draws import joined, sliced
from retiphy.toolkit.sampling._run import CHAINS, Run, fingerprint_of
from retiphy.toolkit.sampling.diagnostics import scale_reduction
from retiphy.toolkit.sampling.posterior import Posterior
from retiphy.toolkit.sampling.results import Sample

_FIRST_LEG = 50
_SHORTEST_RUN = 800
_BURN_INS = 0.1, 0.3, 0.5
_TELLTALES, _SETTLED = ("likelihood", "prior", "root_age"), 1.02
# These are in estimated seconds of one core, so that no result depends on a clock.
_LONGEST_LEG = 3.0
_CHEAP = 2.0
_BUDGET = 3600.0
_SECONDS_BETWEEN_CHECKPOINTS = 20.0


def sample(
    posterior: Posterior,
    context: Context,
    effective: float = 200,
    most_sweeps: int | None = None,
    checkpoint: Path | None = None,
) -> Sample:
    """Run four chains until they have converged or the budget is spent.

    Which of the two it was, `convergence.shortfalls(effective)` of the result tells. The result
    depends on the seed, but not on threads, a Dask cluster or interruptions.

    Args:
        posterior: What to sample.
        context: Gives the seed, and the threads or the cluster.
        effective: The effective sample size that every traced quantity must reach.
        most_sweeps: The budget of each chain. By default, about an hour of one core in all.
        checkpoint: A file in which the run is saved as it goes, and from which it resumes.

    >>> from retiphy import CharacterMatrix
    >>> from retiphy.toolkit.likelihood import Sites
    >>> from retiphy.toolkit.sampling import Model
    >>> matrix = CharacterMatrix([[1, 0] * 9, [1, 0] * 9, [0, 1] * 9], taxa=("a", "b", "c"))
    >>> drawn = sample(Posterior(matrix.taxa, Sites.of(matrix), Model(relaxed=False)), Context())
    >>> drawn.convergence.shortfalls(200), len(drawn.trace["likelihood"])
    ([], 4)
    """
    packed, fingerprint = pack(posterior.sites), fingerprint_of(posterior, context.seed)
    if checkpoint and checkpoint.exists():
        run = Run.read(checkpoint, fingerprint)
    else:
        run = Run.start(posterior, context.seed)
    seconds = _seconds_a_sweep(posterior, packed)
    # A short run can pass by luck, having missed a rare change of shape. So where sweeps are
    # cheap, a tree with more shapes to try gets more of them.
    first_check = max(_SHORTEST_RUN, min(8 * len(posterior.taxa) ** 2, _CHEAP / seconds))
    most_sweeps = most_sweeps or max(_SHORTEST_RUN, int(_BUDGET / CHAINS / seconds))
    saved, saved_at, status = run, monotonic(), "the first check is still to come"
    try:
        while True:
            if run.sweeps >= min(first_check, most_sweeps):
                kept = _after_burn_in(run, posterior)
                faults = kept.convergence.shortfalls(effective)
                if not faults or run.sweeps >= most_sweeps:
                    return kept
                status = faults[0]
            leg = max(min(run.sweeps, _SHORTEST_RUN), run.sweeps // 4)
            leg = min(max(leg, _FIRST_LEG), max(_FIRST_LEG, int(_LONGEST_LEG / seconds)))
            with context.progress(f"sweep {run.sweeps:,}: {status}"):
                run = run.extended(leg, posterior, packed, context)
            if checkpoint and monotonic() > saved_at + _SECONDS_BETWEEN_CHECKPOINTS:
                context.save(checkpoint, run.to_bytes(fingerprint))
                saved, saved_at = run, monotonic()
    finally:
        if checkpoint and saved is not run:
            context.save(checkpoint, run.to_bytes(fingerprint))


def _seconds_a_sweep(posterior: Posterior, packed: Packed) -> float:
    taxa, rows = len(posterior.taxa), len(packed.weights) + 2 * len(packed.blocks)
    return taxa * (3e-6 + 1e-7 * taxa + 4e-7 * rows * (not posterior.prior_only))


def _after_burn_in(run: Run, posterior: Posterior) -> Sample:
    """With the shortest burn-in after which the chains' scores agree, or else the longest."""
    for share in _BURN_INS:
        half = int(len(run.draws[0].age) * (1 - share) / 2)
        draws = joined([sliced(own, slice(-2 * half, None)) for own in run.draws])
        kept = Sample(posterior, draws, CHAINS, run.sweeps, share)
        if all(scale_reduction(kept.trace[name]) < _SETTLED for name in _TELLTALES):
            break
    return kept
