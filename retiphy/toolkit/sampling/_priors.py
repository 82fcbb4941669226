"""The whole prior: the tree's, the clock's, the calibrations' and the parameters'."""

from math import inf, log
from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Ints
from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._clocks import clock_density, meaning_density
from retiphy.toolkit.sampling._state import (
    BIRTH,
    MEANING_SPREAD,
    POPULATION,
    Records,
    State,
)
from retiphy.toolkit.sampling._tree_priors import coalescent_density, yule_density

FAMILIES = "uniform", "exponential", "inverse-exponential", "normal", "lognormal"
UNIFORM, EXPONENTIAL, INVERSE_EXPONENTIAL, NORMAL, LOGNORMAL = range(5)
_DENSITY = [("family", "i8"), *((name, "f8") for name in ("low", "high", "center", "sd", "offset"))]
DENSITY = np.dtype(_DENSITY)
# Its taxa are members[start:stop]. `looseness` is its age's spread as a share of the age.
CALIBRATION = np.dtype(
    [*_DENSITY, ("looseness", "f8"), *((name, "i8") for name in ("start", "stop", "stem", "clade"))]
)


class Prior(NamedTuple):
    parameters: Records
    calibrations: Records
    members: Ints
    coalescent: bool
    # The nodes by age when the coalescent last sorted them, which is nearly their order now.
    order: Ints
    # Working space, with a place for each node.
    marks: Ints


@step
def _density(density: Records, value: float) -> float:
    """Less a constant."""
    family, center, sd = density["family"], density["center"], density["sd"]
    if not density["low"] <= value <= density["high"]:
        return -inf
    if family == UNIFORM:
        return 0.0
    if family == EXPONENTIAL:
        return float(-value / center)
    if family == INVERSE_EXPONENTIAL:
        return float(-center / value - 2 * log(value))
    if family == NORMAL:
        return float(-(((value - center) / sd) ** 2) / 2)
    logged = log(value - density["offset"])
    return float(-(((logged - center) / sd) ** 2) / 2 - logged)


@step
def locate(state: State, prior: Prior) -> bool:
    """Find the node of each calibration. False if one that must be a clade is not."""
    nodes, marks = state.nodes, prior.marks
    for node in range(len(marks)):
        marks[node] = -1
    for index in range(len(prior.calibrations)):
        calibration = prior.calibrations[index]
        size = calibration.stop - calibration.start
        top, spanned = prior.members[calibration.start], 1
        if 2 * size - 1 == len(nodes):
            state.anchors[index] = len(nodes) - 1
            continue
        marks[top] = index
        for member in range(calibration.start + 1, calibration.stop):
            node = prior.members[member]
            # Climb from the new taxon and from the ancestor so far, until the paths meet.
            while marks[node] != index:
                if nodes[node].age > nodes[top].age:
                    top = nodes[top].parent
                    marks[top] = index
                else:
                    marks[node] = index
                    node = nodes[node].parent
                spanned += 1
        if calibration.clade and spanned != 2 * size - 1:
            return False
        state.anchors[index] = (
            nodes[top].parent if calibration.stem and nodes[top].parent > 0 else top
        )
    return True


@step
def history_density(state: State, prior: Prior) -> float:
    """Of the tree, its calibrated ages and its branch rates, given the parameters."""
    nodes, values, total = state.nodes, state.values, 0.0
    for index in range(len(prior.calibrations)):
        total += _density(prior.calibrations[index], nodes[state.anchors[index]].age)
    if total == -inf:
        return total
    if prior.coalescent:
        total += coalescent_density(nodes, values[POPULATION], prior.order)
    else:
        total += yule_density(nodes, values[BIRTH])
    return total + clock_density(nodes, values)


@step
def parameter_density(state: State, prior: Prior) -> float:
    total = 0.0
    for index in range(len(state.values)):
        total += _density(prior.parameters[index], state.values[index])
    for log_rate in state.meaning_rates:
        total += meaning_density(log_rate, state.values[MEANING_SPREAD])
    return total
