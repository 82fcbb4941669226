r"""Partition files: RAxML's `DNA, gene = 1-500, 701-900\3`, or NEXUS's `charset gene = 1-500;`."""

import re
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path

import numpy as np

from retiphy import CharacterMatrix, Context, InputError, InputFile
from retiphy.plugins.formats.genomes import PartitionOptions
from retiphy.toolkit import counted

_CHARSET = re.compile(r"(?i)\bcharset\s+([^=;]+)=([^;]*);")
_RAXML = re.compile(r"(?m)^[ \t]*+(?:[^=\n]*,)?([^#=,\n][^=,\n]*)=([^\n;]*)")
_RANGE = re.compile(r"(\d{1,12})(?:-(\d{1,12}|\.)(?:[\\/](\d{1,12}))?)?")
_REST = "unassigned"


def partitioned(
    data: CharacterMatrix, options: PartitionOptions, context: Context
) -> CharacterMatrix:
    path = options.partitions
    if path is None:
        context.note("Without --partitions, the loci are those of the input.")
        return data
    numbers, group_of = dict[str, int](), np.full(data.size, -1)
    for name, ranges, line in _entries(path):
        number = numbers.setdefault(name, len(numbers))
        for written in ranges:
            found = _RANGE.fullmatch(written)
            if not found:
                raise InputError(f"{written!r} is not a range of sites, such as 1-500", path, line)
            first, last = int(found[1]), data.size if found[2] == "." else int(found[2] or found[1])
            if not 1 <= first <= last <= data.size:
                raise InputError(f"{written} lies outside the {data.size:,} sites", path, line)
            sites = group_of[first - 1 : last : int(found[3] or 1) or 1]
            if taken := set(np.unique(sites).tolist()) - {-1, number}:
                other = list(numbers)[min(taken)]
                raise InputError(f"{name!r} and {other!r} have a site in common", path, line)
            sites[:] = number
    if not numbers:
        raise InputError("expected a line for each locus, such as 'DNA, gene = 1-500'", path)
    if rest := int(np.count_nonzero(group_of < 0)):
        context.note(f"{path.name} leaves out {counted(rest, 'site')}: the locus {_REST!r}.")
        group_of[group_of < 0] = numbers.setdefault(_REST, len(numbers))
    # In the order of the alignment, so that neighbours on a chromosome stay neighbours.
    order = np.argsort(np.unique(group_of, return_index=True)[1])
    names = list(numbers)
    return replace(
        data, groups=tuple(names[n] for n in order), group_of=np.argsort(order)[group_of]
    )


def _entries(path: Path) -> Iterator[tuple[str, list[str], int]]:
    text, line, done = InputFile(path).text, 1, 0
    text = re.sub(r"\[[^\[\]]*\]", lambda comment: "\n" * comment[0].count("\n"), text)
    for found in (_CHARSET if _CHARSET.search(text) else _RAXML).finditer(text):
        line, done = line + text.count("\n", done, found.start()), found.start()
        ranges = re.sub(r" ?([-\\/]) ?", r"\1", " ".join(found[2].replace(",", " ").split()))
        yield found[1].strip().strip("'\""), ranges.split() or [""], line
