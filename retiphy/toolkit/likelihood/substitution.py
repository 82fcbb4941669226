"""How a binary character changes along a branch."""

from dataclasses import dataclass

import numpy as np

from retiphy.toolkit import Floats


@dataclass(frozen=True)
class Substitution:
    """Gain and loss in two hidden modes, slow and fast: the binary covarion model.

    The states are slow absent, slow present, fast absent and fast present. A branch of length 1
    has one expected gain or loss. With `slow=1` the modes are alike, which is the binary model.

    Args:
        presence: The share of time for which a character is present.
        slow: The rate of the slow mode, as a share of the fast one's.
        switch: The rate of switching between the modes, in units of the fast rate.

    >>> Substitution(presence=0.5).transitions(0.0)[0].round(6).tolist()
    [1.0, 0.0, 0.0, 0.0]
    """

    presence: float
    slow: float = 1.0
    switch: float = 1.0

    @property
    def frequencies(self) -> Floats:
        """The four states' shares at equilibrium."""
        return np.array([(1 - self.presence) / 2, self.presence / 2] * 2)

    @property
    def rates(self) -> Floats:
        """The matrix of instantaneous rates."""
        absence = 1 - self.presence
        visible = np.array([[-self.presence, self.presence], [absence, -absence]])
        hidden = self.switch * np.array([[-1.0, 1.0], [1.0, -1.0]])
        rates = np.kron(np.diag([self.slow, 1.0]), visible) + np.kron(hidden, np.eye(2))
        return np.asarray(rates / (self.presence * absence * (1 + self.slow)))

    def transitions(self, lengths: Floats | float) -> Floats:
        """For each length, the chance of each state at a branch's end given that at its start."""
        root = np.sqrt(self.frequencies)
        values, vectors = np.linalg.eigh(self.rates * root[:, None] / root)
        modes = np.einsum("ik,jk->kij", vectors / root[:, None], vectors * root[:, None])
        # The last eigenvalue is 0. Leaving it out keeps short branches precise.
        change = np.expm1(np.multiply.outer(lengths, values[:-1]))
        return np.asarray(np.eye(4) + np.tensordot(change, modes[:-1], 1))
