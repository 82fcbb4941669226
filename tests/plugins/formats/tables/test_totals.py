import pytest

import retiphy


@pytest.mark.parametrize(
    "text",
    [
        ",A,B,Total\nA,0,1,2\nB,1,0,3\nTotal,2,3,0\n",
        ",A,B,Total\nA,0,0,0\nB,0,0,0\nTotal,0,0,0\n",
        "A,0\nB,1,0\nTotal,2,3,0\n",
        "concept,A,B,Total\nhand,ab,cd,ef\ndog,gh,ij,kl\n",
        "language,concept,cogid\nA,1,1\nB,1,1\nTotal,1,2\nTotal,2,3\n",
        "split,weight,support,A,B,Total\n1,2,,0,0,1\n",
    ],
)
def test_total_may_be_a_taxon(read, text):
    assert read(text).taxa == ("A", "B", "Total")


def test_numbers_beside_forms_are_totals(read):
    words = read("concept,A,B,Total\nhand,ab,cd,2\ndog,ef,,1\n")
    assert words.taxa == ("A", "B")
    assert "'Total' is read as totals" in words.source.notes[0]


@pytest.mark.parametrize(
    "text",
    [
        "taxon,x,y\nA,1,0\nB,1,0\nTotal,2,0\n",
        "taxon,x,y\nA,1,0\nB,0,1\nTotal,1,1\n",
        "language,hand,dog\nA,1,1\nB,1,2\nTotal,2,3\n",
        "concept,A,B,Total\nhand,1,1,2\ndog,1,2,3\n",
        ",A,B,Total\nA,0,1,1\nB,1,0,1\nTotal,1,1,\n",
    ],
)
def test_the_user_settles_a_doubt(read, text):
    with pytest.raises(retiphy.InputError, match="--totals drop or --totals keep"):
        read(text)
    assert read(text, totals="keep").taxa == ("A", "B", "Total")
    assert read(text, totals="drop").taxa == ("A", "B")
