"""Matrices as aligners, MEGA, IQ-TREE and people leave them."""

import hashlib
import tracemalloc

import numpy as np
import pytest

import retiphy
from retiphy.plugins.formats.sequences import to_sequences
from tests.samples import names


def rows(matrix):
    return dict(zip(matrix.taxa, to_sequences(matrix), strict=True))


def data(format, first, second, after=""):
    size = f"dimensions ntax=2 nchar={len(first)}"
    return f"begin data; {size}; format {format}; matrix\nx {first}\ny {second}\n;end;{after}"


@pytest.mark.parametrize(
    "text",
    [
        "CLUSTAL 2.1\n\nelk  AC-T 3\nyak  ACGT 4\n     ** *\n\nelk  GG 5\nyak  GA 6\n     *.\n",
        "MUSCLE (3.8) multiple sequence alignment\n\nelk\tAC-TGG\nyak\tACGTGA\n",
        "#MEGA\n!Title a;\n!Format\n indel=~ identical=.;\n#elk\nAC~\nTGG\n#yak\n..G ..A",
        '#mega\nTITLE: old style\n#elk AC- "one"\n#yak ACG\n!Gene=b;\n#elk TGG [6]\n#yak TGA\n',
    ],
)
def test_clustal_and_mega_alignments(read_text, text):
    assert rows(read_text(text)) == {"elk": "AC-TGG", "yak": "ACGTGA"}


@pytest.mark.parametrize(
    ("shape", "values"), [("LowerLeft", "1\n2 4\n3 5 6"), ("UpperRight", "[1] 1 2 3\n4 5\n6")]
)
def test_mega_distances(read_text, refusal, shape, values):
    text = f"#mega\n!Format DataType=Distance DataFormat={shape};\n[1] #a\n#b\n#c\n#d\n\n{values}"
    assert read_text(text).matrix[np.triu_indices(4, 1)].tolist() == [1, 2, 3, 4, 5, 6]
    assert "need 6 distances" in refusal(text[:-1])


@pytest.mark.parametrize(
    "start", ["#NEXUS from Ann's thesis; we begin here\n", "#NEXUS\nTree data [begin x;] of 1998\n"]
)
def test_text_outside_blocks(read_text, start):
    text = start + data("gap=-", "01", "11", "\nSets follow\nbegin sets; charset all2 = 1-2; end;")
    assert (rows(read_text(text)), read_text(text).groups) == ({"x": "01", "y": "11"}, ("all2",))


@pytest.mark.parametrize("indent", ["", "    "])
def test_wrapped_sequences_that_would_also_fit_as_interleaved(read_text, indent):
    sequences = {"MAKI": "ACDEFGHIKL", "PIKA": "ACDEFGHIKM"}
    wrapped = (f"{n} {s[:3]}\n{indent}{s[3:7]} {s[7:]}\n" for n, s in sequences.items())
    assert rows(read_text("2 10\n" + "".join(wrapped))) == sequences
    interleaved = f"2 10\nMAKI ACD\nPIKA ACD\n{indent}EFGH IKL\n{indent}EFGH IKM\n"
    assert rows(read_text(interleaved)) == sequences


def test_clustal_without_its_title_loses_no_row(refusal):
    assert "CLUSTAL" in refusal("elk AC\nyak AG\n", input_format="clustal")


def test_equate_keeps_case(read_text):
    matrix = read_text(data('symbols="012" equate="P=2 p=1 q=(0 1)"', "pP0", "Pq1"))
    assert to_sequences(matrix, sets=True) == ["120", "2{01}1"]


def test_dna_with_further_symbols(read_text):
    matrix = read_text(data('datatype=dna symbols="0 1"', "GR1", "GA0"))
    assert to_sequences(matrix, sets=True) == ["G{AG}1", "GA0"]
    assert read_text(data('datatype=dna symbols="0 1"', "GR", "GA")).alphabet == "dna"


@pytest.mark.parametrize(
    "sets",
    [
        "charpartition p = a-1:2-3, b:remainder;",
        "charset a-1 = 2 3; charset b = Remainder;",
        "charset a-1 = all.phy: CODON5, 2-3; charset b = DNA, 1 4; charset c = a-1 b;",
        "charset a-1 = 2-3; charset b = 1, 4; charpartition m = K2P{2,1}: a-1{1.5}, JC: b;",
    ],
)
def test_sets(read_text, sets):
    matrix = read_text(data("datatype=dna", "ACGT", "ACGA", f"begin sets; {sets} end;"))
    assert [matrix.groups[group] for group in matrix.group_of] == ["b", "a-1", "a-1", "b"]


def test_the_text_of_a_phylip_matrix_is_never_held_whole(tmp_path):
    half, path = np.triu(np.random.default_rng(0).random((500, 500)), 1), tmp_path / "a.phy"
    retiphy.write(retiphy.DistanceMatrix(half + half.T, taxa=names(500)), path)
    retiphy.read(path)
    tracemalloc.start()
    found, (_, peak) = retiphy.read(path), tracemalloc.get_traced_memory()
    tracemalloc.stop()
    assert peak < path.stat().st_size
    assert (found.matrix == half + half.T).all()
    assert found.source.sha256 == hashlib.sha256(path.read_bytes()).hexdigest()


def test_a_byte_of_another_encoding_far_down(refusal):
    text = b"2 40000\na\n" + b"AC\n" * 20_000 + b"b\n" + b"AC\n" * 19_999 + b"\xe9C\n"
    assert refusal(text).startswith("40003: not utf-8")
