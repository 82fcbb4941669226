"""Figures with their standard errors."""

from collections.abc import Callable, Mapping, Sequence
from math import isfinite, sqrt
from statistics import fmean, pvariance
from typing import Any, NamedTuple

Figures = Mapping[str, float | None]
# More units than this are left out a block at a time.
_MOST_BLOCKS = 50


class Estimate(NamedTuple):
    value: float
    # The standard error; None if the data do not give one.
    error: float | None = None

    def __str__(self) -> str:
        is_fine = 0 < abs(self.value) < 0.1 or 0 < (self.error or 0) < 0.01
        digits = 0 if self.value >= 100 else 3 if is_fine else 2
        error = "" if self.error is None else f" ±{self.error:.{digits}f}"
        return f"{self.value:.{digits}f}{error}"


def averages(observations: Sequence[Figures]) -> Figures:
    values: dict[str, list[float]] = {}
    for observation in observations:
        for name, value in observation.items():
            if _is_number(value):
                values.setdefault(name, []).append(float(value or 0))
    return {name: fmean(listed) for name, listed in values.items()}


def jackknife(
    sets: Sequence[Sequence[Any]], summarise: Callable[[Sequence[Any]], Figures]
) -> dict[str, Estimate]:
    """Each data set is left out in turn or, if there is just one, each of its observations."""
    sets = [observations for observations in sets if observations]
    if not sets:
        return {}
    units = sets if len(sets) > 1 else [[observation] for observation in sets[0]]
    blocks = min(len(units), _MOST_BLOCKS)

    def without(block: int | None) -> Figures:
        return summarise([o for i, unit in enumerate(units) if i % blocks != block for o in unit])

    partial = [without(block) for block in range(blocks)] if blocks > 1 else []
    return {
        name: Estimate(float(value or 0), _error([figures.get(name) for figures in partial]))
        for name, value in without(None).items()
        if _is_number(value)
    }


def _error(values: Sequence[float | None]) -> float | None:
    if not values or not all(map(_is_number, values)):
        return None
    return sqrt((len(values) - 1) * pvariance([float(value or 0) for value in values]))


def _is_number(value: float | None) -> bool:
    return value is not None and isfinite(value)
