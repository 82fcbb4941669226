import importlib
import os
import shutil
import subprocess
import sys
from pathlib import Path

import numba
import pytest

import retiphy

PLUGIN = {
    "__init__.py": "",
    "constants.py": "import numpy as np\nBASE = 10\nSTEPS = np.array([100])\nUNUSED = 1\n",
    "far.py": "BONUS = 1000\n",
    "rule.py": """
from typing import NamedTuple
from numba.extending import overload

class Pair(NamedTuple):
    kept: int
    lost: int

def extra(): ...

@overload(extra)
def _(): return lambda: 10000
""",
    "callee.py": """
from retiphy.toolkit.kernels import kernel
from tally.constants import BASE

@kernel
def inner(x): return x * 2 + BASE
""",
    "caller.py": """
import tally.far
from retiphy.toolkit.kernels import kernel
from tally.callee import inner
from tally.constants import STEPS
from tally.rule import Pair, extra

@kernel
def outer(pair): return inner(pair.kept) + STEPS[0] + tally.far.BONUS + extra()

def answer(): return outer(Pair(1, 3))
""",
}


def edit(path, old, new):
    """An installer may keep a file's size and time."""
    before = path.stat()
    assert old in path.read_text()
    path.write_text(path.read_text().replace(old, new))
    os.utime(path, ns=(before.st_atime_ns, before.st_mtime_ns))


def install(package):
    package.mkdir()
    for name, text in PLUGIN.items():
        (package / name).write_text(text)


@pytest.fixture
def package(tmp_path, monkeypatch):
    install(tmp_path / "tally")
    monkeypatch.syspath_prepend(tmp_path)
    monkeypatch.setattr(sys, "dont_write_bytecode", True)
    monkeypatch.setattr(numba.config, "CACHE_DIR", "")
    monkeypatch.setattr(
        "retiphy.core.running.compiled.user_cache_dir", lambda *_: str(tmp_path / "user")
    )
    return tmp_path / "tally"


def afresh():
    """The plugin's answer after a new import, and whether it came from the cache."""
    try:
        caller = importlib.import_module("tally.caller")
        return caller.answer(), bool(caller.outer.stats.cache_hits)
    finally:
        for name in [name for name in sys.modules if name.split(".")[0] == "tally"]:
            del sys.modules[name]


def test_all_that_is_compiled_in_is_watched_and_nothing_else(package):
    assert afresh() == (11112, False)
    edit(package / "constants.py", "UNUSED = 1", "UNUSED = 2")
    assert afresh() == (11112, True)
    for file, old, new, answer in [
        ("callee.py", "x * 2", "x * 3", 11113),
        ("constants.py", "BASE = 10", "BASE = 20", 11123),
        ("constants.py", "[100]", "[200]", 11223),
        ("far.py", "1000", "2000", 12223),
        ("rule.py", "10000", "20000", 22223),
        ("rule.py", "kept: int\n    lost", "lost: int\n    kept", 22229),
    ]:
        edit(package / file, old, new)
        assert afresh() == (answer, False)
    assert afresh() == (22229, True)
    assert len(list(package.rglob("*.kernel"))) == 2


@pytest.mark.parametrize(
    "damage", [lambda b: b"", lambda b: b[:500], lambda b: b[:900] + b"\xff" * 64 + b[964:]]
)
def test_a_damaged_cache_mends_itself(package, damage):
    afresh()
    for path in package.rglob("*.kernel"):
        path.write_bytes(damage(path.read_bytes()))
    assert [afresh(), afresh()] == [(11112, False), (11112, True)]


def test_an_unwritable_cache_is_kept_elsewhere_or_done_without(package):
    (package / "__pycache__").touch()
    assert [afresh(), afresh()] == [(11112, False), (11112, True)]
    shutil.rmtree(package.parent / "user")
    (package.parent / "user").touch()
    assert afresh() == (11112, False)


def test_an_upgraded_copy_runs_the_new_callee(tmp_path):
    copy = tmp_path / "retiphy"
    shutil.copytree(
        Path(retiphy.__file__).parent, copy, ignore=shutil.ignore_patterns("__pycache__")
    )
    install(copy / "tally")
    for path in (copy / "tally").iterdir():
        path.write_text(path.read_text().replace("tally.", "retiphy.tally."))
    script = "from retiphy.tally.caller import *; print(answer(), len(outer.stats.cache_hits))"
    environment = {k: v for k, v in os.environ.items() if k != "NUMBA_CACHE_DIR"}

    def run():
        command = [sys.executable, "-B", "-c", script]
        return subprocess.check_output(command, cwd=tmp_path, env=environment, text=True).split()

    assert [run(), run()] == [["11112", "0"], ["11112", "1"]]
    edit(copy / "tally" / "callee.py", "x * 2", "x * 5")
    assert run() == ["11115", "0"]
