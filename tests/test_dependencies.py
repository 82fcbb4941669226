import ast
import re
import sys
import tomllib
from importlib.metadata import packages_distributions
from pathlib import Path

ROOT = Path(__file__).parents[1]
PROJECT = tomllib.loads((ROOT / "pyproject.toml").read_text(encoding="utf-8"))["project"]
FOR_DEVELOPERS = {"dev", "test"}


def names(requirements):
    return {re.sub(r"[-_.]+", "-", re.match(r"[\w.-]+", line)[0]).lower() for line in requirements}


def imported(nodes):
    for node in nodes:
        if isinstance(node, ast.Import):
            yield from (alias.name.split(".")[0] for alias in node.names)
        elif isinstance(node, ast.ImportFrom):
            yield node.module.split(".")[0]


def test_everything_imported_is_declared():
    """What only an extra brings is imported inside a function."""
    required, providers = names(PROJECT["dependencies"]), packages_distributions()
    extras = PROJECT["optional-dependencies"]
    optional = names(line for extra in extras.keys() - FOR_DEVELOPERS for line in extras[extra])
    undeclared, seen = set(), set()
    for path in (ROOT / "retiphy").rglob("*.py"):
        tree = ast.parse(path.read_text(encoding="utf-8"))
        for nodes, allowed in ((tree.body, required), (ast.walk(tree), required | optional)):
            for module in set(imported(nodes)) - {"retiphy", *sys.stdlib_module_names}:
                seen.add(module)
                if not names(providers.get(module, [module])) & allowed:
                    undeclared.add((path.name, module))
    assert {"numba", "PIL"} <= seen
    assert undeclared == set()


def test_every_dependency_states_its_lowest_version():
    assert [line for line in PROJECT["dependencies"] if ">=" not in line] == []
