import numpy as np
import pytest

import retiphy
from retiphy import InputError
from tests.samples import names

TAXA = ("A", "B b", "C")
MATRIX = [[0, 0.5, 2], [0.5, 0, 1.25], [2, 1.25, 0]]
SQUARE = ",A,B b,C\nA,0,0.5,2\nB b,0.5,0,1.25\nC,2,1.25,0\n"
SHAPES = {
    "square": SQUARE,
    "corner": "Language" + SQUARE,
    "no corner": SQUARE[1:],
    "title": "Distances\n\n" + SQUARE,
    "title with commas": "Distances, corrected, 2020\n" + SQUARE,
    "title above a triangle": "Distances\nA,0\nB b,0.5,0\nC,2,1.25,0\n",
    "decimal commas": SQUARE.replace(",", ";").replace(".", ","),
    "tabs with decimal commas": SQUARE.replace(",", "\t").replace(".", ","),
    "header only": "A,B b,C\n0,0.5,2\n0.5,0,1.25\n2,1.25,0\n",
    "row names only": SQUARE.partition("\n")[2],
    "lower": ",A,B b,C\nA,0\nB b,0.5,0\nC,2,1.25,0\n",
    "lower, padded": ",A,B b,C\nA,,,\nB b,0.5,,\nC,2,1.25,\n",
    "lower, no header": "A\nB b,0.5\nC,2,1.25\n",
    "lower with diagonal, no header": "A,0\nB b,0.5,0\nC,2,1.25,0\n",
    "lower, as R prints it": ",A,B b\nB b,0.5,\nC,2,1.25\n",
    "upper": ",A,B b,C\nA,-,0.5,2\nB b,,-,1.25\nC,,,-\n",
    "upper, flush left": ",A,B b,C\nA,0,0.5,2\nB b,0,1.25\nC,0\n",
    "NA above the diagonal": ",A,B b,C\nA,NA,NA,NA\nB b,0.5,NA,NA\nC,2,1.25,NA\n",
    "header as R spells it": SQUARE.replace("B b", "B.b", 1),
    "numbered columns": SQUARE.replace("A,B b,C", "V1,V2,V3"),
    "columns in another order": ",C,A,B b\nA,2,0,0.5\nB b,1.25,0.5,0\nC,0,2,1.25\n",
    "names last": "A,B b,C,Notes,taxon\n0,0.5,2,x,A\n0.5,0,1.25,,B b\n2,1.25,0,,C\n",
    "names last, no corner": "A,B b,C,\n0,0.5,2,A\n0.5,0,1.25,B b\n2,1.25,0,C\n",
    "pairs": "first,second,distance\nA,B b,0.5\nA,C,2\nC,B b,1.25\n",
}


@pytest.mark.parametrize("shape", SHAPES)
def test_every_shape_gives_the_same_matrix(read, shape):
    distances = read(SHAPES[shape])
    assert (distances.taxa, distances.matrix.tolist()) == (TAXA, MATRIX)


def test_names_may_be_numbers(read):
    distances = read(",0,1,2\n0,0,1,1\n1,1,0,2\n2,1,2,0\n")
    assert (distances.taxa, distances["1", "2"]) == (("0", "1", "2"), 2)


def test_a_matrix_without_names_is_numbered(read):
    distances = read("0,0.5,2\n0.5,0,1.25\n2,1.25,0\n")
    assert (distances.taxa, distances.matrix.tolist()) == (("1", "2", "3"), MATRIX)


@pytest.mark.parametrize("size", [4, 49, 51, 70])
@pytest.mark.parametrize(("across", "down"), [(True, True), (True, False), (False, True)])
@pytest.mark.parametrize("highest", [9, 900])
def test_the_layout_is_told_at_any_size(read, size, across, down, highest):
    upper = np.triu(np.random.default_rng(size).integers(1, highest, (size, size)), 1)
    matrix, taxa = (upper + upper.T).tolist(), names(size)
    rows = [[""] * down + list(taxa)] * across
    rows += [[name] * down + row for name, row in zip(taxa, matrix, strict=True)]
    distances = read("\n".join(",".join(map(str, row)) for row in rows))
    assert (distances.taxa, distances.matrix.tolist()) == (taxa, matrix)


def test_rounding_is_forgiven(read):
    assert read(SQUARE.replace("1.25", "1.250001", 1))["C", "B b"] == pytest.approx(1.25)
    assert read(",A,B\nA,0,0.333\nB,0.334,0\n")["A", "B"] == pytest.approx(0.3335)
    for first, second in (0.333, 0.335), (0.3, 0.4), (300, 301):
        with pytest.raises(InputError, match="one way"):
            read(f",A,B\nA,0,{first}\nB,{second},0\n")


@pytest.mark.parametrize(("name", "gap"), [("a.csv", ","), ("a.phy", " ")])
def test_a_title_is_not_a_taxon(read, name, gap):
    distances = read("Title\nA,0\nB,1,0\nC,2,3,0\n".replace(",", gap), name)
    assert (distances.taxa, distances["B", "C"]) == (("A", "B", "C"), 3)
    with pytest.raises(InputError, match=r"line 1: .* 'Title' may be a title or the first taxon"):
        read("Title\nA,0\nB,0,0\nC,0,0,0\n".replace(",", gap), name)


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (SQUARE.replace("1.25", "1.5", 1), "'B b' and 'C' is 1.5 one way and 1.25 the other"),
        (SQUARE.replace("1.25", "NaN", 1), "line 3: the distance between 'B b' and 'C' is 'NaN'"),
        (SQUARE.replace("1.25", "inf"), "'B b' and 'C' is 'inf'"),
        (SQUARE.replace("1.25", "-1"), "'B b' and 'C' is negative"),
        (SQUARE.replace("1.25", ""), "no distance is given between 'B b' and 'C'"),
        (SQUARE.replace(",0,", ",1,").replace(",0\n", ",1\n"), "similarities"),
        (SQUARE.replace("\nC,", "\nD,"), "line 4: the header has no column for 'D'; it has 'C'"),
        (SQUARE.replace("C", "A"), "'A' occurs twice"),
        (SQUARE.rpartition("C,")[0], "the header names 'C', but there is no such row"),
        (";A;B;C\nA;0;1.500;12\nB;1.500;0;40\nC;12;40;0\n", "1.500 may be a fraction or"),
        (";A;B\nA;0;0,5\nB;0.5;0\n", "both 0.5 and 0,5"),
        (SHAPES["pairs"] + "A,C,3\n", "line 5: .* given twice"),
    ],
)
def test_a_faulty_matrix_is_refused_with_its_cause(read, text, message):
    with pytest.raises(InputError, match=message):
        read(text)


@pytest.mark.parametrize(
    "text",
    [
        "taxon,hand:1,hand:2,dog:1\nA,1,0,?\nB,0,1,1\n",
        ",hand:1,hand:2,dog:1\nA,1.0,0.0,NA\nB,0.0,1.0,1.0\n",
        "Traits, coded\ntaxon,hand:1,hand:2,dog:1\nA,1,0,?\nB,0,1,1\n",
        "concept,A,B\nhand,1,0\nhand,0,1\ndog,,1\n",
        "language,feature,value\nA,hand:1,1\nA,hand:2,0\nB,hand:1,0\nB,hand:2,1\nB,dog:1,1\n",
    ],
)
def test_binary_characters_keep_their_zeros_and_groups(read, text):
    characters = read(text)
    assert characters.states.tolist() == [[1, 0, -1], [0, 1, 1]]
    assert (characters.taxa, characters.groups) == (("A", "B"), ("hand", "dog"))


def test_a_square_table_of_states_is_not_distances(read):
    assert read("taxon,x,y,z\nA,0,1,1\nB,0,0,1\nC,1,1,0\n").kind == "characters"


def test_states_may_be_polymorphic_gaps_or_words(read):
    characters = read("species,a,b\nA,0/2,-\nB,1,2\n")
    assert (characters.states.tolist(), characters.ambiguities) == ([[-3, -2], [1, 2]], ("02",))
    named = read("species,wing\nA,red\nB,blue\nC,red\n", table_layout="characters")
    assert named.states.tolist() == [[1], [0], [1]]


@pytest.mark.parametrize(
    "text",
    [
        "taxon\tgroup\nA\tx\nB b\tx\nC\t2\n",
        "A,x\nB_b,x\nC,2\n",
        "A  x\nB b x\nC 2\n",
        "Family;Code;Name\nx;a;A\nx;b;B b\n2;c;C\n",
    ],
)
def test_groups_come_from_any_table_of_taxa(read, save, text):
    result = retiphy.run("nj", read(SQUARE), groups=str(save(text, "groups.txt")))
    assert result.groups == {"A": "x", "B b": "x", "C": "2"}


def test_a_taxon_in_two_groups_is_refused(read, save):
    with pytest.raises(InputError, match="'A' is in two groups"):
        retiphy.run("nj", read(SQUARE), groups=str(save("A,x\nA,y\n", "groups.csv")))


def test_splits_may_have_a_delimiter_at_the_end_of_each_line(read):
    splits = read("split,weight,support,A,B,C,\n1,2,,0,0,1,\n")
    assert (splits.taxa, splits.weights.tolist()) == (("A", "B", "C"), [2])
