"""Refusing work that cannot fit, before it starts."""

from collections.abc import Iterable

import numpy as np

from retiphy.core.basics.errors import NotApplicable
from retiphy.core.basics.memory import available_memory
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data, DistanceMatrix
from retiphy.core.registry.contracts import Method

_ALWAYS_FITS = 2**27


def fits(method: Method, data: Data, options: object) -> bool:
    needed = method.memory(data, options) if method.memory else 0
    return needed < _ALWAYS_FITS or needed <= available_memory()


def check_ahead(method: Method, data: Data, options: object, others: Iterable[Method]) -> None:
    """Refuse a method that takes distances before they are computed, as their size is known."""
    if method.inputs == (DistanceMatrix,) and method.memory:
        blank = np.broadcast_to(0.0, (len(data.taxa),) * 2)
        one = DistanceMatrix(np.zeros((1, 1)), taxa=("one",))
        check_memory(method, one._unchecked(matrix=blank, taxa=data.taxa), options, others)


def check_memory(
    method: Method, data: Data, options: object, others: Iterable[Method], subject: str = "it"
) -> None:
    if not method.memory or fits(method, data, options):
        return
    needed, free = method.memory(data, options), available_memory()
    lighter = [
        other
        for other in others
        if isinstance(data, other.inputs)
        and other.memory
        and other.memory(data, other.options()) <= free
        and not other.objection(data)
    ]
    lighter.sort(key=lambda other: other.gives is not method.gives)
    names = [other.name for other in lighter[:3]]
    advice = f"{listing(names, 'or')} would fit" if names else "choose fewer with --taxa"
    raise NotApplicable(
        f"{subject} needs about {needed / 1e9:.1f} GB for {len(data.taxa):,} taxa, "
        f"and {max(free, 0) / 1e9:.1f} GB are free; {advice}"
    )
