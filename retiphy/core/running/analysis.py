"""One input under one set of settings, ready to give any method's result."""

import shlex
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike, fspath
from pathlib import Path
from typing import Any, cast

from retiphy.core.basics.errors import InputError, NotApplicable
from retiphy.core.basics.options import as_arguments, build, describe
from retiphy.core.basics.threads import available_cores
from retiphy.core.data import Bundle, Data, DistanceMatrix, Network, Tree, Wordlist
from retiphy.core.data.bundle import parts_of, with_lone_trees
from retiphy.core.data.clades import named_clades
from retiphy.core.data.frames import is_frame, labelled_cells
from retiphy.core.files import read, reading_options
from retiphy.core.registry.contracts import Method, load
from retiphy.core.registry.installed import installed
from retiphy.core.running.bootstrap import bootstrap
from retiphy.core.running.claims import claims, untestable, with_doubts
from retiphy.core.running.context import Context
from retiphy.core.running.inputs import as_data
from retiphy.core.running.pipeline import Pipeline, Stage
from retiphy.core.running.provenance import Provenance, Step
from retiphy.core.running.result import Result
from retiphy.core.running.selection import resolve, select
from retiphy.core.running.settings import Settings
from retiphy.core.running.taxon_tables import find_groups, with_coordinates

Input = Data | Result[Any] | str | PathLike[str]


class Analysis:
    """From Python, `groups` and `backbone` may be values instead of the files in the settings."""

    def __init__(
        self,
        data: Data | None,
        settings: Settings,
        groups: Mapping[str, str] | None = None,
        backbone: Data | None = None,
        shared: Mapping[str, object] | None = None,
    ) -> None:
        self.input, self.settings, self.shared = data, settings, dict(shared or {})
        self.notes = list(data.source.notes) if data is not None and data.source else []
        self.context = Context(
            seed=settings.seed,
            threads=settings.threads or available_cores(),
            scheduler=settings.scheduler,
            set=self._step_options(),
            files=dict.fromkeys(self._files()),
        )
        self.preparation: tuple[Step, ...] = ()
        self.data = (
            Data() if data is None else select(self._prepared(data), settings, self.notes.append)
        )
        if settings.coordinates:
            self.data = with_coordinates(self.data, settings.coordinates, self.notes.append)
        if settings.groups:
            groups = find_groups(self.data, settings.groups, self.notes.append)
        groups = {
            name: group
            for name, group in ({} if groups is None else groups).items()
            if name in self.data.position
        }
        if settings.backbone:
            backbone = read(settings.backbone)
        self.context = replace(
            self.context,
            groups=groups,
            clades=named_clades(self.data, groups),
            outgroup=self._outgroup(groups),
            left_out=tuple(sorted({*(data.taxa if data else ())} - {*self.data.taxa})),
            backbone=None if backbone is None else _one_tree(backbone),
            via=settings.via,
        )
        given = _resamplable(self.data) if settings.bootstrap else self.data
        self.pipeline = Pipeline(None if data is None else given, self.context)
        for name in (*self.context.set, *settings.via):
            self.pipeline.options_for(installed().methods[name])

    @classmethod
    def of(cls, data: Input | None, settings: Mapping[str, Any]) -> "Analysis":
        """From settings by name, in the forms that are natural in Python."""
        plain, values = dict(settings), dict[str, Any]()
        strays = plain.keys() - describe(Settings).keys()
        offered = strays and strays & installed().shared_options().keys()
        values["shared"] = {name: plain.pop(name) for name in sorted(offered)}
        if isinstance(plain.get("coordinates"), PathLike):
            plain["coordinates"] = fspath(plain["coordinates"])
        for name in ("groups", "backbone"):
            if isinstance(given := plain.get(name), str | PathLike):
                plain[name] = fspath(given)
            elif given is not None:
                values[name] = plain.pop(name)
        if is_frame(values.get("groups")):
            taxa, _, cells = labelled_cells(values["groups"])
            values["groups"] = dict(zip(taxa, cells[:, 0], strict=True))
        if "backbone" in values:
            values["backbone"] = as_data(values["backbone"])
        if isinstance(assignments := plain.get("set"), Mapping):
            plain["set"] = [f"{target}={value}" for target, value in assignments.items()]
        return cls(None if data is None else as_data(data), build(Settings, plain), **values)

    def run(self, method: Method, options: Mapping[str, object] | None = None) -> Result[Any]:
        """One method alone, where a step that was asked for and not taken is a mistake."""
        pipeline = self.pipeline
        if method.prepares and self.input is not None:  # Once is enough.
            pipeline = Pipeline(select(self.input, self.settings, self.notes.append), self.context)
        stage = pipeline.run(method, options)
        taken = {step.method for step in stage.steps}
        for name in self.settings.via:
            if name not in taken:
                raise InputError(f"--via {name}: that step does not lead to {method.name}")
        result = self.finish(stage)
        return replace(result, notes=(*result.notes, *self.idle_choices([result])))

    def idle_choices(self, results: Iterable[Result[Any]]) -> list[str]:
        """A note for each step that the user chose or set, and that none of these results took."""
        taken = {step.method for result in results for step in result.history.steps}
        idle = sorted({*self.settings.step_options(), *self.context.via} - taken)
        used = {
            option for name in taken & self.context.set.keys() for option in self.context.set[name]
        }
        unused = [
            installed().shared_options()[name].flag for name in self.shared if name not in used
        ]
        return [
            *(f"The step {name} was not taken, so choosing it had no effect." for name in idle),
            *(f"No step that was taken uses {flag}, so it had no effect." for flag in unused),
        ]

    def finish(self, stage: Stage, resample: bool = True) -> Result[Any]:
        """Add support, map onto the backbone, and record the history."""
        value, context = stage.value, replace(self.context)
        built_from = [s.value for s in stage.lineage()[:-1] if isinstance(s.value, DistanceMatrix)]
        if self.settings.bootstrap and stage.method and stage.method.bayesian:
            context.note("Its probabilities are Bayesian, so it was not bootstrapped.")
        elif self.settings.bootstrap and resample:
            value = bootstrap(stage, self.settings.bootstrap, context)
        map_onto, backbone = installed().kind_of(type(value)).on_backbone, context.backbone
        if map_onto and (inferred := self._inferred_backbone(context)):
            backbone, stage = cast(Tree, inferred.value), stage.joined_by(inferred)
        if map_onto and backbone:
            mapped = load(map_onto)(value, backbone, context.note)
            value, built_from = mapped.with_attributes(value.attributes), []
        findings = self.stated(stage)
        if isinstance(value, Network) and stage.method:
            value = with_doubts(value, stage, context)
            findings += tuple(claims(stage.method, value, untestable(stage), context.clades))
        return Result(
            value,
            self.provenance(stage),
            tuple(dict.fromkeys((*self.notes, *stage.notes, *context.notes))),
            tuple(dict.fromkeys(findings)),
            context.groups,
            built_from[-1] if built_from else None,
        )

    def stated(self, stage: Stage) -> tuple[str, ...]:
        """The findings of the steps, after those that came with a saved input."""
        saved = () if self.input is None else Result.of(self.input).findings
        return (*saved, *stage.findings)

    def backbone_methods(self) -> list[Method]:
        """Those whose tree the user has asked for as a backbone, by giving them their option."""
        given = self.context.set
        return [m for m in installed().methods if m.backbone_with in given.get(m.name, ())]

    def _inferred_backbone(self, context: Context) -> Stage | None:
        for method in self.backbone_methods():
            try:
                return self.pipeline.run(method)
            except NotApplicable as error:
                context.note(f"The events are not on the tree of {error}.")
        return None

    def provenance(self, stage: Stage | None = None) -> Provenance:
        taken = stage.steps if stage else ()
        again = {step.method for step in taken}
        steps = (*(step for step in self.preparation if step.method not in again), *taken)
        shared = {
            k: Path(v) if isinstance(v, str) and Path(v) in self.context.files else v
            for k, v in self.shared.items()
        }
        settings = {**self.settings.recorded(), **shared}
        return Provenance(
            self.input, steps, self.settings.seed, settings, tuple(self.context.files)
        )

    def compare_command(self, methods: Iterable[str]) -> str:
        """The shell command for this input and these settings."""
        source = None if self.input is None else self.input.source
        words = ["retiphy", "compare"]
        if source:
            words += [str(source.path), *as_arguments(reading_options(), source.options)]
        words += [word for method in methods for word in ("--method", method)]
        words += as_arguments(describe(Settings), self.settings.recorded())
        words += as_arguments(installed().shared_options(), self.shared)
        words += [word for file in installed().files for word in ("--plugin", str(file))]
        return shlex.join(words)

    def _files(self) -> list[Path]:
        """The input's, and those that the settings name."""
        chosen = self.settings
        lists = chosen.taxa + chosen.exclude + chosen.concepts + chosen.exclude_concepts
        named = [chosen.groups, chosen.coordinates, chosen.backbone]
        named += [name[1:] for name in lists if name.startswith("@")]
        return [*Provenance(self.input).inputs, *map(Path, filter(None, named))]

    def _step_options(self) -> dict[str, dict[str, object]]:
        """By method: each shared option that it declares, and then what `--set` gives it."""
        options = self.settings.step_options()
        given = {name: value for name, value in self.shared.items() if value is not None}
        for method in installed().methods if given else ():
            if own := {k: v for k, v in given.items() if k in describe(method.options)}:
                options[method.name] = own | options.get(method.name, {})
        return options

    def _prepared(self, data: Data) -> Data:
        """After each step that prepares such data, if the user gave it an option."""
        for method in [m for m in installed().methods if m.prepares and m.name in self.context.set]:
            if any(isinstance(part, method.inputs) for part in parts_of(data)):
                stage = Pipeline(data, self.context).run(method)
                self.preparation += stage.steps
                self.notes += stage.notes
                data = stage.value.with_source(data.source) if data.source else stage.value
        return data

    def _outgroup(self, groups: Mapping[str, str]) -> tuple[str, ...]:
        named = resolve(self.settings.outgroup, {*self.data.taxa, *groups.values()}, "outgroup")
        whole = set(named) - set(self.data.taxa)
        taxa = [name for name in self.data.taxa if name in named or groups.get(name) in whole]
        if named and len(taxa) == len(self.data.taxa):
            raise InputError("--outgroup holds every taxon")
        return tuple(sorted(taxa))


def run(method: str | Method, data: Input | None, keywords: Mapping[str, Any]) -> Result[Any]:
    """A keyword is an option of the method if it has one of that name, and else a setting."""
    chosen = installed().methods[method] if isinstance(method, str) else method
    shared = describe(Settings).keys() - describe(chosen.options).keys()
    given = {name.replace("-", "_"): value for name, value in keywords.items()}
    if given.keys() - shared:
        shared |= installed().shared_options().keys()
    settings = {name: given.pop(name) for name in shared & given.keys()}
    own = {name: settings[name] for name in settings.keys() & describe(chosen.options).keys()}
    return Analysis.of(data, usual_settings(chosen) | settings).run(chosen, given | own)


def usual_settings(method: Method) -> dict[str, object]:
    """A method that gives the user's words back must not drop a language for having few."""
    return {"min_coverage": 0} if method.gives is Wordlist and method.inputs else {}


def _resamplable(data: Data) -> Data:
    """Support needs the characters of a file, not the distances that it holds beside them."""
    if parts := tuple(part for part in parts_of(data) if part.units):
        return Bundle(parts) if isinstance(data, Bundle) else data
    raise InputError(
        f"--bootstrap needs data to resample, such as a wordlist or characters, not {data.kind}"
    )


def _one_tree(data: Data) -> Tree:
    for part in with_lone_trees(parts_of(data)):
        if isinstance(part, Tree):
            return part
    raise InputError(
        f"the backbone must be one tree, not {data.kind} ({data.describe()})", data.path
    )
