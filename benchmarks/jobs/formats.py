"""Reading matrices, alignments and trees."""

from collections.abc import Callable
from functools import partial
from pathlib import Path

import numpy as np

import retiphy
from benchmarks.harness import Case, Contender, Job, command
from benchmarks.inputs import distances
from tests.samples import names, random_tree

SITES = 10_000
TREE_LEAVES = 100


def matrix_file(case: Case, seed: int) -> Path:
    path = Path(f"matrix-{case.size}.phy")
    retiphy.write(distances(case, seed), path)
    return path


def alignment_file(case: Case, seed: int) -> Path:
    path = Path(f"alignment-{case.size}.nex")
    states = np.random.default_rng(seed).integers(-1, 4, (case.size, SITES), np.int8)
    retiphy.write(retiphy.CharacterMatrix(states, "ACGT", "dna", taxa=names(case.size)), path)
    return path


def trees_file(case: Case, seed: int) -> Path:
    path = Path(f"trees-{case.size}.nwk")
    trees = (random_tree(TREE_LEAVES, seed + index) for index in range(case.size))
    retiphy.write(retiphy.TreeSet(tuple(trees)), path)
    return path


def with_scikit_bio(path: Path) -> object:
    import skbio

    return skbio.DistanceMatrix.read(path, format="phylip_dm")


def alignment_with_dendropy(path: Path) -> object:
    import dendropy

    return dendropy.DnaCharacterMatrix.get(path=path, schema="nexus")


def trees_with_dendropy(path: Path) -> object:
    import dendropy

    return dendropy.TreeList.get(path=path, schema="newick")


def reading(
    name: str,
    cases: tuple[Case, ...],
    make: Callable[[Case, int], Path],
    peer: str,
    theirs: Callable[[Path], object],
    exponent: int,
) -> Job:
    def contender(read: Callable[[Path], object]) -> Contender:
        return lambda case, seed: partial(read, make(case, seed))

    return Job(name, cases, contender(retiphy.read), peer, contender(theirs), exponent)


def in_a_process(code: str) -> Contender:
    """Peak memory then counts the imports too, and not the making of the input."""
    return lambda case, seed: command("-c", code, matrix_file(case, seed))


JOBS = (
    Job(
        "read-phylip-process",
        (Case("noisy", 400), Case("noisy", 4000)),
        in_a_process("import sys, retiphy; retiphy.read(sys.argv[1])"),
        "scikit-bio",
        in_a_process(
            "import sys, skbio; skbio.DistanceMatrix.read(sys.argv[1], format='phylip_dm')"
        ),
    ),
    reading(
        "read-phylip",
        (Case("noisy", 400), Case("noisy", 1000), Case("noisy", 4000)),
        matrix_file,
        "scikit-bio",
        with_scikit_bio,
        exponent=2,
    ),
    reading(
        "read-nexus",
        (Case("random", 100), Case("random", 1000, peer=False), Case("random", 10_000, peer=False)),
        alignment_file,
        "DendroPy",
        alignment_with_dendropy,
        exponent=1,
    ),
    reading(
        "read-newick",
        (Case("random", 100), Case("random", 1000)),
        trees_file,
        "DendroPy",
        trees_with_dendropy,
        exponent=1,
    ),
)
