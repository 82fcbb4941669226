"""What a comparison says of reticulation, as a whole."""

from collections.abc import Iterator, Sequence
from typing import Literal, get_args

from retiphy.core.basics.wording import counted, listing
from retiphy.core.comparison.agreement import Reticulation
from retiphy.core.comparison.outcomes import Outcome
from retiphy.core.comparison.sentences import Wording
from retiphy.core.data import Network
from retiphy.core.data.events import Verdict
from retiphy.core.running.claims import NO_ROOT, ROOT_CAVEAT, none_detected

Conclusion = Literal["supported", "untested", "none detected", "not testable"]
_EVENTS_TOLD = 6


def conclusion(outcomes: Sequence[Outcome], rows: Sequence[Reticulation]) -> Conclusion:
    verdicts = {row.verdict for row in rows}
    if "supported" in verdicts:
        return "supported"
    if "untested" in verdicts:
        return "untested"
    return "none detected" if any(judge.covers() for judge in _judges(outcomes)) else "not testable"


def findings(
    outcomes: Sequence[Outcome], rows: Sequence[Reticulation], wording: Wording
) -> Iterator[str]:
    supported, untested, unsupported = (
        [row for row in rows if row.verdict == verdict] for verdict in get_args(Verdict)
    )
    judges = _judges(outcomes)
    process = wording.terms.process
    able = [judge for judge in judges if judge.covers()]
    for row in supported[:_EVENTS_TOLD]:
        aside = "; ".join([f"found by {listing(list(row.reports))}", *row.event.doubts])
        yield f"Supported: {wording.sentence(row.event)} ({aside})."
    if rest := len(supported[_EVENTS_TOLD:]):
        yield f"Also supported: {counted(rest, 'further event')}."
    for gap in dict.fromkeys(gap for judge in judges for gap in judge.untestable):
        unable = [judge.method.name for judge in judges if gap in judge.untestable]
        yield gap.sentence(listing(unable), wording.clades)
    if not judges and (absent := [o.method.name for o in outcomes if o.method.gives is Network]):
        yield f"Not testable: {listing(absent)} could not run on this input."
    if able and not supported and (able[0].method.calibrated or not rows):
        partly = all(judge.untestable for judge in able)
        yield none_detected([judge.method for judge in able], partly, process)
    if unsupported:
        tests = listing([judge.method.name for judge in judges], "or")
        yield f"Unsupported: {_tally(unsupported)}, for which {tests} finds too little evidence."
    if untested:
        yield f"Untested: {_tally(untested)}. Such events also appear where there was no {process}."
        if any(row.stability is not None for row in untested):
            yield "Stability is no test: a bootstrap repeats any bias of its method."
        if any(NO_ROOT in row.event.doubts for row in untested):
            yield ROOT_CAVEAT


def _judges(outcomes: Sequence[Outcome]) -> list[Outcome]:
    """The calibrated methods or, where none ran, all that gave a network."""
    ran = [o for o in outcomes if o.result and isinstance(o.result.value, Network)]
    return [outcome for outcome in ran if outcome.method.calibrated] or ran


def _tally(rows: Sequence[Reticulation]) -> str:
    methods = dict.fromkeys(name for row in rows for name in row.reports)
    return f"{counted(len(rows), 'event')} reported by {listing(list(methods), 'or')}"
