"""Trees from sets alone and with sounds: `python -m benchmarks.comparative.trees`.

The score is the share of a reference's resolved quartets that a neighbour-joining tree gets wrong.
"""

import numpy as np

import retiphy
from benchmarks.comparative.lists import coded_words, published
from benchmarks.harness import data_folder
from retiphy import Tree, Wordlist
from retiphy.toolkit import clade_masks, to_rows

QUARTETS, MOST_LANGUAGES = 200_000, 80
ROUTES = {
    "Sets": {},
    "`sound-characters`": {"via": "sound-characters"},
    "`sound-distance`": {"via": "sound-distance"},
    "`sca`": {"via": "sca"},
}


def clades_of(tree: Tree, taxa: tuple[str, ...]) -> np.ndarray:
    rows = to_rows(
        clade_masks(tree.parent.tolist(), [1 << leaf for leaf in range(len(tree.taxa))]),
        len(tree.taxa),
    )
    return rows[:, tree.positions(taxa)]


def classified(name: str, column: str) -> tuple[Wordlist, np.ndarray]:
    """The data set's own classification, with its levels parted by semicolons."""
    words, paths = _sample(coded_words(name)), published(name).attributes[column]
    levels = [paths.get(taxon, taxon).split(";") for taxon in words.taxa]
    clades = {tuple(path[:depth]) for path in levels for depth in range(1, len(path) + 1)}
    return words, np.array([[tuple(p[: len(c)]) == c for p in levels] for c in sorted(clades)])


def austronesian() -> tuple[Wordlist, np.ndarray]:
    """Gray, Drummond and Greenhill's tree, which was itself made from cognate sets."""
    tree = retiphy.read(data_folder() / "austronesian/summary.trees", Tree)
    words = coded_words("austronesian")
    words = _sample(words.select([taxon for taxon in words.taxa if taxon in tree.position]))
    return words, clades_of(tree, words.taxa)


def _sample(words: Wordlist) -> Wordlist:
    return words.select(np.random.default_rng(0).permutation(words.taxa)[:MOST_LANGUAGES].tolist())


def topologies(clades: np.ndarray, quartets: np.ndarray) -> np.ndarray:
    """Which of the other three the first taxon pairs with; 0 if unresolved."""
    found = np.zeros(quartets.shape[1], np.int64)
    for clade in clades:
        inside = clade[quartets]
        halved = inside.sum(axis=0) == 2
        found[halved] = 1 + (inside[1:, halved] == inside[0, halved]).argmax(axis=0)
    return found


def main() -> None:
    print("| List | Languages |", *(f"{name} |" for name in ROUTES))
    lists = {
        "iecor": classified("iecor", "Clade"),
        "uralic": classified("uralic", "Subgroup"),
        "andean": classified("andean", "SubGroup"),
        "austronesian": austronesian(),
    }
    for name, (words, clades) in lists.items():
        quartets = np.random.default_rng(0).integers(len(words.taxa), size=(4, QUARTETS))
        quartets = quartets[:, np.diff(np.sort(quartets, axis=0), axis=0).all(axis=0)]
        true, errors = topologies(clades, quartets), []
        words = retiphy.run("align", words).value.select(words.taxa)
        for route in ROUTES.values():
            tree = retiphy.run("nj", words, min_coverage=0, **route).value
            found = topologies(clades_of(tree, words.taxa), quartets)
            errors.append(np.mean(found != true, where=true > 0))
        print(f"| {name} | {len(words.taxa)} |", *(f"{e:.1%} |" for e in errors), flush=True)


if __name__ == "__main__":
    main()
