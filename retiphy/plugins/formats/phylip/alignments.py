"""PHYLIP alignments. Their layout and style of names are those that give every row its length."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import pairwise

from retiphy import CharacterMatrix, InputError
from retiphy.plugins.formats.blocks import Pending
from retiphy.plugins.formats.lines import Line, first_word, unescape
from retiphy.plugins.formats.phylip.names import Naming, ten_columns, up_to_a_gap
from retiphy.plugins.formats.sequences import Coding, Row, character_matrix, wrong_length
from retiphy.toolkit import check_cells, check_taxa


def alignments(body: Iterable[Line], header: Line, size: int, width: int) -> list[Pending]:
    """The alignment below this header, and those below repeats of it, as `seqboot` writes."""
    try:
        check_cells(size, width, "characters")
        if not size or not width:
            raise InputError("the alignment has no taxa or no characters")
    except InputError as error:
        raise InputError(error.message, line=header.number) from None
    sections: list[list[Line]] = [[header]]
    for line in body:
        if line.text == header.text:
            sections.append([])
        sections[-1].append(line)
    return [partial(_alignment, section, size, width) for section in sections]


def headless_alignment(body: Iterable[Line]) -> CharacterMatrix | None:
    """A name and single symbols between spaces on each line, if that is what the text is."""
    coding, rows = Coding(), list[Row]()
    for line in body:
        name, rest = first_word(line.text)
        rows.append(Row(unescape(name), coding.compact(rest), line.number))
        check_taxa(len(rows))
        if not len(rows[-1].symbols) == len(rest.split()) == len(rows[0].symbols) > 0:
            return None
    return character_matrix(rows, coding)


def _alignment(section: list[Line], size: int, width: int) -> CharacterMatrix:
    header, *body = section
    if len(body) < size:
        message = f"the header promises {size:,} sequences, but {len(body):,} lines follow"
        raise InputError(message, line=header.number)
    faults = []
    # With a line for each taxon, the two layouts are one.
    layouts = (_interleaved, _sequential)[: 1 + (len(body) > size)]
    for naming in (first_word, up_to_a_gap, ten_columns):
        fitting = []
        for layout in layouts:
            coding = Coding()
            rows = list(layout(body, size, width, naming, coding))
            wrong = [row for row in rows[:size] if len(row.symbols) != width]
            if len(rows) == size and not wrong:
                fitting.append((rows, coding))
                continue
            if wrong:
                fault = wrong_length(wrong[0], len(wrong[0].symbols), width)
            else:
                message = f"the header promises {size:,} sequences, but there are {len(rows):,}"
                fault = InputError(message, line=header.number)
            faults.append((len(rows[:size]) - len(wrong), fault))
        if fitting:
            return character_matrix(*max(fitting, key=lambda fit: _likeness(fit[0], body)))
    raise max(faults, key=lambda fault: fault[0])[1]


def _likeness(rows: list[Row], body: Sequence[Line]) -> tuple[int, int]:
    """Both layouts fit by chance. In the right one, names line up, and so do the sequences."""
    starts = {row.line for row in rows}
    indents = {len(line.text) - len(line.text.lstrip()) for line in body if line.number in starts}
    pairs = pairwise(row.symbols[:2000] for row in rows[:50])
    return -len(indents), sum(sum(map(str.__eq__, *pair)) for pair in pairs)


def _interleaved(
    body: Sequence[Line], size: int, _: int, naming: Naming, coding: Coding
) -> Iterator[Row]:
    """The lines go to the taxa in turn. Some programs repeat the names in every block."""
    names = [naming(line.text)[0] for line in body[: 2 * size]]
    repeated = names[:size] == names[size:]
    for index, first in enumerate(body[:size]):
        name, start = naming(first.text)
        later = [line.text for line in body[index + size :: size]]
        later = [naming(text)[1] for text in later] if repeated else later
        yield Row(unescape(name), coding.compact(start + "".join(later)), first.number)


def _sequential(
    body: Sequence[Line], _: int, width: int, naming: Naming, coding: Coding
) -> Iterator[Row]:
    """Each taxon takes lines for as long as they fit."""
    at = 0
    while at < len(body):
        first, at = body[at], at + 1
        name, start = naming(first.text)
        parts = [coding.compact(start)]
        found = len(parts[0])
        while found < width and at < len(body):
            more = coding.compact(body[at].text)
            if found + len(more) > width:
                break
            parts.append(more)
            found, at = found + len(more), at + 1
        yield Row(unescape(name), "".join(parts), first.number)
