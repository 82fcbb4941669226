import ast
import re
import subprocess
import sys
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

import retiphy
from retiphy.core.registry import hooks
from retiphy.core.registry.installed import installed

ROOT = Path(__file__).parents[1]
PACKAGE = Path(retiphy.__file__).parent


def imports(path):
    for node in ast.walk(ast.parse(path.read_text(encoding="utf-8"))):
        if isinstance(node, ast.Import):
            yield from (alias.name for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            assert not node.level, f"{path} has a relative import"
            yield from (f"{node.module}.{alias.name}" for alias in node.names)


def module_of(path):
    return ".".join(path.relative_to(PACKAGE.parent).with_suffix("").parts).removesuffix(
        ".__init__"
    )


MODULES = {module_of(path): path for path in PACKAGE.rglob("*.py")}
ROOMS = re.findall(r"\w+", retiphy.core.__doc__.split(":")[1])


def uses(prefix):
    """For each module below `prefix`, ours that it imports, also for types or inside a function."""
    found = {}
    for module, path in MODULES.items():
        if module.startswith(f"{prefix}."):
            ours = [name for name in imports(path) if name.split(".")[0] == "retiphy"]
            found[module] = {name if name in MODULES else name.rpartition(".")[0] for name in ours}
    assert found
    return found


def family(module):
    return re.match(r"retiphy\.plugins\.(?:networks\.)?\w+", module)[0]


def test_plugins_import_only_the_public_surface_and_their_own_family():
    for module, used in uses("retiphy.plugins").items():
        private = {name for name in used - {"retiphy"} if not name.startswith("retiphy.toolkit")}
        assert {name for name in private if not name.startswith(family(module))} == set(), module
        assert "retiphy.core" not in MODULES[module].read_text(encoding="utf-8"), module


def test_each_room_of_core_rests_on_those_before_it():
    assert set(ROOMS) == {path.parent.name for path in PACKAGE.glob("core/*/__init__.py")}
    for module, used in uses("retiphy.core").items():
        below = ROOMS[: ROOMS.index(module.split(".")[2]) + 1]
        allowed = tuple(f"retiphy.core.{room}" for room in below)
        assert {name for name in used if not name.startswith(allowed)} == set(), module


def test_core_has_no_import_cycle():
    TopologicalSorter(uses("retiphy.core")).prepare()


@pytest.mark.parametrize("layer", ["toolkit", "cli"])
def test_nothing_imports_a_plugin(layer):
    for module, used in uses(f"retiphy.{layer}").items():
        assert not any(name.startswith("retiphy.plugins") for name in used), module


@pytest.mark.parametrize("arguments", [["--help"], ["methods"], ["run", "nj", "--help"]])
def test_help_imports_nothing_heavy(arguments):
    command = [sys.executable, "-X", "importtime", "-m", "retiphy", *arguments]
    trace = subprocess.run(command, capture_output=True, text=True, check=True).stderr
    loaded = set(re.findall(r"\| +(\w+)$", trace, re.MULTILINE))
    assert "typer" in loaded
    assert not loaded & {"numba", "scipy", "matplotlib"}


def test_every_built_in_loads():
    assert installed().problems == []


def test_every_hook_is_in_the_guide():
    guide = (ROOT / "docs" / "plugins.md").read_text(encoding="utf-8")
    names = [name for name in vars(hooks) if name.startswith("retiphy_")]
    assert names
    assert [name for name in names if f"def {name}(" not in guide] == []


def test_every_method_is_in_the_manual():
    page = (ROOT / "docs" / "choosing.md").read_text(encoding="utf-8")
    built_in = [name for name, by in installed().methods.packages.items() if by == "retiphy"]
    assert [name for name in built_in if f"`{name}`" not in page] == []
