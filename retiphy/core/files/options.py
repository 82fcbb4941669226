"""What a user can tell the readers and the writers."""

from dataclasses import dataclass
from typing import Literal

from retiphy.core.options import option


@dataclass(frozen=True)
class ReadOptions:
    input_format: str | None = option(None, "The input's format, if its content does not tell.")
    encoding: str = option("utf-8-sig", "The input's text encoding, such as cp1252 or utf-16.")
    block: int = option(1, "Which to read, where a file holds several matrices or networks.", min=1)
    column: tuple[str, ...] = option(
        (),
        "ROLE=NAME names a wordlist's column for taxon, concept, form, segments, cognates, loan "
        "or donor. An empty NAME turns that role off.",
    )
    table_layout: Literal[
        "auto", "long", "wide-forms", "wide-cognates", "distances", "characters", "plain"
    ] = option("auto", "What a table holds, if its header does not tell.")
    delimiter: str | None = option(None, "The character between a table's cells, or 'tab'.")
    totals: Literal["auto", "keep", "drop"] = option(
        "auto", "Whether a table's last row or column, labelled Total, is data."
    )
    footnotes: Literal["auto", "keep", "drop"] = option(
        "auto", "Whether a table's last rows, which look like remarks, are data."
    )
    sheet: str | None = option(None, "The sheet of a workbook to read.")
    coding: str | None = option(None, "Which detection method's cognate sets to take from CLDF.")
    uncoded: tuple[str, ...] = option(("0",), "Cognate codes that mean 'not coded', or 'none'.")
    unique_class: tuple[str, ...] = option(
        (), "Cognate classes whose words are unrelated, or 'none'. By default the forms tell."
    )
    exclude_loans: bool = option(False, "Leave out the words that are marked as loans.")
    keep_excluded: bool = option(False, "Use the sets of words whose status is EXCLUDE or WRONG.")


@dataclass(frozen=True)
class DrawOptions:
    layout: Literal["auto", "rectangular", "circular", "unrooted", "outline"] = option(
        "auto", "The layout of a tree or network. An outline is a split network's boundary."
    )
    lengths: bool | None = option(None, "Draw edges to scale. By default, where that has meaning.")
    support: bool = option(True, "Show the support of branches and splits.")
    tree: tuple[str, ...] = option((), "The trees of a set to draw, by name or else by number.")
    title: str | None = option(None, "A heading for the figure.")
    dpi: int = option(300, "A PNG file's pixels per inch.", min=10, max=2400)
