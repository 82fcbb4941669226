"""Several chains that advance in step, and their place on disk."""

import io
from dataclasses import dataclass, fields
from functools import partial
from hashlib import sha256
from pathlib import Path
from typing import Self
from zipfile import BadZipFile

import numpy as np

from retiphy import Context, InputError, __version__
from retiphy.toolkit import in_parallel
from retiphy.toolkit.likelihood._packing import Packed
from retiphy.toolkit.sampling._chain import Chain, adapted, advance, new_chain
from retiphy.toolkit.sampling._draws import Draws, joined, new_draws, sliced
from retiphy.toolkit.sampling._state import State
from retiphy.toolkit.sampling.posterior import Posterior

CHAINS = 4
# A chain keeps between half of this many draws and all of them, evenly spaced.
MOST_DRAWS = 2500


@dataclass(frozen=True)
class Run:
    chains: list[Chain]
    draws: list[Draws]
    sweeps: int = 0
    thin: int = 1

    @classmethod
    def start(cls, posterior: Posterior, seed: int) -> Self:
        chains = [new_chain(posterior, seed, number) for number in range(CHAINS)]
        return cls(chains, [new_draws(chain.state, 0) for chain in chains])

    def extended(self, sweeps: int, posterior: Posterior, packed: Packed, context: Context) -> Self:
        draws, thin = self.draws, self.thin
        while (self.sweeps + sweeps) // thin > MOST_DRAWS:
            draws, thin = [sliced(own, slice(1, None, 2)) for own in draws], 2 * thin
        count = -(-sweeps // thin)
        outcomes = in_parallel(
            partial(advance, posterior, packed, count, thin), self.chains, context
        )
        chains = [chain for chain, _ in outcomes]
        draws = [joined([own, new]) for own, (_, new) in zip(draws, outcomes, strict=True)]
        sweeps = self.sweeps + count * thin
        # Adapting ever more rarely leaves the chains' target as it is.
        if sweeps.bit_length() > self.sweeps.bit_length():
            chains = [adapted(*pair, posterior) for pair in zip(chains, draws, strict=True)]
        return type(self)(chains, draws, sweeps, thin)

    def to_bytes(self, fingerprint: str) -> bytes:
        arrays = [
            array
            for chain, draws in zip(self.chains, self.draws, strict=True)
            for array in (*chain.state, *list(vars(chain).values())[1:], *draws)
        ]
        stream = io.BytesIO()
        np.savez(stream, *arrays, fingerprint=fingerprint, place=[self.sweeps, self.thin])
        return stream.getvalue()

    @classmethod
    def read(cls, path: Path, fingerprint: str) -> Self:
        try:
            with np.load(path) as saved:
                written_for, place = str(saved["fingerprint"]), saved["place"].tolist()
                arrays = iter([saved[f"arr_{index}"] for index in range(len(saved) - 2)])
        except (OSError, ValueError, KeyError, TypeError, EOFError, BadZipFile):
            raise InputError("this is not a checkpoint; name a new file", path) from None
        if written_for != fingerprint:
            raise InputError(
                "this checkpoint is of other data, calibrations, model, seed or version", path
            )
        chains, draws = [], []
        for _ in range(CHAINS):
            state = State(*(next(arrays) for _ in State._fields))
            chains.append(Chain(state, *(next(arrays) for _ in fields(Chain)[1:])))
            draws.append(Draws(*(next(arrays) for _ in Draws._fields)))
        return cls(chains, draws, *place)


def fingerprint_of(posterior: Posterior, seed: int) -> str:
    sites = posterior.sites
    rows = [(sorted(row.taxa), row.age, row.stem, row.clade) for row in posterior.constraints]
    facts = (__version__, seed, posterior.taxa, posterior.model, posterior.prior_only, rows)
    arrays = sites.states.tobytes() + sites.rate_class.tobytes() + posterior.leaf_ages.tobytes()
    return sha256(repr((*facts, sites.least)).encode() + arrays).hexdigest()
