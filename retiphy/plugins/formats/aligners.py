"""Clustal's alignments, and MEGA's alignments and distances."""

import re
from collections.abc import Iterable

from retiphy import CharacterMatrix, Data, InputError, InputFile
from retiphy.plugins.formats import is_clustal
from retiphy.plugins.formats.lines import Line, first_word, lines
from retiphy.plugins.formats.sequences import Coding, Row, aligned
from retiphy.plugins.formats.triangles import Shape, blank_matrix, distance_matrix, parse_numbers

_MEGA_REMARK = re.compile(r'(?i)\A\s*+#mega\b\s*+(?:title\b.*)?|![^;]*+;|\[[^\]]*+\]|"[^"]*+"')
_MEGA_SIGNS = {"missing": "missing", "indel": "gap", "identical": "match", "matchchar": "match"}


def read_clustal(file: InputFile) -> CharacterMatrix:
    """Below a title, blocks of named lines, each perhaps with its count and a line of stars."""
    if not is_clustal(file):
        raise InputError("a Clustal alignment starts with a line such as CLUSTAL W", line=1)
    _, *body = lines(file.text)
    named = ((line, *first_word(line.text)) for line in body if line.text.strip(" \t*:."))
    return _joined(
        ((line, name, re.sub(r"\s\d+$", "", rest)) for line, name, rest in named), Coding()
    )


def read_mega(file: InputFile) -> Data:
    format = re.search(r"(?i)!format\b[^;]*+", file.text)
    settings = dict(re.findall(r"(\w+)\s*=\s*(\S+)", format[0].lower() if format else ""))
    text = _MEGA_REMARK.sub(lambda remark: "\n" * remark[0].count("\n"), file.text)
    name, pieces = None, []
    for line in lines(text):
        rest = line.text.lstrip()
        if rest.startswith("#"):
            name, rest = first_word(rest[1:])
        if name is None:
            raise InputError("expected a name after '#'", line=line.number)
        pieces.append((line, name, rest))
    if not settings.get("datatype", "").startswith("dist"):
        coding = Coding()
        for key in _MEGA_SIGNS.keys() & settings.keys():
            setattr(coding, _MEGA_SIGNS[key], settings[key].upper())
        return _joined(pieces, coding)
    rows = [(name, line.number) for line, name, _ in pieces if line.text.lstrip()[0] == "#"]
    shape = Shape("upper" if settings.get("dataformat", "").startswith("up") else "lower", False)
    matrix, size = blank_matrix(len(rows), len(text)), len(rows)
    values = parse_numbers(" ".join(rest for _, _, rest in pieces))
    if len(values) != (due := size * (size - 1) // 2):
        raise InputError(f"{size:,} taxa need {due:,} distances, but there are {len(values):,}")
    for row in range(size):
        shape.fill(matrix, row, values[: shape.width(row, size)])
        values = values[shape.width(row, size) :]
    return distance_matrix(matrix, rows, file)


def _joined(pieces: Iterable[tuple[Line, str, str]], coding: Coding) -> CharacterMatrix:
    parts: dict[str, tuple[int, list[str]]] = {}
    for line, name, text in pieces:
        parts.setdefault(name, (line.number, []))[1].append(text)
    rows = [Row(name, coding.compact("".join(texts)), at) for name, (at, texts) in parts.items()]
    return aligned(rows, coding)
