"""From an input to a method's value, filling in the steps between and doing each only once."""

from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from math import inf
from time import perf_counter
from typing import Any

from retiphy.core.basics.errors import (
    InputError,
    InvalidData,
    MethodFailed,
    NotApplicable,
    RetiphyError,
)
from retiphy.core.basics.options import values_of
from retiphy.core.basics.progress import progress
from retiphy.core.basics.wording import listing
from retiphy.core.data import (
    Data,
    DistanceMatrix,
    Network,
    SplitSystem,
    Table,
    Tree,
    TreeSet,
    Wordlist,
)
from retiphy.core.data.bundle import parts_of, with_lone_trees
from retiphy.core.registry.contracts import Method, load
from retiphy.core.registry.installed import Registry
from retiphy.core.running.environment import Environment, Untestable
from retiphy.core.running.inputs import options_with_inputs
from retiphy.core.running.memory import check_ahead, check_memory, fits
from retiphy.core.running.provenance import Step, recorded
from retiphy.core.running.routes import Routes, suits

AUTOMATIC_COGNATES = (
    "The cognate sets are automatic, so loans and look-alikes may pass for inherited words."
)


@dataclass(frozen=True, eq=False)
class Stage:
    """A value on the way. The input is a stage with no method."""

    value: Data
    previous: "Stage | None" = None
    method: Method | None = None
    options: Any = None
    seconds: float = 0.0
    # These three take in the earlier stages' too.
    steps: tuple[Step, ...] = ()
    notes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    # Where its own method could not look for reticulation.
    untestable: tuple[Untestable, ...] = ()
    # What has been made from this value, by method and options.
    derived: dict[tuple[str, str], "Stage | RetiphyError"] = field(default_factory=dict)

    def lineage(self) -> list["Stage"]:
        """From the input to this stage."""
        return [*self.previous.lineage(), self] if self.previous else [self]

    def joined_by(self, other: "Stage") -> "Stage":
        """With the steps, notes and findings of another stage that its result rests on too."""
        steps = (*(step for step in other.steps if step not in self.steps), *self.steps)
        notes, findings = (*self.notes, *other.notes), (*self.findings, *other.findings)
        return replace(self, steps=steps, notes=notes, findings=findings)


class Pipeline:
    def __init__(self, data: Data | None, context: Environment) -> None:
        self.context = context
        self.routes = Routes(context.registry)
        self.inputs = (
            [] if data is None else [Stage(part) for part in _readings(data, context.registry)]
        )
        self._sorted: dict[Stage, Stage] = {}

    def run(self, method: Method, options: Mapping[str, object] | None = None) -> Stage:
        chosen = self.options_for(method, options)
        if not method.inputs:
            return self._execute(method, chosen, Stage(Data()))
        return self._apply(method, chosen, self.input_for(method, chosen))

    def options_for(self, method: Method, given: Mapping[str, object] | None = None) -> Any:
        with blame(method):
            chosen = {**self.context.set.get(method.name, {}), **(given or {})}
            return options_with_inputs(method.options, chosen, self.context.files)

    def input_for(
        self, method: Method, options: object, via: tuple[str, ...] | None = None
    ) -> Stage:
        stage = self._start(method, self.context.via if via is None else via)
        while not isinstance(stage.value, method.inputs):
            step = self._next_step(stage.value, method, options)
            if step is None:
                wanted = listing([kind.kind for kind in method.inputs], "or")
                # The reader may have said why it could make no more of the file than a table.
                source = stage.value.source
                hints = source.notes if source and isinstance(stage.value, Table) else ()
                raise NotApplicable(
                    f"{method.name}: it takes {wanted}, and no step leads there "
                    + ". ".join([f"from {stage.value.kind}", *hints[:1]])
                )
            stage = self._apply(step, self.options_for(step), self._repaired(stage, step))
        return self._repaired(stage, method)

    def _next_step(self, data: Data, goal: Method, options: object) -> Method | None:
        """Memory is checked first, since asking whether a step suits may cost as much as it."""
        steps, too_large = self.routes.next_steps(data, goal), None
        for step in steps:
            chosen = self.options_for(step)
            with blame(step):
                if not fits(step, data, chosen):
                    too_large = too_large or step
                    continue
            if step.gives is DistanceMatrix:
                with blame(goal):
                    check_ahead(goal, data, options, self.context.registry.methods)
            if suits(step, data):
                return step
        if too_large:
            with blame(goal):
                subject = f"computing {too_large.gives.kind}"
                check_memory(too_large, data, self.options_for(too_large), (), subject)
        return None

    def _start(self, method: Method, via: tuple[str, ...]) -> Stage:
        """The last of the user's chosen steps that leads to the method; else the nearest input."""
        for place in reversed(range(len(via))):
            step = self.context.registry.methods[via[place]]
            if step is not method and self.routes.length(step.gives, method) < inf:
                options = self.options_for(step)
                return self._apply(step, options, self.input_for(step, options, via[:place]))
        if not self.inputs:
            raise InputError(f"{method.name} needs an input")
        return min(self.inputs, key=lambda stage: self.routes.length(type(stage.value), method))

    def _repaired(self, stage: Stage, method: Method) -> Stage:
        with blame(method):
            objection = method.objection(stage.value)
        repair = self.routes.repair(stage.value) if objection else None
        if repair and repair is not method and not repair.objection(stage.value):
            stage = self._apply(repair, self.options_for(repair), stage)
            objection = method.objection(stage.value)
        if objection:
            raise NotApplicable(f"{method.name}: {objection}")
        return stage

    def _apply(self, method: Method, options: Any, stage: Stage) -> Stage:
        key = (
            method.name,
            repr([id(v) if isinstance(v, Data) else v for v in values_of(options).values()]),
        )
        if key not in stage.derived:
            try:
                with blame(method):
                    check_memory(method, stage.value, options, self.context.registry.methods)
                stage.derived[key] = self._execute(method, options, self._in_order(stage, method))
            except RetiphyError as error:
                stage.derived[key] = error
        outcome = stage.derived[key]
        if isinstance(outcome, RetiphyError):
            raise outcome
        return outcome

    def _in_order(self, stage: Stage, method: Method) -> Stage:
        """Methods see their input sorted, so that no file's row order can break a tie."""
        if method.sorts_taxa:
            return stage
        if stage not in self._sorted:
            self._sorted[stage] = replace(stage, value=stage.value.sorted())
        return self._sorted[stage]

    def _execute(self, method: Method, options: Any, stage: Stage) -> Stage:
        context, start = replace(self.context, via=()), perf_counter()
        with progress(method.name):
            value = call(method, stage.value if method.inputs else None, options, context)
        value = value.with_attributes({**stage.value.attributes, **value.attributes})
        citations = tuple(filter(None, dict.fromkeys([method.citation, *context.citations])))
        package = context.registry.methods.packages.get(method.name, "")
        description = tuple(filter(None, [method.description, *context.description]))
        step = Step(method.name, package, recorded(values_of(options)), citations, description)
        automatic = any(
            isinstance(words, Wordlist) and words.automatic_cognates
            for words in (stage.value, value)
        )
        return Stage(
            value,
            stage,
            method,
            options,
            perf_counter() - start,
            (
                *stage.steps,
                *(s for i, s in enumerate(context.steps) if s not in context.steps[:i]),
                step,
            ),
            (*stage.notes, *context.notes),
            (*stage.findings, *[AUTOMATIC_COGNATES] * automatic, *context.findings),
            tuple(context.untestable),
        )


def call(method: Method, data: Data | None, options: object, context: Environment) -> Data:
    """Run one method, and hold it to its declaration."""
    with blame(method):
        value = load(method.run)(data, options, context)
        if not isinstance(value, method.gives):
            raise InvalidData(f"expected {method.gives.__name__}, got {type(value).__name__}")
        if data is not None and not method.prepares and value.taxa != data.taxa:
            strays = [name for name in value.taxa if name not in data.position]
            if strays:
                raise InvalidData(f"{strays[0]!r} is not a taxon of the input")
    return value


@contextmanager
def blame(method: Method) -> Iterator[None]:
    """Whatever goes wrong inside becomes one sentence that names the method."""
    try:
        yield
    except InvalidData as error:
        raise MethodFailed(f"{method.name} gave an invalid result: {error}") from error
    except RetiphyError as error:
        raise type(error)(f"{method.name}: {error}") from error
    except (Exception, SystemExit) as error:
        raise MethodFailed(f"{method.name} failed: {type(error).__name__}: {error}") from error


def _readings(data: Data, registry: Registry) -> list[Data]:
    """The input's parts, rawest first, and the other kinds that they can be taken as."""
    parts = sorted(parts_of(data), key=lambda part: registry.rank(type(part)))
    parts = with_lone_trees(parts) + [TreeSet((p,)) for p in parts if isinstance(p, Tree)]
    if isinstance(first := parts[0], SplitSystem | Network):
        parts.append(DistanceMatrix(first.distances().clip(0), taxa=first.taxa))
    return parts
