"""Every published matrix, alignment, tree and network, against another reader."""

import io
import json
import re
from collections import Counter
from functools import cache

import dendropy
import numpy as np
import pytest
from Bio import AlignIO, Phylo
from commonnexus import Nexus

import retiphy
from retiphy import CharacterMatrix, DistanceMatrix, Network, SplitSystem, Tree, TreeSet
from retiphy.core.data.bundle import parts_of
from retiphy.core.data.newick import parse_newick as parse
from retiphy.plugins.formats.sequences import to_sequences


def text_of(path):
    return path.read_text("utf-8").replace("\ufeff", "")


def found(folder, *patterns):
    paths = sorted(path for pattern in patterns for path in folder.glob(pattern))
    assert paths
    return paths


def nexus_files(data):
    return found(data, "**/*.nex*", "**/*.nxs", "**/*.trees", "**/*.stree6", "ielex/*.tre")


@cache
def parts(path):
    return parts_of(retiphy.read(path))


def part(path, *kinds):
    return next((p for p in parts(path) if isinstance(p, kinds)), None)


def loosely(names):
    return [re.sub("[_ ]", "", name) for name in names]


def edges_of(root, children, name, length):
    """Each node as the leaves below it and its length, from another library's tree."""
    order, below = [root], {}
    for node in order:
        order += children(node)
    for node in reversed(order):
        leaves = [leaf for child in children(node) for leaf in below[id(child)]]
        below[id(node)] = tuple(sorted(leaves)) or tuple(loosely([name(node)]))
    return Counter((below[id(node)], length(node)) for node in order[1:])


def our_edges(value):
    def length(tree, node):
        return None if np.isnan(tree.length[node]) else tree.length[node]

    return [
        Counter(
            (tuple(sorted(loosely(tree.names(tree.clusters[node])))), length(tree, node))
            for node in range(tree.root)
        )
        for tree in (value if isinstance(value, TreeSet) else [value])
    ]


def test_newick_files_agree_with_biopython(data, reference):
    patterns = "willems2016/**/out_trees*", "**/*.newickfile.txt", "formats/*.tre", "*/raxml-*"
    for path in found(data, *patterns) + found(reference, "**/*.nwk"):
        trees = list(Phylo.parse(io.StringIO(text_of(path)), "newick"))
        names = Counter(leaf.name for leaf in trees[0].get_terminals())
        if max(names.values()) > 1:
            with pytest.raises(retiphy.InputError, match=r"line 1: the taxon .* occurs twice"):
                retiphy.read(path)
            continue
        fields = lambda c: c.clades, lambda c: c.name, lambda c: c.branch_length
        assert our_edges(retiphy.read(path)) == [edges_of(t.root, *fields) for t in trees], path


def test_nexus_trees_agree_with_dendropy(data):
    checked = 0
    for path in nexus_files(data):
        if trees := part(path, Tree, TreeSet):
            # DendroPy gets the first block alone, less two slips that it does not forgive.
            block = re.search(r"(?is)begin trees;.*?\bend(block)?\b[^;]*;", text_of(path))[0]
            block = re.sub(r"(?i)\b(link|title)\b[^;]*;|\[&[^\]]{9,}\]|,(?=\s*;)", "", block)
            text = "#NEXUS\n" + block.replace("''", "'").replace("UNTITLED+", "x")
            fields = dendropy.Node.child_nodes, lambda n: n.taxon.label, lambda n: n.edge.length
            theirs = dendropy.TreeList.get(data=text, schema="nexus")
            assert our_edges(trees) == [edges_of(t.seed_node, *fields) for t in theirs], path
            checked += 1
    assert checked >= 15


def test_nexus_characters_agree_with_another_reader(data):
    checked = 0
    for path in nexus_files(data):
        if not (matrix := part(path, CharacterMatrix)):
            continue
        if matrix.size > 2000:  # Plain rows, over which the libraries take seconds.
            body = text_of(path).split("MATRIX")[1].split(";")[0].split()
            theirs = dict(zip(body[::2], body[1::2], strict=True))
        else:
            text = re.sub(
                r"begin taxa;\s*dimensions (ntax=36);\s*end;(.*?)(nchar)",
                r"\2\1 \3",
                text_of(path),
                flags=re.S,
            )
            nexus = Nexus(
                text.replace("P._", "P.").replace("P. ", "P.") if "ncl" in path.name else text
            )
            rows = (nexus.DATA or nexus.CHARACTERS).get_matrix().items()
            theirs = {name: "".join(map(sign_of, row.values())) for name, row in rows}
        if path.name == "ielex.nex":
            labels = re.findall(r"\n\t\t\d+ (\S+?),?(?=\n)", text_of(path))
            kept = [index for index, label in enumerate(labels) if "ascertainment" not in label]
            theirs = {name: "".join(row[index] for index in kept) for name, row in theirs.items()}
            assert (len(labels), matrix.size, len(matrix.groups)) == (3937, 3730, 207)
        ours = [
            re.sub(r"\{.*?\}|[RYMKSWHBVDN]", "?", row) for row in to_sequences(matrix, sets=True)
        ]
        assert loosely(matrix.taxa) == loosely(theirs), path
        assert ours == list(theirs.values()), path
        checked += 1
    assert checked >= 18


def sign_of(state):
    if not isinstance(state, str):
        return "?"
    return state.upper() if state.isascii() else "-"


def test_nexus_distances_agree_with_commonnexus(data):
    checked = 0
    for path in nexus_files(data):
        if distances := part(path, DistanceMatrix):
            text = re.sub(r"LINK ALGORITHM.*", "", text_of(path))
            text = text.replace("labels=no no diagonal", "nolabels nodiagonal")
            theirs = Nexus(text.replace("labels=left", "labels")).DISTANCES.get_matrix()
            assert distances.taxa == tuple(theirs), path
            rows = [[float(value or 0) for value in row.values()] for row in theirs.values()]
            assert distances.matrix.tolist() == rows, path
            checked += 1
    assert checked == 12


def test_every_block_of_the_ncl_examples(data):
    def block(name, number):
        return retiphy.read(data / "formats" / f"ncl-{name}.nex", block=number)

    for numbers, triangle in ((1, 2, 6, 7), np.tril_indices), ((3, 4, 8, 9), np.triu_indices):
        cells = triangle(8, -1 if triangle is np.tril_indices else 1)
        for number in numbers:
            assert block("distances", number).matrix[cells].tolist() == list(range(1, 29))
    for number in 5, 10:
        with pytest.raises(retiphy.InputError, match=r"line \d+: the distance .* one way"):
            block("distances", number)
    by_name, by_symbol = (to_sequences(block("characters", number)) for number in (2, 3))
    assert by_name == by_symbol == ["111", "111", "000", "000", "003", "012"]
    interleaved, transposed = (to_sequences(block("characters", number)) for number in (4, 5))
    assert interleaved[0] == transposed[0] == "ACCTCGGCTTAACGA"


def test_splits_add_up_to_the_distances_beside_them(data):
    fits = {"splitstree4-bees.nex": 99.9, "splitstree4-colors.nex": 99.8, "woodmouse.nxs": 99.8}
    fits["fastnnt-splitstree_small_10_2.stree6"] = 93.1
    for name, fit in fits.items():
        (path,) = found(data, f"*/{name}")
        system = part(path, SplitSystem)
        assert len(system) == int(re.search(r"nsplits=(\d+)", text_of(path))[1])
        assert system.cycle
        assert part(path, DistanceMatrix).fit(system.distances()) > fit
    bundle = retiphy.read(data / "formats" / "splitstree4-sixtrees.nex")
    counts = Counter(
        mask for tree in bundle[TreeSet] for mask in tree.select(bundle[SplitSystem].taxa).splits()
    )
    assert bundle[SplitSystem].splits() == counts


def test_phylip_distances_agree_with_a_plain_reading(data, reference):
    patterns = "**/*.mat.txt", "**/MatriceHamming*", "**/MatricesMots*", "*/*.dst", "*/*.data"
    for path in found(data, *patterns) + found(reference, "matrices/*.phy"):
        rows = [line.split() for line in text_of(path).splitlines() if line.strip()]
        starts = [index for index, row in enumerate(rows) if len(row) == 1]
        last = rows[starts[-1] + 1 :]
        names = tuple(row[0] for row in last)
        if len(set(names)) < len(names):
            with pytest.raises(retiphy.InputError, match=r"line \d+: the taxon .* occurs twice"):
                retiphy.read(path)
            continue
        distances = retiphy.read(path, block=len(starts))
        assert distances.taxa == names, path
        assert distances.matrix == pytest.approx(np.array([row[1:] for row in last], float)), path


def test_the_presence_matrix_gives_the_published_distances(data):
    folder = data / "willems2016" / "DataHybridDetection_new_method"
    states = retiphy.read(folder / "Presence_Absence_Matrix.txt").states
    assert states.shape == (84, 1315)
    expected = retiphy.read(folder / "MatriceHammingIE.txt").matrix
    assert ((states[:, None] != states).sum(axis=2) == expected).all()


@pytest.mark.parametrize(
    ("name", "format"),
    [
        ("bio-woodmouse/woodmouse.fasta", "fasta"),
        ("bio-wheat/Ae_bicornis_Tr406_Contig10132.aln", "fasta"),
        ("formats/biopython-interlaced.phy", "phylip"),
        ("formats/phangorn-primates.dna", "phylip"),
    ],
)
def test_alignments_agree_with_biopython(data, name, format):
    matrix, records = retiphy.read(data / name), AlignIO.read(data / name, format)
    assert list(matrix.taxa) == [record.id for record in records]
    assert to_sequences(matrix) == [str(record.seq).upper() for record in records]


def test_published_networks(data):
    fish = retiphy.read(data / "formats" / "phylonetworks-fish2hyb.net")
    assert [event.donor.share for event in fish.events] == [0.167, 0.193]
    assert fish.events[0].donor.taxa == ("Xxiphidium",)
    cardona = retiphy.read(data / "formats" / "splitstree6-rooted-network.nex")
    assert [event.recipient for event in cardona.events] == [("t4",), ("t4", "t5", "t6")]
    cichlids = retiphy.read(data / "bio-cichlids" / "Network-Figure-4.nex")
    assert (len(cichlids.taxa), len(cichlids.reticulations)) == (20, 5)
    wheat = retiphy.read(data / "bio-wheat" / "Aegilops-Tritium.stree6", Network, block=3)
    assert [event.recipient for event in wheat.events] == [("Ae_tauschii",), ("Ae_speltoides",)]


def test_networks_have_the_reticulations_that_their_programs_counted(reference):
    checked = 0
    for path in found(reference, "networks/*.json"):
        saved = json.loads(text_of(path))
        runs = [run for key in saved if key.startswith("threshold") for run in saved[key].values()]
        for run in (run for run in runs if isinstance(run, dict) and run.get("enewick")):
            (graph,) = parse(run["enewick"])
            extra = len(graph.edges) - graph.root if isinstance(graph, Network) else 0
            assert (extra, set(graph.taxa)) == (run["reticulation_number"], set(saved["taxa"]))
            checked += 1
    assert checked > 50
