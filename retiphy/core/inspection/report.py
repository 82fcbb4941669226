"""What an inspection finds, and the checks that several kinds of data share."""

from collections import defaultdict
from collections.abc import Hashable, Iterable, Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np

from retiphy.core.basics.names import plain_name
from retiphy.core.basics.wording import counted, listing
from retiphy.core.data import Bools

# The worst pair is sought among this many of the least covered taxa.
_PAIR_CANDIDATES = 1000
_PAIR_CELLS = 2**24


class Finding(NamedTuple):
    text: str
    # Whether it bears on what a method gives, so that `compare` should repeat it.
    affects_results: bool = True


@dataclass
class Report:
    """What an inspection finds in one value. A kind's `inspect` fills it in.

    Args:
        kind: The kind's name.
        size: The value's `describe()`.
        min_coverage: The user's `--min-coverage`.
        facts: By name, in values that JSON can hold.
        coverage: A row for each taxon, likewise.
        findings: What `doubt` has added.

    >>> report = Report("census", "2 taxa")
    >>> report.doubt("Manx has no speakers.")
    >>> report.findings[0].text
    'Manx has no speakers.'
    """

    kind: str
    size: str
    min_coverage: float = 0
    facts: dict[str, Any] = field(default_factory=dict)
    coverage: list[dict[str, Any]] = field(default_factory=list)
    findings: list[Finding] = field(default_factory=list)

    def doubt(self, text: str, *, affects_results: bool = True) -> None:
        """Add a sentence on something doubtful. `compare` repeats it if it affects results."""
        self.findings.append(Finding(text, affects_results))

    def check_overlap(self, taxa: Sequence[str], recorded: Bools, unit: str) -> None:
        """Find the pair of taxa with the fewest units recorded in both."""
        if len(taxa) < 2:
            return
        counts, total = recorded.sum(axis=1), recorded.shape[1]
        most = max(2, min(_PAIR_CANDIDATES, _PAIR_CELLS // total))
        poorest = sorted(range(len(taxa)), key=lambda at: (counts[at], taxa[at]))[:most]
        rows = recorded[poorest].astype(np.float32)
        shared = rows @ rows.T
        np.fill_diagonal(shared, np.inf)
        pair = sorted(taxa[poorest[at]] for at in divmod(int(shared.argmin()), len(shared)))
        least = int(shared.min())
        self.facts["worst_pair"] = {"taxa": pair, "shared": least, "of": total}
        if not least:
            self.doubt(f"{listing(pair)} have no {unit} in common, so they have no distance.")
        elif least < total / 4:
            self.doubt(
                f"{listing(pair)} have only {least:,} of the {total:,} {unit}s in common, "
                "so distances such as theirs are uncertain."
            )

    def check_identical(self, taxa: Sequence[str], contents: Iterable[Hashable], same: str) -> None:
        """Find the taxa whose contents are equal. `same` says in what, for the sentence."""
        groups = alike(taxa, contents)
        self.facts["identical_taxa"] = groups
        if groups:
            self.doubt(f"These taxa are identical ({same}): {grouped(groups)}.")

    def check_spellings(self, names: Sequence[str], what: str) -> None:
        """Names that differ only in case, spaces or underscores may be one name, mistyped."""
        if groups := alike(names, map(plain_name, names)):
            self.doubt(
                f"These {what} count as different, but their names differ only in case or "
                f"spacing: {grouped(groups)}."
            )


def alike(names: Sequence[str], contents: Iterable[Hashable]) -> list[list[str]]:
    """The groups of several names that have the same content."""
    groups = defaultdict(list)
    for name, content in zip(names, contents, strict=True):
        groups[content].append(name)
    return sorted(sorted(group) for group in groups.values() if len(group) > 1)


def grouped(groups: list[list[str]], most: int = 5) -> str:
    more = [counted(len(groups) - most, "more group")] if len(groups) > most else []
    return "; ".join([*map(listing, groups[:most]), *more])
