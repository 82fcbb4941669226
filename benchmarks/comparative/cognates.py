"""`cognates` against expert sets, beside LexStat: `python -m benchmarks.comparative.cognates`.

Each list is scored with classifiers that were trained without its family.
"""

import argparse
from collections.abc import Callable
from functools import partial
from pathlib import Path
from time import process_time
from typing import Any
from unittest.mock import patch

import numpy as np
from joblib import Memory

import retiphy
from benchmarks.comparative.lists import SOURCES, b_cubed, scored_words, sets_of
from benchmarks.comparative.peer import lexstat
from benchmarks.comparative.train import train
from retiphy import Wordlist
from retiphy.toolkit.words.correspondences import model


def ours(words: Wordlist, **options: Any) -> Wordlist:
    """The words in their order, which must be sorted, coded afresh."""
    bare = Wordlist([word._replace(cognates=()) for word in words.words])
    coded = retiphy.run("cognates", bare, threads=1, min_coverage=0, **options).value
    found = {word[:4]: word for word in coded.words}
    return Wordlist([found[word[:4]] for word in words.words])


def timed(call: Callable[[], Any]) -> tuple[Any, float]:
    start = process_time()
    return call(), process_time() - start


def peer_figures(name: str) -> tuple[float, float]:
    words = scored_words(name)
    found, seconds = timed(partial(lexstat, words))
    return b_cubed(sets_of(words), found), seconds


def misplaced(words: Wordlist, coded: Wordlist) -> np.ndarray:
    """Whether each word's set has less than half in common (Dice) with the expert's."""
    true, found = sets_of(words), sets_of(coded)
    sizes = [
        np.unique(list(map(repr, keys)), return_inverse=True, return_counts=True)[1:]
        for keys in (zip(true, found, strict=True), true, found)
    ]
    both, in_true, in_found = (counts[inverse] for inverse, counts in sizes)
    return 4 * both < in_true + in_found


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("lists", nargs="*", default=list(SOURCES))
    parser.add_argument("--cache", type=Path, help="Keep LingPy's runs and the classifiers here.")
    arguments = parser.parse_args()
    remember = Memory(arguments.cache, verbose=0).cache
    taught = {source.family for source in SOURCES.values() if source.trains}
    ours(scored_words("Bai"))  # Compiles.
    print("| List | Languages | Words | `cognates` | `--distance sca` | LexStat | Times as fast |")
    rows, confidence, wrong = [], [], []
    for name in arguments.lists:
        words, family = scored_words(name), SOURCES[name].family
        held_out = remember(train)(family) if family in taught else model.trained()
        with patch.object(model, "trained", return_value=held_out):
            coded, seconds = timed(partial(ours, words))
        theirs, their_seconds = remember(peer_figures)(name)
        codings = coded, ours(words, distance="sca")
        rows.append([*(b_cubed(sets_of(words), sets_of(found)) for found in codings), theirs])
        confidence += [float(dict(word.annotations)["confidence"]) for word in coded.words]
        wrong += misplaced(words, coded).tolist()
        sizes = f"| {name} | {len(words.taxa)} | {len(words.words):,} |"
        print(
            sizes, *(f"{f:.3f} |" for f in rows[-1]), f"{their_seconds / seconds:.0f} |", flush=True
        )
    print("| Mean | | |", *(f"{mean:.3f} |" for mean in np.mean(rows, axis=0)), "|")
    print("\n| Confidence from | Words | Misplaced |")
    band = np.digitize(confidence, bounds := [0.6, 0.8, 0.95])
    for at, low in enumerate([0, *bounds]):
        print(f"| {low} | {np.mean(band == at):.0%} | {np.mean(wrong, where=band == at):.0%} |")


if __name__ == "__main__":
    main()
