"""Sets, alignments and the user's columns go out as xlsx, for EDICTOR or as CLDF, and back."""

import openpyxl
import pycldf
import pytest

import retiphy
from retiphy import InputError, Result, Table, Word, Wordlist

ROWS = [
    ("Xi'an", "hand", "hant", "=1+1"),
    ("Ölm, old", "hand", "han", 'said "twice"'),
    ("C", "hand", "-ruka", "007"),
    ("Xi'an", "full moon", "ŋwat+koŋ", ""),
    ("Ölm, old", "full moon", "ŋat+ŋat", "'=x"),
    ("C", "full moon", "kwoŋ", "#1"),
]
WORDS = Wordlist(
    [Word(*row[:3], loan=row[3] == "007").annotated({"My notes": row[3]}) for row in ROWS],
    attributes={"Latitude": {"C": "12.5"}, "Glottocode": {"C": "none yet"}},
)


def content(words):
    """With each set known by its members, as a format may renumber them."""
    sets = {}
    for word in words.words:
        for label in word.cognates:
            sets.setdefault((word.concept, label), set()).add(word.taxon)
    return {
        word[:2]: (
            *(word.form, word.segments, word.alignment, word.loan),
            [sets[word.concept, label] for label in word.cognates],
            dict(word.annotations).get("My notes", ""),
            float(dict(word.annotations)["confidence"]),
            len(dict(word.annotations).get("morpheme_sets", "").split()),
        )
        for word in words.words
    }


@pytest.mark.parametrize("partial", [False, True])
@pytest.mark.parametrize("name", ["out.xlsx", "out.qlc", "out.cldf"])
def test_everything_comes_back(tmp_path, name, partial):
    result = retiphy.run("align", retiphy.run("cognates", WORDS, partial=partial).value)
    result.write(tmp_path / name)
    back = retiphy.read(tmp_path / name)
    assert content(back) == content(result.value)
    assert back.attributes["Latitude"] == {"C": "12.5"}
    if name.endswith("cldf"):
        dataset = pycldf.Dataset.from_metadata(tmp_path / name / "cldf-metadata.json")
        assert dataset.validate()
        assert "-ruka" in [row["Form"] for row in dataset["FormTable"]]
        slices = [row.get("Segment_Slice") for row in dataset["CognateTable"]]
        assert (["6:8"] in slices) == partial


def test_corrections_in_the_workbook_are_kept(tmp_path):
    retiphy.run("align", WORDS).write(tmp_path / "out.xlsx")
    book = openpyxl.load_workbook(tmp_path / "out.xlsx")
    header, *rows = book.active.rows
    assert not any(cell.data_type == "f" for row in rows for cell in row)
    cells = {row[2].value: dict(zip([c.value for c in header], row, strict=True)) for row in rows}
    cells["-ruka"]["cognate_set"].value = cells["hant"]["cognate_set"].value
    cells["han"]["cognate_set"].value = 40
    book.active.append(["D", "hand", "han"])
    book.save(tmp_path / "checked.xlsx")
    coded = retiphy.run("align", tmp_path / "checked.xlsx", via="cognates").value
    hand = {word.taxon: word for word in coded.by_concept["hand"]}
    assert hand["C"].cognates == hand["Xi'an"].cognates
    assert hand["D"].cognates == hand["Ölm, old"].cognates == ("40",)
    assert hand["D"].alignment == hand["Ölm, old"].alignment == ("h", "a", "n")


def test_a_confidence_that_never_varies_is_still_about_words(tmp_path):
    words = Wordlist([Word(t, c, c).annotated({"confidence": "1"}) for t in "AB" for c in "pt"])
    Result(words).write(tmp_path / "out.csv")
    assert retiphy.read(tmp_path / "out.csv").words == words.words


def test_a_table_as_a_workbook(tmp_path):
    table = Table([{"taxon": "@A", "score": -0.25, "words": ["a", "b"]}, {"taxon": "B"}])
    Result(table).write(tmp_path / "t.xlsx")
    rows = list(openpyxl.load_workbook(tmp_path / "t.xlsx").active.values)
    assert rows == [("taxon", "score", "words"), ("@A", -0.25, "a; b"), ("B", None, None)]
    with pytest.raises(InputError, match="32,767 characters"):
        Result(Table([{"text": "a" * 40_000}])).write(tmp_path / "long.xlsx")


def test_cldf_never_replaces_a_file_of_the_users(tmp_path):
    (tmp_path / "forms.csv").write_text("mine")
    with pytest.raises(InputError, match=r"forms\.csv"):
        Result(WORDS).write(tmp_path, "cldf")
    assert [path.name for path in tmp_path.iterdir()] == ["forms.csv"]


@pytest.mark.parametrize("name", ["andean", "cognate-training/Bai-110-9.tsv"])
def test_published_lists_make_valid_cldf(data, tmp_path, name):
    words = retiphy.read(data / name)
    Result(words := words.select(words.taxa[:3])).write(tmp_path / "out.cldf")
    assert pycldf.Dataset.from_metadata(tmp_path / "out.cldf/cldf-metadata.json").validate()
    assert [w[:4] for w in retiphy.read(tmp_path / "out.cldf").words] == [
        w[:4] for w in words.words
    ]
