"""The test: does any one more flow explain what a history leaves over, beyond chance?

Each block gives each candidate a score, whose mean is 0 if the history is right. The largest z
among all candidates is held against the largest z's when the blocks' signs are drawn at random.
"""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy.linalg import orth
from scipy.special import ndtr

from retiphy.plugins.networks.gene_flow.contrasts import Whitening
from retiphy.plugins.networks.gene_flow.fitting import Fit, Fitter, separated
from retiphy.plugins.networks.gene_flow.history import Flow
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, Ints


@dataclass(frozen=True)
class Verdict:
    # The best donor for each recipient, strongest first.
    candidates: list[Flow]
    z: float
    p: float


class Candidates(NamedTuple):
    """For one recipient: each candidate's donor as an edge, scores[candidate, block], and what is
    taken off its z."""

    donors: Ints
    scores: NDArray[np.float32]
    handicaps: Floats


class Scan:
    def __init__(self, fitter: Fitter, fit: Fit) -> None:
        self.fitter, self.history = fitter, fit.history
        self.clades = list(fit.history.parent)
        weights = fitter.all_weights(fit)
        lengths = np.array([weights[fit.history.split(clade)] for clade in self.clades])
        self.lengths = (lengths / (lengths.mean() or 1) + 0.02).astype(np.float32)
        self.holds = np.array([[a & b == b for a in self.clades] for b in self.clades])
        residuals = _residuals(fitter, fit)
        # Measured from 0 rather than from their mean, so that no change of signs alters it.
        whiten = Whitening(residuals, fitter.least_variance)
        used = [split for split, weight in fit.weights.items() if weight > 0]
        splits, white = fitter.contrasts.of_splits(used or list(fit.weights)), whiten(residuals)
        # Saturation at a bound may stay there, or leave it once a flow no longer hides it.
        fitted = [np.vstack([splits, fitter.plain_slope])] if fitter.most_saturation else []
        fitted += [] if fitter.is_free(fit.saturation) else [splits]
        bases = (orth(whiten(rows).T, rcond=1e-9) for rows in fitted)
        left = [whiten.transposed(white - white @ basis @ basis.T) for basis in bases]
        self.residuals = np.array(left, np.float32).swapaxes(1, 2)
        self.rounding = 1e-5 * np.abs(whiten.transposed(white)).max()

    def candidates(self, recipient: int) -> Candidates:
        """A flow takes the recipient across each edge on the way to the donor, and half of the
        donor's own, and gives the split that results that edge's length.

        A tree often puts a hybrid between its parents. So each donor is also tried together with
        a step of the recipient in another direction, at a handicap, since those are many.
        """
        history = self.history
        crossed = [history.split(clade ^ recipient) for clade in self.clades]
        new = history.inner_splits(frozenset(crossed)).difference(history.splits)
        edges = [i for i, c in enumerate(self.clades) if c & ~recipient and crossed[i] in new]
        paths = (self.holds != self.holds[self.clades.index(recipient)]).astype(np.float32)
        np.fill_diagonal(paths, 0.5)
        paths = (paths * self.lengths)[np.ix_(edges, edges)]
        columns = self.fitter.contrasts.of_splits([crossed[edge] for edge in edges])
        alone = _scaled(paths @ (columns.astype(np.float32) @ self.residuals), self.rounding)
        donors, steps = np.nonzero((paths == 0) & (np.count_nonzero(paths, axis=1) == 1))
        paired = _scaled(alone[:, donors] + alone[:, steps], 1e-3)
        handicaps = np.repeat([0, PARAMETERS.handicap], [len(edges), len(donors)])
        return Candidates(
            np.tile(np.array(edges + [edges[donor] for donor in donors], np.int64), len(alone)),
            np.concatenate([alone, paired], axis=1).reshape(-1, alone.shape[2]),
            np.tile(handicaps, len(alone)),
        )

    def verdict(self, level: float, seed: int) -> Verdict:
        """Its p is Bonferroni's bound where that settles the matter, and else is measured."""
        best, handicaps, spread = [], [], np.sqrt(self.fitter.blocks.inflation)
        for recipient in self.clades:
            donors, scores, handicap = self.candidates(recipient)
            if len(donors):
                z = (scores.sum(axis=1, dtype=np.float64) / spread - handicap).round(3)
                best.append((-float(z.max()), Flow(recipient, self.clades[donors[z.argmax()]])))
                handicaps.append(handicap)
        if not best:
            return Verdict([], 0.0, 1.0)
        best.sort()
        top = -best[0][0]
        p = min(1.0, float(ndtr(-top - np.concatenate(handicaps)).sum()))
        if p > 2 / PARAMETERS.sign_flips and ndtr(-top) < level:
            p = min(p, self._by_sign_flips(top, seed))
        return Verdict([flow for _, flow in best], top, p)

    def _by_sign_flips(self, top: float, seed: int) -> float:
        shape = len(self.fitter.blocks), PARAMETERS.sign_flips
        signs = np.random.default_rng(seed).choice(np.array([-1, 1], np.float32), shape)
        reached = np.zeros(PARAMETERS.sign_flips, np.bool_)
        for _, scores, handicaps in map(self.candidates, self.clades):
            reached |= (scores @ signs >= top + handicaps[:, None] - 1e-3).any(axis=0)
        return (1 + int(reached.sum())) / (1 + len(reached))


def _scaled(scores: NDArray[np.float32], rounding: float) -> NDArray[np.float32]:
    """So that each row adds up to its z, or to nothing if it is all rounding."""
    norms = np.linalg.norm(scores, axis=-1, keepdims=True)
    return np.asarray(scores / np.where(norms > rounding, norms, np.inf), np.float32)


def _residuals(fitter: Fitter, fit: Fit) -> Floats:
    """What each block has beyond the history, as contrasts."""
    blocks = fitter.blocks
    if blocks.from_trees and not blocks.compared.all():
        return fitter.contrasts.of_pairs(_residuals_of_partial_trees(fitter, fit))
    fitted = list(fit.weights.values()) @ fitter.contrasts.of_splits(list(fit.weights))
    return np.asarray(fitter.deviations + fitter.target(fit) - fitted)


def _residuals_of_partial_trees(fitter: Fitter, fit: Fit) -> Floats:
    """A missing species takes an edge from the paths past it, so each tree has its own lengths."""
    blocks, count = fitter.blocks, len(fitter.blocks.species)
    design = separated([*fit.weights, *(1 << tip for tip in range(count))], count)
    residuals = np.zeros_like(blocks.differences)
    for residual, paths, compared in zip(
        residuals, blocks.differences, blocks.compared, strict=True
    ):
        held = compared > 0
        columns, observed = design[:, held] * np.sqrt(compared[held]), paths[held]
        gram = columns @ columns.T + 1e-9 * np.eye(len(design))
        weights = np.linalg.solve(gram, design[:, held] @ observed)
        residual[held] = observed - compared[held] * (weights @ design[:, held])
    return residuals
