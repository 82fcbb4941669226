"""Events on published wordlists whose authors marked the loans. The marks are hidden."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from time import process_time

import retiphy
from benchmarks.harness import data_folder
from retiphy.core.data import Event, Wordlist

# The priors of `contact` were chosen on the first.
DATA_SETS = {
    "contactrees": "contactrees/data-mittellatein-2021-09-30.csv",
    "kessler": "kessler/KSL.qlc",
    "ielex": "ielex/ielex-130421-ag-cc.txt",
    "iecor": "iecor/cldf",
    "seabor": "seabor/cldf",
}
ENOUGH_LOANS = 3
FIGURES = ("Events", "Borne out", "Blamed words marked", "All words marked", "Seconds")


def score(methods: Sequence[str], name: str) -> Iterator[dict[str, object]]:
    words = retiphy.read(data_folder() / DATA_SETS[name])
    assert isinstance(words, Wordlist)
    hidden = replace(words, words=tuple(w._replace(loan=False, donor="") for w in words.words))
    loans = {(word.taxon, word.concept) for word in words.words if word.loan}
    for method in methods:
        start = process_time()
        try:
            events = retiphy.run(method, hidden, threads=1).value.events
        except retiphy.RetiphyError:
            figures: list[object] = ["failed", *[None] * 4]
        else:
            blamed = {(t, concept) for e in events for t in e.recipient for concept in e.words}
            figures = [
                len(events),
                sum(is_borne_out(event, words) for event in events),
                len(blamed & loans) / len(blamed) if blamed else None,
                len(loans) / int(words.recorded().sum()),
                process_time() - start,
            ]
        yield {"Data": name, "Method": method, **dict(zip(FIGURES, figures, strict=True))}


def is_borne_out(event: Event, words: Wordlist) -> bool:
    """Whether, in enough meanings, half of the recipient has marked loans from one parent alone.

    A loan is traced by its set, which that parent must have unmarked and no other parent at all.
    """
    recipient, parents = set(event.recipient), [set(parent.taxa) for parent in event.parents]
    traced = [0] * len(parents)
    for listed in words.by_concept.values():
        loans = [word for word in listed if word.loan and word.taxon in recipient]
        if 2 * len({word.taxon for word in loans}) >= len(recipient):
            sets = {label for word in loans for label in word.cognates}
            native = {w.taxon for w in listed if not w.loan and sets.intersection(w.cognates)}
            sources = [index for index, taxa in enumerate(parents) if taxa & native]
            if len(sources) == 1:
                traced[sources[0]] += 1
    return max(traced) >= ENOUGH_LOANS
