"""Fills the page's template."""

from typing import Any, BinaryIO

from jinja2 import Environment, PackageLoader, StrictUndefined

from retiphy import Comparison, DrawOptions
from retiphy.plugins.report import tables
from retiphy.plugins.report.events import (
    Evidence,
    chains,
    describe_events,
    event_table,
    wordlist_of,
)
from retiphy.plugins.report.facts import percent, share_range
from retiphy.plugins.report.figures import figures
from retiphy.plugins.report.markup import Prose
from retiphy.plugins.report.methods import cited_works, methods_paragraph
from retiphy.plugins.report.words import written
from retiphy.toolkit import counted, keeping_full_lists, listing

# Where no event holds up, so many of the others go into print with their evidence.
_PRINTED_IF_DOUBTFUL = 6


def write_report(comparison: Comparison, stream: BinaryIO, options: DrawOptions) -> None:
    with keeping_full_lists() as full_lists:
        for text, lists in comparison.full_lists.items():
            full_lists.setdefault(text, set()).update(lists)
        prose = Prose([*comparison.data.taxa, *comparison.wording.clades], full_lists)
        page = _templates(comparison, prose).get_template("report.html")
        html = page.render(_contents(comparison, options), lists=prose.lists)
    stream.write(html.encode(errors="replace"))


def _templates(comparison: Comparison, prose: Prose) -> Environment:
    templates = Environment(
        loader=PackageLoader(__package__, "page"),
        autoescape=True,
        undefined=StrictUndefined,
        trim_blocks=True,
        lstrip_blocks=True,
    )
    templates.policies["json.dumps_kwargs"] = {"separators": (",", ":"), "ensure_ascii": False}
    templates.globals.update(terms=comparison.wording.terms)
    templates.filters.update(
        prose=prose,
        clade=comparison.wording.name,
        listing=listing,
        counted=counted,
        percent=percent,
        share_range=share_range,
        written=written,
    )
    return templates


def _contents(comparison: Comparison, options: DrawOptions) -> dict[str, Any]:
    events, data = describe_events(comparison), comparison.data
    supported = [event for event in events if event.verdict == "supported"]
    featured = supported or events[:_PRINTED_IF_DOUBTFUL]
    return {
        "title": _title(comparison),
        "comparison": comparison,
        "provenance": comparison.history.to_dict(),
        "events": events,
        "supported": supported,
        "featured": featured,
        "featured_lineages": [taxa for event in featured for taxa in event.lineages],
        "aligned": _alignments(comparison, events),
        "chains": chains(comparison),
        "figures": figures(comparison, options),
        "event_table": event_table(events, comparison),
        "tables": tables.results(comparison),
        "taxon_table": tables.taxa(comparison),
        "option_table": tables.options(comparison),
        "paragraph": methods_paragraph(comparison),
        "references": cited_works(comparison),
        # For the script, which knows a taxon by its position.
        "index": {
            "taxa": data.taxa,
            "clades": _groups(comparison),
            "events": [
                {
                    "arrows": event.arrows,
                    "recipient": data.positions(event.sides.recipient),
                    "donor": data.positions(event.sides.donor),
                }
                for event in events
            ],
        },
    }


def _groups(comparison: Comparison) -> dict[str, list[int]]:
    """The named clades, and also those groups that are too small or large to name one."""
    members = {name: set(taxa) for name, taxa in comparison.wording.clades.items()}
    for taxon, group in comparison.groups.items():
        members.setdefault(group, set()).add(taxon)
    return {name: sorted(comparison.data.positions(taxa)) for name, taxa in members.items()}


def _alignments(comparison: Comparison, events: list[Evidence]) -> dict[Any, Any]:
    words, rows = wordlist_of(comparison), [row for event in events for row in event.rows]
    if words is None or not rows:
        return {}
    from retiphy.plugins.report.sounds import alignments  # It loads Numba.

    return alignments(words, rows)


def _title(comparison: Comparison) -> str:
    """The input's name. Most CLDF folders are called cldf, so a folder brings its parent's."""
    given = comparison.history.input
    if given is None or (source := given.source) is None:
        return "The built-in example" if comparison.is_example else "Comparison"
    return "/".join(source.path.resolve().parts[-2:]) if source.path.is_dir() else source.path.name
