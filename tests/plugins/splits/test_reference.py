import json

import numpy as np
import pytest

import retiphy
from retiphy.plugins.splits import circle
from retiphy.plugins.splits.weights import circular_weights
from retiphy.toolkit.splits.ordering import circular_ordering

MATRICES = [
    "dyen95",
    "noisy10",
    "noisy30",
    "noisy60",
    "north-germanic7",
    "random12",
    "romance16",
    "west-germanic8",
]
each_matrix = pytest.mark.parametrize("name", MATRICES)


@pytest.fixture
def distances(reference, name):
    lines = (reference / "matrices" / f"{name}.phy").read_text().splitlines()
    rows = [line.split() for line in lines[1:]]
    return retiphy.DistanceMatrix([row[1:] for row in rows], taxa=[row[0] for row in rows])


def stored(reference, folder, name):
    return json.loads((reference / folder / f"{name}.json").read_text())


def by_mask(splits):
    return {sum(1 << taxon for taxon in side): weight for weight, side in splits}


@each_matrix
def test_ordering_is_one_that_splitstree_allows(reference, name, distances):
    allowed = [tied["cycle"] for tied in stored(reference, "neighbornet", name)["tied_cycles"]]
    assert circular_ordering(distances.matrix).tolist() in allowed


@each_matrix
def test_weights_are_the_exact_ones(reference, name, distances):
    runs = stored(reference, "neighbornet", name)
    cycle = runs["exact"]["cycle"]
    fitted = circular_weights(distances.matrix[np.ix_(cycle, cycle)])
    found = retiphy.SplitSystem(
        circle.sides(fitted.splits, np.array(cycle)), fitted.weights, taxa=distances.taxa
    )
    expected = by_mask(runs["exact"]["splits"])
    assert found.splits() == pytest.approx(expected, abs=1e-6 * distances.matrix.max())
    assert fitted.optimal
    squares = np.square(distances.matrix - found.distances()).sum() / 2
    assert squares == pytest.approx(runs["exact"]["rss"], rel=1e-8)
    assert squares <= runs["splitstree6"]["rss"]


def test_the_papers_split_count_for_latin(data):
    path = data / "willems2016" / "DataSplitGraphs" / "Latin.nex"
    assert len(retiphy.run("neighbor-net", path).value) == 51
