import contextlib
import csv
import io
import json
import tempfile
from pathlib import Path

import numpy as np
import openpyxl
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

import retiphy
from retiphy import CharacterMatrix, DistanceMatrix, InputError, SplitSystem, Table, Word, Wordlist
from retiphy.core.data import Network, Transfer
from retiphy.plugins.formats.tables.cells import composed
from tests.samples import random_tree

AWKWARD = [
    *("=1+1", "+x", "-ŋa", "@home", "'=x", "'a", "#1", '"a"', '"', "a,b", "a;b", "a|b", "(x)"),
    *("[x", "{x}", ">x", "<script>", "$x$", "NA", "nan", "0", "007", "1e5", "Ελληνικά", "a_b"),
    *("a b", "taxon", "language", "concept", "form", "id", "notes", "weight", "distance"),
    *("?", "-", "sep=;", "(a,b);", "A", "a"),
]
TEXT = st.text(st.characters(exclude_categories=("C", "Z"), include_characters=" "), max_size=6)
NAME = st.sampled_from(AWKWARD) | TEXT.map(str.strip).filter(bool)
NAMES = st.lists(NAME, min_size=1, max_size=5, unique_by=composed)
EXTENSION = st.sampled_from([".csv", ".tsv"])
many = settings(max_examples=60)


def round_trip(value, extension):
    with tempfile.TemporaryDirectory() as folder:
        path = Path(folder) / f"saved{extension}"
        retiphy.write(value, path)
        delimiter = "," if extension == ".csv" else "\t"
        with path.open(encoding="utf-8", newline="") as stream:
            cells = [cell for row in csv.reader(stream, delimiter=delimiter) for cell in row]
        if extension != ".qlc":
            assert not [cell for cell in cells if cell.startswith(("=", "+", "-", "@"))]
        return retiphy.read(path)


@many
@given(NAMES, NAMES, NAME, st.sampled_from([".csv", ".tsv", ".qlc"]))
def test_wordlists_round_trip(taxa, concepts, text, extension):
    form = composed(text + "a")
    words = [
        Word(taxon, concept, form, tuple(form.split()), (str(at % 2 + 1),), not at, form * (not at))
        for concept in concepts
        for at, taxon in enumerate(taxa)
    ]
    back = round_trip(Wordlist(words), extension)
    assert [w._replace(cognates=()) for w in back.words] == [w._replace(cognates=()) for w in words]
    assert back.characters().states.shape == Wordlist(words).characters().states.shape


@pytest.mark.parametrize(
    "labels", [("0", "1"), ("-1", "1"), ("a b", "?"), ("1.0", "1"), ("x", "y")]
)
@pytest.mark.parametrize("partial", [False, True])
def test_cognate_sets_survive_whatever_their_labels(labels, partial):
    sets = [labels[:1], labels[:1], labels[not partial :], ()]
    words = Wordlist(
        [Word(name, "x", "w", (), own) for name, own in zip("ABCD", sets, strict=True)]
    )
    back = round_trip(words, ".csv")
    assert sorted(back.characters().states.T.tolist()) == sorted(
        words.characters().states.T.tolist()
    )
    assert not any(word.loan for word in back.words)


def test_attributes_round_trip():
    words = [Word(taxon, concept, "w") for taxon in "AB" for concept in "xy"]
    attributes = {"Family": {"A": "=F"}, "Island": {"B": "j"}}
    assert round_trip(Wordlist(words, attributes=attributes), ".csv").attributes == attributes


@many
@given(NAMES, EXTENSION, st.integers(0, 9))
def test_distances_round_trip(taxa, extension, seed):
    upper = np.triu(np.random.default_rng(seed).random((len(taxa),) * 2), 1) * seed
    matrix = DistanceMatrix((upper + upper.T).round(seed), taxa=taxa)
    back = round_trip(matrix, extension)
    assert (back.kind, back.taxa) == ("distances", matrix.taxa)
    assert back.matrix.tolist() == matrix.matrix.tolist()


@many
@given(NAMES, EXTENSION, st.integers(0, 99), st.sampled_from(["01", "012", "ACGT"]))
def test_characters_round_trip(taxa, extension, seed, symbols):
    rng = np.random.default_rng(seed)
    states = rng.integers(-3, len(symbols), (len(taxa), len(symbols) + rng.integers(4)))
    states[0, : len(symbols)] = range(len(symbols))
    group_of = np.arange(states.shape[1]) % 2
    matrix = CharacterMatrix(
        states, symbols, ambiguities=(symbols[:2],), groups=("g", "h"), group_of=group_of, taxa=taxa
    )
    back = round_trip(matrix, extension)
    assert (back.kind, back.taxa, back.symbols) == ("characters", matrix.taxa, symbols)
    assert (back.states.tolist(), back.group_of.tolist()) == (states.tolist(), group_of.tolist())


@many
@given(NAMES.filter(lambda names: len(names) > 2), EXTENSION)
def test_splits_round_trip(taxa, extension):
    splits = SplitSystem.from_masks({2: 0.5, 6: 1e-7}, taxa=taxa, cycle=range(len(taxa)))
    back = round_trip(splits, extension)
    assert (back.taxa, back.splits(), back.cycle) == (splits.taxa, splits.splits(), splits.cycle)


@many
@given(NAMES, EXTENSION)
def test_tables_round_trip(taxa, extension):
    rows = tuple({"taxon": name, "delta": 0.25 * at, "q": None} for at, name in enumerate(taxa, 1))
    back = round_trip(Table(rows), extension)
    assert back.rows == rows


def test_events_are_a_row_each():
    tree = random_tree(4)
    network = Network.from_tree(tree, [Transfer(0, 3, 0.25, words=("egg", "sky"))])
    (row,) = round_trip(network, ".csv").rows
    assert (row["recipient"], row["parent_2"], row["share_2"]) == ("t0", "t3", 0.25)
    assert row["words"] == "egg; sky"


def test_lingpy_opens_what_is_written_for_it(tmp_path):
    import lingpy

    words = retiphy.example()
    retiphy.write(words, tmp_path / "words.qlc")
    theirs = lingpy.Wordlist(str(tmp_path / "words.qlc"))
    assert (len(theirs), sorted(theirs.cols)) == (len(words.words), sorted(words.taxa))
    assert len(theirs.get_etymdict(ref="cogid")) == words.characters().size


def workbook():
    book, stream = openpyxl.Workbook(), io.BytesIO()
    for row in [["language", "concept", "form"], ["A", "x", "a"], ["B", "x", 1.5]]:
        book.active.append(row)
    book.save(stream)
    return stream.getvalue()


FORMS = {"url": "forms.csv", "dc:conformsTo": "http://cldf.clld.org/v1.0/terms.rdf#FormTable"}
SAMPLES = {
    "long.csv": 'language,concept,form,cogid,loan,family\nA,x,"a, b",1,no,F\nB,x,b,-1,yes,F\n',
    "lingpy.qlc": "# a\n@b:c\nID\tTAXA\tGLOSS\tTOKENS\tCOGIDS\n1\tA\tx\ta b\t1 2\n2\tB\tx\tb\t0\n",
    "wide.csv": 'concept,A,cog,B,cog\nx,"a, b","1, 2",c,1\ny,d,1,,\n',
    "square.csv": ";A;B;C\nA;0;0,5;1\nB;0,5;0;2\nC;1;2;0\n",
    "triangle.csv": "A\nB,1\nC,2,3\nD,4,5,6\n",
    "pairs.csv": "a,b,distance\nA,B,1\nA,C,2\nB,C,2\n",
    "states.tsv": "taxon\ta:1\ta:2\nA\t0\t{01}\nB\t1\t?\n",
    "splits.csv": "split,weight,support,A,B,C\n1,0.5,,0,1,0\n2,1,0.9,0,1,1\n",
    "groups.txt": "A\tx\nB\ty\n",
    "cldf-metadata.json": json.dumps({"@context": "http://www.w3.org/ns/csvw", "tables": [FORMS]}),
    "book.xlsx": workbook(),
}
DEBRIS = st.sampled_from([*(bytes([byte]) for byte in b'\n\r\t,;"#-0.1 \0\xff'), b"", b"\n\n"])


@pytest.mark.parametrize("name", SAMPLES)
@settings(max_examples=50)
@given(st.lists(st.tuples(st.floats(0, 1), st.sampled_from([0, 1, 5, 9999]), DEBRIS), max_size=4))
def test_damaged_files_give_data_or_an_explanation(name, edits):
    content = SAMPLES[name] if name.endswith("xlsx") else SAMPLES[name].encode()
    for place, length, debris in edits:
        start = int(place * len(content))
        content = content[:start] + debris + content[start + length :]
    with tempfile.TemporaryDirectory() as folder:
        (Path(folder) / "forms.csv").write_text("ID,Language_ID,Parameter_ID,Form\n1,A,x,a\n")
        (Path(folder) / name).write_bytes(content)
        with contextlib.suppress(*([InputError] if edits else [])):
            assert json.dumps(retiphy.inspect(Path(folder) / name).to_dict())
