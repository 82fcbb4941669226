"""Meanings sorted by their number of rows and cut into blocks, as the kernels take them."""

from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.likelihood._vectors import WIDTH, Singles, zeros


@dataclass(frozen=True, eq=False)
class Packed:
    meanings: Ints  # the input's index of each sorted meaning
    start: Ints  # each block's first row
    leaves: Singles  # taxon, row, meaning: its message

    @property
    def blocks(self) -> int:
        return len(self.start) - 1

    def in_blocks(self, values: NDArray[Any], rest: float = 0) -> Singles:
        """Values whose last axis is the input's meanings, with block and meaning there instead."""
        blocks = zeros(*values.shape[:-1], self.blocks)
        flat = blocks.reshape(*values.shape[:-1], -1)
        flat[..., : len(self.meanings)] = values[..., self.meanings]
        flat[..., len(self.meanings) :] = rest
        return blocks

    def in_input_order(self, blocks: NDArray[Any]) -> NDArray[Any]:
        flat = blocks.reshape(*blocks.shape[:-2], self.blocks * WIDTH)
        return flat[..., np.argsort(self.meanings)]


def pack(messages: list[Floats]) -> Packed:
    """Each meaning's messages are by row and taxon. The last taxon has no words."""
    order = np.argsort([-len(message) for message in messages], kind="stable")
    start = np.cumsum([0, *(len(messages[first]) for first in order[::WIDTH])])
    leaves = np.zeros((messages[0].shape[1], start[-1], WIDTH), np.float32)
    for block, top in enumerate(start[:-1]):
        chosen = [messages[meaning] for meaning in order[block * WIDTH : (block + 1) * WIDTH]]
        chosen += [chosen[0][:, -1:]] * (WIDTH - len(chosen))
        for lane, message in enumerate(chosen):
            leaves[:, top : top + len(message), lane] = message.T
    return Packed(order, start, leaves)
