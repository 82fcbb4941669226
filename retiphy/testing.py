"""Checks that any method should pass, for plugin authors to call from their tests."""

from collections.abc import Iterable, Iterator
from dataclasses import replace
from pathlib import Path
from random import Random
from tempfile import TemporaryDirectory
from typing import Any

import retiphy
from retiphy.core.checking.differences import Tolerance, differences
from retiphy.core.data import Data, TreeSet, Wordlist
from retiphy.core.data.bundle import parts_of
from retiphy.core.files.json import to_dict, to_json
from retiphy.core.registry.contracts import Method, load
from retiphy.core.registry.installed import installed
from retiphy.core.running.pipeline import Pipeline

__all__ = ["assert_same", "check_method", "shuffled"]


def check_method(method: str | Method, data: Data | None = None, **options: Any) -> None:
    """Raise an AssertionError unless the method keeps its contract.

    It must give a valid value of the declared kind, leave its input as it was, give the same
    again for rows in another order and another number of threads, and survive JSON.

    Args:
        method: A method or its name.
        data: By default, a sample that suits it. The steps from there to the method are filled in.
        **options: The method's options.

    >>> check_method("hamming", CharacterMatrix([[0, 1], [1, 1]], taxa=("A", "B")))
    """
    method = installed().methods[method] if isinstance(method, str) else method
    given = _input_for(method, data)
    before = to_json(to_dict(given)) if given is not None else b""
    try:
        result = retiphy.run(method, given, **options)
    except retiphy.RetiphyError as error:
        raise AssertionError(f"no valid result: {error}") from error
    if given is not None and to_json(to_dict(given)) != before:
        raise AssertionError(f"{method.name} changed its input")
    for event in getattr(result.value, "events", ()):
        if event.has_identical_parents:
            raise AssertionError(f"the event into {event.recipient} has two identical parents")
    for seed, threads in enumerate((1, 3)):
        rows = None if given is None else shuffled(given, seed)
        again = retiphy.run(method, rows, **options | {"threads": threads})
        assert_same(result.value, again.value, f"{method.name} gave another result when rerun")
    with TemporaryDirectory() as folder:
        result.write(path := Path(folder, "result.json"))
        assert_same(result.value, retiphy.read(path), f"{method.name}'s result changed in JSON")


def assert_same(
    expected: Data, found: Data, claim: str = "they differ", tolerance: float = 1e-9
) -> None:
    """Raise an AssertionError unless two values mean the same, as `retiphy check` judges it.

    Args:
        expected, found: The values. A number that `expected` leaves out is not compared.
        claim: The start of the error's message.
        tolerance: How far two numbers may be apart.

    >>> assert_same(read("((A,B),C);"), read("(C,(B,A));"))
    """
    allowed = Tolerance(tolerance, tolerance)
    for one, other in zip(parts_of(expected), parts_of(found), strict=True):
        _refute(differences(one, other, allowed), claim)


def shuffled(data: Data, seed: int = 0) -> Any:
    """The same data with its taxa, and its words or trees, in another order.

    Args:
        data: A value of any kind.
        seed: Decides the order.

    >>> shuffled(read("((A,B),C);"), seed=1).taxa
    ('A', 'C', 'B')
    """
    random = Random(seed)
    data = data.select(random.sample(data.taxa, len(data.taxa)))
    if isinstance(data, Wordlist):
        return replace(data, words=tuple(random.sample(data.words, len(data.words))), concepts=())
    if isinstance(data, TreeSet):
        return replace(data, trees=tuple(random.sample(data.trees, len(data))))
    return data


def _input_for(method: Method, data: Data | None) -> Data | None:
    if not method.inputs:
        return None
    objections = []
    for sample in _samples() if data is None else [data]:
        try:
            return Pipeline(sample, retiphy.Context()).input_for(method, method.options()).value
        except retiphy.NotApplicable as objection:
            objections.append(objection)
    raise AssertionError(f"no input suits it, so give it your own data: {objections[0]}")


def _samples() -> Iterator[Data]:
    yield retiphy.example()
    yield from (load(kind.sample)() for kind in installed().kinds if kind.sample)


def _refute(sentences: Iterable[str], claim: str) -> None:
    if listed := list(sentences):
        raise AssertionError("\n  ".join([f"{claim}:", *listed[:10]]))
