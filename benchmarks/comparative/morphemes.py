"""`cognates --partial` and `align` beside LingPy: `python -m benchmarks.comparative.morphemes`."""

import csv
import logging
from collections import defaultdict
from collections.abc import Hashable, Sequence
from itertools import combinations

import numpy as np

import retiphy
from benchmarks.comparative import peer
from benchmarks.comparative.cognates import ours
from benchmarks.comparative.lists import b_cubed
from benchmarks.harness import data_folder
from retiphy import Word, Wordlist
from retiphy.plugins.words.morphemes import joined, morpheme_sets
from retiphy.toolkit.words.sounds import morphemes

Row = tuple[str, ...]


def bai() -> tuple[Wordlist, list[list[str]]]:
    """The words with their morphemes marked off, and the expert's set for each morpheme."""
    lines = (data_folder() / "cognate-training/Bai-110-9.tsv").read_text("utf-8").splitlines()
    header, *rows = (line.split("\t") for line in lines if line and line[0] not in "#@")
    found = []
    for row in (dict(zip(header, cells, strict=True)) for cells in rows):
        parts, sets = morphemes(row["TOKENS"].split()), row["PARTIALIDS"].split()
        if len(parts) == len(sets):
            found.append((Word(row["DOCULECT"], row["CONCEPT"], row["IPA"], joined(parts)), sets))
    words, sets = zip(*sorted(found), strict=True)
    return Wordlist(words), list(sets)


def by_morpheme(words: Wordlist, sets: Sequence[Sequence[Hashable]]) -> list[Hashable]:
    return [(w.concept, label) for w, own in zip(words.words, sets, strict=True) for label in own]


def partial_score(words: Wordlist, true: list[list[str]], **options: object) -> float:
    found = list(map(morpheme_sets, ours(words, partial=True, **options).words))
    return b_cubed(by_morpheme(words, true), by_morpheme(words, found))


def andean_alignments() -> list[tuple[list[Word], list[Row]]]:
    """Each set of morphemes that the experts aligned, without their brackets."""
    lines = (data_folder() / "andean/cldf/forms.csv").read_text("utf-8").splitlines()
    sets: dict[tuple[str, str], list[tuple[Word, Row]]] = defaultdict(list)
    for form in csv.DictReader(lines):
        rows, labels = (form[name].split() for name in ("Alignment", "Partial_Cognacy"))
        rows = " ".join(sign for sign in rows if sign not in "()").split("+")
        for row, label in zip(map(str.split, rows), labels, strict=False):
            sounds = tuple(sign for sign in row if sign != "-")
            if label != "0" and sounds and len(rows) == len(labels):
                word = Word(form["Language_ID"], form["Parameter_ID"], form["ID"], sounds, (label,))
                sets[word.concept, label].append((word, tuple(row)))
    return [
        ([word for word, _ in own], [row for _, row in own])
        for own in sets.values()
        if len({len(row) for _, row in own}) == 1 and len({w.segments for w, _ in own}) > 1
    ]


def our_alignments(sets: list[list[Word]]) -> list[list[Row]]:
    aligned = retiphy.run("align", Wordlist([w for own in sets for w in own]), min_coverage=0).value
    rows = {word[:5]: word.alignment for word in aligned.words}
    return [[rows[word[:5]] for word in own] for own in sets]


def their_alignment(words: list[Word], method: str) -> list[Row]:
    from lingpy import Multiple

    logging.disable(logging.WARNING)
    multiple = Multiple([list(word.segments) for word in words])
    getattr(multiple, method)()
    return list(map(tuple, multiple.alm_matrix))


def agreement(true: list[Row], found: list[Row]) -> tuple[float, float, float]:
    """Over distinct words: F of the pairs of sounds that share a column, of columns; identity."""
    distinct = {tuple(s for s in row if s != "-"): at for at, row in enumerate(true)}.values()

    def columns(rows: list[Row]) -> set[frozenset[tuple[int, int]]]:
        cells = defaultdict(set)
        for at in distinct:
            for sound, column in enumerate(c for c, sign in enumerate(rows[at]) if sign != "-"):
                cells[column].add((at, sound))
        return set(map(frozenset, cells.values()))

    def f(one: set, other: set) -> float:
        return 2 * len(one & other) / (len(one) + len(other)) if one or other else 1.0

    both = columns(true), columns(found)
    pairs = [{pair for own in side for pair in combinations(sorted(own), 2)} for side in both]
    return f(*pairs), f(*both), both[0] == both[1]


def main() -> None:
    words, true = bai()
    print(f"B-cubed F of the morphemes of {len(words.words):,} Bai words")
    print(f"| `cognates --partial` | {partial_score(words, true):.3f} |")
    for method, threshold in (("lexstat", 0.55), ("sca", 0.45)):
        found = by_morpheme(words, peer.partial(words, method, threshold))
        print(
            f"| Partial, {method} at {threshold} | {b_cubed(by_morpheme(words, true), found):.3f} |"
        )
    sets, experts = map(list, zip(*andean_alignments(), strict=True))
    print(f"\n| {len(sets)} Andean sets | Pairs | Columns | Whole alignments |")
    contenders = {"`align`": our_alignments(sets)}
    for method in ("prog_align", "lib_align"):
        contenders[f"Multiple.{method}"] = [their_alignment(own, method) for own in sets]
    for name, found in contenders.items():
        scores = np.mean(list(map(agreement, experts, found)), axis=0)
        print(f"| {name} |", *(f"{score:.4f} |" for score in scores))


if __name__ == "__main__":
    main()
