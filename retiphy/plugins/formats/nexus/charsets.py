"""Sets of characters: which belong to one meaning or gene, and which are no data at all."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import replace
from itertools import accumulate

import numpy as np

from retiphy import CharacterMatrix, InputError
from retiphy.plugins.formats.nexus.commands import Block, Command, Piece, split_at_commas
from retiphy.plugins.formats.nexus.taxa import loosely
from retiphy.toolkit import MISSING, Bools, Ints, counted

_ASCERTAINMENT = re.compile(r"(?i)ascertain|(?:^|[_:-])(?:dummy|group)\d*$")
# A meaning and the code of a cognate set: hand:7, hand_7, hand-b, hand_cognate_7.
_COGNATE_SET = re.compile(
    r"(.+?)(?::.+|(?:_cognate)?[_. -](?:[A-Za-z]{0,3}\d+[a-z]?|[A-Za-z]{1,2}))"
)
_DATA_TYPE = re.compile(r"(?i)DNA|AA|BIN|MORPH|(?:CODON|NT2AA)\d*")
# So few sets are partitions for an analysis, such as classes of rates, rather than meanings.
_FEW_SETS = 10

# For each character, the name of its group.
Grouping = list[str]


def organize(
    matrix: CharacterMatrix, blocks: Sequence[Block], renamed: Mapping[str, str], notes: list[str]
) -> CharacterMatrix:
    """Grouped as the blocks or the labels say, without the columns that are no data."""
    sets, excluded = _read_sets(matrix, blocks)
    if excluded.any():
        notes.append(f"{counted(excluded.sum(), 'character')} that the file excludes: left out.")
    by_sets = _partition(sets, matrix.size)
    dummies = _ascertainment_columns(matrix, by_sets) & ~excluded
    if dummies.any():
        notes.append(f"{counted(dummies.sum(), 'ascertainment column')}: left out, as no data.")
    kept = np.flatnonzero(~(excluded | dummies))
    labels = tuple(matrix.labels[column] for column in kept) if matrix.labels else ()
    grouping = [by_sets[column] for column in kept]
    by_labels = _meanings(labels) if matrix.is_binary else []
    found = len(set(grouping))
    if by_labels and (not all(grouping) or found < _FEW_SETS < len(set(by_labels)) / 2):
        grouping = by_labels
    elif not all(grouping):
        if any(grouping):
            notes.append("The CHARSETs leave some characters out, so none are grouped.")
        grouping = []
    number = {name: index for index, name in enumerate(dict.fromkeys(grouping))}
    return replace(
        matrix,
        states=matrix.states[:, kept] if len(kept) < matrix.size else matrix.states,
        labels=labels,
        groups=tuple(renamed.get(name, name) for name in number),
        group_of=np.array([number[name] for name in grouping], np.int64),
    )


def _read_sets(matrix: CharacterMatrix, blocks: Sequence[Block]) -> tuple[dict[str, Ints], Bools]:
    """The CHARSETs (or the parts of a CHARPARTITION), and the characters that are excluded."""
    sets: dict[str, Ints] = {}
    parts: dict[str, Ints] = {}
    known = {loosely(label): np.array([column]) for column, label in enumerate(matrix.labels)}
    known["all"] = np.arange(matrix.size)
    excluded = np.zeros(matrix.size, np.bool_)

    def members(command: Command, words: list[Piece], earlier: dict[str, Ints]) -> Ints:
        if any(word.text.lower() == "remainder" for word in words):
            rest = np.setdiff1d(known["all"], np.concatenate([[-1], *earlier.values()]))
            return _members(command, words, {"remainder": rest} | known, matrix.size)
        return _members(command, words, known, matrix.size)

    for command in (command for block in blocks for command in block.commands):
        if command.name == "ELIMINATE":
            excluded[_members(command, command.words(), known, matrix.size)] = True
        elif command.name in ("CHARSET", "EXSET", "CHARPARTITION"):
            name, is_default, words = _definition(command)
            if command.name == "CHARSET":
                sets[name] = known[loosely(name)] = members(command, _without_type(words), sets)
            elif command.name == "EXSET" and is_default:
                excluded[_members(command, words, known, matrix.size)] = True
            elif command.name == "CHARPARTITION" and not sets and not parts:
                for item in split_at_commas(_without_parameters(words)):
                    colon = next((i for i, word in enumerate(item) if word.text == ":"), 0)
                    part = "".join(word.text for word in item[:colon])
                    parts[part] = members(command, item[colon + 1 :], parts)
    return sets or parts, excluded


def _without_type(words: list[Piece]) -> list[Piece]:
    """IQ-TREE may put a file and a kind of data first, as in `genes.phy: CODON, 1-90`."""
    texts = [word.text for word in words]
    start = texts.index(":") + 1 if ":" in texts else 0
    typed = texts[start + 1 : start + 2] == [","] and _DATA_TYPE.fullmatch(texts[start])
    return words[start + 2 * bool(typed) :]


def _without_parameters(words: list[Piece]) -> list[Piece]:
    """IQ-TREE's models carry them in braces, as in `HKY{2.8}+F{0.3,0.2,0.2,0.3}: gene{1.1}`."""
    depths = accumulate((word.text == "{") - (word.text == "}") for word in words)
    return [
        word for word, depth in zip(words, depths, strict=True) if not depth and word.text != "}"
    ]


def _definition(command: Command) -> tuple[str, bool, list[Piece]]:
    """`* name (options) = members` as the name, whether it has the star, and the members."""
    words = command.words()
    marks = ["" if word.quoted else word.text.upper() for word in words]
    if "=" not in marks:
        raise command.error(f"{command.name} needs a name, '=' and its characters")
    equals = marks.index("=")
    if marks[:equals].count("(") > marks[:equals].count(")") and "=" in marks[equals + 1 :]:
        equals = marks.index("=", equals + 1)
    starred = marks[0] == "*"
    options = {"VECTOR", "STANDARD", "CHARACTERS"}
    opened = [i for i in range(equals) if marks[i] == "(" and marks[i + 1] in options]
    name = "".join(word.text for word in words[starred : min(opened, default=equals)])
    members = words[equals + 1 :]
    if opened and "VECTOR" in marks[opened[0] : equals]:
        flags = "".join(word.text for word in members)
        members = [Piece(str(n), False, 0) for n, flag in enumerate(flags, 1) if flag == "1"]
        members = [] if command.name == "CHARPARTITION" else members
    return name, starred, members


def _members(command: Command, words: list[Piece], known: dict[str, Ints], size: int) -> Ints:
    """From numbers, ranges such as 2-.\\3, and the names of characters and earlier sets."""
    pending = [word.text for word in reversed(words) if word.text != ","]

    def take() -> Ints:
        word = pending.pop() if pending else ""
        word = {".": str(size), "*": "all"}.get(word, word)
        # A hyphen may be part of a name, as in uce-10.
        while (
            not word.isdigit() and loosely(word) not in known and pending[1:] and pending[-1] == "-"
        ):
            word += pending.pop() + pending.pop()
        if re.fullmatch(r"[0-9]{1,12}", word) and 0 < int(word) <= size:
            return np.array([int(word) - 1])
        if word.isdigit() or loosely(word) not in known:
            raise command.error(f"{command.name} names {word!r}, but the characters are 1-{size}")
        return known[loosely(word)]

    chosen = [np.empty(0, np.int64)]
    while pending:
        chosen.append(take())
        if pending[-1:] == ["-"]:
            pending.pop()
            ends, step = np.concatenate([chosen.pop(), take(), chosen[0]]), 1
            if pending[-1:] in (["\\"], ["/"]):
                pending.pop()
                step = take().max(initial=0) + 1
            chosen.append(np.arange(ends[0], ends[-1] + 1, step) if len(ends) else ends)
    return np.concatenate(chosen)


def _partition(sets: dict[str, Ints], size: int) -> Grouping:
    """Sets that do not overlap: the smallest first, unless the file's order covers more."""
    names = ["", *sets]
    tries = []
    for order in sorted(sets, key=lambda name: len(sets[name])), list(sets):
        owner, number = np.zeros(size, np.int64), {name: i for i, name in enumerate(names)}
        for name in order:
            if not owner[sets[name]].any():
                owner[sets[name]] = number[name]
        tries.append(owner)
    # Ascertainment columns may lie outside every set but an all-embracing one.
    best = max(tries, key=lambda owner: (np.count_nonzero(owner) > 0.9 * size, owner.all()))
    best = tries[0] if len(np.unique(best)) == 1 < len(np.unique(tries[0])) / _FEW_SETS else best
    return [names[index] for index in best.tolist()]


def _ascertainment_columns(matrix: CharacterMatrix, grouping: Grouping) -> Bools:
    """Columns without a 1 that are labelled so or, lacking labels, that head every group."""
    found = np.zeros(matrix.size, np.bool_)
    if not matrix.is_binary:
        return found
    empty: Bools = ~(matrix.states == 1).any(axis=0)
    labelled: Bools = np.array([bool(_ASCERTAINMENT.search(n)) for n in matrix.labels or grouping])
    if len(set(matrix.labels)) == matrix.size:
        return empty & labelled
    heads = list(dict(zip(grouping[::-1], range(matrix.size - 1, -1, -1), strict=True)).values())
    found[heads] = 1 < len(heads) < matrix.size and empty[heads].all()
    return found | (empty & labelled)


def _meanings(labels: Sequence[str]) -> Grouping:
    """From labels such as hand_1 and hand_2, or from a meaning's name on each of its columns."""
    matches = [_COGNATE_SET.fullmatch(label) for label in labels]
    meanings = [match[1] for match in matches if match]
    if len(meanings) < len(labels):
        meanings = list(labels) if len(set(labels)) <= 0.75 * len(labels) else []
    return meanings if 1 < len(set(meanings)) < len(labels) else []


def with_ascertainment(matrix: CharacterMatrix) -> CharacterMatrix:
    """Each group behind a column of zeros, which are missing where the whole group is."""
    if not matrix.is_binary:
        raise InputError("only binary characters take ascertainment columns; use --format nexus")
    group_of = matrix.group_of if matrix.groups else np.zeros(matrix.size, np.int64)
    names = matrix.groups or ("all",)
    recorded = np.zeros((len(names), len(matrix.taxa)), np.bool_)
    np.logical_or.at(recorded, group_of, (matrix.states >= 0).T)
    heads = np.where(recorded.T, 0, MISSING).astype(np.int8)
    owners = np.concatenate([np.arange(len(names)), group_of])
    order = np.argsort(owners, kind="stable")
    own = matrix.labels or map(str, range(1, matrix.size + 1))
    labels = [*(f"{name}:ascertainment" for name in names), *own]
    return replace(
        matrix,
        states=np.hstack([heads, matrix.states])[:, order],
        labels=tuple(labels[column] for column in order),
        group_of=owners[order] if matrix.groups else matrix.group_of,
    )


def write(matrix: CharacterMatrix, words: Iterable[str]) -> Iterator[str]:
    """`words` name the groups."""
    if not matrix.groups:
        return
    ranges = [list[str]() for _ in matrix.groups]
    starts = np.flatnonzero(np.diff(matrix.group_of, prepend=-1)).tolist()
    for start, stop in zip(starts, [*starts[1:], matrix.size], strict=True):
        ranges[matrix.group_of[start]].append(f"{start + 1}-{stop}")
    yield "BEGIN ASSUMPTIONS;"
    for word, spans in zip(words, ranges, strict=True):
        yield f"  CHARSET {word} = {' '.join(spans)};"
    yield "END;"
