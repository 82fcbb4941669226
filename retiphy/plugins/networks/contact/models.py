"""The two models of how words change, and what each expects of a contact."""

from dataclasses import dataclass

import numpy as np

from retiphy.plugins.networks.contact.packing import Packed, pack
from retiphy.plugins.networks.contact.sampler.prior import COST_STEP, Prior
from retiphy.toolkit import Bools, Floats, Ints

# The shares that a contact can have: one for each lane of a vector.
SHARES = np.array([2, 4, 6, 9, 12, 15, 19, 23, 27, 31, 36, 41, 46, 52, 60, 70]) / 100
_APART = COST_STEP * (np.arange(60) + 0.5)
# Where words linger: how many possible words a meaning has, and how many a language holds.
POOL, WORDS_A_MEANING = 300, 1.1


@dataclass(frozen=True, eq=False)
class Model:
    lingering: bool
    data: Packed
    sets: Ints  # how many each meaning has
    surprise: Floats  # for each meaning, the odds against a new word being any one of them
    trust: float
    share_density: Floats
    prior: Prior
    chains: int


def replacing(tables: list[Bools], repeats: float) -> Model:
    """One word a meaning. An innovation repeats a recorded set with a chance of `repeats`."""
    sets = np.array([len(needed_sets(table)) + table[0].sum() for table in tables])
    return Model(
        lingering=False,
        data=pack([_one_word(table) for table in tables]),
        sets=sets,
        surprise=sets / repeats,
        trust=1.0,
        share_density=SHARES * (1 - SHARES) ** 3 * np.exp(-((SHARES / 0.47) ** 6)),
        prior=Prior(1.5 + 4 * np.exp(-((_APART / 0.2) ** 2)), 0.3, 0.05),
        chains=2,
    )


def lingering(tables: list[Bools]) -> Model:
    """Words come and go one by one, so that old ones linger beside new ones, as in real lists.

    A replacement is then both a loss and a gain, and would count twice at full trust. Real
    contacts are mostly light, and close relatives conflict with any tree a little.
    """
    return Model(
        lingering=True,
        data=pack([_any_words(table) for table in tables]),
        sets=np.array([len(table) - 1 + table[0].sum() for table in tables]),
        surprise=np.full(len(tables), POOL / WORDS_A_MEANING - 1),
        trust=0.75,
        share_density=((SHARES + 0.1) ** -3 + 12) * np.exp(-((SHARES / 0.47) ** 6)),
        prior=Prior(8 * np.exp(-((_APART / 0.23) ** 2)), 5.0, 0.3),
        chains=4,
    )


def needed_sets(table: Bools) -> Bools:
    """Without the sets, rarest first, that only ever stand beside a synonym."""
    sets, kept = table[1:], []
    words = sets.sum(axis=0)
    for row in np.argsort(sets.sum(axis=1), kind="stable").tolist():
        if (words[sets[row]] == 1).any():
            kept.append(row)
        else:
            words -= sets[row]
    return sets[kept]


def _one_word(table: Bools) -> Floats:
    """An entry with several sets may continue any of them."""
    table = np.pad(table, ((0, 0), (0, 1)))
    sets = needed_sets(table)
    shared, missing = sets[sets.sum(axis=1) > 1], ~table.any(axis=0)
    head = np.zeros(table.shape[1]), missing, np.ones(table.shape[1])
    return np.vstack([*head, shared / np.maximum(shared.sum(axis=0), 1)])


def _any_words(table: Bools) -> Floats:
    table = np.pad(np.vstack([table, np.diag(table[0])[table[0]]]), ((0, 0), (0, 1)))
    absent = -WORDS_A_MEANING / (POOL - WORDS_A_MEANING)
    head = np.zeros(table.shape[1]), np.full(table.shape[1], absent)
    return np.vstack([*head, np.where(table[1:], 1, absent)]) * table.any(axis=0)  # type: ignore[no-any-return]
