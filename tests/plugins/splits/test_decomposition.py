import numpy as np
import pytest
from hypothesis import given, settings

import retiphy
from retiphy import DistanceMatrix, SplitSystem
from retiphy.core.basics.errors import NotApplicable
from retiphy.plugins.splits import decomposition
from tests.plugins.splits.matrices import circular_system, made, matrices
from tests.samples import names


def isolation_index(d, mask):
    """The definition, over all quartets a a' | b b', in which a may be a' and b may be b'."""
    inside = np.array([mask >> taxon & 1 for taxon in range(len(d))], bool)
    a, a2, b, b2 = np.ix_(inside, inside, ~inside, ~inside)
    across = np.maximum(d[a, b] + d[a2, b2], d[a, b2] + d[a2, b])
    return (across - d[a, a2] - d[b, b2]).min() / 2


@settings(max_examples=100)
@given(matrices(2, 8))
def test_it_equals_a_trial_of_every_bipartition(distances):
    d = distances.matrix
    indices = {mask: isolation_index(d, mask) for mask in range(2, 2 ** len(d), 2)}
    expected = {mask: index for mask, index in indices.items() if index > 1e-11 * d.max()}
    found = retiphy.run("split-decomposition", distances).value.splits()
    assert found == pytest.approx(expected, abs=1e-12 * d.max())


def test_the_general_search_recovers_a_circular_metric():
    truth = circular_system(40, 1, 0.2)
    scale = truth.distances().max()
    sides, indices = decomposition.isolated_splits(truth.distances() / scale)
    found = SplitSystem(sides, indices * scale, taxa=truth.taxa)
    assert found.splits() == pytest.approx(truth.splits())


def test_weakly_compatible_splits_that_fit_no_circle():
    """Four splits of six taxa, as in an octahedron."""
    truth = SplitSystem.from_masks(
        {0b111000: 1.0, 0b100110: 2.0, 0b010101: 3.0, 0b001011: 4.0}, taxa=names(6)
    )
    distances = DistanceMatrix(truth.distances(), taxa=truth.taxa)
    found = retiphy.run("split-decomposition", distances).value
    assert found.splits() == pytest.approx(truth.splits())
    assert found.cycle == ()


def test_a_circular_result_has_its_cycle():
    assert len(retiphy.run("split-decomposition", made("noisy", 30)).value.cycle) == 30


def test_an_empty_result_is_explained():
    result = retiphy.run("split-decomposition", made("not a metric", 30))
    assert len(result.value) == 0
    assert "found no split" in result.notes[0]


def test_too_much_work_is_refused(monkeypatch):
    monkeypatch.setattr(decomposition, "MAX_WORK", 1000)
    with pytest.raises(NotApplicable, match="neighbor-net suits"):
        retiphy.run("split-decomposition", made("nearly circular", 20))
