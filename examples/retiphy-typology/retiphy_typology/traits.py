"""The kind of data, and how it is saved, inspected, listed and drawn."""

from dataclasses import dataclass, replace

import numpy as np

import retiphy
from retiphy.toolkit import counted


@dataclass(frozen=True, eq=False, repr=False)
class Traits(retiphy.Data):
    """`values[taxon, trait]`, NaN where nothing was measured."""

    kind = "traits"
    values: np.ndarray
    traits: tuple[str, ...]

    def __post_init__(self):
        super().__post_init__()
        try:
            values = np.array(self.values, float)
        except ValueError:
            raise retiphy.InvalidData("the values are not a table of numbers") from None
        if not self.traits or values.shape != (len(self.taxa), len(self.traits)):
            raise retiphy.InvalidData("each language needs one value for each trait")
        if np.isinf(values).any():
            raise retiphy.InvalidData("a value is infinite")
        values.flags.writeable = False
        object.__setattr__(self, "values", values)

    def select(self, taxa):
        return replace(self, values=self.values[self.positions(taxa)], taxa=tuple(taxa))

    def describe(self):
        return f"{super().describe()}, {counted(len(self.traits), 'trait')}"

    @property
    def units(self):
        return len(self.traits)

    def resample(self, counts):
        drawn = np.repeat(np.arange(self.units), counts)
        traits = tuple(self.traits[at] for at in drawn)
        return replace(self, values=self.values[:, drawn], traits=traits)

    def scaled(self):
        """Each trait from 0 at its lowest value to 1 at its highest."""
        raised = self.values - np.fmin.reduce(self.values)
        ranges = np.fmax.reduce(raised)
        return raised / np.where(ranges > 0, ranges, 1)

    def rows(self):
        """The values as lists, with None for NaN."""
        return np.where(np.isnan(self.values), None, self.values).tolist()


def to_json(data):
    return {"traits": data.traits, "values": data.values}


def from_json(saved):
    return Traits(saved["values"], tuple(saved["traits"]), taxa=saved["taxa"])


def inspect(data, report):
    report.facts["unmeasured"] = int(np.isnan(data.values).sum())
    for trait, column in zip(data.traits, data.scaled().T, strict=True):
        if not (column > 0).any():
            report.doubt(f"The trait {trait!r} does not vary.")


def show(data):
    rows = [(taxon, *row) for taxon, row in zip(data.taxa, data.rows(), strict=True)]
    return [retiphy.Listing(["taxon", *data.traits], rows)]


def plot(data, axes):
    cells = axes.pcolormesh(data.scaled(), vmin=0, vmax=1, edgecolors="white")
    axes.set_xticks(np.arange(len(data.traits)) + 0.5, data.traits, rotation=30, ha="right")
    axes.set_yticks(np.arange(len(data.taxa)) + 0.5, data.taxa)
    axes.invert_yaxis()
    axes.figure.colorbar(cells, label="place in the trait's range")


def sample():
    values = np.random.default_rng(0).normal(size=(6, 4))
    values[2, 1] = np.nan
    return Traits(values, ("w", "x", "y", "z"), taxa=tuple("ABCDEF"))
