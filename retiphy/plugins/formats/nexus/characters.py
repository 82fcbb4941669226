"""The CHARACTERS and DATA blocks."""

import re
from collections.abc import Iterator, Mapping
from dataclasses import replace
from string import ascii_uppercase, digits

from retiphy import CharacterMatrix, InputError
from retiphy.plugins.formats.nexus.commands import Block, Piece, is_on, split_at_commas
from retiphy.plugins.formats.nexus.matrix import MatrixReader, Record
from retiphy.plugins.formats.nexus.taxa import Taxa, loosely, quote
from retiphy.plugins.formats.sequences import (
    IUPAC,
    Alphabet,
    Coding,
    Row,
    character_matrix,
    to_sequences,
    wrong_length,
)
from retiphy.toolkit import check_cells

_ALPHABETS: dict[str, Alphabet] = {
    **dict.fromkeys(("STANDARD", "BINARY", "RESTRICTION", "MIXED"), "standard"),
    **dict.fromkeys(("DNA", "RNA", "NUCLEOTIDE"), "dna"),
    **dict.fromkeys(("PROTEIN", "AMINOACID"), "protein"),
}
_STATE_SYMBOLS = digits + ascii_uppercase


def is_discrete(block: Block) -> bool:
    return block.settings("FORMAT").get("DATATYPE", "").upper() != "CONTINUOUS"


def read(block: Block, taxa: Taxa, remarked: Mapping[str, str]) -> CharacterMatrix:
    """`remarked` gives labels by the numbers of their characters."""
    format = block.settings("FORMAT")
    count, size = block.dimension("NTAX") or taxa.count, block.dimension("NCHAR")
    if not size:
        raise block.error(f"a {block.name} block needs DIMENSIONS with NCHAR")
    check_cells(count or 0, size, "characters")
    coding, (labels, state_names) = _coding(block, format), _labels(block, size)
    if is_on(format, "TOKENS"):
        rows = _named_states(block, taxa, size, state_names)
        coding = Coding("standard", "".join(sorted({*"".join(r.symbols for r in rows)} - {*"?-"})))
    elif is_on(format, "TRANSPOSE"):
        if not taxa.names:
            raise block.error("a transposed matrix needs TAXLABELS")
        columns = _rows(block, Taxa(), size, len(taxa.names), coding)
        states = zip(taxa.names, *(column.symbols for column in columns), strict=True)
        rows = [Row(name, "".join(symbols), block.line) for name, *symbols in states]
        if is_on(format, "LABELS", True):
            labels = {index: column.name for index, column in enumerate(columns)} | labels
    else:
        rows = _rows(block, taxa, count, size, coding)
    if format.get("DATATYPE", "").upper().startswith("MIXED"):
        rows = _unmixed(rows, format["DATATYPE"], coding)
    # Labels past the last character show that columns were cut out since they were written.
    if remarked and remarked.keys() <= set(map(str, range(1, size + 1))):
        labels |= {int(number) - 1: label for number, label in remarked.items()}
    named = tuple(labels.get(index, str(index + 1)) for index in range(size)) if labels else ()
    return replace(character_matrix(rows, coding), labels=named)


def _coding(block: Block, format: dict[str, str]) -> Coding:
    datatype = next(iter(format.get("DATATYPE", "").upper().split()), "")
    if datatype and datatype not in _ALPHABETS:
        raise block.find("FORMAT")[0].error(f"the datatype {datatype!r} is not supported")
    alphabet = _ALPHABETS.get(datatype, "standard" if "SYMBOLS" in format else None)
    coding = Coding(alphabet, respect_case=is_on(format, "RESPECTCASE") and alphabet == "standard")
    coding.symbols = re.sub(
        r"(\w)~(\w)",
        lambda ends: "".join(map(chr, range(ord(ends[1]), ord(ends[2]) + 1))),
        coding.compact(format.get("SYMBOLS", "")),
    )
    for key, name in ("MISSING", "missing"), ("GAP", "gap"), ("MATCHCHAR", "match"):
        if key in format:
            if len(sign := coding.compact(format[key])) != 1:
                raise block.find("FORMAT")[0].error(f"{key} must be one symbol, not {sign!r}")
            setattr(coding, name, sign)
    if "MATCHCHAR" not in format and coding.match in (coding.missing, coding.gap):
        coding.match = ""
    coding.symbols = "".join(
        s for s in coding.symbols if s not in ("?", coding.missing, coding.gap)
    )
    equations = "".join(format.get("EQUATE", "").split())
    for sign, written in re.findall(r"(.)=([({][^(){}]*+[)}]|.)", equations):
        meaning, capital = coding.compact(written), sign if coding.respect_case else sign.upper()
        if sign != capital:
            coding.small_letters[ord(sign)] = meaning
        if sign == capital or capital not in (*coding.equate, *coding.symbols):
            coding.equate[capital] = coding.equate.get(meaning, meaning)
    return coding


def _rows(block: Block, taxa: Taxa, count: int | None, size: int, coding: Coding) -> list[Row]:
    def misfit(record: Record[str], width: int) -> InputError:
        return wrong_length(Row(record.name, "", record.line), record.size, width)

    records = MatrixReader(block, taxa, count, coding.compact, lambda _: size, misfit).records()
    return [Row(record.name, "".join(record.parts), record.line) for record in records]


def _labels(block: Block, size: int) -> tuple[dict[int, str], dict[int, list[str]]]:
    """The names of the characters, and of their states, by position."""
    labels, state_names = dict[int, str](), dict[int, list[str]]()
    for command in block.find("CHARLABELS"):
        names = [word.text for word in command.fields() if word.quoted or word.text != ","]
        labels |= {index: name for index, name in enumerate(names) if name != "_"}
    for command in block.find("CHARSTATELABELS", "STATELABELS"):
        for number, *words in split_at_commas(command.fields()):
            if not re.fullmatch(r"[0-9]{1,12}", number.text) or not 0 < int(number.text) <= size:
                raise command.error(f"{command.name} names a character {number.text!r} of {size:,}")
            before, after = _around_slash(words)
            if command.name == "STATELABELS":
                before, after = [], before + after
            labels |= {int(number.text) - 1: " ".join(before)} if before else {}
            state_names[int(number.text) - 1] = after
    return labels, state_names


def _around_slash(words: list[Piece]) -> tuple[list[str], list[str]]:
    sides: list[list[str]] = [[]]
    for word in words:
        for index, text in enumerate([word.text] if word.quoted else word.text.split("/")):
            sides += [[]] if index and len(sides) < 2 else []
            sides[-1] += [text] if text else []
    return sides[0], sides[1] if sides[1:] else []


def _named_states(block: Block, taxa: Taxa, size: int, names: dict[int, list[str]]) -> list[Row]:
    """FORMAT TOKENS: each state is a word, which becomes its number within the character."""
    command = block.find("MATRIX")[0]
    words = command.fields()
    if not words or len(words) % (size + 1):
        raise command.error(f"with TOKENS, each row must be a name and {size:,} single states")
    known = [[loosely(name) for name in names.get(index, ())] for index in range(size)]
    rows = []
    for start in range(0, len(words), size + 1):
        label, symbols = words[start], []
        for states, word in zip(known, words[start + 1 : start + 1 + size], strict=True):
            if word.text in ("?", "-") or (word.text in digits and len(word.text) == 1):
                symbols.append(word.text)
                continue
            if loosely(word.text) not in states:
                states.append(loosely(word.text))
            if len(states) > len(_STATE_SYMBOLS) or word.text[:1] in "({":
                raise InputError(f"the state {word.text!r} cannot be read", line=word.line)
            symbols.append(_STATE_SYMBOLS[states.index(loosely(word.text))])
        rows.append(Row(taxa.find(label.text) or label.text, "".join(symbols), label.line))
    return rows


def _unmixed(rows: list[Row], datatype: str, coding: Coding) -> list[Row]:
    """MrBayes's MIXED(DNA:1-90,STANDARD:91-99) as one standard matrix, less its IUPAC codes."""
    for kind, first, last in re.findall(r"(\w+) : (\d{1,12}) - (\d{1,12})", datatype.upper()):
        unknown = dict.fromkeys(map(ord, IUPAC[_ALPHABETS.get(kind, "standard")]), "?")
        start, stop = max(int(first) - 1, 0), max(int(first), int(last))
        rows = [
            Row(name, text[:start] + text[start:stop].translate(unknown) + text[stop:], line)
            for name, text, line in rows
        ]
    coding.symbols = coding.symbols or _STATE_SYMBOLS
    return rows


def write(matrix: CharacterMatrix, *, lists_taxa: bool, labelled: bool) -> Iterator[str]:
    """A DATA block `lists_taxa` itself, and more programs read it than CHARACTERS."""
    if lists_taxa:
        yield f"BEGIN DATA;\nDIMENSIONS NTAX={len(matrix.taxa)} NCHAR={matrix.size};"
    else:
        yield f"BEGIN CHARACTERS;\nDIMENSIONS NCHAR={matrix.size};"
    if matrix.alphabet == "standard":
        case = " RESPECTCASE" if matrix.symbols != matrix.symbols.upper() else ""
        yield f'FORMAT DATATYPE=STANDARD{case} MISSING=? GAP=- SYMBOLS="{matrix.symbols}";'
    else:
        datatype = "RNA" if matrix.symbols == "ACGU" else matrix.alphabet.upper()
        yield f"FORMAT DATATYPE={datatype} MISSING=? GAP=-;"
    if labelled and matrix.labels:
        numbered = (
            f"  {n} {quote(label.replace(chr(39), chr(0x2019)))}"
            for n, label in enumerate(matrix.labels, 1)
        )
        yield "CHARSTATELABELS\n" + ",\n".join(numbered) + "\n;"
    yield "MATRIX"
    width = max(map(len, matrix.taxa))
    for name, sequence in zip(matrix.taxa, to_sequences(matrix, sets=True), strict=True):
        yield f"{name:{width}} {sequence}"
    yield ";\nEND;"
