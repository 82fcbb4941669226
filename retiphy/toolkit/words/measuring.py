"""Any word distance, applied to the words of one wordlist."""

from collections.abc import Hashable, Iterable, Iterator, Sequence
from dataclasses import asdict
from itertools import repeat
from operator import is_not
from typing import Any

import numpy as np

from retiphy import Context, MethodFailed, Word
from retiphy.toolkit import Floats, Ints, NoOptions, Step, build, counted, in_threads, load
from retiphy.toolkit.words.closest import add_closest

__all__ = ["WordMeasure", "chosen_options", "grouped", "note_unmeasured", "runs", "sum_by_taxa"]

# With fewer pairs than this in a group, threads cost more than they save.
_PAIRS_WORTH_A_THREAD = 10_000
_GROUPS_PER_THREAD = 8


def chosen_options(name: str, context: Context, **defaults: object) -> Any:
    """The options of a word distance that another method uses, as `--set NAME.OPTION` has them.

    Args:
        name: The word distance.
        context: The running method's.
        defaults: Values for what the user has not set.

    >>> chosen_options("sca", Context(), mode="overlap").mode
    'overlap'
    """
    methods = context.registry.methods
    if name not in methods:
        return NoOptions()
    options: Any = build(methods[name].options, {**defaults, **context.set.get(name, {})})
    if name in context.set or defaults:
        context.steps.append(Step(name, methods.packages[name], asdict(options), ()))
    return options


class WordMeasure:
    """Distances between words, which are known by their positions in `words`.

    Args:
        words: Any words.
        name: The word distance.
        options: Its options, from `chosen_options`.
        context: The running method's.

    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> options = chosen_options("levenshtein", Context())
    >>> measure = WordMeasure(words.words, "levenshtein", options, Context())
    >>> measure.between(np.array([0]), np.array([1])).tolist()
    [[0.25]]
    """

    def __init__(self, words: Sequence[Word], name: str, options: Any, context: Context) -> None:
        distance = context.word_distance(name)
        self.name, self._options, self._threads = name, options, context.threads
        self._measure = load(distance.measure)
        prepared: Sequence[Hashable] = (
            load(distance.prepare)(words, options, context)
            if distance.prepare
            else [word if word.form or word.segments else None for word in words]
        )
        self._keys = np.fromiter(prepared, object, len(words))
        self.measurable = np.fromiter(map(is_not, prepared, repeat(None)), np.bool_, len(words))

    def among(self, chosen: Ints) -> tuple[Floats, Ints]:
        """The distances between the distinct words chosen, and the row of each chosen word."""
        rows: dict[Hashable, int] = {}
        row = [rows.setdefault(key, len(rows)) for key in self._keys[chosen].tolist()]
        distinct = list(rows)
        return self._checked(distinct, distinct), np.array(row, np.int64)

    def among_each(self, groups: Sequence[Ints]) -> Iterator[tuple[Floats, Ints]]:
        """`among` for each group in turn, a few at a time."""
        pairs = sum(len(group) ** 2 for group in groups) / 2
        threads = self._threads if pairs > _PAIRS_WORTH_A_THREAD * len(groups) else 1
        batch = _GROUPS_PER_THREAD * threads
        for start in range(0, len(groups), batch):
            yield from in_threads(self.among, groups[start : start + batch], threads)

    def between(self, first: Ints, second: Ints) -> Floats:
        """The distance from each word of `first` to each of `second`."""
        return self._checked(self._keys[first].tolist(), self._keys[second].tolist())

    def _checked(self, first: list[Any], second: list[Any]) -> Floats:
        matrix = np.ascontiguousarray(self._measure(first, second, self._options), np.float64)
        if matrix.shape != (len(first), len(second)):
            raise MethodFailed(
                f"the word distance {self.name} gave a matrix of shape {matrix.shape} "
                f"for {len(first)} by {len(second)} words"
            )
        if not 0 <= matrix.min() <= matrix.max() < np.inf:
            raise MethodFailed(f"the word distance {self.name} gave a negative or no number")
        return matrix


def note_unmeasured(
    measure: WordMeasure, words: Sequence[Word], fate: str, context: Context
) -> None:
    """Say what became of the words that have no form, or none that the distance can read.

    Args:
        measure: The measure of these words.
        words: Its words.
        fate: A sentence on what is done with those that it cannot read.
        context: The running method's.

    >>> from retiphy.toolkit.words.meanings import cognate_measure
    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> measure = cognate_measure(words, "levenshtein", Context())
    >>> note_unmeasured(measure, words.words, "They are left out.", Context())
    """
    if lost := [words[index] for index in np.flatnonzero(~measure.measurable).tolist()]:
        example = min(lost)
        context.note(
            f"{measure.name} found no usable form for {counted(len(lost), 'word')}, such as "
            f"{example.concept!r} in {example.taxon}. {fate}"
        )


def runs(keys: Ints) -> Ints:
    """Where each run of equal keys starts, and then where the last one stops.

    Args:
        keys: Any numbers.

    >>> runs(np.array([4, 4, 7])).tolist()
    [0, 2, 3]
    """
    return np.flatnonzero(np.concatenate([[True], keys[1:] != keys[:-1], [len(keys) > 0]]))


def grouped(measure: WordMeasure, group: Ints, within: Ints) -> list[Ints]:
    """The measurable words of each group, with both in rising order.

    Args:
        measure: The measure of the words.
        group: Each word's group, such as its concept.
        within: What orders the words of a group, such as their taxa.

    >>> from retiphy.toolkit.words.meanings import cognate_measure
    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> measure = cognate_measure(words, "levenshtein", Context())
    >>> grouped(measure, words.concept_of, words.taxon_of)
    [array([0, 1])]
    """
    order = np.argsort(group * (within.max() + 1) + within, kind="stable")
    order = order[measure.measurable[order]]
    return np.split(order, runs(group[order])[1:-1]) if len(order) else []


def sum_by_taxa(
    groups: Sequence[Ints], distances: Iterable[tuple[Floats, Ints]], taxon: Ints, size: int
) -> tuple[Floats, Floats]:
    """For each two taxa, the sum of their distances in the groups that hold both, and how many.

    Args:
        groups: The words of each concept, from `grouped`.
        distances: Those within each group, from `WordMeasure.among_each`.
        taxon: Each word's taxon.
        size: The number of taxa.

    >>> from retiphy.toolkit.words.meanings import cognate_measure
    >>> words = Wordlist([Word(t, "hand", f, (), ("1",)) for t, f in zip("AB", ["han", "hant"])])
    >>> measure = cognate_measure(words, "levenshtein", Context())
    >>> groups = grouped(measure, words.concept_of, words.taxon_of)
    >>> sum_by_taxa(groups, measure.among_each(groups), words.taxon_of, 2)[0].tolist()
    [[0.0, 0.25], [0.25, 0.0]]
    """
    sums, holds = np.zeros((size, size)), np.zeros((len(groups), size), np.float32)
    for group, (matrix, row), held in zip(groups, distances, holds, strict=True):
        holders = taxon[group]
        held[holders] = 1
        add_closest(matrix, row, holders, sums)
    shared = (holds.T @ holds).astype(np.float64)
    np.fill_diagonal(shared, 0)
    return sums + sums.T, shared
