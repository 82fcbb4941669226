"""The compiled Markov chain over histories.

Numba looks only at a kernel's own file to see whether its cache is stale. These kernels call each
other across files, so delete this folder's `__pycache__` after editing one.
"""
