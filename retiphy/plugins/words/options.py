"""The options of the word-level methods."""

from dataclasses import dataclass
from typing import Literal

from retiphy import option


@dataclass(frozen=True)
class LanguageOptions:
    corrected: bool = option(
        False,
        "Correct for chance: divide by the mean distance between the two languages' words "
        "of different meanings (LDND).",
    )


@dataclass(frozen=True)
class LevenshteinOptions(LanguageOptions):
    over: Literal["auto", "letters", "segments"] = option(
        "auto", "What an edit changes. auto: segments if every word has them, else letters."
    )


@dataclass(frozen=True)
class ScaOptions(LanguageOptions):
    mode: Literal["global", "overlap"] = option(
        "global", "Align whole words, or let their ends stick out at no cost."
    )


@dataclass(frozen=True)
class WordTreeOptions:
    distance: str = option("levenshtein", "The word distance: levenshtein, sca or a plugin's.")
