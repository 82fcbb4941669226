"""How much of the recipient came by a flow, and at which loci.

Each edge between the recipient's two parents is seen twice: with the recipient on its own side,
in 1 - share of the genes, and on the donor's side in the rest. Their ratio is the f4-ratio, here
taken over all such edges at once.
"""

from typing import NamedTuple

import numpy as np
from scipy.special import chdtri

from retiphy.plugins.networks.gene_flow.fitting import Fit, Fitter
from retiphy.plugins.networks.gene_flow.history import Flow
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.toolkit import Floats, Ints

_STEPS = 1001
_CHI_SQUARE = float(chdtri(1, 1 - PARAMETERS.confidence))


class Share(NamedTuple):
    estimate: float
    interval: tuple[float, float]
    # With no edge between the parents, the estimate is the least that the share can be.
    is_least: bool
    # The donor gave more than the recipient's own line of descent.
    is_major: bool


def least_share(fitter: Fitter, fit: Fit, flow: Flow, end: int) -> float:
    """Of the parent at one end of a flow: if it is as close to the recipient as its edge allows."""
    joint = fit.weights[end]
    alone = fitter.all_weights(fit).get(fit.history.split(end ^ flow.recipient), 0.0)
    return joint / (joint + alone or 1.0)


def share(fitter: Fitter, fit: Fit, flow: Flow) -> Share:
    history = fit.history
    gained, lost = history.gained(flow), history.lost(flow)
    splits = [split for split, weight in fit.weights.items() if weight or split in gained | lost]
    weights, covariance = _unconstrained(fitter, fit, splits)
    unit = dict(zip(splits, np.eye(len(weights)), strict=False))
    twins = {split: history.split(split ^ flow.recipient) for split in sorted(gained)}
    pairs = [(unit[split], unit[twin]) for split, twin in twins.items() if twin in lost]

    def least(split: int) -> tuple[float, float]:
        """With the lower end of its interval."""
        weight, bound = fit.weights[split], least_share(fitter, fit, flow, split)
        margin = float(_CHI_SQUARE * unit[split] @ covariance @ unit[split]) ** 0.5
        return bound, bound * max(0.0, 1 - margin / (weight or 1.0))

    new, old = history.ends(flow)
    (estimate, low), high = least(new), 1 - least(old)[1]
    if not pairs or low >= high:
        if fitter.blocks.from_trees and (flow.recipient | flow.donor).bit_count() == 2:
            # A tip of a gene tree stays one edge long when the recipient joins it.
            estimate = min(estimate / max(1 - estimate, 0.5), 0.5)
        return Share(
            estimate, (low, max(estimate, high)), True, fit.weights[new] > fit.weights[old]
        )
    taken, kept = np.array(pairs).swapaxes(0, 1)
    # At the true share, each of these combinations of the weights has the mean 0.
    grid = np.linspace(low, high, _STEPS).round(3)
    balance = (1 - grid)[:, None, None] * taken - grid[:, None, None] * kept
    misfit, spread = balance @ weights, balance @ covariance @ balance.swapaxes(1, 2)
    if fitter.blocks.from_trees or len(history.flows) > 1:
        error = PARAMETERS.twin_error * np.outer(grid * (1 - grid), (taken + kept) @ weights)
        spread += np.square(error)[:, :, None] * np.eye(len(pairs))
    chi_square = (misfit * np.linalg.solve(spread, misfit[..., None])[..., 0]).sum(axis=1)
    inside = grid[chi_square <= chi_square.min() + _CHI_SQUARE]
    best = float(grid[chi_square.argmin()])
    return Share(best, (float(inside[0]), float(inside[-1])), False, best > 0.5)


def strongest_blocks(fitter: Fitter, fit: Fit, flow: Flow, share: float) -> Ints:
    """That share of the blocks which lean most towards the flow, the strongest first."""
    gained = tuple(sorted(fit.history.gained(flow)))
    lean = [fit.weights[split] for split in gained] @ fitter.columns(gained)
    others = fitter.columns(tuple(split for split in fit.weights if split not in gained))
    lean -= np.linalg.lstsq(others.T, lean)[0] @ others
    scores = fitter.whiten(fitter.deviations) @ lean / (float(lean @ lean) or 1.0)
    return np.argsort(-scores.round(6), kind="stable")[: max(1, round(share * len(scores)))]


def _unconstrained(fitter: Fitter, fit: Fit, splits: list[int]) -> tuple[Floats, Floats]:
    """These splits' weights if they may be negative, and their covariance among the blocks."""
    design, target = fitter.with_saturation(fitter.columns(tuple(splits)))
    if not fitter.is_free(fit.saturation):
        design, target = design[:-1], target - fit.saturation * design[-1]
    norms = np.linalg.norm(design, axis=1).clip(1e-150)
    solver = np.linalg.pinv(design / norms[:, None]) / norms
    pulls, count = fitter.whiten.held_out(fitter.deviations) @ solver[:-1], len(fitter.blocks)
    covariance = pulls.T @ pulls * fitter.blocks.inflation / count**2
    covariance += (
        np.outer(solver[-1], solver[-1]) + np.eye(len(design)) * fitter.least_variance / count
    )
    return target @ solver, covariance
