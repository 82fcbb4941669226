"""Excel workbooks. Text is stored as text, so no cell can run as a formula."""

import re
from collections import defaultdict
from dataclasses import replace
from datetime import datetime
from itertools import groupby, zip_longest
from typing import Any, BinaryIO

from rich.cells import cell_len, set_cell_size
from xlsxwriter import Workbook

from retiphy import Data, DrawOptions, InputError, Result, Wordlist
from retiphy.plugins.formats.tables.cells import escape
from retiphy.plugins.formats.tables.writing import rows_of, text_of

MOST_ROWS, MOST_COLUMNS, LONGEST_CELL = 2**20, 2**14, 2**15 - 1
# In a wordlist these columns hold numbers, so that they sort as numbers.
_NUMBERS = {"cognate_set": re.compile(r"[1-9]\d{0,8}"), "confidence": re.compile(r"[01](\.\d+)?")}
_DOUBT = {"type": "2_color_scale", "min_color": "#F4A582", "max_color": "#FFFFFF"}
_DOUBT |= {"min_type": "num", "min_value": "0.6", "max_type": "num", "max_value": "0.9"}
_WIDEST = 50


def write_workbook(result: Result[Data], stream: BinaryIO, options: DrawOptions) -> None:
    value = result.value
    rows: list[Any] = list(rows_of(_for_checking(value) if isinstance(value, Wordlist) else value))
    if len(rows) > MOST_ROWS or len(rows[0]) > MOST_COLUMNS:
        raise InputError(
            f"a sheet holds up to {MOST_ROWS:,} rows and {MOST_COLUMNS:,} columns; use CSV"
        )
    with Workbook(stream, {"in_memory": True}) as book:
        book.set_properties({"created": datetime(2000, 1, 1)})  # The same result, the same bytes.
        sheet, bold = book.add_worksheet(value.kind), book.add_format({"bold": True})
        # Under this format, what the user types stays text too.
        text = book.add_format({"num_format": "@"})
        in_step = book.add_format({"num_format": "@", "font_name": "Courier New"})
        for column, (name, *cells) in enumerate(zip_longest(*rows)):
            number = _NUMBERS.get(name) if isinstance(value, Wordlist) else None
            style = in_step if name == "alignment" else None if number else text
            sheet.write_string(0, column, _text(name), bold)
            width = len(name) + 2
            for row, cell in enumerate(cells, 1):
                if type(cell) in (int, float) and abs(cell) < 1e300:
                    sheet.write_number(row, column, cell, book.formats[0])
                elif number and number.fullmatch(cell):
                    sheet.write_number(row, column, float(cell))
                elif written := _text(cell):
                    sheet.write_string(row, column, written, style)
                    width = max(width, len(written))
            sheet.set_column(column, column, min(1.2 * width + 1, _WIDEST), style)
            if name == "confidence":
                sheet.conditional_format(1, column, len(cells), column, dict(_DOUBT))
        sheet.freeze_panes(1, 0)
        sheet.autofilter(0, 0, len(rows) - 1, len(rows[0]) - 1)


def _text(cell: Any) -> str:
    text = text_of(cell)
    if len(text) > LONGEST_CELL:
        raise InputError(f"a sheet's cell holds up to {LONGEST_CELL:,} characters; use CSV")
    # Our readers take an apostrophe before a sign for an escape.
    return escape(text) if text.startswith("'") else text


def _for_checking(wordlist: Wordlist) -> Wordlist:
    """Within a concept the words of a set stand together, and their alignments line up."""
    words = [
        word
        for _, run in groupby(wordlist.words, key=lambda word: word.concept)
        for word in sorted(run, key=lambda w: (not w.cognates, [(len(s), s) for s in w.cognates]))
    ]
    widths: dict[object, int] = defaultdict(int)
    for word in words:
        for place, sign in enumerate(word.alignment):
            column = word.concept, word.cognates[:1], place
            widths[column] = max(widths[column], cell_len(sign))
    for at, word in enumerate(words):
        padded = (
            set_cell_size(sign, widths[word.concept, word.cognates[:1], place])
            for place, sign in enumerate(word.alignment[:-1])
        )
        words[at] = word._replace(alignment=(*padded, *word.alignment[-1:]))
    return replace(wordlist, words=tuple(words))
