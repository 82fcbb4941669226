import gzip

import numpy as np
import pytest

import retiphy
from retiphy import InputError, TreeSet
from retiphy.plugins.formats.genomes import vcf
from retiphy.plugins.formats.sequences import to_sequences

HEADER = "##fileformat=VCFv4.2\n#CHROM POS ID REF ALT QUAL FILTER INFO FORMAT b a c\n"
RECORDS = """\
one 5 . A G . PASS . GT:DP 0/0:9 0|1:9 1/1:9
one 9 . c t,G . . . GT 1/2 ./. 0/.
one 12 . AT A . . . GT 0/0 0/1 1/1
one 14 . A AT . . . GT 0/0 0/1 1/1
one 20 . A C . LowQual . GT 0/0 0/1 1/1
two 3 . T . . . . GT 0/0 0/0 .
two 4 . T A,* . . . GT 1 2 0/1
"""


def vcf_file(folder, text=HEADER + RECORDS, name="snps.vcf", newline="\n"):
    content = text.replace(" ", "\t").replace("\n", newline).encode()
    (folder / name).write_bytes(gzip.compress(content) if name.endswith(".gz") else content)
    return folder / name


def rows(data):
    return dict(zip(data.taxa, to_sequences(data), strict=True))


@pytest.mark.parametrize(
    "how", [{}, {"name": "snps.vcf.gz"}, {"name": "x.txt"}, {"newline": "\r\n"}]
)
def test_genotypes_become_bases(tmp_path, how):
    data = retiphy.read(vcf_file(tmp_path, **how))
    assert rows(data) == {"a": "R?T?", "b": "AKTA", "c": "G??W"}
    assert data.groups == ("one:5-5", "one:9-9", "two:3-3", "two:4-4")
    assert len(data.source.notes) == 2
    assert "2 records of indels" in data.source.notes[0]


def test_blank_lines_are_passed_over(tmp_path):
    data = retiphy.read(vcf_file(tmp_path, HEADER + RECORDS + "\n"))
    assert (rows(data)["a"], len(data.source.notes)) == ("R?T?", 2)
    with pytest.raises(InputError, match="blank lines among the records"):
        retiphy.read(vcf_file(tmp_path, HEADER + "\n\n" + RECORDS))


def test_filtered_records_can_be_kept(tmp_path):
    assert rows(retiphy.read(vcf_file(tmp_path), keep_filtered=True))["a"] == "R?MT?"


def test_a_long_file_is_read_in_pieces_without_being_loaded(tmp_path, monkeypatch):
    doses = np.random.default_rng(0).integers(3, size=(3000, 3))
    calls = np.array(["0/0", "0/1", "1/1"])[doses]
    contigs = ["chr1"] * 2900 + [f"scaffold{site // 50}" for site in range(100)]
    text = HEADER + "".join(
        f"{contig} {site + 1} . A G . . . GT {' '.join(calls[site])}\n"
        for site, contig in enumerate(contigs)
    )
    monkeypatch.setattr(vcf, "_CELLS_A_BATCH", 200)
    monkeypatch.setattr(vcf, "_CELLS_A_PIECE", 1000)
    monkeypatch.delattr(retiphy.InputFile, "content")
    data = retiphy.read(vcf_file(tmp_path, text))
    assert rows(data)["b"] == "".join("ARG"[dose] for dose in doses[:, 0])
    assert data.groups[:2] + data.groups[-2:] == ("chr1:1-3", "chr1:4-6", "scaffold0", "scaffold1")


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (HEADER + RECORDS + "two 9 . A G . . . GT 0/0", "the record after two:4 is damaged"),
        (HEADER + "one 5 . A G . . . GT 0/0 0/2 0/0\n", "one:5 has an allele that ALT does not"),
        (HEADER, "holds no SNP"),
        (HEADER.replace(" FORMAT b a c", ""), "no samples"),
        (HEADER.replace("b a c", "b a a") + RECORDS, "no sample twice"),
        (RECORDS, "header is not valid"),
    ],
)
def test_a_faulty_vcf_is_named(tmp_path, text, message):
    with pytest.raises(InputError, match=message):
        retiphy.read(vcf_file(tmp_path, text))


def folder_of(tmp_path, files):
    for name, text in files.items():
        (tmp_path / name).write_text(text)
    return tmp_path


def test_a_folder_of_alignments_is_one_alignment_of_many_loci(tmp_path):
    files = {
        "gene10.fasta": ">a\nACGY\n>c\nAC-R\n",
        "gene2.phy": "2 3\nb AUR\na GUU\n",
        "gene2.treefile": "(a,b);",
        "notes.txt": "not a gene",
    }
    data = retiphy.read(folder_of(tmp_path, files))
    assert rows(data) == {"b": "ATR????", "a": "GTTACGY", "c": "???AC-R"}
    assert (data.groups, data.group_of.tolist()) == (("gene2", "gene10"), [0, 0, 0, 1, 1, 1, 1])
    (tmp_path / "gene2.phy").write_text("2 3\nb AUR\na GUA\n")
    assert retiphy.read(tmp_path).source.sha256 != data.source.sha256


def test_a_folder_of_trees_is_a_set_of_trees(tmp_path):
    data = retiphy.read(folder_of(tmp_path, {"x.tre": "((a,b),c);", "y.treefile": "((a,c),b);"}))
    assert isinstance(data, TreeSet)
    assert [tree.name for tree in data] == ["x", "y"]


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ({"y.fa": ">a_y\nACGT\n"}, "no name occurs in two files"),
        ({"y.fa": ">a\nMKLPEF\n"}, "x is dna and y is protein"),
        ({"x.phy": "1 4\na ACGT\n"}, "'x' has two files"),
        ({"y.fa": ">a\nACGT\n>b\nACGT\n>c\nAC\n"}, r"y\.fa.*'c' has 2 characters"),
    ],
)
def test_a_faulty_folder_is_named(tmp_path, second, message):
    with pytest.raises(InputError, match=message):
        retiphy.read(folder_of(tmp_path, {"x.fa": ">a\nACGT\n", **second}))


@pytest.mark.parametrize("repeats", [6, 10_000])
@pytest.mark.parametrize("gap", ["\t", "   "])
def test_hydes_matrix_is_an_alignment(tmp_path, repeats, gap):
    expected = {"i1": "ACGT" * repeats, "i2": "AC-R" * repeats, "3": "NCGA" * repeats}
    text = "".join(f"{name}{gap}{bases}\r\n" for name, bases in expected.items())
    assert rows(retiphy.read(folder_of(tmp_path, {"data.txt": text}) / "data.txt")) == expected


@pytest.mark.parametrize(
    "text",
    [
        "DNA, late = 5 - 8\nGTR+G{1,2}, early = 1-3, 4\n",
        "#nexus\nbegin sets;\n charset late = 5-.; [charset x = 1;]\n"
        " CHARSET 'early' = 1-4\\2\n 2 4;\ncharpartition mine = HKY:late, GTR:early;\nend;",
    ],
)
def test_a_partition_file_names_the_loci(tmp_path, text):
    folder_of(tmp_path, {"x.fa": ">a\nAAAACCCC\n>b\nAAAACCGG\n", "parts": text})
    given = {"partitions": tmp_path / "parts"}
    for locus, distance in ("early", 0), ("late", 0.5):
        found = retiphy.run("p-distance", tmp_path / "x.fa", concepts=locus, **given).value
        assert found["a", "b"] == distance


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("DNA, x = 1-4\nDNA, y = 4-8", "2.*'y' and 'x' have a site in common"),
        ("DNA, x = 1-9", "1-9 lies outside the 8 sites"),
        ("DNA, x = one", "'one' is not a range"),
        ("x 1 4", "expected a line for each locus"),
    ],
)
def test_a_faulty_partition_is_named(tmp_path, text, message):
    folder_of(tmp_path, {"x.fa": ">a\nAAAACCCC\n>b\nAAAACCGG\n", "parts": text})
    with pytest.raises(InputError, match=message):
        retiphy.run("p-distance", tmp_path / "x.fa", partitions=tmp_path / "parts")
