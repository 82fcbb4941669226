"""The options of the word-level methods."""

from dataclasses import dataclass
from typing import Literal

from retiphy import Table, option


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


@dataclass(frozen=True)
class CognateOptions:
    partial: bool = option(False, "Code each morpheme. One ends at a +, a space or a tone.")
    recode: bool = option(False, "Code all words afresh. By default the input's sets are kept.")
    threshold: float | None = option(
        None,
        "Higher gives larger sets. Groups of words join if the mean chance that they are not "
        "cognate is below it (default 0.57). With --distance, it is a share of the distance "
        "between unrelated words (default 0.5 for sca, else 0.7).",
        min=0,
        max=2,
    )
    distance: str | None = option(
        None, "Cluster by this word distance alone, in place of sound correspondences."
    )
    relatedness: bool = option(
        True, "With --distance, ask for less likeness between closely related languages."
    )


@dataclass(frozen=True)
class AlignOptions:
    realign: bool = option(False, "Align all words afresh. By default the input's rows are kept.")


@dataclass(frozen=True)
class CorrespondenceOptions:
    pairs: bool = option(False, "List them for each two languages, not across the family.")
    min_count: int = option(2, "The fewest cognate sets that must show one.", min=1)


@dataclass(frozen=True)
class SoundCharacterOptions:
    sets: bool = option(True, "Give a character for each cognate set too.")


@dataclass(frozen=True)
class ProfileOptions:
    profile: Table | None = option(
        None, "An orthography profile, which turns spelling into sounds.", shared=True
    )
    resegment: bool = option(False, "Replace the segments that the input has, too.")
