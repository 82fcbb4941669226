"""Every public name is documented, its example runs, and plugins use no other names."""

import ast
import doctest
import inspect
from importlib import import_module
from pathlib import Path

import numpy as np
import pytest

import retiphy
from docs import reference
from retiphy.toolkit import installed
from retiphy.toolkit.drawing import scene

PUBLIC = reference.definitions()
MODULES = list(PUBLIC)
NAMES = [
    pytest.param(module, value, id=f"{module.__name__}.{name}")
    for module in MODULES
    for name, value in PUBLIC[module].items()
]


@pytest.fixture
def scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    yield
    if installed().files:
        installed.cache_clear()


@pytest.mark.parametrize(("module", "value"), NAMES)
def test_the_docstring_names_each_parameter(module, value):
    taken = {parameter.name for parameter in reference.parameters(value)}
    shown = {other for values in PUBLIC.values() for other in values.values()}
    bases = [base for base in getattr(value, "__mro__", ()) if base in shown]
    assert reference.described(value) - taken == set()
    assert taken.difference(*map(reference.described, [value, *bases])) == set()
    if inspect.isclass(value):
        members = reference.members(value).items()
        assert [name for name, (_, member) in members if not member.__doc__] == []


@pytest.mark.parametrize(("module", "value"), [(retiphy, retiphy), *NAMES])
def test_the_example_runs(module, value, scratch):
    homes = retiphy, *([scene] if ".drawing" in module.__name__ else []), module
    scope = {name: getattr(home, name) for home in homes for name in home.__all__}
    scope |= {"np": np, "retiphy": retiphy, "__name__": "__main__"}
    test = doctest.DocTestParser().get_doctest(reference.docstring(value), scope, "it", None, 0)
    failed, attempted = doctest.DocTestRunner(verbose=False).run(test)
    assert attempted
    assert not failed


@pytest.mark.parametrize("module", MODULES, ids=lambda module: module.__name__)
def test_the_module_describes_its_constants(module):
    constants = {name for name in module.__all__ if not reference.is_code(getattr(module, name))}
    assert reference.described(module) == constants


def taken_from_retiphy(path):
    """Each (module, name) that a file imports, or reads from a module that it has imported."""
    nodes, modules = list(ast.walk(ast.parse(path.read_text(encoding="utf-8")))), {}
    for node in nodes:
        if isinstance(node, ast.Import):
            modules |= {alias.asname or alias.name: alias.name for alias in node.names}
        elif isinstance(node, ast.ImportFrom) and is_held(node.module):
            for alias in node.names:
                inner = f"{node.module}.{alias.name}"
                if inner in {module.__name__ for module in PUBLIC}:
                    modules[alias.asname or alias.name] = inner
                else:
                    yield node.module, alias.name
    for node in nodes:
        if isinstance(node, ast.Attribute) and isinstance(node.value, ast.Name):
            yield modules.get(node.value.id, ""), node.attr


def is_held(module):
    return module == "retiphy" or module.startswith("retiphy.toolkit")


def test_plugins_take_only_public_names():
    files = Path(retiphy.__file__).parent.glob("plugins/**/*.py")
    taken = {pair for path in files for pair in taken_from_retiphy(path) if is_held(pair[0])}
    assert ("retiphy.toolkit.drawing.keys", "add_axis") in taken
    private = {
        f"{module}.{name}"
        for module, name in taken
        if name not in ["__version__", *getattr(import_module(module), "__all__", ())]
    }
    assert private == set()
