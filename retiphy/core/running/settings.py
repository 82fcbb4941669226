"""The choices that `run` and `compare` share."""

from collections.abc import Mapping
from dataclasses import dataclass

from retiphy.core.basics.errors import InputError
from retiphy.core.basics.options import option


@dataclass(frozen=True)
class Settings:
    taxa: tuple[str, ...] = option((), "Use only these taxa: A,B,C or @FILE, a name a line.")
    exclude: tuple[str, ...] = option((), "Leave out these taxa: A,B or @FILE.")
    concepts: tuple[str, ...] = option((), "Use only these concepts or genes: A,B or @FILE.")
    exclude_concepts: tuple[str, ...] = option((), "Leave out these concepts: A,B or @FILE.")
    min_coverage: float = option(
        10.0, "Leave out languages with under this percentage of the concepts.", min=0, max=100
    )
    groups: str | None = option(None, "A table of taxon and group, or a column of the input.")
    coordinates: str | None = option(None, "A table of taxon, latitude and longitude, for a map.")
    outgroup: tuple[str, ...] = option((), "Root at these taxa, or at this group.")
    backbone: str | None = option(None, "A file with a tree to map the events onto.")
    via: tuple[str, ...] = option((), "Steps to take on the way to the method, in order.")
    set: tuple[str, ...] = option((), "Set an option of any step.", metavar="METHOD.OPTION=VALUE")
    bootstrap: int = option(0, "Replicates to draw for support values.", min=0, max=1_000_000)
    seed: int = option(0, "The seed of everything random.", min=0)
    threads: int | None = option(None, "Cores to use; all of them by default.", min=1, max=1024)
    scheduler: str | None = option(None, "The address of a Dask scheduler to run replicates on.")

    def step_options(self) -> dict[str, dict[str, object]]:
        """`set`, by method."""
        options: dict[str, dict[str, object]] = {}
        for assignment in self.set:
            target, equals, value = assignment.partition("=")
            method, dot, name = target.strip().partition(".")
            if not (equals and dot):
                raise InputError(f"--set takes METHOD.OPTION=VALUE, not {assignment!r}")
            options.setdefault(method, {})[name.replace("-", "_")] = value.strip()
        return options

    def recorded(self) -> Mapping[str, object]:
        """Those that can change a result."""
        return {k: v for k, v in vars(self).items() if k not in ("threads", "scheduler")}
