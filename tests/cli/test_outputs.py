"""No command loses a file, and a results folder holds one whole run."""

import os
import subprocess
import sys
from dataclasses import dataclass
from pathlib import Path

import pytest

import retiphy
from retiphy.core.running import pipeline

pytestmark = pytest.mark.skipif(sys.platform == "win32", reason="needs links and pipes")


def compare(cli, *methods, out="r", input="words.csv"):
    return cli("compare", input, "--method", ",".join(methods), "--out", out)


def contents(folder="r"):
    return {p.name: p.is_file() and p.read_bytes() for p in Path(folder).iterdir()}


def shown(folder="r"):
    return {name for name in contents(folder) if not name.startswith(".")}


def files_of(method):
    return {
        f"{method}.json",
        f"{method}.svg",
        f"{method}.nwk",
        "report.html",
        "report.bib",
        "summary.json",
    }


@pytest.fixture
def no_analysis(folder, monkeypatch):
    monkeypatch.setattr(pipeline, "call", lambda *_: pytest.fail("the analysis began"))


@pytest.mark.parametrize("name", ["report.html", "summary.json", "nj.nwk", "nj.svg"])
@pytest.mark.parametrize("kind", ["file", "link", "dangling link", "folder"])
def test_a_users_file_stops_compare_before_the_analysis(cli, no_analysis, name, kind):
    Path("r").mkdir()
    Path("mine").write_text("mine")
    path = Path("r", name)
    {
        "file": lambda: path.write_text("mine"),
        "link": lambda: path.symlink_to("../mine"),
        "dangling link": lambda: path.symlink_to("../gone"),
        "folder": path.mkdir,
    }[kind]()
    before, done = contents(), compare(cli, "nj")
    assert (done.returncode, contents()) == (2, before)
    assert name in done.stderr


def test_a_second_run_replaces_the_first_and_keeps_what_the_user_added_or_edited(cli):
    compare(cli, "nj", "bionj")
    Path("r/notes.txt").write_text("mine")
    Path("r/bionj.svg").write_text("retouched")
    before, done = contents(), compare(cli, "bionj")
    assert (done.returncode, contents()) == (2, before)
    assert "has changed since" in done.stderr
    assert "bionj.svg is from an earlier run" in compare(cli, "upgma").stderr
    assert shown() == files_of("upgma") | {"notes.txt", "bionj.svg"}
    assert contents()["bionj.svg"] == b"retouched"


def test_an_earlier_result_that_is_now_the_input_stays(cli):
    compare(cli, "nj")
    tree = contents()["nj.json"]
    assert "this is an input" in compare(cli, "nj", input="r/nj.json").stderr
    assert compare(cli, "upgma", input="r/nj.json").returncode == 0
    assert contents()["nj.json"] == tree


def test_an_interrupt_at_any_move_leaves_the_earlier_run_whole(folder, monkeypatch):
    retiphy.compare("words.csv", "nj").write("r")
    second, before, rename = retiphy.compare("words.csv", "upgma"), contents(), Path.rename
    del before[".retiphy-compare.json"]
    for stop in range(10):
        moves = iter(range(99))

        def interrupted(path, target, moves=moves, stop=stop):
            rename(path, target)
            assert not {"nj.json", "upgma.json"} <= shown()
            if next(moves) == stop:
                raise KeyboardInterrupt

        with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
            patch.setattr(Path, "rename", interrupted)
            second.write("r")
        assert {name: contents()[name] for name in shown()} == before
    second.write("r")
    assert set(contents()) == files_of("upgma") | {".retiphy-compare.json"}


def as_released(folder, order):
    """That version kept no list, and wrote its files in this order."""
    next(Path(folder).glob(".retiphy-*.json")).unlink()
    for place, name in enumerate(order):
        os.utime(Path(folder, name), (1e9 + place, 1e9 + place))


def test_a_folder_from_the_first_release_is_recognised_unless_edited(cli):
    compare(cli, "nj")
    Path("r/report.bib").unlink()
    as_released("r", ["summary.json", "nj.json", "nj.nwk", "nj.svg", "report.html"])
    Path("r/nj.svg").write_text("retouched")
    old = contents()
    assert compare(cli, "nj").returncode == 2
    assert compare(cli, "upgma").returncode == 0
    assert shown() == files_of("upgma") | {"nj.svg"}
    assert next(Path("r").glob(".*/old/report.html")).read_bytes() == old["report.html"]
    cli("simulate", "--out", "s")
    as_released("s", ["wordlist.csv", "history.json"])
    assert cli("simulate", "--out", "s").returncode == 0


def test_simulate_replaces_only_its_own_files_and_can_share_a_folder(cli):
    for seed in (1, 2):
        assert cli("simulate", "--out", "r", "--seed", seed).returncode == 0
        assert compare(cli, "nj", input="r/wordlist.csv").returncode == 0
    assert shown() == files_of("nj") | {"wordlist.csv", "history.json"}
    Path("p").mkdir()
    for folder in ("r", "p"):
        Path(folder, "wordlist.csv").write_text("mine")
        before = contents(folder)
        assert (cli("simulate", "--out", folder).returncode, contents(folder)) == (2, before)


@pytest.mark.parametrize("name", ["new/../words.csv", "link.csv", "hard.csv", "here/words.csv"])
def test_an_input_is_known_under_any_name(cli, name):
    Path("link.csv").symlink_to("words.csv")
    Path("hard.csv").hardlink_to("words.csv")
    Path("here").symlink_to(".")
    before = contents(".")
    for command in (["run", "hamming", "words.csv", "-o"], ["convert", "words.csv"]):
        assert "this is an input" in cli(*command, name).stderr
    assert contents(".") == before


def test_a_plugins_file_is_an_input(shell):
    Path("mine.py").write_text("# mine\n")
    done = shell("convert", "words.csv", "mine.py", "--format", "json", "--plugin", "mine.py")
    assert (done.returncode, Path("mine.py").read_text()) == (2, "# mine\n")


@pytest.mark.parametrize(
    "name", ["words.csv/x.nwk", "loop/x.nwk", "x" * 300 + ".nwk", "/proc/x.nwk"]
)
def test_an_unusable_output_is_found_before_the_analysis(cli, no_analysis, name):
    if name.startswith("/proc") and sys.platform != "linux":
        pytest.skip("needs a folder that nobody can write to")
    Path("loop").symlink_to("loop")
    for done in (compare(cli, "nj", out=name), cli("run", "nj", "words.csv", "-o", name)):
        assert done.returncode == 2
        assert "cannot write" in done.stderr


def test_so_is_an_unusable_further_output(no_analysis):
    @dataclass(frozen=True)
    class Options:
        log: Path | None = retiphy.option(None, "A log.", output=True)

    kinds = {"takes": retiphy.Wordlist, "gives": retiphy.Tree}
    method = retiphy.Method("logs", "", run=print, options=Options, **kinds)
    with pytest.raises(retiphy.InputError, match="cannot write"):
        retiphy.run(method, "words.csv", log="words.csv/log.txt")


def test_results_are_saved_though_nobody_reads_the_output(folder):
    reader, writer = os.pipe()
    os.close(reader)
    command = [sys.executable, "-m", "retiphy", "compare", "words.csv", "--method", "nj", "-o", "r"]
    done = subprocess.run(command, stdout=writer, stderr=writer)
    os.close(writer)
    assert (done.returncode, shown()) == (0, files_of("nj"))


def test_recording_spares_every_cases_inputs(cli):
    Path("groups.csv").write_text("taxon,group\n")
    Path("suite.toml").write_text("""
defaults = { method = "hamming", input = "words.csv" }
case = [
  { name = "first", expected = "groups.csv" },
  { name = "other", expected = "x.json", options = { groups = "groups.csv" } },
]""")
    assert "not recorded" in cli("check", "suite.toml", "--record", "--only", "first").stdout
    assert Path("groups.csv").read_text() == "taxon,group\n"


def test_two_outputs_cannot_share_a_name(shell):
    Path("logs.py").write_text("""
from dataclasses import dataclass
from pathlib import Path
import retiphy

@dataclass(frozen=True)
class Options:
    log: Path | None = retiphy.option(None, "A log.", output=True)

@retiphy.hookimpl
def retiphy_methods():
    kinds = {"takes": retiphy.Wordlist, "gives": retiphy.Tree}
    return [retiphy.Method("logs", "Logs.", run=print, options=Options, **kinds)]
""")
    done = shell("run", "logs", "words.csv", "--plugin=logs.py", "--log=a/../x.nwk", "-o", "x.nwk")
    assert (done.returncode, "two outputs" in done.stderr) == (2, True)
