"""What a network may be said to show: what was tested, what could not be, and what is in doubt."""

from collections.abc import Iterator, Sequence
from dataclasses import replace

from retiphy.core.basics.wording import listing
from retiphy.core.data import Data, DistanceMatrix, Event, Network, Tree, TreeSet
from retiphy.core.data.clades import Clades, lineage
from retiphy.core.registry.contracts import Method
from retiphy.core.running.environment import Environment, Untestable
from retiphy.core.running.pipeline import Stage

NO_ROOT = "root not given"
ROOT_CAVEAT = (
    "No outgroup was given, and another root can change which lineage is the recipient; "
    "--outgroup sets it."
)
# A bootstrap puts the recipient in doubt if this share of replicates makes it a parent instead.
_OFTEN_REVERSED = 0.1
_DOUBTS_TOLD = 4


def untestable(stage: Stage) -> tuple[Untestable, ...]:
    """Where the stage's method could not look: by its own word, or as no method could."""
    if isinstance(stage.value, Network) and not stage.value.events:
        inputs = [earlier.value for earlier in stage.lineage()[:-1]]
        if inputs and (reason := _cannot_conflict(inputs)):
            return (Untestable(reason),)
    return stage.untestable


def _cannot_conflict(inputs: Sequence[Data]) -> str | None:
    given = inputs[0]
    if isinstance(given, Tree) or (isinstance(given, TreeSet) and len(given) == 1):
        return "a single tree cannot conflict with itself"
    if len(given.taxa) < (fewest := 3 if _is_rooted(given) else 4):
        return f"there are fewer than {fewest} taxa"
    for value in inputs:
        if isinstance(value, DistanceMatrix):
            usual = value.matrix[0, -1]
            if all((row[:place] == usual).all() for place, row in enumerate(value.matrix)):
                return "all the taxa are equally far apart"
    return None


def with_doubts(network: Network, stage: Stage, context: Environment) -> Network:
    """Each event lists what puts its root or its recipient in doubt."""
    calibrated = stage.method is not None and stage.method.calibrated
    rootless = not (calibrated or context.outgroup or _is_rooted(stage.lineage()[0].value))
    events = []
    for event in network.events:
        doubts = [*_recipient_doubts(event, context.clades), *[NO_ROOT] * rootless]
        details = {**event.details, "doubts": doubts}
        events.append(replace(event, details=details) if doubts else event)
    return replace(network, events=tuple(events)) if events else network


def _recipient_doubts(event: Event, clades: Clades) -> Iterator[str]:
    if others := event.details.get("alternatives"):
        names = [lineage(taxa, clades) for taxa in others]
        yield f"recipient may be {listing(names, 'or', most=2)}"
    if (share := event.details.get("stability_reversed", 0)) >= _OFTEN_REVERSED:
        yield f"reversed in {share:.0%} of replicates"


def _is_rooted(data: Data) -> bool:
    trees = data.trees if isinstance(data, TreeSet) else [data]
    return all(isinstance(tree, Tree) and tree.rooted for tree in trees)


def claims(
    method: Method, network: Network, gaps: Sequence[Untestable], clades: Clades
) -> Iterator[str]:
    """The sentences that must go wherever the network goes."""
    yield from (gap.sentence(method.name, clades) for gap in gaps)
    if not network.events:
        if all(gap.among for gap in gaps):
            yield none_detected([method], elsewhere=bool(gaps))
        return
    if not method.calibrated:
        yield f"Untested: {method.name} makes no test, and may report events where there were none."
    doubts = [
        f"{lineage(event.recipient, clades)} ({'; '.join(own)})"
        for event in network.events
        if (own := [doubt for doubt in event.doubts if doubt != NO_ROOT])
    ]
    if doubts:
        yield f"The recipient is in doubt for {listing(doubts, most=_DOUBTS_TOLD)}."
    if any(NO_ROOT in event.doubts for event in network.events):
        yield ROOT_CAVEAT


def none_detected(
    methods: Sequence[Method], elsewhere: bool = False, process: str = "reticulation"
) -> str:
    tested = all(method.calibrated for method in methods)
    found = f"no {process}" + " that passes the test" * tested
    return (
        f"None detected{' elsewhere' * elsewhere}: {listing([m.name for m in methods])} found "
        f"{found}. That does not rule one out."
    )
