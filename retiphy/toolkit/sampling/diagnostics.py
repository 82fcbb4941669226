"""Whether chains have mixed. The statistics are those of Vehtari et al. (2021)."""

from functools import lru_cache
from statistics import NormalDist

import numpy as np
from numpy.typing import ArrayLike

from retiphy.toolkit import Floats


def effective_size(chains: ArrayLike) -> float:
    """How many independent draws would be as informative: the bulk ESS.

    Args:
        chains: Draws of one quantity, a row for each chain.

    >>> draws = np.random.default_rng(1).normal(size=(4, 500))
    >>> effective_size(draws) > 1500 > 300 > effective_size(draws.repeat(10, axis=1)[:, :500])
    True
    """
    halves = _normal_scores(_split(chains))
    length = halves.shape[1]
    centered = halves - halves.mean(axis=1, keepdims=True)
    power = np.abs(np.fft.rfft(centered, 1 << (2 * length).bit_length())) ** 2
    covariance = np.fft.irfft(power.mean(axis=0))[:length] / length
    within, pooled = _variances(halves)
    if pooled == 0:
        return float(halves.size)
    correlation = 1 - (within - covariance) / pooled
    correlation[0] = 1
    # Geyer's rule: the sums of pairs of lags, for as long as they are positive, made to decrease.
    pairs = correlation[: length // 2 * 2].reshape(-1, 2).sum(axis=1)
    time = 2 * np.minimum.accumulate(pairs).clip(0).sum() - 1
    return float(halves.size / max(time, 1 / np.log10(halves.size)))


def scale_reduction(chains: ArrayLike) -> float:
    """R-hat, which is near 1 if the halves of all chains agree in location and in spread.

    Args:
        chains: Draws of one quantity, a row for each chain.

    >>> draws = np.random.default_rng(1).normal(size=(2, 5000))
    >>> round(scale_reduction(draws), 2), round(scale_reduction(draws + [[0], [1]]), 1)
    (1.0, 1.2)
    """
    halves, worst = _split(chains), 0.0
    for values in (halves, np.abs(halves - np.median(halves))):
        within, pooled = _variances(_normal_scores(values))
        worst = max(worst, (pooled / within if within else np.inf) if pooled else 1.0)
    return float(np.sqrt(worst))


def clade_error(clades: ArrayLike) -> float:
    """The largest standard error of a clade's probability, judged by how the chains differ.

    Args:
        clades: A number for each clade, by chain, draw and node.

    >>> clade_error([[[7], [7]], [[7], [8]]])
    0.25
    """
    clades = np.asarray(clades)
    found = [np.unique(chain, return_counts=True) for chain in clades]
    every = np.unique(np.concatenate([names for names, _ in found]))
    shares = np.zeros((len(clades), len(every)))
    for row, (names, counts) in zip(shares, found, strict=True):
        row[np.searchsorted(every, names)] = counts / clades.shape[1]
    return float(np.sqrt(shares.var(axis=0, ddof=1).max() / len(clades)))


def _split(chains: ArrayLike) -> Floats:
    chains = np.asarray(chains, float)
    half = chains.shape[1] // 2
    return np.vstack([chains[:, :half], chains[:, -half:]])


def _variances(chains: Floats) -> tuple[float, float]:
    within, length = chains.var(axis=1, ddof=1).mean(), chains.shape[1]
    return within, within * (length - 1) / length + chains.mean(axis=1).var(ddof=1)


def _normal_scores(values: Floats) -> Floats:
    _, place, counts = np.unique(values, return_inverse=True, return_counts=True)
    if len(counts) == 1:
        return np.zeros(values.shape)
    ranks = counts.cumsum() - (counts + 1) / 2
    return np.asarray(np.interp(ranks, np.arange(values.size), _quantiles(values.size))[place])


@lru_cache(maxsize=4)
def _quantiles(count: int) -> Floats:
    return np.array(
        [NormalDist().inv_cdf((rank + 5 / 8) / (count + 1 / 4)) for rank in range(count)]
    )
