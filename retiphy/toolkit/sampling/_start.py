"""Where a chain starts: near the data's tree, but not where its fellows do."""

from math import inf

import numpy as np
from scipy.cluster.hierarchy import linkage

from retiphy.toolkit import Floats
from retiphy.toolkit.sampling._feasible import Bounds, allowed_shape
from retiphy.toolkit.sampling._priors import locate
from retiphy.toolkit.sampling._state import NODE, PARAMETERS, Records, State
from retiphy.toolkit.sampling.posterior import Posterior, compile_prior

# The values at which parameters have no effect.
_OFF = {"slow_rate": 1.0, "clock_spread": 0.0, "meaning_spread": 0.0}


def first_state(posterior: Posterior, random: np.random.Generator) -> State:
    parent, height = _clustered(posterior, random)
    parent, bounds = allowed_shape(parent, posterior, random)
    nodes = _as_nodes(parent, _ages(parent, height, bounds), bounds.order[0])
    durations = nodes["age"][nodes["parent"][:-1]] - nodes["age"][:-1]
    states, root_age = posterior.sites.states, nodes["age"][-1]
    guesses = {
        "presence": ((states == 1).sum() + 1) / ((states >= 0).sum() + 2) / 2,
        "slow_rate": 0.2,
        "switch_rate": 0.2,
        "clock_rate": height.max() / root_age / 4,
        "clock_spread": 0.3,
        "meaning_spread": 0.5,
        "birth_rate": len(durations) / 2 / durations.sum(),
        "population": root_age,
    }
    values = dict.fromkeys(PARAMETERS, 1.0) | _OFF
    for name in posterior.parameters:
        value, prior = guesses[name] * np.exp(random.uniform(-0.5, 0.5)), posterior.prior_of(name)
        values[name] = value if prior.low < value < prior.high else prior.typical
    log_rates = random.normal(np.log(values["clock_rate"]), values["clock_spread"], len(durations))
    nodes["log_rate"][:-1], nodes["length"][:-1] = log_rates, np.exp(log_rates) * durations
    meanings = posterior.sites.classes if values["meaning_spread"] else 0
    meaning_rates = random.normal(0, values["meaning_spread"], meanings)
    anchors = np.zeros(len(posterior.constraints), np.int64)
    state = State(nodes, np.array(list(values.values())), meaning_rates, anchors)
    locate(state, compile_prior(posterior))
    return state


def _clustered(posterior: Posterior, random: np.random.Generator) -> tuple[list[int], Floats]:
    """Average linkage on randomly weighted characters, finishing each clade before leaving it."""
    states, leaves = posterior.sites.states, len(posterior.taxa)
    known, present = (states >= 0).astype(np.float32), (states == 1).astype(np.float32)
    # Whole numbers add exactly, so the result does not depend on the linear algebra library.
    weights = np.asarray(random.geometric(0.25, states.shape[1]), np.float32)
    only_one = (present * weights) @ (known - present).T
    distances = (only_one + only_one.T + 1.0) / ((known * weights) @ known.T + 2.0)
    level = np.full((leaves, leaves), leaves)
    for row in posterior.constraints:
        if row.clade:
            inside = np.ix_(*[sorted(row.taxa)] * 2)
            level[inside] = np.minimum(level[inside], len(row.taxa))
    merges = linkage((distances + 2.0 * level)[np.triu_indices(leaves, 1)], "average")
    parent = np.full(2 * leaves - 1, -1)
    parent[merges[:, :2].astype(int)] = np.arange(leaves, 2 * leaves - 1)[:, None]
    return parent.tolist(), np.append(np.zeros(leaves), merges[:, 2] % 2)


def _ages(parent: list[int], height: Floats, bounds: Bounds) -> Floats:
    """In proportion to the heights, as far as the bounds allow."""
    scales = [age.typical / height[n] for n, age in bounds.anchors if height[n] and age.typical]
    ages = height * (np.median(scales) if scales else 2 * max(bounds.low) / height.max())
    for node, age in bounds.anchors:
        ages[node] = age.typical
    for node in bounds.order:
        low = bounds.low[node]
        high = min(bounds.high[node], ages[parent[node]] if parent[node] >= 0 else inf)
        if ages[node] >= high:
            ages[node] = low + 0.9 * (high - low)
        elif ages[node] <= low:
            ages[node] = min(low + 0.5 * (high - low), 1.5 * low)
    return np.asarray(ages)


def _as_nodes(parent: list[int], ages: Floats, root: int) -> Records:
    number = np.append(np.arange(len(parent)), -1)
    number[[root, -2]] = number[[-2, root]]
    nodes = np.zeros(len(parent), NODE)
    nodes["parent"][number[:-1]], nodes["age"][number[:-1]] = number[parent], ages
    children = np.argsort(nodes["parent"][:-1], kind="stable").reshape(-1, 2)
    nodes["left"] = nodes["right"] = -1
    nodes["left"][-len(children) :], nodes["right"][-len(children) :] = children.T
    return nodes
