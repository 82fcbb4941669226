"""A value with its history."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import Any, Generic, TypeVar

from retiphy.core.basics.options import build
from retiphy.core.data import Data, DistanceMatrix, Network, SplitSystem, Tree
from retiphy.core.files import DrawOptions, can_write, render, write, writer_for
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed
from retiphy.core.running.provenance import Provenance

Value = TypeVar("Value", bound=Data, covariant=True)


@dataclass(frozen=True, eq=False, repr=False)
class Result(Generic[Value]):
    """A value with its history, as `run` gives it.

    Args:
        value: The tree, network or other data.
        history: How it came about; `provenance` has it as plain values.
        notes, findings: Caveats and conclusions, as sentences.
        groups: The group of each taxon that has one.
        distances: The distances that the value was built from, if it was.
        saved: What a saved result recorded, which stands in place of working it out again.

    >>> result = run("hamming", CharacterMatrix([[0, 1], [1, 1]], taxa=("A", "B")))
    >>> result.value["A", "B"], result.provenance["steps"][0]["method"]
    (1.0, 'hamming')
    """

    value: Value
    history: Provenance = field(default_factory=Provenance)
    notes: tuple[str, ...] = ()
    findings: tuple[str, ...] = ()
    groups: Mapping[str, str] = field(default_factory=dict)
    distances: DistanceMatrix | None = None
    saved: Mapping[str, Any] = field(default_factory=dict)

    @staticmethod
    def of(value: Data) -> "Result[Data]":
        """Any value as a result. One that was read from a saved result gets its history back."""
        saved = value.source.saved if value.source else {}
        return Result(
            value,
            Provenance(value),
            tuple(saved.get("notes", ())),
            tuple(saved.get("findings", ())),
            saved.get("groups", {}),
            saved=saved,
        )

    def __repr__(self) -> str:
        return f"<Result: {self.value.kind}, {self.value.describe()}>"

    @cached_property
    def provenance(self) -> Mapping[str, Any]:
        """The version, the input's checksum, every option, the seed and the citations."""
        return self.saved.get("provenance") or self.history.to_dict()

    @cached_property
    def fit(self) -> float | None:
        """The least-squares fit to the distances that it was built from, in percent."""
        if self.distances is None or not isinstance(self.value, Tree | SplitSystem | Network):
            return self.saved.get("fit")
        taxa = self.value.taxa
        distances = self.distances if self.distances.taxa == taxa else self.distances.select(taxa)
        return distances.fit(self.value.distances())

    def write(
        self, path: str | PathLike[str], format: str | None = None, **options: object
    ) -> None:
        """Save it, in the format that the extension names. `options` shape a figure."""
        writer = writer_for(type(self.value), Path(path), format)
        write(self, Path(path), writer, build(DrawOptions, options), self.history.inputs)

    def draw(self, axes: Any = None, **options: object) -> Any:
        """Draw it on Matplotlib axes, new ones by default, and return them."""
        draw = next(format.draw for format in installed().formats if format.draw)
        return load(draw)(self, axes, build(DrawOptions, options))

    def to_frame(self) -> Any:
        """Its value as a pandas data frame."""
        return self.value.to_frame()

    def _repr_svg_(self) -> str | None:
        svg = installed().formats["svg"]
        return render(self, svg).decode() if can_write(svg, type(self.value)) else None
