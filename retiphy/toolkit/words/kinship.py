"""How closely languages are related, by the cognate sets that they share.

Attributes:
    FAMILY_SHARE: The share of automatic sets above which two languages count as one family.
"""

import numpy as np

from retiphy import Wordlist
from retiphy.toolkit import Floats

__all__ = ["FAMILY_SHARE", "kinship"]

# Automatic sets join loans with their sources, so they count only among languages that share
# more of them than borrowing usually brings.
FAMILY_SHARE = 0.4


def kinship(words: Wordlist) -> Floats:
    """Each pair's share of concepts. One with few coded in common is taken to be average.

    Args:
        words: A coded wordlist.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> float(kinship(words)[0, 1])
    1.0
    """
    holds = (words.characters().states == 1).astype(np.float32)
    recorded = words.recorded(coded=True).astype(np.float32)
    shared, compared = ((rows @ rows.T).astype(np.float64) for rows in (holds, recorded))
    return np.asarray(np.minimum((shared + shared.sum() / compared.sum()) / (compared + 1), 1))
