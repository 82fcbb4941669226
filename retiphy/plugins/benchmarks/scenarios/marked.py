"""Published lists whose authors marked the loans, and the same lists under several seeds."""

from collections.abc import Callable, Iterator
from dataclasses import replace
from functools import partial
from typing import Any

from retiphy import Scenario, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.answers import hidden
from retiphy.plugins.benchmarks.sources import wordlist

# The words to score, each marked if it counts as a loan, and the facts of the trial.
Key = tuple[list[Word], dict[str, Any]]


def _every_word(words: Wordlist) -> Key:
    return list(words.words), {}


def _contactrees(words: Wordlist) -> Key:
    romance = ("French", "Provencal", "Walloon")
    return [w for w in words.words if w.concept != "I"], {"known": [(("English",), romance)]}


def _sabor(words: Wordlist) -> Key:
    scored = [
        word._replace(loan=word.loan and word.donor.startswith("Spanish"))
        for word in words.words
        if word.taxon != "Spanish"
    ]
    known = [((taxon,), ("Spanish",)) for taxon in words.taxa if taxon != "Spanish"]
    return scored, {"donors": ("Spanish",), "known": known}


def _seabor(words: Wordlist) -> Key:
    sinitic = _group(words, "SubGroup", "Sinitic")
    return [word for word in words.words if word.taxon not in sinitic], {"donors": sinitic}


def _uralic(words: Wordlist) -> Key:
    saami, finnic = _group(words, "Subgroup", "Saami"), _group(words, "Subgroup", "Finnic")
    scored = [
        word
        for word in words.words
        if word.taxon in saami
        and (not word.loan or word.donor in ("Finnic", "Finnish", "Karelian"))
    ]
    komi, ob_ugric = ("Komi-Permyak", "Komi-Zyrian"), ("Sosva Mansi", "Vakh-Vasyugan Khanty")
    return scored, {"by_word": True, "donors": finnic, "known": [(saami, finnic), (ob_ugric, komi)]}


def _andean(words: Wordlist) -> Key:
    quechua = _group(words, "Family", "Quechua")
    return list(words.words), {"known": [(("Jaqaru", "Kawki"), quechua)]}


def _kessler(words: Wordlist) -> Key:
    return list(words.words), {"isolated": ("Hawaiian", "Navajo")}


def _group(words: Wordlist, column: str, name: str) -> tuple[str, ...]:
    return tuple(taxon for taxon in words.taxa if words.attributes[column].get(taxon) == name)


LISTS: dict[str, tuple[str, Callable[[Wordlist], Key]]] = {
    "contactrees": ("Celtic, Germanic and Romance (Neureiter et al. 2022).", _contactrees),
    "sabor": ("Spanish loans in seven languages (Miller and List 2023).", _sabor),
    "seabor": ("South-East Asia, outside Sinitic (List and Forkel 2021).", _seabor),
    "uralic": ("Finnic loans in Saami (UraLex 2.0).", _uralic),
    "andean": ("Quechua, Aymara and Uru-Chipaya (Blum et al. 2023).", _andean),
    "kessler": ("Seven languages, three of them unrelated (Kessler 2001).", _kessler),
    "ielex": ("Indo-European (IELex).", _every_word),
    "iecor": ("Indo-European (IE-CoR 1.1).", _every_word),
}
_REPEATED = "willems2016", "dyen", "japonic", "turkic", "andean"


def scenarios() -> Iterator[Scenario]:
    once = partial(Scenario, scores=("loans", "borne-out"), sets=1, finite=True)
    for name, (summary, _) in LISTS.items():
        yield once(name, summary, make=partial(marked, name))
    for name in ("contactrees", "seabor", "uralic"):
        make = partial(marked, name, coded=False)
        yield once(f"{name}-uncoded", f"As {name}, without cognate sets.", make=make)
    for name in ("sabor", "seabor"):
        make = partial(marked, name, by_word=True)
        yield once(f"{name}-words", f"As {name}, scored word by word.", make=make)
    make = partial(marked, "seabor", coded=False, by_word=True)
    yield once("seabor-words-uncoded", "As seabor-words, without cognate sets.", make=make)
    for name in _REPEATED:
        summary = f"The {name} list, with another seed each time."
        yield Scenario(
            f"seeds-{name}", summary, make=partial(repeated, name), scores=("agreement",), sets=4
        )


def marked(name: str, number: int, seed: int, *, coded: bool = True, **facts: bool) -> Trial:
    words = wordlist(name)
    scored, known = LISTS[name][1](words)
    truth = replace(words, words=tuple(scored))
    return Trial(hidden(words, coded=coded), truth, known | facts | {"marked": words})


def repeated(name: str, number: int, seed: int) -> Trial:
    words = wordlist(name)
    return Trial(hidden(words), words, seed=number)
