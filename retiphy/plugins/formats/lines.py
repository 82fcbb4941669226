"""Text as numbered lines, and names in formats that have no quotation marks."""

import re
from collections.abc import Iterable, Iterator
from typing import NamedTuple, TextIO
from urllib.parse import quote, unquote

from retiphy import InputError

# Files that were joined end to end have byte-order marks in their middle.
_BLANK = re.compile(r"[\s\ufeff]*+")
_FIRST_WORD = re.compile(r"""\s*+(?:'([^']++)'(?!\S)|"([^"]++)"(?!\S)|(\S*+))""")
_ESCAPES = re.compile(r"(?:%[0-9A-F]{2})++")


class Line(NamedTuple):
    number: int
    text: str


START = Line(0, "")


def lines(text: str | TextIO, after: Line = START) -> Iterator[Line]:
    """The lines that are not blank, with their indentation. A stream stands just `after` one."""
    if not isinstance(text, str):
        for number, line in enumerate(iter(text.readline, ""), after.number + 1):
            if line := line.replace("\ufeff", "").rstrip():
                yield Line(number, line)
        return
    number, end = 1, 0
    while (blank := _BLANK.match(text, end)) and blank.end() < len(text):
        start = max(end, text.rfind("\n", end, blank.end()) + 1)
        number += text.count("\n", end, start)
        end = text.find("\n", start)
        end = len(text) if end < 0 else end
        yield Line(number, text[start:end].replace("\ufeff", "").rstrip())


def lines_after(stream: TextIO, line: Line = START) -> Iterator[Line]:
    """Read again from the start, up to this line."""
    stream.seek(0)
    for _ in range(line.number):
        stream.readline()
    return lines(stream, line)


def first_word(line: str) -> tuple[str, str]:
    """With the rest of the line. R puts the word in quotation marks."""
    match = _FIRST_WORD.match(line)
    assert match
    return match[1] or match[2] or match[3], line[match.end() :]


def check_names(named: Iterable[tuple[str, int]]) -> None:
    """Refuse an empty or repeated name, given each with its line."""
    seen: dict[str, int] = {}
    for name, line in named:
        if not name:
            raise InputError("a taxon has no name", line=line)
        if name in seen:
            raise InputError(
                f"the taxon {name!r} occurs twice, first in line {seen[name]}", line=line
            )
        seen[name] = line


def escape(name: str, *, keep_spaces: bool = False) -> str:
    """With what would break a line into fields written as in a URL: a space becomes %20."""
    pieces = []
    for place, sign in enumerate(name):
        inner = 0 < place < len(name) - 1
        unsafe = (
            not sign.isprintable()
            or (sign == " " and not (keep_spaces and inner))
            or (sign in "'\"" and not place and not keep_spaces)
            or _ESCAPES.match(name, place, place + 3)
        )
        pieces.append(quote(sign) if unsafe else sign)
    return "".join(pieces)


def unescape(name: str) -> str:
    """The reverse of `escape`. Other text with a percent sign stays as it is."""
    if "%" not in name:
        return name
    plain = _ESCAPES.sub(lambda escapes: unquote(escapes[0]), name)
    return plain if name in (escape(plain), escape(plain, keep_spaces=True)) else name
