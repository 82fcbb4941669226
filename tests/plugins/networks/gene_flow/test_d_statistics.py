from itertools import product

import allel
import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, NotApplicable
from retiphy.testing import check_method

SPECIES = "A", "B", "C", "D", "Out"


@pytest.fixture
def calls():
    """calls[site, individual, copy], with three individuals a species and some unknown."""
    random = np.random.default_rng(1)
    frequencies = random.beta(0.3, 0.5, (600, 5))
    frequencies[:, 1] = 0.6 * frequencies[:, 0] + 0.4 * frequencies[:, 2]
    calls = (random.random((600, 15, 2)) < frequencies.repeat(3, axis=1)[:, :, None]).astype("i1")
    calls[random.random((600, 15)) < 0.2] = -1
    return calls


def pooled(calls, tmp_path):
    taxa = tuple(f"{species}{copy}" for species in SPECIES for copy in range(3))
    (tmp_path / "map").write_text("".join(f"{name}\t{name[:-1]}\n" for name in taxa))
    states = np.array([0, -3, 2, -1, -1])[calls.sum(axis=2)].T
    return CharacterMatrix(states, "ACGT", "dna", ("AG",), taxa=taxa)


def test_d_and_its_error_equal_scikit_allels(calls, tmp_path):
    data = pooled(calls, tmp_path)
    options = {"species": tmp_path / "map", "outgroup": "Out", "blocks": 20}
    rows = retiphy.run("d-statistics", data, **options).value.rows
    counts = {
        name: allel.GenotypeArray(calls).count_alleles(1, range(3 * index, 3 * index + 3))
        for index, name in enumerate(SPECIES)
    }
    assert len(rows) == 4
    for row in rows:
        four = [counts[name] for name in (row["P2"], row["P1"], row["P3"], "Out")]
        d, error, z, *_ = allel.average_patterson_d(*four, blen=30)
        assert (row["D"], row["standard_error"], row["Z"]) == pytest.approx((d, error, z), abs=1e-9)
        assert row["BBAA"] >= row["ABBA"] >= row["BABA"]
    p = [row["p"] for row in rows]
    holm = np.maximum.accumulate(np.multiply(p, [4, 3, 2, 1])).clip(0, 1)
    assert [row["p_corrected"] for row in rows] == pytest.approx(holm)


def test_four_sequences_give_the_plain_counts():
    states = np.random.default_rng(0).integers(-1, 4, size=(4, 3000))
    data = CharacterMatrix(states, "ACGT", "dna", taxa=("C", "A", "Outgroup", "B"))
    (row,) = retiphy.run("d-statistics", data).value.rows
    rows = states[data.positions([row["P1"], row["P2"], row["P3"], "Outgroup"])]
    for pattern in "BBAA", "ABBA", "BABA":
        columns = ([a if x == "A" else b for x in pattern] for a, b in product(range(4), repeat=2))
        assert row[pattern] == sum(
            (c == rows.T).all(axis=1).sum() for c in columns if len({*c}) > 1
        )
    check_method("d-statistics", data)


def test_the_f4_ratio_is_the_share_of_sites_taken_from_p3():
    random = np.random.default_rng(0)
    out, ancestor, p3 = np.zeros(40_000), *(random.random((2, 40_000)) < 0.3)
    p2 = np.where(random.random(40_000) < 0.2, p3, ancestor)
    data = CharacterMatrix([ancestor, p2, p3, out], taxa=("A", "B", "C", "Out"))
    (row,) = retiphy.run("d-statistics", data, outgroup="Out").value.rows
    assert (row["P1"], row["P2"], row["P3"]) == ("A", "B", "C")
    assert row["f4_ratio"] == pytest.approx(0.2, abs=0.01)


def test_a_backbone_says_which_two_are_sisters(calls, tmp_path):
    data = pooled(calls, tmp_path)
    (tmp_path / "tree.nwk").write_text("((((A,D),B),C),Out);")
    options = {"species": tmp_path / "map", "outgroup": "Out", "backbone": tmp_path / "tree.nwk"}
    rows = retiphy.run("d-statistics", data, **options).value.rows
    found = {("".join(sorted([row["P1"], row["P2"]])), row["P3"]) for row in rows}
    assert found == {("AD", "B"), ("AD", "C"), ("AB", "C"), ("BD", "C")}


def test_it_needs_three_species_inside(calls, tmp_path):
    data = pooled(calls, tmp_path)
    with pytest.raises(NotApplicable, match="three species besides the outgroup"):
        retiphy.run("d-statistics", data, species=tmp_path / "map", outgroup="Out,A,B")
