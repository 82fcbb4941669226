"""Table 1 of Willems et al. (2016), and beside it the rate of false alarms.

Run it as `python -m benchmarks.english_loans`.
"""

from collections import Counter
from dataclasses import replace
from pathlib import Path
from typing import Any

import retiphy
from benchmarks.harness import data_folder
from retiphy import Tree, Word, Wordlist
from retiphy.core.data.newick import parse_newick as parse

# The usual classification, written by a model and resolved into forks.
INDO_IRANIAN = (
    "((((Assamese,Oriya),((Bihari,Magahi),Urdu)),Marathi),"
    "((Persian,Tadzik),((Ossetic,Iron_Ossetic),Digor_Ossetic)))"
)
SLAVIC = (
    "(((Old_Church_Slavonic,(Bulgarian,Macedonian)),((Serbian,Serbocroatian_P),Slovenian)),"
    "((Russian,(Belarusian,Ukrainian)),((Polish,(Sorbian_Lower,Sorbian_Upper)),(Czech,Slovak))))"
)
CELTIC = "((Old_Irish,Irish_B),(Welsh_N,(Cornish,(Breton_St,Middle_Breton))))"
ITALIC = "(Latin,(Rumanian_List,(Italian,(French,(Catalan,(Spanish,(Portuguese_St,Brazilian)))))))"
NORSE = (
    "((Old_Norse,(Icelandic_St,Faroese)),((Old_Swedish,(Gutnish_Lau,(Swedish,Övdalian))),"
    "((Danish,Danish_Fjolde),(Norwegian,Stavangersk))))"
)
ANGLO_FRISIAN = "((English,Frisian),(German,Dutch_List))"
ENGLISH_APART = "(English,(German,(Frisian,Dutch_List)))"
ARMENIAN = ("Armenian_Mod", "Classical_Armenian")

# Names in the two sources that differ from the tree's by more than their case.
SPELLINGS = {
    "armenian_eastern": "Armenian_Mod",
    "breton": "Breton_St",
    "dutch": "Dutch_List",
    "elfdalian": "Övdalian",
    "greek": "Greek_Mod",
    "icelandic": "Icelandic_St",
    "irish": "Irish_B",
    "middle_cornish": "Cornish",
    "norwegian_riksmal": "Norwegian",
    "ossetic_digor": "Digor_Ossetic",
    "ossetic_iron": "Iron_Ossetic",
    "ovdalian": "Övdalian",
    "portuguese": "Portuguese_St",
    "serbo-croatian": "Serbian",
}


def family_tree(west_germanic: str = ANGLO_FRISIAN) -> Tree:
    western = f"({CELTIC},({ITALIC},({west_germanic},{NORSE})))"
    southern = f"((Ancient_Greek,Greek_Mod),({','.join(ARMENIAN)}))"
    tree = next(parse(f"(Albanian_T,({southern},({INDO_IRANIAN},({SLAVIC},{western}))));"))
    assert isinstance(tree, Tree)
    return replace(tree, rooted=True)


NAMES = {name.lower(): name for name in family_tree().taxa} | SPELLINGS


def suspected_loans(data: Path, distance: str) -> Wordlist:
    """The paper's 28 cognate sets: in spelling for levenshtein, and in IPA for sca."""
    words = []
    for path in sorted((data / "willems2016/words_IELex_lexeme_data").glob("*.txt")):
        if len(path.suffixes) == 1:
            for line in filter(str.strip, path.read_text(encoding="utf-8-sig").splitlines()):
                taxon, spelling, sounds = line.replace(",", "").split()[:3]
                form = sounds if distance == "sca" else spelling.removeprefix("to_")
                words.append(Word(NAMES[taxon.rstrip("2").lower()], path.stem, form, (), ("1",)))
    return Wordlist(tuple(words))


def ielex(data: Path) -> Wordlist:
    """The source of those sets, in IPA, for nearly the same languages."""
    words = retiphy.read(data / "ielex-ipa/ielex.tsv.uniform").words
    return Wordlist(tuple(word._replace(taxon=NAMES[word.taxon.lower()]) for word in words))


def inherited(data: Path) -> Wordlist:
    """The concepts whose English word has cognates, and is neither marked nor suspected a loan."""
    marked = retiphy.read(data / "ielex/ielex-130421-ag-cc.txt").words
    doubtful = {word.concept for word in marked if word.taxon == "English" and word.loan}
    doubtful.update(suspected_loans(data, "sca").concepts)
    words = ielex(data)
    holders = Counter(key for key, _ in {(word.cognates, word.taxon) for word in words.words})
    english = [word for word in words.words if word.taxon == "English"]
    kept = {word.concept for word in english if holders[word.cognates] > 1} - doubtful
    return words.select_concepts(sorted(kept))


def flagged(words: Wordlist, tree: Tree, **options: Any) -> set[str]:
    """The concepts with a transfer into English itself, not into one of its ancestors."""
    network = retiphy.run(
        "word-borrowing", words, backbone=tree, min_coverage=0, max_edges=10**6, **options
    ).value
    return {
        word for event in network.events if event.recipient == ("English",) for word in event.words
    }


def main() -> None:
    data = data_folder()
    native = inherited(data)
    usual, inferred = family_tree(), retiphy.run("nj", ielex(data), outgroup=ARMENIAN).value
    rows: list[tuple[str, Tree, dict[str, Any]]] = [
        ("Usual tree", usual, {}),
        ("English outside Frisian, Dutch and German", family_tree(ENGLISH_APART), {}),
        ("NJ tree of IELex", inferred, {}),
        ("Usual tree, `--loss-cost 0`", usual, {"loss_cost": 0}),
        ("Usual tree, `--loss-cost 0.6`", usual, {"loss_cost": 0.6}),
        ("Usual tree, `--collapse 0.1`", usual, {"collapse": 0.1}),
    ]
    print(f"| | Of 28 suspected, then of {len(native.concepts)} inherited: levenshtein, sca |")
    for name, tree, options in rows:
        cells = []
        for distance in ("levenshtein", "sca"):
            found = flagged(suspected_loans(data, distance), tree, distance=distance, **options)
            false = flagged(native, tree, distance=distance, **options)
            cells += [len(found), f"{len(false)} ({len(false) / len(native.concepts):.0%})"]
        print(f"| {name} |", *(f"{cell} |" for cell in cells))
    for distance in ("levenshtein", "sca"):
        words = suspected_loans(data, distance)
        missed = set(words.concepts) - flagged(words, usual, distance=distance)
        print(f"Missed with {distance}:", *sorted(missed))


if __name__ == "__main__":
    main()
