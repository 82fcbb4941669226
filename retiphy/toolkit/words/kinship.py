"""How closely languages are related, by the cognate sets that they share."""

from typing import NamedTuple, Self

import numpy as np

from retiphy import Wordlist
from retiphy.toolkit import Floats, Ints

# Automatic sets join loans with their sources, so they count only among languages that share
# more of them than borrowing usually brings.
FAMILY_SHARE = 0.4


class Overlap(NamedTuple):
    """For each two languages, the sets that they share and the concepts that both have coded."""

    shared: Floats
    compared: Floats

    @classmethod
    def of(cls, words: Wordlist) -> Self:
        holds = (words.characters().states == 1).astype(np.float32)
        recorded = words.recorded(coded=True).astype(np.float32)
        return cls(*((rows @ rows.T).astype(np.float64) for rows in (holds, recorded)))

    def within(self, family: Ints) -> Self:
        """As it is once every set is cut apart between the languages' families."""
        return self._replace(shared=self.shared * (family[:, None] == family))

    def kinship(self) -> Floats:
        """Each pair's share of concepts. One with few coded in common is taken to be average."""
        shared, compared = self
        return np.asarray(np.minimum((shared + shared.sum() / compared.sum()) / (compared + 1), 1))


def kinship(words: Wordlist) -> Floats:
    return Overlap.of(words).kinship()
