"""What a running method may know and say."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import NamedTuple, Self

from retiphy.core.basics.progress import progress
from retiphy.core.data import Data, Tree
from retiphy.core.data.clades import Clades, lineage
from retiphy.core.registry.contracts import WordDistance
from retiphy.core.registry.installed import Registry, installed
from retiphy.core.running.provenance import Step


class Untestable(NamedTuple):
    """Why a method could not look for reticulation: at all, or `among` some taxa."""

    reason: str
    among: tuple[str, ...] = ()

    def sentence(self, method: str, clades: Clades) -> str:
        place = f" among {lineage(self.among, clades)}" if self.among else ""
        return f"Not testable{place} by {method}: {self.reason}."


@dataclass(frozen=True)
class Environment:
    seed: int = 0
    threads: int = 1
    scheduler: str | None = None
    # The group of each taxon that has one.
    groups: Mapping[str, str] = field(default_factory=dict)
    clades: Clades = field(default_factory=dict)
    outgroup: tuple[str, ...] = ()
    left_out: tuple[str, ...] = ()
    # The user's own tree, as read: its taxa need not be the input's.
    backbone: Tree | None = None
    # The user's options for any step, by method, and the steps that the user chose.
    set: Mapping[str, Mapping[str, object]] = field(default_factory=dict)
    via: tuple[str, ...] = ()
    registry: Registry = field(default_factory=installed)
    # Every file that the analysis has read, with its value where that is a further input.
    files: dict[Path, Data | None] = field(default_factory=dict)

    notes: list[str] = field(default_factory=list, init=False)
    findings: list[str] = field(default_factory=list, init=False)
    description: list[str] = field(default_factory=list, init=False)
    untestable: list[Untestable] = field(default_factory=list, init=False)
    steps: list[Step] = field(default_factory=list, init=False)
    citations: list[str] = field(default_factory=list, init=False)

    progress = staticmethod(progress)

    def note(self, sentence: str) -> None:
        """A caveat about this result: something left out, assumed or unproven."""
        if sentence not in self.notes:
            self.notes.append(sentence)

    def finding(self, sentence: str) -> None:
        """A conclusion, in plain words, for the terminal, the report and the figure."""
        self.findings.append(sentence)

    def describe(self, sentences: str) -> None:
        """How this run went, for a paper's methods section: model, priors, length, convergence."""
        self.description.append(sentences)

    def not_testable(self, reason: str, among: Iterable[str] = ()) -> None:
        """Finding no reticulation would mean nothing here, or `among` these taxa."""
        self.untestable.append(Untestable(reason.rstrip("."), tuple(sorted(among))))

    def on_one_thread(self) -> Self:
        """For a replicate, whose fellows have the other cores."""
        return replace(self, threads=1, scheduler=None)

    def word_distance(self, name: str) -> WordDistance:
        """The word distance of this name, whose citation enters the provenance."""
        distance = self.registry.word_distances[name]
        self.citations.append(distance.citation)
        return distance
