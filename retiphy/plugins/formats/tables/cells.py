"""Cell text: the escape that keeps it from running as a formula, and the usual marks."""

import re
import unicodedata
from collections.abc import Callable, Sequence
from typing import TypeVar

T = TypeVar("T")

# Apostrophes before the sign are escaped too, so that the escape can be reversed.
_FORMULA = re.compile(r"'*[=+\-@]")
_ESCAPED = re.compile(r"'[=+\-@]")
_SPREADSHEET_ERROR = r"#(NAME\?|N/A|(REF|VALUE|DIV/0|NUM|NULL)!)"
_NO_DATA = r"(?i:[(\[]?(n/a|n\.[ad]\.|no data|not (attested|recorded|available))[)\]]?)"
_BLANK = re.compile(rf"[-–—−?\s]*|(\[missing\][\s/]*)+|{_SPREADSHEET_ERROR}|{_NO_DATA}")
_MISSING = {"na", "nan", "null", "none"}


def escape(text: str) -> str:
    """Put an apostrophe before text that a spreadsheet would run as a formula."""
    return "'" + text if _FORMULA.match(text.lstrip()) else text


def quoted(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def clean(cell: str) -> str:
    """The text of a cell without padding, stray byte-order marks or the formula escape."""
    text = cell.replace("\ufeff", "").strip()
    return text[1:] if text.startswith("'") and _FORMULA.match(text) else text


def clean_all(cells: Sequence[str]) -> list[str]:
    """As `clean` on each, and quicker where there is only padding to remove."""
    text = "\n".join(cells)
    if "\ufeff" in text or _ESCAPED.search(text):
        return each(clean, cells)
    return list(map(str.strip, cells))


def trimmed(cells: list[str]) -> list[str]:
    """Clean cells, without the empty ones at the end."""
    texts = clean_all(cells)
    while texts and not texts[-1]:
        texts.pop()
    return texts


def composed(text: str) -> str:
    return unicodedata.normalize("NFC", text)


def folded(name: str) -> str:
    """What is left of a name without the slips of typing it: case, spacing, a full stop."""
    plain = unicodedata.normalize("NFKC", name).casefold().replace("_", " ")
    return " ".join(plain.split()).removesuffix(".")


def is_blank(text: str) -> bool:
    """Whether a cell only says that nothing is known. `nan`, `null` and `NA` are words."""
    return _BLANK.fullmatch(text) is not None


def is_missing(cell: str) -> bool:
    """For a code or a number; as a form, `NA` is a word."""
    return is_blank(cell) or cell.casefold() in _MISSING


def key(header: str) -> str:
    """A column's name without case, spaces or punctuation."""
    return "".join(filter(str.isalnum, header.casefold()))


def each(convert: Callable[[str], T], cells: Sequence[str]) -> list[T]:
    """Convert a column, each distinct cell once and in order of first appearance."""
    converted = {cell: convert(cell) for cell in dict.fromkeys(cells)}
    return list(map(converted.__getitem__, cells))
