import pytest

import retiphy
from retiphy import InputError

NEXUS = "#NEXUS\nbegin distances; dimensions ntax=3; format {}; matrix\n{};\nend;\n"
FILES = {
    "square.csv": ",A,B,C\nA,{d},{0},{1}\nB,{0},{d},{2}\nC,{1},{2},{d}\n",
    "header.csv": "A,B,C\n{d},{0},{1}\n{0},{d},{2}\n{1},{2},{d}\n",
    "lower.csv": ",A,B,C\nA,,,\nB,{0},,\nC,{1},{2},\n",
    "pairs.csv": "a,b,distance\nA,B,{0}\nA,C,{1}\nB,C,{2}\n",
    "square.phy": "3\nA {d} {0} {1}\nB {0} {d} {2}\nC {1} {2} {d}\n",
    "lower.phy": "3\nA\nB {0}\nC {1} {2}\n",
    "lower.nex": NEXUS.format("triangle=lower", "A {d}\nB {0} {d}\nC {1} {2} {d}\n"),
    "bare.nex": NEXUS.format("nodiagonal", "A\nB {0}\nC {1} {2}\n"),
}


@pytest.fixture
def read(tmp_path):
    def pairs(name, values, diagonal, **options):
        (tmp_path / name).write_text(FILES[name].format(*values, d=diagonal))
        distances = retiphy.read(tmp_path / name, **options)
        return [distances[pair] for pair in (("A", "B"), ("A", "C"), ("B", "C"))]

    return pairs


@pytest.mark.parametrize("name", FILES)
def test_similarities(read, name):
    assert read(name, (90, 25, 20), 100, similarities=True) == [10, 75, 80]
    assert read(name, (0.75, 0.5, 0.25), 1, similarities=True) == [0.25, 0.5, 0.75]
    with pytest.raises(InputError, match="must be shares, percentages"):
        read(name, (190, 25, 20), 0, similarities=True)


@pytest.mark.parametrize("name", FILES)
def test_small_negative_distances(read, name):
    with pytest.raises(InputError, match="--zero-negatives"):
        read(name, (-0.01, 0.03, 0.04), 0)
    assert read(name, (-0.01, 0.03, 0.04), 0, zero_negatives=True) == [0, 0.03, 0.04]
    with pytest.raises(InputError, match=r"is negative \(-1\)"):
        read(name, (-1, 0.03, 0.04), 0, zero_negatives=True)


@pytest.mark.parametrize("name", ["square.csv", "square.phy", "lower.nex", "lower.csv"])
def test_similarities_are_not_taken_for_distances(read, name):
    with pytest.raises(InputError, match="--similarities"):
        read(name, (90, 25, 20), 100)


def test_a_metric_that_is_a_tree_upside_down_is_in_doubt(tmp_path):
    path = tmp_path / "shared.csv"
    path.write_text("A\nB,65\nC,40,42\nD,38,39,70\n")
    with pytest.raises(InputError, match="--similarities or --no-similarities"):
        retiphy.read(path)
    assert retiphy.read(path, similarities=False)["A", "B"] == 65
    path.write_text("A\nB,35\nC,60,58\nD,62,61,30\n")
    assert retiphy.read(path)["A", "B"] == 35
