from typing import NamedTuple

import numpy as np
import pytest

from benchmarks.dated_histories import random_characters
from retiphy import CharacterMatrix, Tree


class Family(NamedTuple):
    characters: CharacterMatrix
    tree: Tree
    # Nodes by characters.
    history: np.ndarray


@pytest.fixture(scope="session")
def family():
    """((Ash, Birch), Cedar) and (Old Elm, (Fir, Gum)), which part 4,000 years ago."""
    parent = [6, 6, 7, 9, 8, 8, 7, 10, 9, 10, -1]
    ages = np.array([0, 0, 0, 0, 0, 0, 1000, 2500, 800, 2000, 4000.0])
    taxa = "Ash", "Birch", "Cedar", "Old Elm", "Fir", "Gum"
    tree = Tree(parent, np.append(ages[parent[:-1]] - ages[:-1], np.nan), rooted=True, taxa=taxa)
    random = np.random.default_rng(5)
    rates = random.lognormal(0, 0.3, 30)
    characters, history = random_characters(
        random, tree, tree.length * 2e-5, 0.1, rates=rates, each=10, gaps=0.05
    )
    return Family(characters, tree, history)


@pytest.fixture
def table(tmp_path):
    def write(*lines, header="taxa,age,node,clade"):
        path = tmp_path / "calibrations.csv"
        path.write_text("\n".join([header, *lines]) + "\n", encoding="utf-8")
        return path

    return write
