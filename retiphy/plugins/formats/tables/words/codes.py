"""Cognate codes and loan marks, as people write them."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Sequence
from typing import NamedTuple

from retiphy import InputError, InputFile, Word
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.cells import composed, each, is_missing
from retiphy.plugins.formats.tables.numbers import whole
from retiphy.toolkit import counted, listing
from retiphy.toolkit.words.cohesion import Cohesion, class_of

Sets = tuple[str, ...]

# A sign for a loan, and a question mark for doubt.
_NUMBER = re.compile(r"(-?)(\d+)\??")
_THOUSANDS = re.compile(r"-?[1-9]\d{0,2}([,.\xa0\u202f]\d{3})+")
_CODE = re.compile(r"([-−]?\d+[?-]?|[A-Z]{1,2}\d{0,2})([\s,;]+([-−]?\d+[?-]?|[A-Z]{1,2}\d{0,2}))*")
_NAMED_CODE = re.compile(r".+[-:_](\d+|[A-Z]{1,2})")
_SEPARATOR = re.compile(r"[\s,;]+")
_YES = {"true", "t", "yes", "y", "x", "+", "*", "loan", "loanword", "borrowed", "borrowing", "l"}
_YES |= {"b", "wahr", "vrai", "✓", "ja", "oui", "sí", "si", "sim", "да"}
_NO = {"false", "f", "no", "n", "inherited", "native", "falsch", "faux", "nein", "non", "нет"}
_UNSURE = {"maybe", "perhaps", "possibly", "probably", "likely", "unclear", "uncertain", "not"}


class Code(NamedTuple):
    sets: Sets
    loan: bool = False
    # A set for each morpheme, if one is uncoded or two are the same.
    morphemes: str = ""


def parse_code(cell: str, uncoded: Collection[str] = ("0",), *, several: bool = False) -> Code:
    """One set, unless the cell is a list of numbers or its column is for `several`."""
    if cell in uncoded or is_missing(cell):
        return Code(())
    if cell.isascii() and cell.isdigit() and cell[0] != "0":
        return Code((cell,))
    parts = [whole(part) for part in _SEPARATOR.split(whole(cell)) if part]
    if not several and not all(map(_NUMBER.fullmatch, parts)):
        return Code((composed(cell),))
    sets, loan = [], False
    for part in parts:
        if number := _NUMBER.fullmatch(part):
            part, loan = number[2], loan or bool(number[1])
        unknown = is_missing(part) or part in uncoded or (part.lstrip("0") or "0") in uncoded
        sets.append("" if unknown else composed(part))
    distinct = tuple(dict.fromkeys(filter(None, sets)))
    hidden = several and 0 < len(distinct) < len(sets)
    return Code(distinct, loan, " ".join(label or "0" for label in sets) if hidden else "")


def parse_codes(cells: Sequence[str], file: InputFile, *, several: bool = False) -> list[Code]:
    uncoded = file.options(TableOptions).uncoded
    if zeros := cells.count("0") + cells.count("0.0") if "0" in uncoded else 0:
        file.notes.append(
            f"Cognate code 0, in {counted(zeros, 'cell')}, is read as 'not coded'; "
            "with --uncoded none it is a set like any other."
        )
    # Lists such as "1,234" are large numbers if no list has any other shape.
    lists = {cell for cell in set(cells) if _SEPARATOR.search(cell) or "." in cell}
    if not several and all(map(_THOUSANDS.fullmatch, lists)):
        cells = each(lambda cell: re.sub(r"[^-\d]", "", cell) if cell in lists else cell, cells)
    codes = each(lambda cell: parse_code(cell, uncoded, several=several), cells)
    labels = [label for code in codes for label in code.sets]
    if 0 < len(odd := [label for label in labels if not label.isdigit()]) <= len(labels) / 5:
        file.notes.append(
            "Cognate codes are numbers, except for these, which name sets of their own: "
            f"{listing([repr(label) for label in sorted(set(odd))], most=5)}."
        )
    return codes


def look_like_codes(cells: Iterable[str]) -> bool:
    """Whether nearly all are numbers, capital letters, or names such as `above-14`."""
    given = {cell: count for cell, count in Counter(cells).items() if not is_missing(cell)}
    coded = (cell for cell in given if _CODE.fullmatch(whole(cell)) or _NAMED_CODE.fullmatch(cell))
    return sum(given[cell] for cell in coded) > 0.8 * sum(given.values())


def names_donors(cells: list[str]) -> bool:
    """Whether a column for loans has names in place of marks, and is otherwise empty."""
    given = {cell.casefold() for cell in set(cells) if not is_missing(cell)}
    are_names = all(cell[0].isalpha() and not is_mark(cell) for cell in given)
    return bool(given) and are_names and "" in cells


def is_mark(cell: str) -> bool:
    """Whether it says that a word is, is not or may be a loan."""
    words = set(re.findall(r"\w+", cell.casefold()))
    return bool(words) and (words <= _YES | _NO or not words.isdisjoint(_UNSURE))


def parse_loan_marks(cells: Sequence[str], column: str, lines: Sequence[int]) -> list[bool]:
    """Yes or no in the usual spellings, or a score from 0 to 1, which counts when above a half."""

    def parse(cell: str) -> bool:
        word = cell.casefold()
        if is_missing(cell) or word in _NO or word in _YES:
            return word in _YES
        if re.fullmatch(r"0([.,]\d+)?|1([.,]0+)?", word):
            return float(word.replace(",", ".")) > 0.5
        if wold := re.fullmatch(r"([1-5])\. .*borrow.*", word):
            return wold[1] in "12"
        raise InputError(
            f"{cell!r} in the column {column!r} is not a loan mark such as yes or no; if the "
            f"column names donors, use --column donor={column} --column loan=",
            line=lines[cells.index(cell)],
        )

    return each(parse, cells)


def separate_unique(words: list[Word], file: InputFile) -> list[Word]:
    """Give sets of their own to the words of any class that only collects unrelated ones."""
    named = file.options(TableOptions).unique_class
    classes = set(named) - {"none"} if named else Cohesion(words).bins()
    separated = split_classes(words, classes, file) if classes else words
    if named and classes and separated == words:
        raise InputError(f"no word is in the cognate class {listing(sorted(classes), 'or')}")
    return separated


def split_classes(words: list[Word], classes: set[str], file: InputFile) -> list[Word]:
    """Each language's words in these classes become a set that no other language shares."""
    hit = {
        (concept, label)
        for concept, label in {(word.concept, label) for word in words for label in word.cognates}
        if not classes.isdisjoint((label, class_of(label), f"{concept}:{label}"))
    }
    separated, count = list(words), 0
    for index, word in enumerate(words):
        if any((word.concept, label) in hit for label in word.cognates):
            sets = (f"{s}/{word.taxon}" if (word.concept, s) in hit else s for s in word.cognates)
            separated[index] = word._replace(cognates=tuple(sets))
            count += 1
    file.notes.append(
        f"The {count:,} words in cognate class {listing(sorted(classes))} are read as unrelated, "
        "each cognate with no other language's; --unique-class none keeps them together."
    )
    return separated
