"""The fewest flows that leave nothing significant over."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from math import inf

from retiphy.plugins.networks.gene_flow import admixture
from retiphy.plugins.networks.gene_flow.blocks import Blocks
from retiphy.plugins.networks.gene_flow.fitting import Fit, Fitter
from retiphy.plugins.networks.gene_flow.history import Flow, History
from retiphy.plugins.networks.gene_flow.parameters import PARAMETERS
from retiphy.plugins.networks.gene_flow.scan import Scan, Verdict
from retiphy.plugins.networks.gene_flow.shares import share

# A step must gain this much, which is less than a recipient's size adds to a cost.
_GAIN = 0.1


@dataclass(frozen=True)
class Found:
    fitter: Fitter
    fit: Fit
    # For each flow, the test of the best history without it; and the test of this history.
    tests: dict[Flow, Verdict]
    left_over: Verdict
    # For each flow, those that would fit about as well in its place, the best first.
    rivals: dict[Flow, list[Flow]]


class Search:
    """`kept` are clades that every history must have."""

    def __init__(self, blocks: Blocks, kept: frozenset[int], level: float, seed: int) -> None:
        self.blocks, self.kept, self.level, self.seed = blocks, kept, level, seed
        self._costs: dict[History, float] = {}

    def run(self, history: History, most_flows: int) -> Found:
        """Add flows while the test asks for one. Then take each out: to replace, keep or drop."""
        self.fitter = Fitter(self.blocks, history)
        history = self._settled(history)
        while (test := self._test(history)).p <= self.level and len(history.flows) < most_flows:
            grown = self._grown(history, test, self._cost(history))
            if grown is None:
                break
            history = self._settled(grown)
        seen = set()
        while True:
            history = self._major_parents_first(history)
            is_new = history not in seen
            seen.add(history)
            without = {flow: self._without(history, flow) for flow in history.flows}
            tests = {flow: self._test(reduced) for flow, reduced in without.items()}
            regrown = (self._grown(without[f], tests[f], self._cost(history)) for f in tests)
            if is_new and (better := self._best(filter(None, regrown))):
                history, test = better, self._test(better)
                continue
            needless = [flow for flow in tests if tests[flow].p > self.level]
            if not needless:
                rivals = {flow: self._rivals(history, flow) for flow in tests}
                return Found(self.fitter, self.fitter.fit(history), tests, test, rivals)
            weakest = min(needless, key=lambda flow: tests[flow].z)
            history, test = without[weakest], tests[weakest]

    def _grown(self, history: History, test: Verdict, below: float) -> History | None:
        starts = filter(self._allows, map(history.plus, test.candidates[: PARAMETERS.starts]))
        return self._best(map(self._climbed, starts), below - _GAIN)

    def _test(self, history: History) -> Verdict:
        """Any saturation within its bounds must have the benefit of the doubt."""
        fitter = self.fitter
        if fitter.most_saturation and fitter.near != history:
            fitter = fitter.about(fitter.fit(history))
        return Scan(fitter, fitter.fit(history, prior=False)).verdict(self.level, self.seed)

    def _allows(self, history: History) -> bool:
        return self.kept <= history.clades and history.is_valid

    def _least_cost(self, history: History) -> float:
        """With free weights, which is quick to find and can only fit better."""
        return round(self.fitter.fit(history).chi_square + self._penalty(history), 4)

    def _cost(self, history: History) -> float:
        if not history.flows:
            return self._least_cost(history)
        if history not in self._costs:
            chi_square = admixture.chi_square(self.fitter, history)
            self._costs[history] = round(chi_square + self._penalty(history), 4)
        return self._costs[history]

    def _best(self, histories: Iterable[History], below: float = inf) -> History | None:
        best = None
        for history in sorted(filter(self._allows, histories), key=self._least_cost):
            if self._least_cost(history) < below and (cost := self._cost(history)) < below:
                best, below = history, cost - _GAIN
        return best

    def _climbed(self, history: History, near: int = 0, wide: bool = False) -> History:
        while step := self._best(self._changes(history, near, wide), self._cost(history) - _GAIN):
            history = step
        return history

    def _changes(self, history: History, near: int, wide: bool) -> Iterator[History]:
        """For each flow, each edge above the species `near`, and each edge of no length."""
        for flow in history.flows:
            yield from history.changes(flow, wide)
        weights = self.fitter.fit(history).weights
        yield from history.interchanges(
            [c for c in history.parent if c & near or weights.get(history.split(c)) == 0]
        )

    def _settled(self, history: History) -> History:
        """Climbed again, in contrasts and with a correction that suit it."""
        for _ in range(1 if self.blocks.from_trees else 2):
            self.fitter, self._costs = self.fitter.about(self.fitter.fit(history)), {}
            history = self._climbed(history, wide=True)
        return history

    def _without(self, history: History, flow: Flow) -> History:
        """The tree may do without a flow by taking its way, or a way between."""
        rest = history.minus(flow)
        start = self._best([rest, rest.regrafted(flow)]) or rest
        return self._climbed(start, near=flow.recipient | flow.donor)

    def _major_parents_first(self, history: History) -> History:
        """Where the swap needs a lineage that died out, the larger share must be beyond doubt."""
        for flow in history.flows:
            if flow in history.flows:
                taken = share(self.fitter, self.fitter.fit(history), flow)
                bar = self._cost(history) + (PARAMETERS.direction if taken.interval[0] > 0.5 else 1)
                swapped = [history.with_parents_swapped(flow)] if taken.is_major else []
                history = self._best(swapped, bar) or history
        return history

    def _rivals(self, history: History, flow: Flow) -> list[Flow]:
        bar = self._cost(history) + PARAMETERS.direction
        readings = history.readings(flow, wide=True)
        close = {other: one for other, one in readings if self._best([one], bar)}
        return sorted(close.keys() - {flow}, key=lambda other: (self._cost(close[other]), other))

    def _penalty(self, history: History) -> float:
        """Of flows that fit alike, one within the sampled ingroup wins; then a small recipient."""
        return sum(
            PARAMETERS.outside_cost * bool(flow.recipient & flow.donor or self.kept & {*flow})
            + PARAMETERS.share_cost * (len(history.gained(flow)) > 1)
            + 3 * _GAIN * (1 - 1 / flow.recipient.bit_count())
            for flow in history.flows
        )
