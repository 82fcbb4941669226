"""Distances from characters and from trees."""

from dataclasses import dataclass
from typing import Any, Literal

from retiphy import (
    CharacterMatrix,
    Data,
    DistanceMatrix,
    Method,
    TreeSet,
    Wordlist,
    hookimpl,
    option,
)
from retiphy.toolkit import load, needs_cognates


@dataclass(frozen=True)
class HammingOptions:
    missing: Literal["pairwise", "absent"] = option(
        "pairwise",
        "Count over what is recorded in both taxa and scale up, or read missing as absent.",
    )


@dataclass(frozen=True)
class RateOptions:
    gamma: float | None = option(
        None, "The shape of a gamma distribution of rates among sites. Default: one rate.", min=0.01
    )


@dataclass(frozen=True)
class LogDetOptions:
    paralinear: bool = option(
        False, "Allow for each pair's own base frequencies, so that identical sequences are at 0."
    )


def _is_sequences(characters: CharacterMatrix) -> bool:
    return characters.alphabet != "standard"


def _is_saturated(characters: CharacterMatrix) -> bool:
    return bool(load(f"{__name__}.measures:is_saturated")(characters))


def _needs_binary(characters: CharacterMatrix) -> str | None:
    return None if characters.is_binary else "it needs binary characters (0 absent, 1 present)"


def _needs_meanings(characters: CharacterMatrix) -> str | None:
    grouped = None if characters.groups else "it needs cognate sets that are grouped by meaning"
    return _needs_binary(characters) or grouped


def _memory(data: Data, _: object) -> float:
    packed = 3 * data.states.size if isinstance(data, CharacterMatrix) else 0
    return 48 * len(data.taxa) ** 2 + packed


def _on_characters(name: str, summary: str, **declared: Any) -> Method:
    measure = f"{__name__}.measures:{name.replace('-', '_')}"
    return Method(
        name,
        summary,
        takes=CharacterMatrix,
        gives=DistanceMatrix,
        run=f"{measure}.run",
        reweighted=f"{measure}.reweighted",
        memory=_memory,
        **declared,
    )


def _on_bases(name: str, summary: str, options: type, citation: str, description: str) -> Method:
    measure = f"{__name__}.substitutions:{name}"
    return Method(
        name,
        summary,
        takes=CharacterMatrix,
        gives=DistanceMatrix,
        run=f"{measure}.run",
        reweighted=f"{measure}.reweighted",
        options=options,
        requires=lambda data: None if data.alphabet == "dna" else "it needs DNA",
        memory=lambda data, _: 400 * len(data.taxa) ** 2 + 8 * data.size,
        citation=citation,
        description=description,
    )


def presence(words: Wordlist, *_: object) -> CharacterMatrix:
    return words.characters()


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "presence",
            "A binary character for each cognate set, grouped by meaning.",
            takes=Wordlist,
            gives=CharacterMatrix,
            run=presence,
            requires=needs_cognates,
            default_for=lambda _: True,
            description="Each cognate set was coded as a binary character, which is unknown where "
            "a language has no coded word for the meaning.",
        ),
        _on_characters(
            "hamming",
            "The number of characters, or cognate sets, in which two taxa differ.",
            options=HammingOptions,
            default_for=lambda data: not _is_sequences(data),
            citation="Hamming (1950). Error detecting and error correcting codes. "
            "Bell System Technical Journal 29: 147-160.",
            description="The distance between two taxa was the number of characters in which they "
            "differ.",
        ),
        _on_characters(
            "jaccard",
            "Of the characters present in either taxon, the share that only one has.",
            requires=_needs_binary,
            citation="Jaccard (1912). The distribution of the flora in the alpine zone. "
            "New Phytologist 11: 37-50.",
            description="The distance between two taxa was the share that only one of them has, "
            "of the characters present in either.",
        ),
        _on_characters(
            "shared-cognates",
            "One minus the share of meanings for which two languages have a cognate.",
            requires=_needs_meanings,
            citation="Swadesh (1952). Lexico-statistic dating of prehistoric ethnic contacts. "
            "Proceedings of the American Philosophical Society 96: 452-463.",
            description="The distance between two languages was the share of meanings for which "
            "they have no cognate.",
        ),
        _on_characters(
            "p-distance",
            "The share of sites that differ, among those known in both taxa.",
            default_for=lambda data: _is_sequences(data) and _is_saturated(data),
            description="The distance between two sequences was the share of sites that differ, "
            "among those known in both.",
        ),
        _on_characters(
            "jukes-cantor",
            "Substitutions per site in DNA or protein, corrected for repeated changes.",
            options=RateOptions,
            requires=lambda data: None if _is_sequences(data) else "it needs DNA or protein",
            default_for=lambda data: _is_sequences(data) and not _is_saturated(data),
            citation="Jukes and Cantor (1969). Evolution of protein molecules. "
            "In Mammalian Protein Metabolism 3: 21-132.",
            description="Distances were corrected for repeated substitutions under the "
            "Jukes-Cantor model.",
        ),
        _on_bases(
            "k80",
            "Substitutions per site in DNA, with one rate for transitions and one for the rest.",
            RateOptions,
            "Kimura (1980). A simple method for estimating evolutionary rates of base "
            "substitutions. Journal of Molecular Evolution 16: 111-120.",
            description="Distances were estimated under Kimura's two-parameter model.",
        ),
        _on_bases(
            "tn93",
            "Substitutions per site in DNA, with uneven bases and two rates for transitions.",
            RateOptions,
            "Tamura and Nei (1993). Estimation of the number of nucleotide substitutions in the "
            "control region of mitochondrial DNA. Molecular Biology and Evolution 10: 512-526.",
            description="Distances were estimated under the Tamura-Nei model.",
        ),
        _on_bases(
            "logdet",
            "A distance for DNA that stays additive when lineages differ in base composition.",
            LogDetOptions,
            "Lockhart, Steel, Hendy and Penny (1994). Recovering evolutionary trees under a more "
            "realistic model of sequence evolution. Molecular Biology and Evolution 11: 605-612.",
            description="LogDet distances were used, which allow for differences in base "
            "composition.",
        ),
        Method(
            "path-distance",
            "The mean path length between two taxa, over the trees that hold both.",
            takes=TreeSet,
            gives=DistanceMatrix,
            run=f"{__name__}.paths:path_distance",
            reweighted=f"{__name__}.paths:reweighted",
            default_for=lambda _: True,
            memory=_memory,
            description="The distance between two taxa was their mean path length in the trees "
            "that hold both.",
        ),
    ]
