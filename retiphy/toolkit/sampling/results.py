"""Draws from a posterior, from several chains."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from retiphy import Tree
from retiphy.toolkit import Floats
from retiphy.toolkit.likelihood import Substitution
from retiphy.toolkit.sampling._draws import SCORES, Draws
from retiphy.toolkit.sampling._state import PARAMETERS
from retiphy.toolkit.sampling.diagnostics import clade_error, effective_size, scale_reduction
from retiphy.toolkit.sampling.posterior import Posterior


class Draw(NamedTuple):
    """One state of a chain.

    Args:
        tree: With lengths in time, and the annotation "age".
        changes: The same tree, with lengths in expected changes.
        parameters: Their values, by name.
        substitution: The model that those give.
        meaning_rates: The rate of each class of sites.

    >>> Draw._fields[:2]
    ('tree', 'changes')
    """

    tree: Tree
    changes: Tree
    parameters: Mapping[str, float]
    substitution: Substitution
    meaning_rates: Floats


class Convergence(NamedTuple):
    """How well the chains have mixed.

    Args:
        effective: The effective sample size of each traced quantity that varies.
        r_hat: The R-hat of each.
        clade_error: The largest standard error of a clade's probability.

    >>> Convergence({"root_age": 900.0}, {"root_age": 1.2}, 0.01).shortfalls(200)
    ['the chains disagree on root_age (R-hat 1.200, wanted under 1.020)']
    """

    effective: Mapping[str, float]
    r_hat: Mapping[str, float]
    clade_error: float

    def shortfalls(self, wanted: float) -> list[str]:
        """What is worse than `wanted` independent draws would make it, in words."""
        slowest = min(self.effective, key=self.effective.__getitem__)
        furthest = max(self.r_hat, key=self.r_hat.__getitem__)
        size, r_hat = self.effective[slowest], self.r_hat[furthest]
        most_r_hat, most_error = 1 + max(0.01, 4 / wanted), 0.5 / wanted**0.5
        faults = []
        if size < wanted:
            faults.append(f"{slowest} has {size:,.0f} effective samples of the {wanted:,} wanted")
        if r_hat > most_r_hat:
            figures = f"R-hat {r_hat:.3f}, wanted under {most_r_hat:.3f}"
            faults.append(f"the chains disagree on {furthest} ({figures})")
        if self.clade_error > most_error:
            figures = f"{self.clade_error:.3f} (wanted under {most_error:.3f})"
            faults.append(f"a clade's probability has a standard error of {figures}")
        return faults


@dataclass(frozen=True, eq=False)
class Sample:
    """What `sample` gives: the draws that are kept after burn-in, chain after chain.

    Args:
        posterior: What was sampled.
        draws: The arrays. Use `trace`, `draw` and `summary_tree` to read them.
        chains: How many there were.
        sweeps: The length of each.
        burn_in: The share of each that was dropped.

    >>> from retiphy.toolkit.sampling import Sample
    >>> [name for name in ("trace", "draw", "convergence") if hasattr(Sample, name)]
    ['trace', 'draw', 'convergence']
    """

    posterior: Posterior
    draws: Draws
    chains: int
    sweeps: int
    burn_in: float

    def __len__(self) -> int:
        return len(self.draws.age)

    @cached_property
    def trace(self) -> dict[str, Floats]:
        """Each scalar, as an array of chains by draws."""
        draws, posterior = self.draws, self.posterior
        scores = dict(zip(SCORES, draws.scores.T, strict=True))
        columns = {"posterior": scores["likelihood"] + scores["prior"], **scores}
        columns["root_age"] = draws.age[:, -1]
        columns |= {name: draws.values[:, PARAMETERS.index(name)] for name in posterior.parameters}
        for row, ages in zip(posterior.constraints, draws.calibrated.T, strict=True):
            if row.age and len(row.taxa) < len(posterior.taxa):
                title = posterior.title(row)
                while not np.array_equal(columns.setdefault(title, ages), ages):
                    title += "'"
        return {name: column.reshape(self.chains, -1) for name, column in columns.items()}

    @cached_property
    def convergence(self) -> Convergence:
        """Of every traced quantity, and of the clades."""
        varying = {name: values for name, values in self.trace.items() if np.ptp(values)}
        inner = self.draws.clade[:, len(self.posterior.taxa) :]
        return Convergence(
            {name: effective_size(values) for name, values in varying.items()},
            {name: scale_reduction(values) for name, values in varying.items()},
            clade_error(inner.reshape(2 * self.chains, -1, inner.shape[1])),
        )

    def spaced(self, most: int) -> list[int]:
        """The positions of up to this many draws, evenly spaced."""
        return np.linspace(0, len(self) - 1, min(most, len(self))).round().astype(int).tolist()  # type: ignore[no-any-return]

    def draw(self, position: int) -> Draw:
        """The draw at this position, counting through the chains."""
        draws, taxa = self.draws, self.posterior.taxa
        values = dict(zip(PARAMETERS, draws.values[position].tolist(), strict=True))
        # By age, every node comes before its parent.
        order = np.append(
            np.arange(len(taxa)), len(taxa) + draws.age[position, len(taxa) :].argsort()
        )
        parent = np.append(order.argsort()[draws.parent[position, order[:-1]]], -1)
        ages = draws.age[position, order]
        durations = np.append(ages[parent[:-1]] - ages[:-1], np.nan)
        tree = Tree(parent, durations, rooted=True, taxa=taxa)
        changes = draws.length[position, order] if values["clock_spread"] else None
        rates = np.exp(draws.meaning_rates[position].astype(float))
        return Draw(
            replace(tree, annotations={"age": dict(enumerate(ages.tolist()))}),
            replace(tree, length=durations * values["clock_rate"] if changes is None else changes),
            {name: values[name] for name in self.posterior.parameters},
            Substitution(values["presence"], values["slow_rate"], values["switch_rate"]),
            rates if len(rates) else np.ones(1),
        )
