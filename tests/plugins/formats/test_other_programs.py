"""Other programs open what retiphy writes."""

import shutil
import subprocess

import dendropy
import ete3
import numpy as np
import pytest
from Bio import AlignIO
from commonnexus import Nexus

import retiphy
from retiphy.plugins.formats.sequences import to_sequences
from tests.plugins.formats.samples import AWKWARD, PLAIN, values

QUOTABLE = ("Old Irish", "Penn_Dutch", "Serbo-Croat?", "#H1 = 1", "Ελληνικά 中")
# What DendroPy makes of the words that stand for AWKWARD.
SPACED = ("Old Irish", "Penn Dutch", "Xian a b", "x 1 H1", "name")


@pytest.fixture
def written(tmp_path):
    def write(value, name):
        retiphy.write(value, tmp_path / name)
        return str(tmp_path / name)

    return write


@pytest.mark.parametrize(("name", "schema"), [("a.nwk", "newick"), ("a.nex", "nexus")])
def test_dendropy_opens_trees(written, name, schema):
    trees = values(AWKWARD if schema == "newick" else QUOTABLE)["trees"]
    options = {"schema": schema, "preserve_underscores": schema == "newick"}
    opened = dendropy.TreeList.get(path=written(trees, name), **options)
    for theirs, ours in zip(opened, trees, strict=True):
        again = retiphy.from_dendropy(theirs)
        assert retiphy.to_newick(again.sorted()) == retiphy.to_newick(ours.sorted())


def test_dendropy_opens_characters(written):
    binary, dna = values(AWKWARD)["binary"], values(AWKWARD)["dna"]
    opened = dendropy.StandardCharacterMatrix.get(path=written(binary, "a.nex"), schema="nexus")
    assert [opened[name].symbols_as_string() for name in SPACED] == to_sequences(binary)
    assert [list(s.character_indices) for s in opened.character_subsets.values()] == [
        [0, 1],
        [2, 3],
    ]
    for name, schema, taxa in ("b.nex", "nexus", SPACED), ("b.fasta", "fasta", AWKWARD):
        opened = dendropy.DnaCharacterMatrix.get(path=written(dna, name), schema=schema)
        assert [opened[name].symbols_as_string() for name in taxa] == to_sequences(dna)


@pytest.mark.parametrize("format", ["phylip", "phylip-relaxed", "phylip-sequential"])
def test_biopython_opens_alignments(written, format):
    dna = values(PLAIN)["dna"]
    records = AlignIO.read(written(dna, "a.phy"), format)
    assert [(r.id, str(r.seq)) for r in records] == list(zip(PLAIN, to_sequences(dna), strict=True))


def test_commonnexus_opens_every_block(written):
    bundle = values(AWKWARD)["bundle"]
    nexus = Nexus.from_file(written(bundle, "a.nex"))
    assert nexus.validate()
    assert list(nexus.blocks) == ["TAXA", "SPLITS", "NETWORK", "CHARACTERS", "DISTANCES", "TREES"]
    assert (
        nexus.taxa == list(nexus.characters.get_matrix()) == [n.replace(" ", "_") for n in SPACED]
    )
    rows = [list(map(float, row.values())) for row in nexus.DISTANCES.get_matrix().values()]
    assert rows == bundle.parts[1].matrix.tolist()
    assert len(nexus.TREES.trees[0].newick.get_leaves()) == 5


def test_ete3_opens_trees_with_their_support(written):
    names = ("Old Irish", "Penn_Dutch", "a, (b)", "中", "x:1")
    tree = values(names)["tree"]
    opened = ete3.Tree(written(tree, "a.nwk"), quoted_node_names=True)
    assert retiphy.to_newick(retiphy.from_ete3(opened).select(names)) == retiphy.to_newick(tree)


R_SCRIPT = """
suppressMessages(library(phangorn))
show <- function(x) cat(x, "\\n", sep = "|")
pair <- function(d, a, b) as.matrix(d)[grep(a, rownames(as.matrix(d))), b]
splits <- read.nexus.splits("splits.nex")
show(attr(splits, "labels")[attr(splits, "cycle")])
show(pair(cophenetic(splits), "Old", "Eel"))
net <- read.nexus.networx("splits.nex")
show(sort(net$tip.label))
show(pair(read.nexus.dist("distances.nex"), "Old", "Eel"))
show(pair(readDist("distances.phy"), "Old", "Eel"))
for (tree in list(read.tree("tree.nwk"), read.nexus("tree.nex"))) {
  show(pair(cophenetic(tree), "Old", "Eel"))
  show(sort(as.numeric(tree$node.label)))
}
show(nrow(read.evonet("network.nwk")$reticulation))
show(read.nexus.data("binary.nex")$Eel)
show(as.character(read.dna("dna.phy", "sequential"))["Cat", ])
"""


def test_ape_and_phangorn_open_our_files(tmp_path, written):
    probe = ["Rscript", "-e", "quit(status = !nzchar(system.file(package = 'phangorn')))"]
    if not shutil.which("Rscript") or subprocess.run(probe, capture_output=True).returncode:
        pytest.skip("needs R with phangorn")
    samples = dict(values(("Old Irish", "Penn_Dutch", "Cat", "Dog", "Eel")))
    distances, tree = samples["distances"], samples["tree"]
    samples["splits"] = retiphy.run("neighbor-net", distances)
    system = samples["splits"].value
    for kind in "splits", "distances", "tree", "binary":
        written(samples[kind], f"{kind}.nex")
    for name in "distances.phy", "dna.phy", "tree.nwk", "network.nwk":
        written(samples[name[:-4]], name)
    (tmp_path / "open.R").write_text(R_SCRIPT)
    run = subprocess.run(["Rscript", "open.R"], cwd=tmp_path, capture_output=True, text=True)
    assert run.returncode == 0, run.stderr
    lines = [line.strip("|").split("|") for line in run.stdout.splitlines()]
    cycle, along_splits, tips, nexus, phylip, *trees, reticulations, binary, dna = lines
    assert cycle == [system.taxa[taxon].replace(" ", "_") for taxon in system.cycle]
    assert tips == sorted(cycle)
    implied = system.distances()[*system.positions(["Old Irish", "Eel"])]
    expected = [implied, *[distances.matrix[0, 4]] * 2, *[tree.distances()[0, 4], 0.5, 0.75, 1] * 2]
    found = np.concatenate([along_splits, nexus, phylip, *trees]).astype(float)
    assert found == pytest.approx(expected, rel=1e-6)
    assert (reticulations, "".join(binary), "".join(dna)) == (["1"], "??10", "actra")
