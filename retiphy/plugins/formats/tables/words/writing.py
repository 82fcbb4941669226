"""A wordlist with a word a row: for any program, or as LingPy and EDICTOR want it."""

import re
from collections.abc import Collection, Iterator, Sequence
from itertools import count
from typing import Any, BinaryIO

from retiphy import DrawOptions, InputError, Result, Word, Wordlist
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import escape, key, quoted
from retiphy.plugins.formats.tables.words.codes import Sets, parse_code

Cells = dict[str, list[Any]]

_POSITIVE = re.compile(r"[1-9][0-9]{0,17}")
# LingPy takes these for other names of its own columns, or for results of its own.
_LINGPY_NAMES = {"gloss", "concepts", "language", "taxa", "taxon", "ipatokens", "id"}
_LINGPY_NAMES |= {"langid", "classes", "numbers", "weights", "sonars", "prostrings"}


def rows_of_words(wordlist: Wordlist) -> Iterator[Sequence[object]]:
    words = wordlist.words
    sets = list(map(morpheme_sets, words))
    partial = any(len(own) > 1 for own in sets)
    # Labels such as 0 or -3 would mean something else when read.
    labels = {word.cognates for word in words}
    if any(parse_code(" ".join(own), several=partial)[:2] != (own, False) for own in labels):
        sets = numbered(words, sets)
    columns: Cells = {
        "language": [word.taxon for word in words],
        "concept": [word.concept for word in words],
        "form": [word.form for word in words],
        "segments": [" ".join(word.segments) for word in words],
        "cognate_sets" if partial else "cognate_set": list(map(_listed, sets)),
        "loan": [word.loan for word in words],
        "donor": [word.donor for word in words],
        "alignment": [" ".join(word.alignment) for word in words],
    }
    columns = with_other_columns(columns, wordlist)
    yield list(columns)
    yield from zip(*columns.values(), strict=True)
    for taxon in sorted(set(wordlist.taxa) - {word.taxon for word in words}):
        yield [taxon, wordlist.concepts[0], *[""] * (len(columns) - 2)]


def write_lingpy(result: Result[Wordlist], stream: BinaryIO, options: DrawOptions) -> None:
    words = result.value.words
    ids = [dict(word.annotations).get("ID", "") for word in words]
    has_ids = len(set(filter(_POSITIVE.fullmatch, ids))) == len(words)
    columns: Cells = {
        "ID": ids if has_ids else [str(number) for number in range(1, len(words) + 1)],
        "DOCULECT": [word.taxon for word in words],
        "CONCEPT": [word.concept for word in words],
        "IPA": [word.form for word in words],
        "TOKENS": _tokens(words),
        **(_lingpy_sets(words) if result.value.is_coded else {}),
        "LOAN": [str(int(word.loan)) for word in words],
        "DONOR": [word.donor for word in words],
        "ALIGNMENT": [" ".join(word.alignment) for word in words],
    }
    if not any(word.loan for word in words):
        del columns["LOAN"]
    if stray := next((t for word in words for t in word[:3] if re.search(r"[\t\r\n]", t)), None):
        raise InputError(f"a LingPy file cannot hold the tab or line break in {stray!r}; use CSV")
    columns = with_other_columns(columns, result.value, _LINGPY_NAMES)
    rows = [list(columns), *zip(*columns.values(), strict=True)]
    stream.write("".join("\t".join(map(_bare, row)) + "\n" for row in rows).encode())


def _bare(cell: object) -> str:
    """LingPy knows no quotation marks or escapes, so only what we would misread has them."""
    text = re.sub(r"[\t\r\n]+", " ", str(cell))
    return quoted(text) if text[:1] == '"' else escape(text) if text[:1] == "'" else text


def _tokens(words: Sequence[Word]) -> list[str]:
    """LexStat divides forms itself only if none has segments, and none has a space."""
    if not any(word.segments or " " in word.form for word in words):
        return []
    from retiphy.toolkit.words.segments import segments_of

    return list(map(" ".join, segments_of(words)))


def _lingpy_sets(words: Sequence[Word]) -> Cells:
    """Numbers that never restart. LingPy takes 0 for a set, so an uncoded word gets its own."""
    sets = numbered(words, list(map(morpheme_sets, words)))
    columns: Cells = {}
    if any(len(own) > 1 for own in sets):
        blanks = (("",) * (word.segments.count("+") + 1) for word in words)
        sets = [own or blank for own, blank in zip(sets, blanks, strict=True)]
        columns["COGIDS"] = list(map(_listed, sets))
        wholes: dict[object, int] = {}
        same = (own if all(own) else row for row, own in enumerate(sets))
        columns["COGID"] = [str(wholes.setdefault(own, len(wholes) + 1)) for own in same]
        return columns
    unused = count(max(int(own[0]) for own in sets if own) + 1)
    columns["COGID"] = [own[0] if own else str(next(unused)) for own in sets]
    columns[usual.UNCODED] = ["" if own else "1" for own in sets]
    return columns


def morpheme_sets(word: Word) -> Sets:
    """With an empty label for an uncoded morpheme. An annotation of other sets is out of date."""
    given = dict(word.annotations).get(usual.MORPHEME_SETS, "").split()
    labels = tuple(label if label != "0" or label in word.cognates else "" for label in given)
    return labels if word.cognates and set(labels) - {""} == set(word.cognates) else word.cognates


def _listed(sets: Sets) -> str:
    return " ".join(label or "0" for label in sets)


def numbered(words: Sequence[Word], sets: list[Sets]) -> list[Sets]:
    """A number for each set of each concept: its label, if all labels are such numbers."""
    pairs = dict.fromkeys((word.concept, label) for word in words for label in word.cognates)
    if len({label for _, label in pairs if _POSITIVE.fullmatch(label)}) == len(pairs):
        return sets
    number = {pair: str(at) for at, pair in enumerate(pairs, 1)}
    rows = zip(words, sets, strict=True)
    return [tuple(number.get((word.concept, label), "") for label in own) for word, own in rows]


def with_other_columns(own: Cells, wordlist: Wordlist, reserved: Collection[str] = ()) -> Cells:
    """With alignments, annotations and attributes, and without empty columns."""
    words = wordlist.words
    columns = {name: cells for name, cells in own.items() if any(cells)}
    annotations = [dict(word.annotations) for word in words]
    names = dict.fromkeys(name for given in annotations for name in given)
    names.pop(usual.MORPHEME_SETS, None)
    for name in names:
        cells = [given.get(name, "") for given in annotations]
        if cells != columns.get(name):
            clashes = key(name) in reserved or _displaces(name, cells, columns)
            columns[f"{name}_in_source" if clashes else name] = cells
    for name, values in wordlist.attributes.items():
        clashes = key(name) in (*usual.ROLE_OF, *reserved, *map(key, columns), "id")
        cells = [values.get(word.taxon, "") for word in words]
        columns[f"{name} of language" if clashes else name] = cells
    return {name: cells for name, cells in columns.items() if any(cells)}


def _displaces(name: str, cells: list[str], columns: Cells) -> bool:
    """Whether a reader would take this column for one of the others, or for one that is absent."""
    role = usual.ROLE_OF.get(key(name))
    if name.casefold() in map(str.casefold, columns):
        return True
    if role is None or key(name) in usual.STATUS:
        return False
    better = usual.ROLES[role][: usual.ROLES[role].index(key(name))]
    filled = (len(own) - own.count("") for other, own in columns.items() if key(other) in better)
    return 2 * max(filled, default=0) <= len(cells) - cells.count("")
