"""Word distances, cognate detection, word trees and the networks of single words."""

import logging
from collections.abc import Callable
from itertools import combinations
from pathlib import Path
from shutil import copy

import retiphy
from benchmarks.comparative.lists import SOURCES
from benchmarks.comparative.peer import lexstat
from benchmarks.harness import Case, Contender, Job, command, data_folder
from benchmarks.inputs import DATA_SETS
from retiphy import Wordlist

FILES = DATA_SETS | {name: SOURCES[name].path for name in ("kessler", "ielex-list2014")}

LINGPY_SCRIPT = """
import lingpy
words = lingpy.LexStat("input.tsv")
words.get_scorer(runs=1000)
words.cluster(method="lexstat", threshold=0.55, cluster_method="infomap", ref="cluster")
words.output("tsv", filename="coded")
"""


def wordlist(case: Case, seed: int) -> Wordlist:
    if case.kind in FILES:
        return retiphy.read(data_folder() / FILES[case.kind], Wordlist)
    return retiphy.run("simulate", languages=case.size, seed=seed).value[Wordlist]


def ours(method: str, **options: object) -> Contender:
    def contender(case: Case, seed: int) -> Callable[[], object]:
        words = wordlist(case, seed)
        return lambda: retiphy.run(method, words, **options)

    return contender


def lingpy_alignments(case: Case, seed: int) -> Callable[[], object]:
    """Every two words of one concept, in one direction."""
    logging.disable(logging.INFO)
    from lingpy import Pairwise

    pairs = [
        (list(first.segments), list(second.segments))
        for words in wordlist(case, seed).by_concept.values()
        for first, second in combinations(words, 2)
        if first.taxon != second.taxon
    ]
    return lambda: Pairwise(pairs).align(distance=True)


def rapidfuzz_kernel(case: Case, seed: int) -> Callable[[], object]:
    """Only `cdist` on each concept's words, which are strings already."""
    from rapidfuzz.distance.Levenshtein import normalized_distance
    from rapidfuzz.process import cdist

    concepts = wordlist(case, seed).by_concept.values()
    forms = [[word.form or "".join(word.segments) for word in words] for words in concepts]
    return lambda: [cdist(words, words, scorer=normalized_distance).shape for words in forms]


def lingpy_cognates(case: Case, seed: int) -> Callable[[], object]:
    words = wordlist(case, seed)
    return lambda: lexstat(words)


def on_file(*arguments: str) -> Contender:
    def contender(case: Case, seed: int) -> Callable[[], object]:
        copy(data_folder() / FILES[case.kind], Path("input.tsv"))
        return command(*arguments)

    return contender


def growing(*sizes: int) -> tuple[Case, ...]:
    return tuple(Case("simulated", size, peer=False) for size in sizes)


JOBS = (
    Job(
        "sca",
        (
            Case("kessler"),
            Case("ielex-list2014", target=100),
            Case("austronesian", target=60, peer=False),
            *growing(40, 400),
        ),
        ours("sca"),
        "LingPy",
        lingpy_alignments,
        exponent=2,
    ),
    Job(
        "levenshtein",
        (
            Case("paper"),
            Case("bantu", target=0.5),
            Case("austronesian", target=0.5),
            *growing(80, 800),
        ),
        ours("levenshtein"),
        "rapidfuzz's kernel alone",
        rapidfuzz_kernel,
        exponent=2,
    ),
    Job(
        "cognates",
        (
            Case("kessler", target=20),
            Case("ielex-list2014", target=20),
            Case("austronesian", target=120, peer=False),
            *growing(40, 400),
        ),
        ours("cognates", recode=True),
        "LexStat",
        lingpy_cognates,
        exponent=2,
    ),
    Job(
        "cognates-command",
        (Case("kessler"), Case("ielex-list2014")),
        on_file("-m", "retiphy", "run", "cognates", "input.tsv", "--recode", "-o", "coded.tsv"),
        "LexStat",
        on_file("-c", LINGPY_SCRIPT),
    ),
    Job("word-trees", (*growing(40, 400), Case("paper")), ours("word-trees"), exponent=3),
    Job("word-borrowing", (*growing(20, 200), Case("paper")), ours("word-borrowing"), exponent=2),
    Job("mln", (*growing(40, 400), Case("paper")), ours("mln"), exponent=2),
)
