"""An inspection of any input."""

from collections.abc import Iterable
from dataclasses import dataclass
from html import escape
from typing import Any

from retiphy.core.data import (
    Data,
)
from retiphy.core.data.bundle import parts_of
from retiphy.core.data.frames import new_frame
from retiphy.core.files.json import SCHEMA
from retiphy.core.inspection.report import Finding, Report
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed
from retiphy.core.running.settings import Settings


@dataclass(frozen=True, repr=False)
class Inspection:
    """What `inspect` gives.

    Args:
        data: What was read.
        reports: A `Report` on each kind of data in it. The first stands for the whole.

    >>> inspect("((A,B),C);").to_dict()["kind"]
    'tree'
    """

    data: Data
    reports: tuple[Report, ...]

    def __repr__(self) -> str:
        sizes = [f"{report.kind}: {report.size}" for report in self.reports]
        return "\n".join([*sizes, *self.notes, *(finding.text for finding in self.findings)])

    def _repr_html_(self) -> str:
        html = ""
        for report in self.reports:
            html += f"<p><b>{escape(report.kind.capitalize())}</b>: {escape(report.size)}</p>"
            facts = (f"{name.replace('_', ' ')}: {fact}" for name, fact in report.facts.items())
            html += f"<details><summary>Facts</summary>{_bullets(facts)}</details>"
        return html + _bullets([*self.notes, *(finding.text for finding in self.findings)])

    def to_frame(self) -> Any:
        """Each taxon's coverage, as a pandas data frame."""
        return new_frame(self.reports[0].coverage)

    @property
    def notes(self) -> tuple[str, ...]:
        """The reader's choices."""
        return self.data.source.notes if self.data.source else ()

    @property
    def findings(self) -> list[Finding]:
        """What is doubtful, in all its reports."""
        return list(dict.fromkeys(f for report in self.reports for f in report.findings))

    def to_dict(self) -> dict[str, Any]:
        """As `retiphy inspect` gives it in JSON."""
        source = self.data.source
        first, *others = (
            {"kind": report.kind, "size": report.size, **report.facts, "coverage": report.coverage}
            for report in self.reports
        )
        return {
            "schema": SCHEMA,
            **first,
            "taxa": list(self.data.taxa),
            "format": source and source.format,
            "read_from": dict(source.read_from) if source else {},
            "notes": list(self.notes),
            "findings": [finding.text for finding in self.findings],
            "other_parts": others,
        }


def _bullets(lines: Iterable[str]) -> str:
    return f"<ul>{''.join(f'<li>{escape(line)}</li>' for line in lines)}</ul>"


def inspect(data: Data, min_coverage: float = Settings.min_coverage) -> Inspection:
    return Inspection(data, tuple(_report(part, min_coverage) for part in parts_of(data)))


def warnings(data: Data) -> list[str]:
    """The findings that bear on a result, for data whose taxa have been chosen already."""
    return [finding.text for finding in inspect(data, 0).findings if finding.affects_results]


def _report(data: Data, min_coverage: float) -> Report:
    report = Report(data.kind, data.describe(), min_coverage)
    if declared := installed().kind_of(type(data)).inspect:
        load(declared)(data, report)
    report.check_spellings(data.taxa, "taxa")
    return report
