"""A model of a dated tree, and its priors."""

from dataclasses import dataclass, replace
from math import exp, inf, log, sqrt
from typing import Literal, Self

# A normal or log-normal density is cut off this many standard deviations from its center.
REACH = 6.0


@dataclass(frozen=True)
class Density:
    """A distribution on positive numbers, cut off at `low` and `high`.

    Args:
        family: Its shape. A uniform one with `low == high` is a single value.
        low: The least value.
        high: The greatest value.
        center: The mean. For a log-normal, it is the mean of the logarithm; for an inverse
            exponential, one over the mean of the inverse.
        sd: The standard deviation; for a log-normal, that of the logarithm.
        offset: Added to a log-normal.

    >>> Density.normal(1000, 50).low, Density(low=800, high=1200).typical
    (700.0, 1000.0)
    """

    family: Literal["uniform", "exponential", "inverse-exponential", "normal", "lognormal"] = (
        "uniform"
    )
    low: float = 0.0
    high: float = inf
    center: float = 0.0
    sd: float = 0.0
    offset: float = 0.0

    @classmethod
    def normal(cls, mean: float, sd: float) -> Self:
        """Without the part below 0."""
        return cls("normal", max(0.0, mean - REACH * sd), mean + REACH * sd, mean, sd)

    @classmethod
    def lognormal(cls, center: float, sd: float, offset: float = 0.0) -> Self:
        """`offset` plus the exponential of a normal."""
        low, high = (offset + exp(center + reach * sd) for reach in (-REACH, REACH))
        return cls("lognormal", low, high, center, sd, offset)

    @property
    def is_exact(self) -> bool:
        """Whether it allows only one value."""
        return self.low == self.high

    @property
    def typical(self) -> float:
        """A value in its bulk."""
        if self.family == "uniform":
            return (self.low + self.high) / 2 if self.high < inf else 1.25 * self.low
        return self.offset + exp(self.center) if self.family == "lognormal" else self.center

    @property
    def looseness(self) -> float:
        """Its spread, as a share of a typical value."""
        if self.is_exact or self.typical <= 0:
            return 0.0 if self.is_exact else inf
        if self.family == "uniform":
            return (self.high - self.low) / sqrt(12) / self.typical
        return self.sd * (exp(self.center) if self.family == "lognormal" else 1) / self.typical

    def shifted(self, by: float) -> Self:
        """The distribution of such a value plus `by`."""
        moved = replace(self, low=self.low + by, high=self.high + by)
        if self.family == "lognormal":
            return replace(moved, offset=self.offset + by)
        return replace(moved, center=self.center + by)

    def scaled(self, factor: float) -> Self:
        """The distribution of `factor` times such a value."""
        moved = replace(self, low=self.low * factor, high=self.high * factor)
        if self.family == "lognormal":
            return replace(moved, center=self.center + log(factor), offset=self.offset * factor)
        return replace(moved, center=self.center * factor, sd=self.sd * factor)


_BROAD = Density.lognormal(0.0, 3.0)


@dataclass(frozen=True)
class Priors:
    """The priors of the parameters. Time is in units of the oldest calibration.

    That of the clock rate is nearly flat. That of the birth rate makes the Yule prior nearly flat
    in the scale of time, so that a single calibration keeps its own density.

    Args:
        presence: The share of time for which a character is present.
        slow_rate: The covarion's slow rate, as a share of the fast one.
        switch_rate: The rate of switching between the two.
        clock_rate: The mean rate of change.
        clock_spread: The standard deviation of the branches' log rates.
        meaning_spread: That of the meanings' log rates.
        birth_rate: The rate at which lineages split, under the Yule prior.
        population: The coalescent's population size.

    >>> Priors().clock_spread.family
    'exponential'
    """

    presence: Density = Density(low=1e-4, high=1 - 1e-4)
    slow_rate: Density = Density(low=1e-4, high=1.0)
    switch_rate: Density = Density("exponential", low=1e-4, center=1.0)
    clock_rate: Density = Density("exponential", center=10.0)
    clock_spread: Density = Density("exponential", center=1 / 3)
    meaning_spread: Density = Density("exponential", center=1.0)
    birth_rate: Density = Density("inverse-exponential", center=0.1)
    population: Density = _BROAD


@dataclass(frozen=True)
class Model:
    """Which parts a model has. Meanings have rates of their own if the sites have rate classes.

    Args:
        covarion: Characters switch between a slow and a fast mode; else there is one mode.
        relaxed: Each branch has its own rate; else the clock is strict.
        coalescent: The tree prior is the coalescent, which allows ancient taxa; else it is Yule's.
        priors: Of the parameters.

    >>> Model(relaxed=False).covarion
    True
    """

    covarion: bool = True
    relaxed: bool = True
    coalescent: bool = False
    priors: Priors = Priors()
