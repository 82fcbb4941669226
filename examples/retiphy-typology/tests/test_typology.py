import json
import os
import subprocess
import sys
from importlib.metadata import entry_points
from pathlib import Path

import numpy as np
import pytest
import retiphy_typology
from retiphy_typology import Traits

import retiphy
from retiphy.testing import assert_same, check_method
from retiphy.toolkit import installed

PLUGIN = Path(retiphy_typology.__file__)
IS_INSTALLED = "typology" in entry_points(group="retiphy").names
TABLE = """language\tlength\tvowels\ttones
North\t2\t0.1\t0
Hill\t3\t0.2\t0
South\t6\t0.5\t0
Coast\t5\t-999\t0
Isle $1$\t6\t0.4\t
"""


@pytest.fixture(scope="module", autouse=True)
def plugin():
    if not IS_INSTALLED:
        retiphy.load_plugin(PLUGIN)
    yield
    installed.cache_clear()


@pytest.fixture
def traits(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("five.traits").write_text(TABLE)
    return retiphy.read("five.traits", unmeasured="-999")


def shell(line):
    command = [sys.executable, "-m", "retiphy", *line.split()]
    command += [] if IS_INSTALLED else ["--plugin", PLUGIN]
    paths = os.environ | {"PYTHONPATH": os.pathsep.join(sys.path)}
    done = subprocess.run(command, env=paths, capture_output=True, text=True)
    assert done.returncode == 0, done.stderr
    assert "warning: plugin" not in done.stderr
    return done.stdout


def test_the_reader_takes_its_option(traits):
    assert np.argwhere(np.isnan(traits.values)).tolist() == [[3, 1], [4, 2]]
    assert retiphy.read("five.traits").values[3, 1] == -999


def test_a_bad_cell_is_reported_with_its_place(traits):
    Path("bad.traits").write_text(TABLE.replace("0.5", "many"))
    with pytest.raises(retiphy.InputError, match=r"bad.traits, line 4: .*'many'"):
        retiphy.read("bad.traits")


def test_run_takes_the_reading_option_and_a_choice_of_taxa(traits):
    shell("run gower five.traits --unmeasured -999 --taxa North,Hill,Coast -o three.json")
    distances = retiphy.read("three.json")
    assert distances.taxa == ("Coast", "Hill", "North")
    assert distances["North", "Hill"] == pytest.approx((1 / 3 + 1 + 0) / 3)
    assert distances["North", "Coast"] == pytest.approx((1 + 0) / 2)


def test_traits_lead_to_a_tree_with_support(traits):
    complete = traits.select(["North", "Hill", "South", "Isle $1$"])
    complete = Traits(complete.values[:, :2], traits.traits[:2], taxa=complete.taxa)
    tree = retiphy.run("upgma", complete, bootstrap=5).value
    node = tree.clusters.index(tree.mask(["North", "Hill"]))
    assert tree.support[node] == 1


def test_a_wordlist_leads_to_traits():
    words = [retiphy.Word("A", "hand", segments=tuple(form)) for form in ("mano", "mat")]
    measured = retiphy.run("typology", retiphy.Wordlist(words)).value
    assert measured.values[0] == pytest.approx([3.5, 5, 3 / 7, 0.5])


@pytest.mark.parametrize("name", ["saved.json", "saved.traits"])
def test_saving_loses_nothing(traits, name):
    retiphy.write(traits, name)
    assert_same(traits, retiphy.read(name))


def test_draw_makes_a_figure_of_the_json(traits):
    retiphy.write(traits, "five.json")
    assert json.loads(Path("five.json").read_text())["kind"] == "traits"
    shell("draw five.json -o five.svg --title Shapes")
    figure = Path("five.svg").read_text()
    assert [name for name in (*traits.taxa, *traits.traits, "Shapes") if name not in figure] == []
    retiphy.write(traits, "five.png", dpi=50)
    assert Path("five.png").read_bytes().startswith(b"\x89PNG")


def test_findings_stand_under_the_figure(traits):
    retiphy.Result(traits, findings=("Tones cost $2$.",)).write("five.svg")
    assert "Tones cost $2$." in Path("five.svg").read_text()


def test_a_layout_that_the_figure_lacks_is_refused(traits):
    with pytest.raises(retiphy.InputError, match="for traits, --layout must be auto"):
        retiphy.write(traits, "five.svg", layout="circular")


def test_inspect_doubts_a_constant_trait(traits):
    printed = shell("inspect five.traits --unmeasured -999")
    assert "5 taxa, 3 traits" in printed
    assert "unmeasured: 2" in printed
    assert "'tones' does not vary" in printed


def test_compare_starts_from_traits(traits):
    comparison = retiphy.compare(traits, ["nj", "upgma"])
    assert [step["method"] for step in comparison["nj"].provenance["steps"]] == ["gower", "nj"]
    comparison.write("results")
    assert "does not vary" in Path("results/report.html").read_text(encoding="utf-8")


@pytest.mark.parametrize("method", ["typology", "gower"])
def test_it_keeps_the_contract(method):
    check_method(method)
