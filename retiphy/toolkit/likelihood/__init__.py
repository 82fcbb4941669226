"""The likelihood of binary characters on a tree.

The names here are plain NumPy in double precision. Modules whose names begin with an underscore
hold the vector path that `retiphy.toolkit.sampling` runs on, which is tested against them.
"""

from retiphy.toolkit.likelihood.plain import Reconstruction, log_likelihood, reconstruct
from retiphy.toolkit.likelihood.sites import Sites
from retiphy.toolkit.likelihood.substitution import Substitution

__all__ = ["Reconstruction", "Sites", "Substitution", "log_likelihood", "reconstruct"]
