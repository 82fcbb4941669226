"""Methods that compare word forms: distances, word trees, cognates and correspondences."""

from typing import Any

import numpy as np

from retiphy import (
    CharacterMatrix,
    DistanceMatrix,
    Method,
    Table,
    TreeSet,
    WordDistance,
    Wordlist,
    hookimpl,
)
from retiphy.plugins.words.options import (
    AlignOptions,
    CognateOptions,
    CorrespondenceOptions,
    LevenshteinOptions,
    ProfileOptions,
    ScaOptions,
    SoundCharacterOptions,
    WordTreeOptions,
)
from retiphy.toolkit import WILLEMS, needs_cognates, needs_forms

LEVENSHTEIN = (
    "Levenshtein VI (1966). Binary codes capable of correcting deletions, insertions, and "
    "reversals. Soviet Physics Doklady 10: 707-710."
)
SCA = (
    "List J-M (2012). SCA: phonetic alignment based on sound classes. "
    "Lecture Notes in Computer Science 7415: 32-51."
)
HAEUSER = (
    "Häuser L, Jäger G, Rama T, List J-M, Stamatakis A (2024). Are sounds sound for phylogenetic "
    "reconstruction? Proceedings of SIGTYP 6: 78-87."
)
PROFILES = (
    "Moran S, Cysouw M (2018). The Unicode Cookbook for Linguists: Managing writing systems using "
    "orthography profiles. Berlin: Language Science Press."
)


def word_pair_memory(words: Wordlist, _: Any) -> float:
    """Sums between the languages, and the matrices of a few concepts at a time."""
    return 48.0 * len(words.taxa) ** 2 + 160.0 * float(np.bincount(words.concept_of).max()) ** 2


def cognate_memory(words: Wordlist, options: Any) -> float:
    """A score for each pair of words with one meaning, and features for one concept's pairs."""
    sizes = np.bincount(words.concept_of) * (2.0 if getattr(options, "partial", False) else 1.0)
    return (
        24.0 * len(words.taxa) ** 2 + 20.0 * float(sizes @ sizes) + 250.0 * float(sizes.max()) ** 2
    )


def needs_coded_forms(words: Wordlist) -> str | None:
    return needs_forms(words) or needs_cognates(words)


@hookimpl
def retiphy_word_distances() -> list[WordDistance]:
    return [
        WordDistance(
            "levenshtein",
            "Edits between two words, over the longer one's length.",
            measure="retiphy.plugins.words.levenshtein:measure",
            prepare="retiphy.plugins.words.levenshtein:prepare",
            citation=LEVENSHTEIN,
        ),
        WordDistance(
            "sca",
            "The distance of two words' alignment by sound classes.",
            measure="retiphy.plugins.words.sca:measure",
            prepare="retiphy.plugins.words.sca:prepare",
            citation=SCA,
        ),
    ]


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "levenshtein",
            "Mean normalised edit distance between words of the same meaning.",
            takes=Wordlist,
            gives=DistanceMatrix,
            run="retiphy.plugins.words.languages:levenshtein",
            options=LevenshteinOptions,
            citation=LEVENSHTEIN,
            requires=needs_forms,
            memory=word_pair_memory,
            sorts_taxa=True,
            description="The distance between two languages was the mean normalised edit distance "
            "between their words of the same meaning.",
        ),
        Method(
            "sca",
            "Mean sound-class alignment distance between words of the same meaning.",
            takes=Wordlist,
            gives=DistanceMatrix,
            run="retiphy.plugins.words.languages:sca",
            options=ScaOptions,
            citation=SCA,
            requires=needs_forms,
            memory=word_pair_memory,
            sorts_taxa=True,
            description="The distance between two languages was the mean sound-class alignment "
            "distance between their words of the same meaning.",
        ),
        Method(
            "word-trees",
            "A tree for each meaning, from its cognate sets and the distances between their forms.",
            takes=Wordlist,
            gives=TreeSet,
            run="retiphy.plugins.words.word_trees:word_trees",
            options=WordTreeOptions,
            citation=WILLEMS,
            requires=needs_cognates,
            default_for=lambda _: True,
            memory=word_pair_memory,
            description="A tree was built for each meaning, from its cognate sets and the "
            "distances between their forms.",
        ),
        Method(
            "cognates",
            "Cognate sets by sound correspondences learned from the list, with their confidence.",
            takes=Wordlist,
            gives=Wordlist,
            run="retiphy.plugins.words.cognates:cognates",
            options=CognateOptions,
            citation="List J-M, Greenhill SJ, Gray RD (2017). The potential of automatic word "
            "comparison for historical linguistics. PLOS ONE 12: e0170046.",
            requires=needs_forms,
            default_for=lambda words: not words.is_coded,
            memory=cognate_memory,
            description="Cognate sets were found automatically, by clustering the words of each "
            "meaning.",
        ),
        Method(
            "align",
            "A multiple alignment of each cognate set.",
            takes=Wordlist,
            gives=Wordlist,
            run="retiphy.plugins.words.alignment:align",
            options=AlignOptions,
            citation="Gotoh O (1982). An improved algorithm for matching biological sequences. "
            "Journal of Molecular Biology 162: 705-708.",
            requires=needs_coded_forms,
            memory=cognate_memory,
            description="The words of each cognate set were aligned automatically.",
        ),
        Method(
            "correspondences",
            "Recurring sound correspondences, with their words and the words that break them.",
            takes=Wordlist,
            gives=Table,
            run="retiphy.plugins.words.patterns:correspondences",
            options=CorrespondenceOptions,
            citation="List J-M (2019). Automatic inference of sound correspondence patterns "
            "across multiple languages. Computational Linguistics 45: 137-161.",
            requires=needs_coded_forms,
            memory=cognate_memory,
            compare_up_to=0,
            description="Patterns of sound correspondence were collected from the aligned cognate "
            "sets.",
        ),
        Method(
            "sound-characters",
            "Binary characters for cognate sets and for the sounds in their alignments.",
            takes=Wordlist,
            gives=CharacterMatrix,
            run="retiphy.plugins.words.sound_characters:sound_characters",
            options=SoundCharacterOptions,
            citation=HAEUSER,
            requires=needs_coded_forms,
            memory=cognate_memory,
            description="Cognate sets, and the sounds in their alignments, were coded as binary "
            "characters.",
        ),
        Method(
            "sound-distance",
            "Distances between languages from words replaced and sounds changed in the rest.",
            takes=Wordlist,
            gives=DistanceMatrix,
            run="retiphy.plugins.words.sound_characters:sound_distance",
            citation=HAEUSER,
            requires=needs_coded_forms,
            memory=cognate_memory,
            description="The distance between two languages counted both the words replaced and "
            "the sounds changed in the rest.",
        ),
        Method(
            "transcribe",
            "Sounds from spelling, by the orthography profile that --profile names.",
            takes=Wordlist,
            gives=Wordlist,
            run="retiphy.plugins.words.profiles:transcribe",
            options=ProfileOptions,
            citation=PROFILES,
            requires=needs_forms,
            prepares=True,
            description="Spellings were turned into sounds by an orthography profile.",
        ),
        Method(
            "draft-profile",
            "An orthography profile to correct by hand: each grapheme, with a guess at its sound.",
            takes=Wordlist,
            gives=Table,
            run="retiphy.plugins.words.drafting:draft_profile",
            citation=PROFILES,
            requires=needs_forms,
            compare_up_to=0,
        ),
    ]
