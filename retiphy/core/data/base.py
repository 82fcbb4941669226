"""What every kind of data has: named taxa, and a record of where it was read."""

from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from copy import copy
from dataclasses import dataclass, field, fields
from functools import cached_property
from pathlib import Path
from pkgutil import resolve_name
from typing import Any, ClassVar, Self, cast

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from retiphy.core.basics.errors import InvalidData, unknown
from retiphy.core.basics.wording import counted
from retiphy.core.data.frames import new_frame
from retiphy.core.data.masks import members
from retiphy.core.data.places import AXES, column_for, degrees

Floats = NDArray[np.float64]
Ints = NDArray[np.int64]
Bools = NDArray[np.bool_]


@dataclass(frozen=True)
class Source:
    """The file that a value came from, and what its reader had to say."""

    path: Path
    sha256: str
    format: str
    options: Mapping[str, object] = field(default_factory=dict)
    notes: tuple[str, ...] = ()
    # What a saved result holds beside its value: provenance, fit, notes, findings, groups.
    saved: Mapping[str, Any] = field(default_factory=dict)
    # Where in the file each thing was found, such as {"concept": "column Gloss"}.
    read_from: Mapping[str, str] = field(default_factory=dict)
    # Every file of the input, such as the tables of a CLDF data set.
    files: tuple[Path, ...] = ()


@dataclass(frozen=True, eq=False, repr=False, kw_only=True)
class Data:
    """The base of every kind of data. A new kind is a frozen dataclass with `kind` and `select`.

    Args:
        taxa: Distinct, non-empty names. Everything else refers to them by position.
        attributes: Columns about the taxa, each from taxon to a value that JSON can hold.
        source: The file that it was read from.

    >>> Data(taxa=("Irish", "Welsh"), attributes={"Branch": {"Irish": "Goidelic"}}).position
    {'Irish': 0, 'Welsh': 1}
    """

    kind: ClassVar[str] = "data"
    _shows_figure: ClassVar[bool] = False
    taxa: tuple[str, ...] = ()
    attributes: Mapping[str, Mapping[str, Any]] = field(default_factory=dict)
    source: Source | None = None

    def __post_init__(self) -> None:
        self._set(taxa=distinct_names(self.taxa, "taxon"))
        self._drop_stray_attributes()

    def __repr__(self) -> str:
        return f"<{type(self).__name__}: {self.describe()}>"

    def _repr_svg_(self) -> str | None:
        """A notebook shows a tree or a network as its figure, which a plugin draws."""
        shown = resolve_name("retiphy:Result").of(self)._repr_svg_() if self._shows_figure else None
        return cast(str | None, shown)

    def describe(self) -> str:
        """Its size, in a few words."""
        return counted(len(self.taxa), "taxon", "taxa")

    def to_frame(self) -> Any:
        """As a pandas data frame, with its labels."""
        return new_frame(dict(self.attributes), index=list(self.taxa))

    def select(self, taxa: Sequence[str]) -> Self:
        """Only these taxa, in this order."""
        raise NotImplementedError

    def sorted(self) -> Self:
        """The same data in an order that does not depend on how the file was arranged."""
        taxa = tuple(sorted(self.taxa))
        return self if taxa == self.taxa else self.select(taxa)

    @property
    def units(self) -> int:
        """How many meanings, genes or sites a bootstrap draws from; 0 if it cannot."""
        return 0

    def resample(self, counts: Ints) -> Self:
        """A replicate that holds each unit `counts[unit]` times."""
        raise NotImplementedError

    @property
    def path(self) -> Path | None:
        """The file that it was read from."""
        return self.source.path if self.source else None

    def with_source(self, source: Source) -> Self:
        """The same value, as read from this source."""
        twin = copy(self)
        twin._set(source=source)
        return twin

    def with_attributes(self, columns: Mapping[str, Mapping[str, Any]]) -> Self:
        """With these columns about the taxa, beside those that it has or in their place."""
        if not columns:
            return self
        twin = copy(self)
        twin._set(attributes={**self.attributes, **columns})
        twin._drop_stray_attributes()
        return twin

    @property
    def coordinates(self) -> dict[str, tuple[float, float]]:
        """Latitude and longitude in degrees, for the taxa whose attributes give both."""
        north, east = (self.attributes.get(column_for(a, self.attributes) or "", {}) for a in AXES)
        places = {}
        for taxon in self.taxa:
            y, x = degrees("latitude", north.get(taxon)), degrees("longitude", east.get(taxon))
            if y is not None and x is not None:
                places[taxon] = y, x
        return places

    @cached_property
    def position(self) -> dict[str, int]:
        """Each taxon's place in `taxa`."""
        return {name: index for index, name in enumerate(self.taxa)}

    def positions(self, taxa: Iterable[str]) -> list[int]:
        """The places of these taxa in `taxa`. An unknown name is an `InputError`."""
        try:
            return [self.position[name] for name in taxa]
        except KeyError as error:
            raise unknown("taxon", str(error.args[0]), self.taxa) from None

    def mask(self, taxa: Iterable[str]) -> int:
        """A set of taxa as an integer whose bit i stands for `self.taxa[i]`."""
        return sum(1 << index for index in set(self.positions(taxa)))

    def names(self, mask: int) -> tuple[str, ...]:
        """The taxa in a mask, sorted."""
        return tuple(sorted(self.taxa[index] for index in members(mask)))

    def _unchecked(self, **changes: object) -> Self:
        """Like `replace`, for changes that are valid by construction."""
        twin = object.__new__(type(self))
        twin._set(**{field.name: getattr(self, field.name) for field in fields(self)} | changes)
        twin._drop_stray_attributes()
        return twin

    def _drop_stray_attributes(self) -> None:
        if self.attributes:
            held = set(self.taxa)
            columns = {
                column: {taxon: value for taxon, value in values.items() if taxon in held}
                for column, values in self.attributes.items()
            }
            self._set(attributes=columns)

    def _set(self, **values: object) -> None:
        self.__dict__.update(values)


def distinct_names(names: Iterable[str], what: str) -> tuple[str, ...]:
    """The names as a tuple. An empty or repeated one is `InvalidData`.

    Args:
        names: Of taxa, concepts or the like.
        what: What the error calls one.

    >>> distinct_names(["hand", "eye"], "concept")
    ('hand', 'eye')
    """
    checked = tuple(map(str, names))
    seen = set(checked)
    if "" in seen:
        raise InvalidData(f"{what} {checked.index('') + 1} has no name")
    if len(seen) < len(checked):
        raise InvalidData(f"the {what} {Counter(checked).most_common(1)[0][0]!r} occurs twice")
    return checked


def frozen_array(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    """A read-only copy; or the array itself, if it is read-only and is no view of another."""
    shared = isinstance(values, np.ndarray) and values.flags.owndata and not values.flags.writeable
    try:
        array = np.array(values, dtype=dtype, order="C", copy=None if shared else True)
    except (TypeError, ValueError, OverflowError) as error:
        raise InvalidData(f"not an array of numbers: {error}") from None
    array.flags.writeable = False
    return array


def optional_numbers(values: ArrayLike, count: int, what: str) -> Floats:
    """`count` read-only numbers, where NaN means absent. None given means all absent."""
    array = frozen_array(values if np.size(values) else np.full(count, np.nan), np.float64)
    if array.shape != (count,):
        raise InvalidData(f"expected {count} values of {what}, found {array.size}")
    if np.isinf(array).any():
        raise InvalidData(f"a {what} is infinite")
    return array


def no_numbers() -> Floats:
    return np.empty(0)


def present(number: float) -> float | None:
    """A plain float, or None for NaN.

    Args:
        number: Such as a length from an array.

    >>> present(np.float64(2)), present(np.nan)
    (2.0, None)
    """
    return None if number != number else float(number)
