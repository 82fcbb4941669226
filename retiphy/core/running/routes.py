"""Which steps lead from one kind of data to another."""

from math import inf

from retiphy.core.data import Data
from retiphy.core.registry.contracts import Method
from retiphy.core.registry.installed import Registry


class Routes:
    """The steps that a pipeline may take unasked."""

    def __init__(self, registry: Registry) -> None:
        self.defaults = [method for method in registry.methods if method.default_for]
        self.rank = registry.rank

    def length(self, kind: type[Data], goal: Method) -> float:
        """The fewest steps from this kind to one that `goal` takes."""
        reached = {kind}
        for steps in range(len(self.defaults) + 1):
            if any(issubclass(kind, goal.inputs) for kind in reached):
                return steps
            taken = (s for s in self.defaults if any(issubclass(k, s.inputs) for k in reached))
            reached |= {step.gives for step in taken}
        return inf

    def next_steps(self, data: Data, goal: Method) -> list[Method]:
        """Those that lead nearer, best first, before any is asked whether it suits the data."""
        remaining = self.length(type(data), goal)
        nearer = [step for step in self._taking(data) if self.length(step.gives, goal) < remaining]
        return sorted(nearer, key=lambda step: self.rank(step.gives))

    def repair(self, data: Data) -> Method | None:
        """A step that adds to the data and keeps its kind, as coding does to a wordlist."""
        alike = (step for step in self._taking(data) if isinstance(data, step.gives))
        return next((step for step in alike if suits(step, data)), None)

    def _taking(self, data: Data) -> list[Method]:
        return [step for step in self.defaults if isinstance(data, step.inputs)]


def suits(step: Method, data: Data) -> bool:
    return bool(step.default_for and step.default_for(data))
