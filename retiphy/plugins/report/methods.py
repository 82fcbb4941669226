"""A methods paragraph that can go into a paper, from what each step says of its own run."""

from collections.abc import Iterable, Iterator, Mapping
from dataclasses import fields
from typing import BinaryIO

from retiphy import Comparison, DrawOptions, __version__
from retiphy.plugins.report.references import Reference, bibtex, references
from retiphy.plugins.report.tables import as_text
from retiphy.toolkit import ENOUGH_PROBABILITY, Step, counted, installed, listing


def methods_paragraph(comparison: Comparison) -> str:
    sentences = [
        f"The {'simulated ' * comparison.is_example}data ({comparison.data.describe()}) were "
        f"analysed with retiphy {__version__}, with random seed {comparison.history.seed} and "
        "default options unless stated."
    ]
    for step in comparison.history.steps:
        sentences += _sentences(step)
    tested = [o.method.name for o in comparison.outcomes if o.result and o.method.calibrated]
    if tested and comparison.reticulations:
        sentences.append(
            f"An event was called supported if {listing(tested, 'or')} gave it a support of at "
            f"least {ENOUGH_PROBABILITY}."
        )
    if replicates := comparison.history.settings.get("bootstrap"):
        sentences.append(
            f"The stability of {'the other ' * bool(tested)}results was measured on "
            f"{counted(int(str(replicates)), 'bootstrap replicate')}."
        )
    if metrics := [name + _aside([citation]) for name, citation in _metrics(comparison).items()]:
        sentences.append(f"Results were compared by the metrics {listing(metrics, most=99)}.")
    return " ".join(dict.fromkeys(sentences))


def cited_works(comparison: Comparison) -> list[Reference]:
    citations = [citation for step in comparison.history.steps for citation in step.citations]
    works = {work for c in (*citations, *_metrics(comparison).values()) for work in references(c)}
    return sorted(works, key=lambda work: work.text.casefold())


def write_bibtex(comparison: Comparison, stream: BinaryIO, _: DrawOptions) -> None:
    program = Reference(f"retiphy, version {__version__}")
    stream.write(bibtex([program, *cited_works(comparison)]).encode())


def _sentences(step: Step) -> Iterator[str]:
    """A method that does not describe itself goes by its name and summary."""
    method = next((known for known in installed().methods if known.name == step.method), None)
    first, rest = f"The method {step.method} was run", list(step.description)
    if method and method.description in rest:
        first = rest.pop(0)
    elif method and method.summary:
        first += f": {method.summary[0].lower()}{method.summary[1:]}"
    defaults = {option.name: option.default for option in fields(method.options)} if method else {}
    changed = [
        f"{name.replace('_', '-')} = {as_text(_file_name(value))}"
        for name, value in step.options.items()
        if value not in (None, (), [], "") and value != defaults.get(name)
    ]
    yield f"{first.rstrip('.')}{_aside(step.citations, ', '.join(changed))}."
    yield from rest


def _file_name(option: object) -> object:
    """A further input is recorded with its checksum."""
    return option.get("file") or "given" if isinstance(option, Mapping) else option


def _aside(citations: Iterable[str], options: str = "") -> str:
    parts = [work.short.rstrip(".") for citation in citations for work in references(citation)]
    text = "; ".join(filter(None, [*parts, options]))
    return f" ({text})" if text else ""


def _metrics(comparison: Comparison) -> dict[str, str]:
    return {d.metric: installed().metrics[d.metric].citation for d in comparison.differences}
