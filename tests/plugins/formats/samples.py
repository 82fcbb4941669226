"""A value of every kind, on any five names."""

from dataclasses import replace
from functools import cache

import numpy as np

from retiphy import (
    Bundle,
    CharacterMatrix,
    DistanceMatrix,
    Network,
    SplitSystem,
    Table,
    Transfer,
    TreeSet,
    Word,
    Wordlist,
)
from retiphy.core.files.json import to_dict
from tests.samples import noisy_distances, random_tree

PLAIN = ("Ant", "Bee", "Cat", "Dog", "Eel")
AWKWARD = ("Old Irish", "Penn_Dutch", "Xi'an (a, b)", "[x]:1;#H1", "Ελληνικά 中")
FORMATS = {
    "wordlist": ["json"],
    "binary": ["json", "nexus", "beast", "phylip", "fasta"],
    "dna": ["json", "nexus", "phylip", "fasta"],
    "distances": ["json", "nexus", "phylip"],
    "tree": ["json", "nexus", "newick"],
    "trees": ["json", "nexus", "newick"],
    "splits": ["json", "nexus"],
    "network": ["json", "nexus", "newick"],
    "table": ["json"],
    "bundle": ["json", "nexus"],
}
PAIRS = [(kind, format) for kind, formats in FORMATS.items() for format in formats]


@cache
def values(taxa=PLAIN):
    support = [np.nan] * 5 + [0.5, 0.75, 1, np.nan]
    tree = replace(random_tree(5), taxa=taxa, support=support)
    distances = DistanceMatrix(noisy_distances(5).matrix, taxa=taxa)
    words = [
        Word(taxon, concept, f"w{row}", ("w", "a"), (str(row % 2 + 1),), row == 1, "x" * (row == 1))
        for row, taxon in enumerate(taxa)
        for concept in taxa[:2]
        if (row, concept) != (4, taxa[0])
    ]
    wordlist = Wordlist(tuple(words), attributes={"Family": {taxa[0]: "F"}})
    states = [[0, 1, 2, 3, -1], [0, 1, 2, 2, -2], [0, 1, 3, -3, 0], [3, 1, 2, 3, 1], [0] * 5]
    dna = CharacterMatrix(states, "ACGT", "dna", ("AG",), taxa=taxa)
    splits = SplitSystem.from_masks(
        {0b110: 0.1, 0b1100: 1 / 3, 0b10: 2.0}, taxa=taxa, cycle=range(5)
    )
    splits = replace(splits, support=[0.5, 0.25, np.nan])
    return {
        "wordlist": wordlist,
        "binary": wordlist.characters(),
        "dna": dna,
        "distances": distances,
        "tree": tree,
        "trees": TreeSet((tree, tree.select(taxa[1:]))),
        "splits": splits,
        "network": Network.from_tree(tree, [Transfer(0, 3, 0.25, support=0.9, words=("hand",))]),
        "table": Table([{"taxon": name, "delta": 0.5, "donor": [name]} for name in taxa]),
        "bundle": Bundle((dna, distances, tree, splits)),
    }


def essence(value):
    """What every format must keep, whatever the order of the taxa."""
    if isinstance(value, Bundle | TreeSet):
        return [essence(part) for part in (value if isinstance(value, TreeSet) else value.parts)]
    kept = {"kind", "taxa", "states", "symbols", "alphabet", "matrix", "newick", "splits", "cycle"}
    if isinstance(value, Network):
        events = [(event.recipient, event.parents) for event in value.events]
        return events, value.sorted().distances().round(9).tolist(), sorted(value.taxa)
    return {key: item for key, item in to_dict(value.sorted()).items() if key in kept}
