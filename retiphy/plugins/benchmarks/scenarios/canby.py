"""The simulations of Canby, Evans, Ringe and Warnow (2024), which share no model with ours."""

import csv
import re
from collections.abc import Iterator
from dataclasses import replace
from functools import partial
from itertools import product
from pathlib import Path
from random import Random

from retiphy import Event, InputError, Network, Parent, Scenario, Tree, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.sources import path_of
from retiphy.toolkit import counted, parse_newick

LEVELS = "low", "mod", "high"
HALVES = {"-dev": range(1, 9), "": range(9, 17)}


def scenarios() -> Iterator[Scenario]:
    for (suffix, trees), contacts in product(HALVES.items(), (0, 1, 3)):
        yield Scenario(
            f"canby-{contacts}{suffix}",
            f"Canby et al.'s trees {trees[0]} to {trees[-1]} with {counted(contacts, 'contact')}, "
            f"for {'development' if suffix else 'reporting'}.",
            make=partial(canby, contacts, trees),
            scores=("events", "tree"),
            sets=len(trees) * len(LEVELS),
            finite=True,
        )


def canby(contacts: int, trees: range, number: int, seed: int) -> Trial:
    """Both the tree and the level change from one data set to the next, so a few are a sample."""
    tree, level = trees[number % len(trees)], LEVELS[number % len(LEVELS)]
    folder = path_of("canby")
    if contacts:
        name = f"net{contacts}-{tree}"
        newick, *lines = _lines(folder / "networks" / f"{name}.txt")
        table = folder / f"{level}_borrowing" / f"sim_{name}_1.csv"
    else:
        newick, lines = _lines(folder / "trees.txt")[tree - 1], []
        table = folder / f"{level}_noborrowing" / f"sim_tree{tree}_1.csv"
    (true,) = parse_newick(newick.rstrip(";") + ";")
    assert isinstance(true, Tree)
    events = [_contact(line) for line in lines]
    sisters = [event for event in events if _between_sisters(event, true)]
    history = replace(Network.from_tree(true), events=tuple(e for e in events if e not in sisters))
    return Trial(_words(table), history, {"unscored": sisters})


def _lines(path: Path) -> list[str]:
    try:
        return [line for line in path.read_text("utf-8").splitlines() if line.strip()]
    except OSError as error:
        raise InputError(f"cannot read: {error.strerror}", path) from None


def _contact(line: str) -> Event:
    first, second = (tuple(re.findall(r"t\d+", side)) for side in line.split(";")[:2])
    return Event(first, (Parent(second),), directed=False)


def _between_sisters(event: Event, tree: Tree) -> bool:
    first, second = map(tree.common_ancestor, (event.recipient, event.parents[0].taxa))
    return bool(tree.parent[first] == tree.parent[second])


def _words(path: Path) -> Wordlist:
    """The file's names, order and state 0 all tell which meanings repeat a state, so they go."""
    header, *rows = csv.reader(_lines(path))
    Random(0).shuffle(rows)
    words = []
    for number, row in enumerate(rows, 1):
        labels: dict[str, str] = {}
        for taxon, cell in zip(header[3:], row[3:], strict=True):
            for state in cell.split("/"):
                label = labels.setdefault(state, str(len(labels) + 1))
                words.append(Word(taxon, f"meaning-{number:03}", cognates=(label,)))
    return Wordlist(tuple(words))
