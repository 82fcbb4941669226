"""Putting loans into a sample of one real family, or of two that are joined by their concepts."""

import csv
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from random import Random

import numpy as np

from retiphy import Bundle, Event, Parent, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.answers import hidden, with_events
from retiphy.plugins.benchmarks.sounds import sound_class
from retiphy.plugins.benchmarks.sources import path_of, wordlist
from retiphy.toolkit.words.kinship import kinship


@dataclass(frozen=True)
class Planting:
    languages: int = 24
    contacts: int = 3
    # A recipient is a language and its nearest relatives, up to this many in all.
    most_recipients: int = 3
    # The range of the share of concepts that a contact touches.
    shares: tuple[float, float] = (0.1, 0.3)
    # The chance that each language of the recipient still has a given loan.
    kept: float = 0.85
    # The chance that a sound shifts within its class, though the borrower has it.
    shifted: float = 0.1


PLANTING = Planting()


def planted(families: Sequence[str], number: int, seed: int, *, coded: bool = True) -> Trial:
    """A loan is coded in its source's set in even data sets, and in one of its own in odd ones."""
    random = Random(f"{seed} {number}")
    size = PLANTING.languages // len(families)
    words = joined({name: _sample(_by_concepticon(name), size, random) for name in families})
    words, events = plant(words, random, own_sets=number % 2 == 1)
    truth = Bundle((words, with_events(words.taxa, events)))
    return Trial(hidden(words, coded=coded), truth, {"no_tree": True})


def joined(lists: dict[str, Wordlist]) -> Wordlist:
    """On the concepts that all have, with no set in common. Each list's name is its family."""
    shared = set.intersection(*(set(words.concepts) for words in lists.values()))
    words = tuple(
        Word(w.taxon, w.concept, w.form, w.segments, tuple(f"{name}-{c}" for c in w.cognates))
        for name, listed in lists.items()
        for w in listed.words
        if w.concept in shared
    )
    family = {taxon: name for name, listed in lists.items() for taxon in listed.taxa}
    return Wordlist(words, attributes={"Family": family}).sorted()


def plant(words: Wordlist, random: Random, *, own_sets: bool) -> tuple[Wordlist, list[Event]]:
    """Loans replace the recipient's words, where those are not already in the donor's set."""
    cells: dict[tuple[str, str], list[Word]] = {}
    sounds: dict[str, Counter[str]] = {taxon: Counter() for taxon in words.taxa}
    for word in words.words:
        # A form written in the donor's spelling would give a loan away.
        plain = word._replace(form="".join(word.segments))
        cells.setdefault((word.taxon, word.concept), []).append(plain)
        sounds[word.taxon].update(word.segments)
    events: list[Event] = []
    for recipient, donor in _contacts(words, random):
        offered = [
            source
            for concept in words.concepts
            for source in cells.get((donor, concept), [])[:1]
            if source.cognates and source.segments
            if not any(
                set(source.cognates) & set(word.cognates)
                for taxon in recipient
                for word in cells.get((taxon, concept), [])
            )
        ]
        wanted = round(random.uniform(*PLANTING.shares) * len(words.concepts))
        taken = random.sample(offered, min(wanted, len(offered)))
        for source in taken:
            sets = (f"planted-{len(events)}",) if own_sets else source.cognates
            for taxon in (taxon for taxon in recipient if random.random() < PLANTING.kept):
                segments = _adapted(source.segments, sounds[taxon], random)
                loan = Word(taxon, source.concept, "".join(segments), segments, sets, True, donor)
                cells[taxon, source.concept] = [loan]
        if taken:
            concepts = tuple(sorted(source.concept for source in taken))
            events.append(Event(recipient, (Parent((donor,)),), words=concepts))
    return _renumbered(words, [word for cell in cells.values() for word in cell]), events


def _contacts(words: Wordlist, random: Random) -> Iterator[tuple[tuple[str, ...], str]]:
    """No language takes part twice. A donor is of the other family, or among the remoter half."""
    close, family = kinship(words), words.attributes["Family"]
    free = list(words.taxa)
    for _ in range(PLANTING.contacts):
        first = random.choice(free)
        order = np.argsort(-close[words.position[first]], kind="stable")
        others = [words.taxa[place] for place in order if words.taxa[place] != first]
        nearest = others[: random.randrange(PLANTING.most_recipients)]
        recipient = (first, *(t for t in nearest if t in free and family[t] == family[first]))
        remote = [t for t in others if family[t] != family[first]] or others[len(others) // 2 :]
        if donors := [taxon for taxon in remote if taxon in free and taxon not in recipient]:
            donor = random.choice(donors)
            free = [taxon for taxon in free if taxon not in (*recipient, donor)]
            yield recipient, donor


def _adapted(segments: Sequence[str], native: Counter[str], random: Random) -> tuple[str, ...]:
    """A sound that the borrower lacks becomes one of its own in the same class, or is dropped."""
    adapted = []
    for sound in segments:
        if sound in native and random.random() >= PLANTING.shifted:
            adapted.append(sound)
            continue
        for model in ("sca", "dolgo"):
            wanted = sound_class(sound, model)
            if alike := [own for own in native if sound_class(own, model) == wanted]:
                adapted += random.choices(alike, [native[own] for own in alike])
                break
    return tuple(adapted or segments)


def _renumbered(like: Wordlist, words: list[Word]) -> Wordlist:
    """The names of the sets must not tell a loan, or its family."""
    number: dict[tuple[str, str], str] = {}
    renamed = tuple(
        word._replace(
            cognates=tuple(
                number.setdefault((word.concept, label), str(len(number) + 1))
                for label in word.cognates
            )
        )
        for word in sorted(words)
    )
    return replace(like, words=renamed).sorted()


def _sample(words: Wordlist, size: int, random: Random) -> Wordlist:
    """Of the languages that have at least three quarters of the concepts."""
    return words.select(random.sample(sorted(set(words.taxa) - words.sparse_taxa(75)), size))


def _by_concepticon(name: str) -> Wordlist:
    """Each gloss stands for the first concept that has it."""
    words = wordlist(name)
    with (path_of(name) / "parameters.csv").open(encoding="utf-8", newline="") as stream:
        named = {row["Concepticon_Gloss"]: row["Name"] for row in [*csv.DictReader(stream)][::-1]}
    gloss = {concept: standard for standard, concept in named.items() if standard}
    return Wordlist(
        tuple(w._replace(concept=gloss[w.concept]) for w in words.words if w.concept in gloss)
    )
