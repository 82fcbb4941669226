import numpy as np
import pytest

import retiphy
from retiphy import CharacterMatrix, InputError
from retiphy.plugins.formats.sequences import to_sequences

TAXA = "a1", "b1", "a2", "c1", "b2", "d1"
PLAIN = "a1\tA\na2\tA\nb1\tB\nb2\tB\nc1\tC\nd1\tD\n"


@pytest.fixture
def sequences():
    random = np.random.default_rng(0)
    states = np.where(random.random((6, 90)) < 0.3, random.choice([1, 2, -3], (6, 90)), 0)
    return CharacterMatrix(states, "ACGT", "dna", ("AG",), taxa=TAXA)


@pytest.fixture
def table(tmp_path):
    def write(text=PLAIN):
        (tmp_path / "species.txt").write_text(text, encoding="utf-8")
        return tmp_path / "species.txt"

    return write


@pytest.mark.parametrize(
    "text",
    [
        PLAIN,
        PLAIN.replace("\t", "   ").replace("\n", " \r\n\r\n"),
        "\ufeffSample,Species\n" + PLAIN.replace("\t", ","),
        "# my map\n" + PLAIN.replace("\t", ";") + "absent;E\n",
        "site,species,id\n" + "".join(f"x,{name[0].upper()},{name}\n" for name in TAXA),
        PLAIN.replace("\t", "\t\t").replace("a2\t\tA", "a2\t\ta"),
        "A:a1,a2\nB: b1, b2\nC:c1\nD:d1\n",
    ],
)
def test_a_distance_between_species_is_the_mean_between_individuals(sequences, table, text):
    each = retiphy.run("p-distance", sequences).value
    found = retiphy.run("p-distance", sequences, species=table(text)).value
    assert found.taxa == tuple("ABCD")
    mean = np.mean([each[a, b] for a in ("a1", "a2") for b in ("b1", "b2")])
    assert found["A", "B"] == pytest.approx(mean)
    assert retiphy.run("species", each, species=table()).value["A", "B"] == pytest.approx(mean)


def test_selection_and_the_bootstrap_work_on_species(sequences, table):
    tree = retiphy.run("nj", sequences, species=table(), outgroup="D", bootstrap=10).value
    assert tree.taxa == tuple("ABCD")
    assert not np.isnan(tree.support).all()
    whole = retiphy.run("k80", sequences, species=table()).value
    some = retiphy.run("k80", sequences, species=table(), exclude="A").value
    assert some.matrix == pytest.approx(whole.matrix[1:, 1:])


@pytest.mark.parametrize(
    ("coding", "expected"), [(("ACGT", "dna"), "AMC?"), (("012", "standard"), "0{01}1?")]
)
def test_a_species_has_the_states_of_all_its_individuals(table, coding, expected):
    data = CharacterMatrix([[0, 0, -1, -1], [0, 1, 1, -2]], *coding, taxa=("a1", "a2"))
    pooled = retiphy.run("species", data, species=table()).value
    assert to_sequences(pooled, sets=True) == [expected]


def test_individuals_take_turns_in_gene_trees(table, tmp_path):
    (tmp_path / "genes.nwk").write_text("(((a1,c1),(a2,b1)),d1);" * 10)
    found = retiphy.run("consensus-network", tmp_path / "genes.nwk", species=table()).value
    assert sorted(s for s in found.support.tolist() if s < 1) == [0.5, 0.5]


def test_individuals_without_a_species_are_left_out(sequences, table):
    text = PLAIN.replace("d1\tD\n", "").replace("\tC", "\txxx")
    result = retiphy.run("p-distance", sequences, species=table(text))
    assert result.value.taxa == ("A", "B")
    assert [note for note in result.notes if "d1" in note and "c1" not in note]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (PLAIN + "a1\tB\n", "'a1' is both 'A' and 'B'"),
        ("x\tA\ny\tB\n", "names none of the individuals"),
        ("a1\na2\n", "an individual and its species"),
    ],
)
def test_a_faulty_table_is_named(sequences, table, text, message):
    with pytest.raises(InputError, match=message):
        retiphy.run("nj", sequences, species=table(text))
