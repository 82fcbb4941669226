"""The published wordlists with expert cognate sets, and how a coding is scored."""

import random
import re
from collections import Counter
from collections.abc import Hashable, Sequence
from functools import cache
from typing import NamedTuple

import retiphy
from benchmarks.harness import data_folder
from retiphy import Word, Wordlist
from retiphy.toolkit.words.segments import segment

# The usual spelling of Australian languages.
AUSTRALIAN = {"ng": "ŋ", "ny": "ɲ", "nj": "ɲ", "ly": "ʎ", "lj": "ʎ", "rr": "r", "rd": "ɖ"}
AUSTRALIAN |= {"rt": "ʈ", "rn": "ɳ", "rl": "ɭ", "th": "t̪", "dh": "d̪", "nh": "n̪", "lh": "l̪"}
AUSTRALIAN |= {"ty": "c", "tj": "c", "dy": "ɟ", "dj": "ɟ", "j": "ɟ", "y": "j", "r": "ɻ"}


class Source(NamedTuple):
    path: str
    family: str
    # How many of its languages are scored; 0 for all.
    scored: int = 0
    # Whether its licence (CC BY 4.0) lets parameters that are learned from it be shipped.
    trains: bool = False
    # A column about the languages, and the value that selects them.
    part: tuple[str, str] | None = None


SOURCES = {
    "Bai": Source("cognate-training/BAI.csv", "Sino-Tibetan"),
    "Japanese": Source("cognate-training/JAP.csv", "Japonic"),
    "Ob-Ugrian": Source("cognate-training/OUG.csv", "Uralic"),
    "Austronesian": Source("cognate-training/PAN.csv", "Austronesian"),
    "Sinitic": Source("cognate-training/SIN.csv", "Sino-Tibetan"),
    "kessler": Source("kessler/KSL.qlc", "Indo-European"),
    "ielex-ipa": Source("ielex-ipa/data-ie-42-208.tsv", "Indo-European"),
    "austronesian": Source("austronesian/ABVD_full.tsv.uniform", "Austronesian", 45),
    "bantu": Source("bantu", "Bantu", 30),
    "ielex-list2014": Source("ielex-list2014/IEL.csv", "Indo-European", 0, True),
    "iecor": Source("iecor", "Indo-European", 25, True),
    "turkic": Source("turkic", "Turkic", 16, True),
    "japonic": Source("japonic", "Japonic", 20, True),
    "andean": Source("andean", "Andean", 20, True),
    "uralic": Source("uralic", "Uralic", 16, True),
    "pama-nyungan": Source("pama-nyungan/bowernpny.tsv", "Pama-Nyungan", 30, True),
    # Its sets join compounds that share any one morpheme, which whole-word sets should not learn.
    "seabor-sinitic": Source("seabor", "Sino-Tibetan", 0, False, ("SubGroup", "Sinitic")),
    "seabor-hmong-mien": Source("seabor", "Hmong-Mien", 14, True, ("Family", "Hmong-Mien")),
    "seabor-tai-kadai": Source("seabor", "Tai-Kadai", 0, True, ("Family", "Tai-Kadai")),
}
_COLUMNS = {"uralic": ["form=item_IPA"], "andean": ["donor=Borrowing", "loan="]}


@cache
def published(path: str) -> Wordlist:
    return retiphy.read(data_folder() / path, column=_COLUMNS.get(path, []))


@cache
def coded_words(name: str) -> Wordlist:
    """The coded words with sounds, in the languages that have half as many as the fullest."""
    source = SOURCES[name]
    listed, words = published(source.path), []
    for word in listed.words:
        if source.part and listed.attributes[source.part[0]].get(word.taxon) != source.part[1]:
            continue
        if word.cognates and (sounds := word.segments or _sounds(word.form, name)):
            words.append(Word(word.taxon, word.concept, "".join(sounds), sounds, word.cognates[:1]))
    sizes = Counter(taxon for taxon, _ in {word[:2] for word in words})
    fullest = max(sizes.values())
    return Wordlist([word for word in words if 2 * sizes[word.taxon] >= fullest]).sorted()


def scored_words(name: str) -> Wordlist:
    """LexStat's time grows with the square of the languages, so large lists are sampled."""
    words = coded_words(name)
    size = min(SOURCES[name].scored or len(words.taxa), len(words.taxa))
    return words.select(random.Random(0).sample(words.taxa, size)).sorted()


def _sounds(form: str, name: str) -> tuple[str, ...]:
    if name == "pama-nyungan":
        letters = re.findall("|".join([*AUSTRALIAN, "[a-z]"]), form.lower())
        return tuple(AUSTRALIAN.get(letter, letter) for letter in letters)
    # IE-CoR's forms without segments are in spelling.
    return () if name == "iecor" else segment(form, diphthongs=False)


def b_cubed(true: Sequence[Hashable], found: Sequence[Hashable]) -> float:
    """The B-cubed F of two clusterings of the same items."""
    pairs = list(zip(true, found, strict=True))
    both, true_sizes, found_sizes = Counter(pairs), Counter(true), Counter(found)
    recall = sum(both[pair] / true_sizes[pair[0]] for pair in pairs) / len(pairs)
    precision = sum(both[pair] / found_sizes[pair[1]] for pair in pairs) / len(pairs)
    return 2 * precision * recall / (precision + recall)


def sets_of(words: Wordlist) -> list[Hashable]:
    return [(word.concept, word.cognates) for word in words.words]
