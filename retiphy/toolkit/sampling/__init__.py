"""Bayesian sampling of dated trees by Markov chain Monte Carlo.

Describe a `Posterior`, draw from it with `sample`, and read the `Sample` or its `summary_tree`.
Modules whose names begin with an underscore hold the compiled parts: the state, the clocks, the
tree priors, the moves, their schedule and the loop that runs it.
"""

from retiphy.toolkit.sampling.calibrations import Calibration, Conflict
from retiphy.toolkit.sampling.diagnostics import clade_error, effective_size, scale_reduction
from retiphy.toolkit.sampling.model import Density, Model, Priors
from retiphy.toolkit.sampling.posterior import Posterior
from retiphy.toolkit.sampling.results import Convergence, Draw, Sample
from retiphy.toolkit.sampling.running import sample
from retiphy.toolkit.sampling.summary import summary_tree

__all__ = [
    "Calibration",
    "Conflict",
    "Convergence",
    "Density",
    "Draw",
    "Model",
    "Posterior",
    "Priors",
    "Sample",
    "clade_error",
    "effective_size",
    "sample",
    "scale_reduction",
    "summary_tree",
]
