"""Everything tabular: CLDF, LingPy files, CSV, TSV and spreadsheets."""

from dataclasses import dataclass
from typing import Literal

from retiphy import (
    CharacterMatrix,
    DistanceMatrix,
    Format,
    Network,
    SplitSystem,
    Table,
    Wordlist,
    hookimpl,
    option,
)
from retiphy.plugins.formats import MatrixOptions

_TABULAR = (Wordlist, CharacterMatrix, DistanceMatrix, SplitSystem, Network, Table)


@dataclass(frozen=True)
class TableOptions(MatrixOptions):
    column: tuple[str, ...] = option(
        (),
        "ROLE=NAME names a wordlist's column for taxon, concept, form, segments, cognates, loan, "
        "donor or alignment. An empty NAME turns that role off.",
    )
    table_layout: Literal[
        "auto", "long", "wide-forms", "wide-cognates", "distances", "characters", "plain"
    ] = option("auto", "What a table holds, if its header does not tell.")
    rows: Literal["languages", "concepts"] | None = option(
        None, "What runs down a table of words, if its header does not tell."
    )
    ignore_columns: tuple[str, ...] = option((), "Columns not to read, by name or number.")
    header_line: int | None = option(None, "The line of a table's header.", min=1)
    no_word: tuple[str, ...] = option((), "Marks which say that a language has no such word.")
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


@hookimpl
def retiphy_formats() -> list[Format]:
    return [
        Format(
            "cldf",
            "A CLDF wordlist: its folder or its metadata file",
            extensions=(".cldf",),
            sniff=f"{__name__}.sniffing:is_cldf",
            read=f"{__name__}.cldf.reading:read",
            write_folder=f"{__name__}.cldf.writing:files_of",
            writes=(Wordlist,),
            options=TableOptions,
        ),
        Format(
            "dyen",
            "The original cards of Dyen, Kruskal and Black's database",
            extensions=(".dyen",),
            sniff=f"{__name__}.sniffing:has_cards",
            read=f"{__name__}.words.cards:read",
            options=TableOptions,
        ),
        Format(
            "asjp",
            "Wordlists of the Automated Similarity Judgment Program",
            extensions=(".asjp",),
            sniff=f"{__name__}.sniffing:is_asjp",
            read=f"{__name__}.words.asjp:read",
            options=TableOptions,
        ),
        Format(
            "csv",
            "Wordlists, matrices and tables, with commas or semicolons",
            extensions=(".csv",),
            sniff=f"{__name__}.sniffing:is_csv",
            read=f"{__name__}.reading:read_text",
            options=TableOptions,
            write=f"{__name__}.writing:write_csv",
            writes=_TABULAR,
            standard_for=(Wordlist, Table),
        ),
        Format(
            "tsv",
            "Wordlists, matrices and tables, with tabs",
            extensions=(".tsv", ".tab"),
            sniff=f"{__name__}.sniffing:is_tsv",
            read=f"{__name__}.reading:read_text",
            options=TableOptions,
            write=f"{__name__}.writing:write_tsv",
            writes=_TABULAR,
        ),
        Format(
            "lingpy",
            "A wordlist for LingPy and EDICTOR",
            extensions=(".qlc",),
            read=f"{__name__}.reading:read_text",
            options=TableOptions,
            write=f"{__name__}.words.writing:write_lingpy",
            writes=(Wordlist,),
        ),
        Format(
            "xlsx",
            "Wordlists, matrices and tables in Excel or OpenDocument workbooks",
            extensions=(".xlsx",),
            sniff=f"{__name__}.sniffing:is_workbook",
            read=f"{__name__}.workbook:read",
            write=f"{__name__}.workbook_writing:write_workbook",
            writes=_TABULAR,
            options=TableOptions,
            binary=True,
        ),
    ]
