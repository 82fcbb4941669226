"""The files that a comparison leaves."""

import json
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

from retiphy.core.basics.progress import progress
from retiphy.core.comparison.outcomes import chosen_methods
from retiphy.core.data import Data
from retiphy.core.data.bundle import parts_of
from retiphy.core.files import DrawOptions, ResultsFolder, can_write, render
from retiphy.core.registry.contracts import Format
from retiphy.core.registry.installed import installed
from retiphy.core.running.analysis import Analysis
from retiphy.core.running.result import Result

SUMMARY, MAP = "summary.json", "map.svg"


def results_folder(path: Path) -> ResultsFolder:
    return ResultsFolder(path, "compare", _named_in_summary)


def check_folder(folder: ResultsFolder, analysis: Analysis, methods: Sequence[str]) -> None:
    """Refuse before the analysis if it might not be possible to save it."""
    chosen = chosen_methods(analysis, methods)
    names = [name for method in chosen for name, _ in _method_files(method.name, method.gives)]
    names += [MAP] * any(part.coordinates for part in parts_of(analysis.data))
    folder.check([*names, *dict(_reports()), SUMMARY], analysis.provenance().inputs)


def render_all(
    comparison: object, results: Mapping[str, Result[Any]], mapped: Result[Any] | None
) -> tuple[dict[str, bytes], list[str]]:
    """Each method's files, the map and the reports, and why any of them could not be made."""
    planned: dict[str, tuple[object, Format]] = {
        name: (result, format)
        for method, result in results.items()
        for name, format in _method_files(method, type(result.value))
    }
    planned |= {MAP: (mapped, installed().formats["svg"])} if mapped else {}
    planned |= {name: (comparison, format) for name, format in _reports()}
    files, faults = {}, []
    with progress("writing", len(planned)) as advance:
        for name, (subject, format) in planned.items():
            try:
                options = DrawOptions(layout="map" if name == MAP else "auto")
                files[name] = render(subject, format, options)
            except Exception as error:
                faults.append(f"could not make {name}: {error}")
            advance(1)
    return files, faults


def _method_files(method: str, kind: type[Data]) -> Iterator[tuple[str, Format]]:
    for format in installed().formats:
        always = format.name in ("json", "svg") and can_write(format, kind)
        if always or issubclass(kind, format.standard_for):
            yield method + format.extensions[0], format


def _reports() -> list[tuple[str, Format]]:
    return [("report" + f.extensions[0], f) for f in installed().formats if f.writes_comparison]


def _named_in_summary(folder: Path) -> list[str]:
    summary = json.loads((folder / SUMMARY).read_bytes())
    if (summary["kind"], summary["provenance"]["program"]) != ("comparison", "retiphy"):
        return []
    done = {method["name"] for method in summary["methods"] if method["status"] == "done"}
    names = [path.name for path in folder.iterdir() if path.stem in done]
    return [SUMMARY, *names, "report.html"]
