"""The options of the methods that trace single words along the language tree."""

from dataclasses import dataclass
from typing import Literal

from retiphy import option

ALL_EDGES_UP_TO = 200
STRONGEST_EDGES = 50


@dataclass(frozen=True)
class LateralOptions:
    between: Literal["auto", "languages", "groups"] = option(
        "auto", "What the edges join. auto: groups if --groups is given, else languages."
    )
    min_words: int = option(1, "Leave out edges with fewer words.", min=1)
    max_edges: int | None = option(
        None,
        "Keep this many edges, those with the most words. By default all, "
        f"or {STRONGEST_EDGES} if there are over {ALL_EDGES_UP_TO}.",
        min=1,
    )


@dataclass(frozen=True)
class WordBorrowingOptions(LateralOptions):
    distance: str = option(
        "levenshtein", "The word distance for a wordlist's trees: levenshtein, sca or a plugin's."
    )
    loss_cost: float = option(
        1.0, "What the loss of a word costs, where a transfer costs 1.", min=0, max=10
    )
    collapse: float = option(
        0.0, "Take a word tree's branches of up to this length as unresolved.", min=0
    )
    missing: Literal["auto", "absent", "unknown"] = option(
        "auto",
        "Whether a language with no entry lacks the word. auto: it does if the input is a "
        "selection of single cognate sets.",
    )


@dataclass(frozen=True)
class MlnOptions(LateralOptions):
    gain_weight: float | None = option(
        None,
        "What an origin costs. By default, chosen by ancestral vocabulary size.",
        min=0.001,
        max=1000,
    )
    loss_weight: float = option(1.0, "What a loss costs.", min=0.001, max=1000)
    regains: int = option(
        1, "How often a set may arise again below an ancestor that had it.", min=0, max=10
    )
    missing: Literal["absent", "unknown"] = option(
        "absent", "Whether a language with no word for a concept lacks its sets, as in LingPy."
    )
