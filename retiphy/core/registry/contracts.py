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
    """The function that a declaration gives or names.

    Args:
        code: A function, or "module:function".

    >>> load("math:sqrt")(4)
    2.0
    """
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
        """The `kind` of its type."""
        return self.type.kind


@dataclass(frozen=True)
class Method:
    """A step from one kind of data to another.

    Args:
        name: What the user types.
        summary: One sentence.
        takes: A kind of data, or a tuple of them. With (), it is given None.
        gives: A kind of data.
        run: `run(data, options, context)` gives the value.
        options: A frozen dataclass whose fields are made with `option`.
        citation: Goes into the provenance and the report.
        description: What it does, as a sentence in the past tense for a paper's methods section.
            `context.describe` adds what only a run can tell.
        requires: `requires(data)` says why it cannot work, as in "it needs cognate sets", or None.
        default_for: `default_for(data)` is true where a pipeline should take this step unasked. A
            method that gives the kind that it takes is used only to supply what a later one
            `requires`.
        memory: `memory(data, options)` gives the bytes that it needs beyond its input, so that work
            that cannot fit is refused at once.
        compare_up_to: The most taxa on which `compare` runs it unasked, if it gives a tree, splits,
            a network or a table. 0 means only on request.
        compare_if: `compare_if(data)` narrows that by the user's input.
        calibrated: Its events pass a test with a known error rate, so `compare` does not resample
            it, and calls them supported unless their own `support` is under 0.9.
        prepares: It changes the input before anything else sees it, whenever one of its options is
            given.
        bayesian: Its support values are posterior probabilities, which no bootstrap may replace.
        backbone_with: An option of a tree method. Whenever it is given, the method's tree is the
            backbone of every network.
        sorts_taxa: It orders the taxa by name itself, which spares a copy of a large input.
        reweighted: A quicker `run` for the bootstrap: `reweighted(data, options, counts)` gives a
            value, or None, for each row of `counts[replicate, unit]`.

    >>> def star(data, options, context):
    ...     return Tree([len(data.taxa)] * len(data.taxa) + [-1], taxa=data.taxa)
    >>> method = Method("star", "No structure.", takes=Tree, gives=Tree, run=star)
    >>> to_newick(run(method, "((A,B),C);").value)
    '(A,B,C);'
    """

    name: str
    summary: str
    _: KW_ONLY
    takes: type[Data] | tuple[type[Data], ...]
    gives: type[Data]
    run: Callable[[Any, Any, Any], Data] | str
    options: type = NoOptions
    citation: str = ""
    description: str = ""
    requires: Callable[[Any], str | None] | None = None
    default_for: Callable[[Any], bool] | None = None
    memory: Callable[[Any, Any], float] | None = None
    compare_up_to: float = inf
    compare_if: Callable[[Data], bool] | None = None
    calibrated: bool = False
    prepares: bool = False
    bayesian: bool = False
    backbone_with: str = ""
    sorts_taxa: bool = False
    reweighted: Callable[[Any, Any, Ints], Iterable[Data | None]] | str | None = None

    @property
    def inputs(self) -> tuple[type[Data], ...]:
        """The kinds that it takes, always as a tuple."""
        return self.takes if isinstance(self.takes, tuple) else (self.takes,)

    def objection(self, data: Data) -> str | None:
        """Why it cannot work on this data; None if it can."""
        return self.requires(data) if self.requires else None


@dataclass(frozen=True)
class Format:
    """A way to read or write files.

    Args:
        name: What the user types.
        summary: One sentence.
        extensions: With their dots. The first goes on the files that retiphy names.
        sniff: `sniff(file)` tells by `file.head` whether a file is in this format. Without it, the
            extension decides.
        read: `read(file)` gives the data in an `InputFile`.
        options: The class of its reading options, which it gets from `file.options(CLASS)`.
        binary: Its files are not text: `sniff` looks at `file.signature`, before any is decoded.
        by_start: `sniff` needs only `file.signature` and the path, and is asked before all others.
            So the reader may stream a file of any size, or read a folder.
        write: `write(result, stream, options)` writes the bytes of a `Result`, given `DrawOptions`.
        write_folder: For a format of several files, `write_folder(result)` gives each by name.
        writes: The kinds that it can write.
        writes_comparison: `write` also takes a `Comparison`.
        standard_for: The kinds for which `compare` saves this format beside the JSON.
        draw: `draw(result, axes, options)` puts the figure on Matplotlib axes, new ones for None.

    >>> def names(file):
    ...     return Table([{"taxon": line} for line in file.text.splitlines()])
    >>> Format("names", "A taxon a line.", extensions=(".names",), read=names).name
    'names'
    """

    name: str
    summary: str
    _: KW_ONLY
    extensions: tuple[str, ...]
    sniff: Callable[[Any], bool] | str | None = None
    read: Callable[[Any], Data] | str | None = None
    options: type = NoOptions
    binary: bool = False
    by_start: bool = False
    write: Callable[[Any, BinaryIO, Any], None] | str | None = None
    write_folder: Callable[[Any], Mapping[str, bytes]] | str | None = None
    writes: tuple[type[Data], ...] = ()
    writes_comparison: bool = False
    standard_for: tuple[type[Data], ...] = ()
    draw: Callable[[Any, Any, Any], Any] | str | None = None


@dataclass(frozen=True)
class Metric:
    """How far apart two results on the same taxa are.

    Args:
        name: What `compare` calls it.
        summary: One sentence.
        takes: The kinds that it compares.
        measure: `measure(first, second)` gives a number, 0 if they are alike.
        citation: Goes into the report.

    >>> def split_gap(first, second):
    ...     return abs(len(first.splits()) - len(second.splits()))
    >>> Metric("split-gap", "How many more splits.", takes=(Tree,), measure=split_gap).name
    'split-gap'
    """

    name: str
    summary: str
    _: KW_ONLY
    takes: tuple[type[Data], ...]
    measure: Callable[[Any, Any], float] | str
    citation: str = ""


@dataclass(frozen=True)
class WordDistance:
    """How unlike two words are: 0 if alike and about 1 if unrelated, whichever comes first.

    Args:
        name: What the user types. A method of the same name supplies its options.
        summary: One sentence.
        measure: `measure(first, second, options)` gives a matrix of each of `first` against each of
            `second`. `second is first` when a square is wanted.
        citation: Goes into the provenance and the report.
        prepare: `prepare(words, options, context)` runs once, and gives what `measure` gets for
            each `Word`: a hashable value, or None if it cannot be measured. Equal values are
            measured once.

    >>> def initials(first, second, options):
    ...     return np.array([[a.form[0] != b.form[0] for b in second] for a in first], float)
    >>> WordDistance("initials", "0 for the same first letter.", measure=initials).name
    'initials'
    """

    name: str
    summary: str
    _: KW_ONLY
    measure: Callable[[Sequence[Any], Sequence[Any], Any], Floats] | str
    citation: str = ""
    prepare: Callable[[Sequence[Word], Any, Any], Sequence[Hashable]] | str | None = None
