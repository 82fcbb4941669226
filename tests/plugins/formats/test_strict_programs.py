"""MrBayes, PHYLIP, BEAST 2 and FigTree's parser open what retiphy writes by default."""

import os
import re
import shutil
import subprocess
from dataclasses import replace
from pathlib import Path

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy.plugins.formats.aliases import NOT_IN_A_WORD, aliases

NAMES = (
    "Tok Pisin",
    "Tok_Pisin",
    "Ma'anyan",
    "Arabic (Gulf)",
    "Arabic (Gulf) [2]",
    "Võro",
    "7",
    "End",
)
WORDS = [
    "Tok_Pisin_2",
    "Tok_Pisin",
    "Maanyan",
    "Arabic_Gulf",
    "Arabic_Gulf_2",
    "Voro",
    "_7",
    "End_2",
]
CONCEPTS = ("end", "to fly (V)", "1", "who?", "sister's son", "árbol; [tree]")
JARS = [
    *(f"/usr/share/beast2-mcmc/{name}.jar" for name in ("BEAST.base", "launcher")),
    *(f"/usr/share/java/{name}.jar" for name in ("antlr4-runtime", "colt", "beagle", "jebl")),
]


def run(folder, *command, keys="", needs=()):
    if not all([shutil.which(command[0]), *map(os.path.exists, needs)]):
        (pytest.fail if os.environ.get("CI") else pytest.skip)(f"needs {command[0]}, as in .ci/run")
    done = subprocess.run(
        command, input=keys, cwd=folder, capture_output=True, text=True, timeout=200
    )
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


@pytest.fixture(scope="module")
def words():
    sets = iter(np.random.default_rng(0).integers(1, 4, len(NAMES) * len(CONCEPTS)).tolist())
    listed = (
        retiphy.Word(n, c, "pa", cognates=(str(next(sets)),)) for n in NAMES for c in CONCEPTS
    )
    return retiphy.Wordlist(tuple(listed))


def test_mrbayes_samples_trees_from_a_wordlist(words, tmp_path):
    retiphy.write(words, tmp_path / "a.nex")
    keys = "set autoclose=yes\nexecute a.nex\nmcmc ngen=200 samplefreq=10 nruns=1\nsumt\nquit\n"
    assert "Error" not in run(tmp_path, "mb", keys=keys)
    chain, summary = (retiphy.read(tmp_path / f"a.nex.{end}") for end in ("t", "trprobs"))
    assert (sorted(chain.taxa), len(chain)) == (sorted(WORDS), 18)
    assert summary.weights.sum() == pytest.approx(1, abs=1e-4)
    again, matrix = retiphy.read(tmp_path / "a.nex"), words.characters()
    assert (again.taxa, again.groups, again.labels) == (NAMES, CONCEPTS, matrix.labels)


@pytest.mark.parametrize("program", ["neighbor", "pars"])
def test_phylip_builds_a_tree(words, tmp_path, program):
    distances = retiphy.run("hamming", words).value
    retiphy.write(distances if program == "neighbor" else words, tmp_path / "infile", "phylip")
    run(tmp_path, "phylip", program, keys="Y\n")
    assert len(retiphy.read(tmp_path / "outtree").taxa) == len(NAMES)
    assert sorted(retiphy.read(tmp_path / "infile").taxa) == sorted(NAMES)


def test_beast_and_figtree(words, tmp_path):
    tree = retiphy.run("upgma", words).value.select(NAMES)
    dates = {"age": {tree.root: 2.5}, "interval": {tree.root: [2.0, 3.5]}}
    retiphy.write(
        replace(tree, annotations=dates, support=np.append(np.full(tree.root, 95), 1)),
        tmp_path / "t.nex",
    )
    retiphy.write(words, tmp_path / "a.nex")
    retiphy.write(words, tmp_path / "b.nex", "beast")
    java = (
        "java",
        "-XX:TieredStopAtLevel=1",
        "-cp",
        ":".join(JARS),
        Path(__file__).with_name("Open.java"),
    )
    printed = run(tmp_path, *java, "a.nex", "b.nex", "t.nex", needs=JARS)
    plain, ascertained, dated, figtree = re.findall(r"(?m)^> \[(.*)\]$", printed)
    size, names = words.characters().size, ", ".join(WORDS)
    assert (plain, ascertained) == (
        f"a.nex, [{names}], {size}, 6",
        f"b.nex, [{names}], {size + 6}, 6",
    )
    assert ("Maanyan" in dated, dated.count(",")) == (True, len(NAMES))
    assert figtree == "FigTree, 2.5, 2.0, 3.5, 1.0"


def test_splits_come_first_under_names_that_splitstree_holds(words, tmp_path, caplog):
    renamed = replace(
        retiphy.run("hamming", words).value.select(NAMES), taxa=("a;b\\c", *NAMES[1:])
    )
    retiphy.run("neighbor-net", renamed).write(tmp_path / "a.nex")
    text = (tmp_path / "a.nex").read_text()
    assert re.findall(r"BEGIN (\w+)", text) == ["TAXA", "SPLITS", "NETWORK", "DISTANCES"]
    assert not re.search(r"[():\\]|''", text[text.index("TAXLABELS") : text.index("END;")])
    assert "cannot hold 5 names" in caplog.text
    assert sorted(retiphy.read(tmp_path / "a.nex").taxa) == sorted(renamed.taxa)


def test_relaxed_phylip_keeps_long_names(words, tmp_path):
    retiphy.write(words, tmp_path / "a.phy", "phylip-relaxed")
    assert "\nArabic%20(Gulf)%20[2] " in (tmp_path / "a.phy").read_text()
    assert retiphy.read(tmp_path / "a.phy").taxa == NAMES


@given(st.lists(st.text("aA_ .'1é中", min_size=1, max_size=12), unique=True))
def test_aliases_are_safe_and_distinct_in_any_order(names):
    safe = aliases(names, NOT_IN_A_WORD, 10)
    assert safe == aliases(names[::-1], NOT_IN_A_WORD, 10)
    assert len({alias.lower() for alias in safe.values()}) == len(names)
    assert all(0 < len(alias) <= 10 and not NOT_IN_A_WORD.search(alias) for alias in safe.values())
