from dataclasses import replace
from itertools import count

import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, DistanceMatrix, Method, Table
from retiphy.core.registry.installed import installed
from retiphy.testing import check_method
from tests.samples import alignment, noisy_distances

BUILT_IN = sorted(name for name, by in installed().methods.packages.items() if by == "retiphy")


@pytest.fixture(scope="module")
def words():
    return retiphy.run("simulate", languages=8, meanings=60).value[retiphy.Wordlist]


@pytest.mark.parametrize("name", BUILT_IN)
def test_built_ins_keep_the_contract(name, words):
    method = installed().methods[name]
    for_sequences = method.takes is CharacterMatrix and method.objection(words.characters())
    check_method(name, alignment(8) if for_sequences else words)


@pytest.mark.parametrize("name", ["jukes-cantor", "nj"])
def test_a_sample_that_suits_is_picked(name):
    check_method(name)


def test_an_event_with_identical_parents_is_invalid():
    with pytest.raises(retiphy.InvalidData, match="different lineages"):
        retiphy.Event(("A",), (retiphy.Parent(("B",), 0.7), retiphy.Parent(("B",), 0.3)))

    def from_its_sister(distances, options, context):
        tree = context.run("upgma", distances)
        sisters = tree.children[len(tree.taxa)]
        return retiphy.Network.from_tree(tree, [retiphy.Transfer(*sisters, 0.3)])

    with pytest.raises(AssertionError, match="identical parents"):
        check_method(faulty(from_its_sister, retiphy.Network), noisy_distances(6))


def faulty(run, gives=DistanceMatrix, **fields):
    return Method("faulty", "", takes=DistanceMatrix, gives=gives, run=run, **fields)


def scribble(distances, options, context):
    distances.matrix.flags.writeable = True
    distances.matrix[:] *= 2
    return distances


RUNS = count(1)


@pytest.mark.parametrize(
    ("method", "complaint"),
    [
        (faulty(lambda d, o, c: d.matrix), "expected DistanceMatrix, got ndarray"),
        (faulty(scribble), "changed its input"),
        (faulty(lambda d, o, c: replace(d, matrix=d.matrix * next(RUNS))), "another result"),
        (faulty(lambda d, o, c: replace(d, matrix=d.matrix * c.threads)), "another result"),
        (faulty(lambda d, o, c: d.select(d.taxa[:3]), sorts_taxa=True), "another result"),
        (faulty(lambda d, o, c: Table([{"x": np.inf}], taxa=d.taxa), Table), "JSON"),
    ],
)
def test_a_broken_contract_is_caught(method, complaint):
    with pytest.raises(AssertionError, match=complaint):
        check_method(method, noisy_distances(6))
