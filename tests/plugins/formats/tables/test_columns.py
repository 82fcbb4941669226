"""A wordlist's other columns survive, and LingPy gets what it needs."""

import lingpy
import pytest

import retiphy

NOTED = (
    "Language,Concept,IPA,Orthography,Cognacy,Alignment,Notes,Source,Family\n"
    "Old Irish,fish,iask,íasc,1,i a s k,rare,p. 3,Celtic\n"
    "Xi'an (city),fish,y,yu,2,y,,p. 8,Sinitic\n"
    "Old Irish,dog,ku,cú,1,k u -,,p. 4,Celtic\n"
    "Xi'an (city),dog,kou,gou,1,k o u,=check,p. 9,Sinitic\n"
)


def in_lingpy(words, folder):
    retiphy.write(words, folder / "out.qlc")
    return lingpy.Wordlist(str(folder / "out.qlc"))


@pytest.mark.parametrize("name", ["out.csv", "out.tsv", "out.qlc"])
def test_other_columns_and_alignments_are_written_back(read, tmp_path, name):
    words = read(NOTED)
    assert words.words[2].alignment == ("k", "u", "-")
    assert dict(words.words[0].annotations) == {
        "Orthography": "íasc",
        "Notes": "rare",
        "Source": "p. 3",
    }
    retiphy.write(words, tmp_path / name)
    back = retiphy.read(tmp_path / name)
    assert [w._replace(cognates=()) for w in back.words] == [
        w._replace(cognates=()) for w in words.words
    ]
    assert back.attributes == words.attributes


def test_a_column_that_was_passed_over_does_not_take_over(read, tmp_path):
    retiphy.write(read(NOTED, column="form=Orthography"), tmp_path / "out.csv")
    word = retiphy.read(tmp_path / "out.csv").words[0]
    assert (word.form, dict(word.annotations)["IPA_in_source"]) == ("íasc", "iask")


def test_lingpy_opens_awkward_names_and_keeps_ids(read, tmp_path):
    text = "ID,Language,Concept,Gloss,Form\n7,Old Irish,go [v.],walk,a b\n9,Xi'an (x),it's,is,c\n"
    theirs = in_lingpy(read(text), tmp_path)
    assert theirs.cols == ["Old Irish", "Xi'an (x)"]
    assert [theirs[row, "concept"] for row in (7, 9)] == ["go [v.]", "it's"]
    assert lingpy.LexStat(str(tmp_path / "out.qlc"))[7, "tokens"] == ["a", "_", "b"]


def test_lingpy_gets_a_set_for_each_morpheme(read, tmp_path):
    text = (
        "doculect,concept,tokens,cogids\n"
        "A,moon,p a + l u + n i,4 0 5\nB,moon,p a + p a,4 4\nC,moon,n i,5\nD,moon,k o + t a,\n"
    )
    theirs = in_lingpy(read(text), tmp_path)
    assert [list(theirs[row, "cogids"]) for row in theirs] == [[4, 0, 5], [4, 4], [5], [0, 0]]
    assert len({theirs[row, "cogid"] for row in theirs}) == 4
    assert retiphy.read(tmp_path / "out.qlc").words == tuple(
        word.annotated({"COGID": str(number)}) for number, word in enumerate(read(text).words, 1)
    )


def test_uncoded_words_share_nothing_in_lingpy_and_come_back_uncoded(read, tmp_path):
    words = read("language,concept,form,cogid\nA,eye,-iso,1\nB,eye,oko,2\nA,ear,tu,\nB,ear,uxo,0\n")
    theirs = in_lingpy(words, tmp_path)
    assert len(theirs.get_etymdict(ref="cogid")) == 4
    assert lingpy.LexStat(str(tmp_path / "out.qlc"))[1, "ipa"] == "-iso"
    assert retiphy.read(tmp_path / "out.qlc").words == words.words
