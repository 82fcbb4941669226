"""Delta scores (Holland et al. 2002) and Q-residuals (Gray et al. 2010).

With a quartet's three pair sums m1 >= m2 >= m3, delta is (m1 - m2) / (m1 - m3), and the
Q-residual is (m1 - m2)^2 on distances scaled to a mean of 1. A taxon's score is its quartets' mean.
"""

from math import comb

import numpy as np

from retiphy import Context, DistanceMatrix, Table
from retiphy.plugins.splits import DeltaOptions
from retiphy.toolkit import Floats, Ints, in_threads, listing
from retiphy.toolkit.kernels import kernel

_ROUNDING = 1e-12  # Pair sums this close are equal, as in a star, whose delta is 0.
_QUARTETS_A_TASK = 2**22
_VERDICTS = (
    (1e-9, "fit a tree exactly"),
    (0.15, "are strongly tree-like"),
    (0.3, "are mostly tree-like, with some conflicting signal"),
    (0.4, "are only weakly tree-like"),
    (np.inf, "are hardly tree-like"),
)


def delta(distances: DistanceMatrix, options: DeltaOptions, context: Context) -> Table:
    n = len(distances.taxa)
    matrix = distances.matrix / (distances.matrix.max() or 1.0)
    if n <= options.exact_up_to or comb(n - 1, 3) <= options.samples:
        deltas, residuals = _exact(matrix, context.threads)
    else:
        deltas, residuals = _sampled(matrix, options.samples, context)
        context.note(
            f"Delta scores are estimated from about {options.samples:,} random quartets a taxon; "
            f"their standard error is at most {0.5 / options.samples**0.5:.1g}."
        )
    residuals /= (matrix.sum() / (n * (n - 1)) or 1.0) ** 2
    if matrix.any():
        context.finding(_verdict(distances.taxa, deltas))
    else:
        context.finding("All distances are zero, so there is no signal for or against a tree.")
    scores = zip(distances.taxa, deltas.tolist(), residuals.tolist(), strict=True)
    return Table(tuple({"taxon": taxon, "delta": d, "q_residual": q} for taxon, d, q in scores))


def _verdict(taxa: tuple[str, ...], deltas: Floats) -> str:
    mean = float(deltas.mean())
    verdict = next(words for below, words in _VERDICTS if mean < below)
    sentence = f"The distances {verdict} (mean delta {mean:.2f}: a tree gives 0, noise about 0.5)"
    highest = np.argsort(-deltas.round(9), kind="stable")[:3]
    apart = [taxa[taxon] for taxon in highest if deltas[taxon] > max(1.15 * mean, mean + 0.02)]
    return f"{sentence}; the conflict is greatest in {listing(apart)}." if apart else f"{sentence}."


def _exact(matrix: Floats, threads: int) -> Floats:
    """Each quartet once: a task takes the triples with one lowest taxon, and all before it."""
    n = len(matrix)
    later, earlier = np.tril_indices(n, -1)

    def task(lowest: int) -> Floats:
        count = comb(n - lowest - 1, 2)
        triples = np.zeros((3, count), np.int64)
        triples[1], triples[2] = earlier[:count] + 1, later[:count] + 1
        sums = np.zeros((2, n))
        _add_quartets(matrix, triples + lowest, True, sums)
        return sums

    threads = threads if comb(n, 4) > _QUARTETS_A_TASK else 1
    return np.asarray(np.sum(in_threads(task, range(1, n - 2), threads), axis=0) / comb(n - 1, 3))


def _sampled(matrix: Floats, samples: int, context: Context) -> Floats:
    """Random triples, each with every other taxon as the fourth."""
    n = len(matrix)
    triples = np.random.default_rng(context.seed).integers(
        [[n], [n - 1], [n - 2]], size=(3, samples)
    )
    triples[1] += triples[1] >= triples[0]
    triples[2] += triples[2] >= triples[:2].min(axis=0)
    triples[2] += triples[2] >= triples[:2].max(axis=0)

    def task(some: Ints) -> Floats:
        sums = np.zeros((2, n))
        _add_quartets(matrix, np.ascontiguousarray(some), False, sums)
        return sums

    tasks = np.array_split(triples, 1 + samples * n // _QUARTETS_A_TASK, axis=1)
    sums = np.sum(in_threads(task, tasks, context.threads), axis=0)
    return np.asarray(sums / np.maximum(samples - np.bincount(triples.ravel(), minlength=n), 1))


@kernel(fastmath={"reassoc", "nnan", "nsz"})
def _add_quartets(matrix: Floats, triples: Ints, exact: bool, sums: Floats) -> None:
    """Add delta and the squared gap to the fourth taxon's sums and, if exact, to the triple's."""
    deltas, residuals = sums[0], sums[1]
    for triple in range(triples.shape[1]):
        a, b, c = triples[0, triple], triples[1, triple], triples[2, triple]
        from_a, from_b, from_c = matrix[a], matrix[b], matrix[c]
        ab, ac, bc = from_a[b], from_a[c], from_b[c]
        triple_delta = triple_residual = 0.0
        for fourth in range(a if exact else len(matrix)):
            x, y, z = ab + from_c[fourth], ac + from_b[fourth], bc + from_a[fourth]
            high, low = max(x, y), min(x, y)
            top = max(high, z)
            gap = top - max(low, min(high, z))
            counts = (gap > _ROUNDING) & (fourth != a) & (fourth != b) & (fourth != c)
            gap = gap if counts else 0.0
            score = gap / max(top - min(low, z), _ROUNDING)
            deltas[fourth] += score
            residuals[fourth] += gap * gap
            triple_delta += score
            triple_residual += gap * gap
        if exact:
            for member in (a, b, c):
                deltas[member] += triple_delta
                residuals[member] += triple_residual
