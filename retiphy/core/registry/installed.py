"""Everything that is installed, by name."""

import re
import sys
from collections.abc import Callable, Iterator
from functools import cache, partial
from importlib.metadata import entry_points
from importlib.util import module_from_spec, spec_from_file_location
from pathlib import Path
from types import ModuleType
from typing import Any, Generic, Protocol, TypeVar

import pluggy

from retiphy.core.basics.errors import InputError, unknown
from retiphy.core.basics.options import Option, describe
from retiphy.core.data import Data
from retiphy.core.registry import hooks
from retiphy.core.registry.contracts import Format, Kind, Method, Metric, WordDistance
from retiphy.core.registry.trials import Scenario, Score

Item = TypeVar("Item", bound="Named")


class Named(Protocol):
    @property
    def name(self) -> str: ...


class Catalogue(Generic[Item]):
    """The declarations of one sort, each with the package that it came from."""

    def __init__(self, sort: type[Item], noun: str) -> None:
        self.sort: type[Item] = sort
        self.noun = noun
        self.items: dict[str, Item] = {}
        self.packages: dict[str, str] = {}

    def __getitem__(self, name: str) -> Item:
        if name not in self.items:
            raise unknown(self.noun, name, self.items)
        return self.items[name]

    def __iter__(self) -> Iterator[Item]:
        return iter(self.items.values())

    def __contains__(self, name: str) -> bool:
        return name in self.items

    def add(self, item: object, package: str) -> None:
        if not isinstance(item, self.sort):
            raise InputError(f"expected a {self.sort.__name__}, found {item!r}")
        if not re.fullmatch(r"\w[\w-]*", item.name):
            raise InputError(f"{item.name!r} is no name: use letters, digits and hyphens")
        if item.name in self.items:
            owner = self.packages[item.name]
            raise InputError(f"the {self.noun} name {item.name!r} is taken by {owner}")
        if isinstance(item, Method):
            _check_declaration(item)
        if isinstance(item, Method | Format):
            describe(item.options)
        self.items[item.name], self.packages[item.name] = item, package


class Registry:
    """A plugin that is at fault leaves a line in `problems`, and the rest still work."""

    def __init__(self) -> None:
        self.kinds = Catalogue(Kind, "kind")
        self.methods = Catalogue(Method, "method")
        self.formats = Catalogue(Format, "format")
        self.metrics = Catalogue(Metric, "metric")
        self.word_distances = Catalogue(WordDistance, "word distance")
        self.scenarios = Catalogue(Scenario, "scenario")
        self.scores = Catalogue(Score, "score")
        self.problems: list[str] = []
        self.files: list[Path] = []

    def __reduce__(self) -> tuple[Any, ...]:
        """A worker finds the plugins that are installed where it runs."""
        return _with_files, (self.files,)

    @property
    def catalogues(self) -> dict[str, Catalogue[Any]]:
        """Each under the name of its hook, less the prefix."""
        return {name: held for name, held in vars(self).items() if isinstance(held, Catalogue)}

    def kind_of(self, sort: type[Data]) -> Kind:
        """The declaration of this class of data, or of its nearest base."""
        declared = {kind.type: kind for kind in self.kinds}
        for base in sort.__mro__:
            if base in declared:
                return declared[base]
        raise InputError(f"no plugin declares the kind {sort.__name__}; see retiphy_kinds")

    def rank(self, sort: type[Data]) -> int:
        """Raw observations rank before conclusions, and are preferred where there is a choice."""
        kinds = (place for place, kind in enumerate(self.kinds) if issubclass(sort, kind.type))
        return next(kinds, len(self.kinds.items))

    def shared_options(self) -> dict[str, Option]:
        """The options that methods offer as flags of every run."""
        declared = (o for method in self.methods for o in describe(method.options).values())
        return {option.name: option for option in declared if option.shared}

    def add_installed(self) -> None:
        """Built-ins come first, so that nothing can take their names."""
        points = [(p.dist.name if p.dist else p.name, p) for p in entry_points(group="retiphy")]
        points.sort(key=lambda pair: (pair[0] != "retiphy", pair[0], pair[1].name))
        for package, point in points:
            self.add(point.load, package, f"{point.name} (from {package})")

    def add_file(self, path: Path) -> None:
        if not path.is_file():
            raise InputError("no such plugin file", path)
        if path.resolve() not in self.files:
            self.files.append(path.resolve())
            self.add(partial(_import_file, path), path.name, path.name)

    def add(self, load: Callable[[], object], package: str, name: str) -> None:
        """Call one plugin's hooks. It has a manager to itself, so that a fault is laid on it."""
        manager = pluggy.PluginManager("retiphy")
        manager.add_hookspecs(hooks)
        offers: list[tuple[Catalogue[Any], object]] = []
        try:
            manager.register(load())
            manager.check_pending()
            for sort, catalogue in self.catalogues.items():
                for items in getattr(manager.hook, f"retiphy_{sort}")():
                    offers += [(catalogue, item) for item in items]
        except (Exception, SystemExit) as error:
            self.problems.append(f"plugin {name} did not load: {type(error).__name__}: {error}")
            return
        if not offers:
            self.problems.append(f"plugin {name} offers nothing; is @retiphy.hookimpl missing?")
        for catalogue, item in offers:
            try:
                catalogue.add(item, package)
            except Exception as error:
                self.problems.append(f"plugin {name}: {error}")


@cache
def installed() -> Registry:
    """What the plugins declare, by name: `kinds`, `methods`, `formats`, `metrics` and so on.

    >>> installed().methods["nj"].gives is Tree
    True
    """
    registry = Registry()
    registry.add_installed()
    return registry


def _check_declaration(method: Method) -> None:
    if not all(issubclass(kind, Data) for kind in (*method.inputs, method.gives)):
        raise InputError(f"{method.name} must take and give subclasses of retiphy.Data")


def _with_files(files: list[Path]) -> Registry:
    for path in filter(Path.is_file, files):
        installed().add_file(path)
    return installed()


def _import_file(path: Path) -> ModuleType:
    spec = spec_from_file_location(f"retiphy_plugin_{path.stem}", path)
    if spec is None or spec.loader is None:
        raise ImportError("not a Python file")
    module = sys.modules[spec.name] = module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
