"""Comparative phylogenetics: trees, networks and borrowing, by several methods at once.

Attributes:
    hookimpl: The decorator of a plugin's hooks, such as `retiphy_methods`.

>>> @hookimpl
... def retiphy_metrics():
...     return [Metric("mine", "My distance.", takes=(Tree,), measure="mine:distance")]
"""

from importlib import import_module
from typing import TYPE_CHECKING

from retiphy.core.basics.version import __version__ as __version__

if TYPE_CHECKING:
    from retiphy.api import *  # noqa: F403


def __getattr__(name: str) -> object:
    """The public names live in `api`, which loads on first use so that `--help` stays quick."""
    api = import_module("retiphy.api")
    if name == "__all__" or name in api.__all__:
        return getattr(api, name)
    raise AttributeError(f"module 'retiphy' has no attribute {name!r}")


def __dir__() -> list[str]:
    return [*import_module("retiphy.api").__all__, "__version__"]
