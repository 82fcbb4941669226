"""A comparison as one HTML file that works offline, and its references for BibTeX."""

from retiphy import Format, hookimpl


@hookimpl
def retiphy_formats() -> list[Format]:
    return [
        Format(
            "html",
            "The report of a comparison: findings, figures and evidence.",
            extensions=(".html",),
            write="retiphy.plugins.report.writer:write_report",
            writes_comparison=True,
        ),
        Format(
            "bibtex",
            "The references of a comparison's methods.",
            extensions=(".bib",),
            write="retiphy.plugins.report.methods:write_bibtex",
            writes_comparison=True,
        ),
    ]
