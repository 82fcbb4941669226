"""How readily innovations repeat a set: a chance and a weight for each class of meaning."""

import numpy as np
from scipy.special import expit

from retiphy.toolkit import Floats
from retiphy.toolkit.contacts._layout import Layout
from retiphy.toolkit.contacts._parameters import REPEAT_SPREAD, USUAL_REPEATS
from retiphy.toolkit.contacts._pruning import CLASSES, LOG_SCALE
from retiphy.toolkit.contacts._rounds import Chain, refresh
from retiphy.toolkit.likelihood._vectors import WIDTH

_STEP = 0.5


class Repeats:
    """Meanings whose words linger have classes of their own, so arrays are by kind and class."""

    def __init__(self) -> None:
        self.log_odds = np.tile(USUAL_REPEATS, (2, 1))
        self.weights = np.full((2, CLASSES), 1 / CLASSES)

    def apply(self, chain: Chain, layout: Layout) -> None:
        self._scale = layout.set_repeats(chain.words, expit(self.log_odds))
        offset = self._scale + np.log(self.weights)[layout.lingering.astype(int), :, None]
        chain.words.offset[:] = offset.reshape(-1, WIDTH)

    def redraw(self, chain: Chain, layout: Layout, rng: np.random.Generator) -> None:
        """Each meaning draws its class. Each class then draws its weight and tries a new chance."""
        proposed = self.log_odds + rng.normal(0, _STEP, self.log_odds.shape)
        old = _by_class(chain, layout, self._scale)
        new = _by_class(chain, layout, layout.set_repeats(chain.words, expit(proposed)))
        chosen = (old + np.log(self.weights)[layout.kind].T + rng.gumbel(size=old.shape)).argmax(0)
        group, size = CLASSES * layout.kind + chosen, self.log_odds.size
        change = np.bincount(group, np.choose(chosen, new - old), size).reshape(2, -1)
        gain = change + _log_prior(proposed) - _log_prior(self.log_odds)
        self.log_odds = np.where(gain > -rng.exponential(size=gain.shape), proposed, self.log_odds)
        counts = np.bincount(group, minlength=size).reshape(2, -1)
        self.weights = np.array([rng.dirichlet(row + 1) for row in counts])
        self.apply(chain, layout)


def _by_class(chain: Chain, layout: Layout, scale: Floats) -> Floats:
    """The log likelihoods, by class and meaning."""
    refresh(chain)
    root = chain.rival_graph.vertices[chain.history.whole[0]["root"]]["plain"]
    logs = chain.words.messages[root, layout.start[:-1] + LOG_SCALE].reshape(scale.shape)
    return layout.in_input_order(np.moveaxis(logs + scale, 1, 0))


def _log_prior(log_odds: Floats) -> Floats:
    return np.asarray(-(((log_odds - USUAL_REPEATS) / REPEAT_SPREAD) ** 2) / 2)
