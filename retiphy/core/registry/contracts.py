"""What a plugin declares. Declarations are light: code named as "module:function" loads on use."""

import builtins
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from math import inf
from pkgutil import resolve_name
from typing import Any, BinaryIO, TypeVar, cast

from retiphy.core.basics.options import NoOptions
from retiphy.core.data import Data, Floats, Ints, Word

Function = TypeVar("Function", bound=Callable[..., Any])


def load(code: Function | str) -> Function:
    return cast(Function, resolve_name(code)) if isinstance(code, str) else code


@dataclass(frozen=True)
class Kind:
    """A kind of data, with all that retiphy needs to save, inspect, show and draw it.

    Args:
        type: A subclass of `Data`. Its `kind` is the name.
        to_json: `to_json(value)` gives the keys of its JSON form, beside `kind` and `taxa`.
        from_json: `from_json(fields)` gives the value back. Unknown keys must do no harm.
        json_type: What `fields` is decoded as: a dictionary, or a `msgspec.Struct` to check it.
        inspect: `inspect(value, report)` adds facts and doubts to a `Report`.
        show: `show(value)` yields the sentences and `Listing`s that a terminal prints.
        figure: `figure(value, palette, options)` gives a `Scene` of `retiphy.toolkit.drawing`.
        layouts: The values of `--layout` that its figure takes.
        plot: `plot(value, axes)` draws on Matplotlib axes, for a kind with no `figure`.
        differences: `differences(expected, found, tolerance)` yields a sentence for each, for
            `retiphy check`. Without it, the JSON forms are compared.
        support: `support(value)` gives an object for the bootstrap, whose `observe(replicate)`
            gives what to keep of one replicate, and whose `summarise(kept)` gives the value with
            its support.
        sample: `sample()` gives a small value, for `check_method` to try methods on.
        on_backbone: `on_backbone(value, tree, note)` gives the value mapped onto `--backbone`.

    >>> from retiphy import Data
    >>> class Names(Data):
    ...     kind = "names"
    >>> Kind(Names, to_json=lambda _: {}, from_json=lambda fields: Names(taxa=fields["taxa"])).name
    'names'
    """

    type: builtins.type[Data]
    _: KW_ONLY
    to_json: Callable[[Any], Mapping[str, Any]] | str
    from_json: Callable[[Any], Data] | str
    json_type: Any = dict
    inspect: Callable[[Any, Any], None] | str | None = None
    show: Callable[[Any], Iterable[Any]] | str | None = None
    figure: Callable[[Any, Any, Any], Any] | str | None = None
    layouts: tuple[str, ...] = ()
    plot: Callable[[Any, Any], object] | str | None = None
    differences: Callable[[Any, Any, Any], Iterable[str]] | str | None = None
    support: Callable[[Any], Any] | str | None = None
    sample: Callable[[], Data] | str | None = None
    on_backbone: Callable[[Any, Any, Any], Data] | str | None = None

    @property
    def name(self) -> str:
        return self.type.kind


@dataclass(frozen=True)
class Method:
    """A step from one kind of data to another: `run(data, options, context)`."""

    name: str
    summary: str
    _: KW_ONLY
    # A method that takes () makes its data from nothing, and is given None.
    takes: type[Data] | tuple[type[Data], ...]
    gives: type[Data]
    run: Callable[[Any, Any, Any], Data] | str
    options: type = NoOptions
    citation: str = ""
    # Why it cannot work on this data, as in "it needs cognate sets"; None if it can.
    requires: Callable[[Any], str | None] | None = None
    # Whether a pipeline should use it, unasked, as the next step from this data. One that gives
    # the kind that it takes is used only to supply what a later method `requires`.
    default_for: Callable[[Any], bool] | None = None
    # The bytes that it will need beyond its input: memory(data, options).
    memory: Callable[[Any, Any], float] | None = None
    # `compare` runs a method that gives a tree, splits, a network or a table, unasked, on up to
    # this many taxa; 0 means only on request. `compare_if` can narrow that by the user's input.
    compare_up_to: float = inf
    compare_if: Callable[[Data], bool] | None = None
    # It reports only events that pass a test with a known error rate.
    calibrated: bool = False
    # It changes the input before anything else sees it, whenever one of its options is given.
    prepares: bool = False
    # It puts the taxa in order of name itself, which spares a sorted copy of a large input.
    sorts_taxa: bool = False
    # A quicker way to `run` on bootstrap replicates: reweighted(data, options, counts) gives a
    # value for each row of counts[replicate, unit], or None where a replicate has none.
    reweighted: Callable[[Any, Any, Ints], Iterable[Data | None]] | str | None = None

    @property
    def inputs(self) -> tuple[type[Data], ...]:
        return self.takes if isinstance(self.takes, tuple) else (self.takes,)

    def objection(self, data: Data) -> str | None:
        return self.requires(data) if self.requires else None


@dataclass(frozen=True)
class Format:
    """A way to read or write files."""

    name: str
    summary: str
    _: KW_ONLY
    # With their dots. The first is the one that retiphy gives to the files that it names.
    extensions: tuple[str, ...]
    # Whether a file is in this format, judged by `file.head`. Without it, the extension decides.
    sniff: Callable[[Any], bool] | str | None = None
    read: Callable[[Any], Data] | str | None = None
    # The class of the options that it is read with, which it gets from `file.options(CLASS)`.
    options: type = NoOptions
    # Its files are not text: `sniff` looks at `file.content`, before any text is decoded.
    binary: bool = False
    # write(result, stream, options), for a Result whose value is one of `writes`, or for a
    # Comparison if `writes_comparison`.
    write: Callable[[Any, BinaryIO, Any], None] | str | None = None
    writes: tuple[type[Data], ...] = ()
    writes_comparison: bool = False
    # The kinds for which `compare` saves this format beside the JSON.
    standard_for: tuple[type[Data], ...] = ()
    # draw(result, axes, options) puts the figure on Matplotlib axes (new ones for None).
    draw: Callable[[Any, Any, Any], Any] | str | None = None


@dataclass(frozen=True)
class Metric:
    """How far apart two results on the same taxa are: `measure(first, second)`, 0 if alike."""

    name: str
    summary: str
    _: KW_ONLY
    takes: tuple[type[Data], ...]
    measure: Callable[[Any, Any], float] | str
    citation: str = ""


@dataclass(frozen=True)
class WordDistance:
    """`measure(first, second, options)` gives a matrix: each of `first` against each of `second`.

    Like words are at 0 and unrelated ones at about 1, whichever comes first. `second is first`
    when a square is wanted. The options are those of the method of the same name, if there is one.
    """

    name: str
    summary: str
    _: KW_ONLY
    measure: Callable[[Sequence[Any], Sequence[Any], Any], Floats] | str
    citation: str = ""
    # prepare(words, options, context) runs once, and gives what `measure` gets in place of each
    # `Word`: a hashable value, or None if it cannot be measured. Equal values are measured once.
    prepare: Callable[[Sequence[Word], Any, Any], Sequence[Hashable]] | str | None = None
