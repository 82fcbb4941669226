"""Refusing work that cannot fit, before it starts."""

from collections.abc import Iterable

from retiphy.core.basics.errors import NotApplicable
from retiphy.core.basics.memory import available_memory
from retiphy.core.basics.wording import listing
from retiphy.core.data import Data
from retiphy.core.registry.contracts import Method

_ALWAYS_FITS = 2**27


def check_memory(method: Method, data: Data, options: object, others: Iterable[Method]) -> None:
    needed = method.memory(data, options) if method.memory else 0
    if needed < _ALWAYS_FITS or needed <= (free := available_memory()):
        return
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
        f"it needs about {needed / 1e9:.1f} GB for {len(data.taxa):,} taxa, "
        f"and {max(free, 0) / 1e9:.1f} GB are free; {advice}"
    )
