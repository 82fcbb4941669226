"""Published wordlists, against their documented counts and against other readers."""

import csv
from collections import Counter
from functools import cache
from unicodedata import normalize

import pytest

import retiphy
from tests.plugins.formats.tables import peers

read = cache(retiphy.read)

# Languages, concepts, words, cognate sets and loans.
COUNTS = {
    "willems2016/Database.csv": (84, 200, 13495, 1315, 0),
    "iecor/cldf": (160, 170, 25731, 4981, 2261),
    "sabor/cldf": (8, 1308, 12100, 0, 1660),
    "bantu/cldf": (424, 100, 37730, 3853, 0),
    "ielex-ipa/data-ie-42-208.tsv": (42, 208, 9854, 2157, 0),
    "ielex-ipa/ielex.tsv.uniform": (52, 208, 11479, 2459, 0),
    "austronesian/ABVD_full.tsv.uniform": (640, 210, 67442, 7702, 0),
}
UNCODED_IN_FORMS = {"andean": 2}


@pytest.fixture(scope="module", autouse=True)
def _forget_afterwards():
    yield
    read.cache_clear()


def sets_of(words):
    return {(word.concept, label) for word in words.words for label in word.cognates}


def nfc(text):
    return normalize("NFC", text).strip()


@pytest.mark.parametrize("name", COUNTS)
def test_counts(data, name):
    words = read(data / name)
    sizes = map(len, (words.taxa, words.concepts, words.words, sets_of(words)))
    assert (*sizes, sum(word.loan for word in words.words)) == COUNTS[name]


@pytest.mark.parametrize(
    "name",
    ["andean", "bantu", "dyen", "iecor", "japonic", "sabor", "seabor", "turkic", "uralic"],
)
def test_cldf_against_pycldf(data, name):
    metadata = data / name / "cldf/cldf-metadata.json"
    ours = [word for word in read(data / name / "cldf").words if word.form]
    theirs = [row for row in peers.words_of(metadata) if row[3]]
    assert [(nfc(w.taxon), nfc(w.concept), w.form, w.segments) for w in ours] == [
        row[1:] for row in theirs
    ]
    # The form table's own codes fill in what the cognate table leaves out, or say "not coded".
    sets = peers.sets_of(metadata)
    judged = [
        (word, sets[row[0]]) for word, row in zip(ours, theirs, strict=True) if row[0] in sets
    ]
    differing = [word for word, own in judged if set(word.cognates) != own]
    assert [word for word in differing if word.cognates] == []
    assert len(differing) == UNCODED_IN_FORMS.get(name, 0)


@pytest.mark.parametrize(
    "name",
    [
        "kessler/KSL.qlc",
        "ielex-list2014/IEL.csv",
        "formats/edictor-Tujia.tsv",
        "formats/edictor-Bai.tsv",
        "formats/lingpy-phybo.qlc",
    ],
)
def test_lingpy_files_against_lingpy(data, name):
    import lingpy

    theirs = lingpy.Wordlist(str(data / name))
    expected = []
    for row in theirs:
        codes = theirs[row, "cogids"] or [theirs[row, "cogid"]]
        form = nfc(theirs[row, "ipa"] or theirs[row, "form"])
        segments = tuple(map(nfc, theirs[row, "tokens"] or ()))
        sets = tuple(str(abs(code)) for code in codes)
        names = theirs[row, "doculect"], theirs[row, "concept"]
        expected.append((*names, form, segments, sets, codes[0] < 0))
    assert sorted(word[:6] for word in read(data / name).words) == sorted(expected)


def test_dyen_has_its_3011_sets_and_its_unique_words(data):
    words = read(data / "dyen/cldf")
    assert (len(words.taxa), len(words.words)) == (95, 21606)
    assert sum("/" in word.cognates[0] for word in words.words) == 1725
    assert sum("/" not in label for _, label in sets_of(words)) == 3011
    assert 1 - retiphy.run("shared-cognates", words).value["Ossetic", "Singhalese"] < 0.2


def test_dyen_puts_ukrainian_in_slavic_and_provencal_in_romance(data):
    tree = retiphy.run("nj", read(data / "dyen/cldf"), outgroup=["Hindi"]).value
    for taxon, ends, stranger in [
        ("Ukrainian", ["Russian", "Polish"], "Latvian"),
        ("Provencal", ["French", "Spanish"], "German ST"),
    ]:
        inside = tree.names(tree.clusters[tree.common_ancestor(ends)])
        assert taxon in inside
        assert stranger not in inside


def test_dyens_bin_is_found_without_the_cognate_table(data):
    words = retiphy.read(data / "dyen/cldf/forms.csv", table_layout="long")
    assert sum("/" in word.cognates[0] for word in words.words) == 1725


def test_dyens_original_file_has_the_sets_of_its_cldf(data):
    def held(words):
        return {(word.taxon, word.concept, word.cognates[0][4:]) for word in words.words}

    cards = read(data / "dyen/raw/iedata-with-intro.txt")
    assert (len(cards.taxa), len(cards.concepts)) == (95, 200)
    # The CLDF leaves out the two forms that stand wholly in brackets.
    bracketed = {("Ossetic", "AT", "102"), ("Icelandic ST", "SNAKE", "201")}
    assert held(cards) == held(read(data / "dyen/cldf")) | bracketed


def test_seabor_has_the_expert_sets_and_marks(data):
    words = read(data / "seabor/cldf")
    assert {label.partition("-")[0] for _, label in sets_of(words)} == {"expert"}
    assert sum(word.loan for word in words.words) == 4341


def test_loans_and_donors(data):
    def loans(name):
        return [word for word in read(data / name).words if word.loan]

    english = Counter(word.taxon for word in loans("kessler/KSL.qlc"))["English"]
    assert (len(loans("kessler/KSL.qlc")), english) == (131, 31)
    ielex = Counter(word.taxon for word in loans("ielex/ielex-130421-ag-cc.txt"))
    assert (ielex.total(), ielex["English"]) == (1036, 27)
    marked = loans("contactrees/data-mittellatein-2021-09-30.csv")
    assert len(marked) == 219
    assert {w.donor for w in marked if w[:2] == ("English", "skin")} == {"Norse"}
    assert {w.donor for w in loans("iecor/cldf") if w[:3] == ("French", "mouth", "bouche")} == {
        "Gaulish"
    }


def test_pama_nyungan_loses_no_row_to_its_stray_quotation_mark(data):
    path = data / "pama-nyungan/bowernpny.tsv"
    with path.open(encoding="utf-8") as stream:
        rows = list(csv.reader(stream, delimiter="\t", quoting=csv.QUOTE_NONE))[1:]
    expected = [(row[0], row[2].strip(), (row[4],)) for row in rows if row[4] != "0"]
    words = read(path)
    assert [(w.taxon, w.concept, w.cognates) for w in words.words if w.cognates] == expected
    assert (len(words.taxa), len(words.concepts)) == (190, 346)


def test_the_coverage_filter_leaves_567_austronesian_languages(data):
    report = retiphy.inspect(read(data / "austronesian/ABVD_full.tsv.uniform")).to_dict()
    assert 640 - len(report["under_min_coverage"]) == 567


def test_the_papers_word_files(data):
    paths = [path for path in data.glob("willems2016/words_*/*.txt") if len(path.suffixes) == 1]
    assert len(paths) == 56
    for path in paths:
        lines = [line.split() for line in path.read_text("utf-8").replace("\ufeff", "").split("\n")]
        assert [word.taxon for word in read(path).words] == [line[0] for line in lines if line]


def test_small_tables_from_other_programs(data):
    beastling = read(data / "formats/beastling-ie_cognates.csv")
    assert beastling.words[0] == retiphy.Word("Dutch", "all", "ɑlə", cognates=("5",))
    assert sum(not word.cognates for word in beastling.words) == 78
    assert read(data / "formats/fastnnt-small_10_2.csv")["e", "h"] == 12
