"""The `simulate` method: draw a history, evolve words along it, and record them."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from retiphy import Bundle, Context, InputError, Network, Transfer, Tree, Word, Wordlist
from retiphy.plugins.simulation.evolution import Evolution, Vocabulary
from retiphy.plugins.simulation.history import Contact, Family, draw_contacts, yule_family
from retiphy.plugins.simulation.options import SimulateOptions
from retiphy.plugins.simulation.sounds import coin_names

TREES_TRIED = 20


def simulate(_: None, options: SimulateOptions, context: Context) -> Bundle:
    rng = np.random.default_rng(context.seed)
    family, contacts = _draw_history(options, rng)
    evolution = Evolution(family, options, rng)
    vocabularies = evolution.run(contacts)
    names = tuple(coin_names(options.languages, evolution.dice))
    digits = len(str(options.meanings))
    concepts = tuple(f"meaning-{number + 1:0{digits}}" for number in range(options.meanings))
    leaves = family.leaves()
    donors = [" + ".join(sorted(names[leaf] for leaf in leaves[c.donor])) for c in contacts]
    words = [
        word
        for name, vocabulary in zip(names, vocabularies, strict=True)
        for word in _record(name, vocabulary, concepts, donors, options, rng)
    ]
    borrowed = [tuple(concepts[meaning] for meaning in taken) for taken in evolution.borrowed]
    truth = _true_network(family, contacts, names, borrowed, options.meanings)
    return Bundle((Wordlist(tuple(words), concepts, taxa=names).sorted(), truth))


def _draw_history(
    options: SimulateOptions, rng: np.random.Generator
) -> tuple[Family, list[Contact]]:
    shares = options.min_share, options.max_share
    for _ in range(TREES_TRIED):
        family = yule_family(options.languages, rng)
        contacts = draw_contacts(family, options.contacts, options.contact_age, shares, rng)
        if len(contacts) == options.contacts:
            return family, contacts
    raise InputError(
        f"{options.languages} languages leave no room for --contacts {options.contacts} "
        "between lineages that are not close relatives; ask for fewer, or for more languages"
    )


def _record(
    language: str,
    vocabulary: Vocabulary,
    concepts: tuple[str, ...],
    donors: list[str],
    options: SimulateOptions,
    rng: np.random.Generator,
) -> Iterator[Word]:
    coverage = (1 - options.missing) * (0.5 if rng.random() < options.gaps else 1)
    recorded = rng.random(len(concepts)) < coverage
    recorded[0] |= not recorded.any()
    for meaning in np.flatnonzero(recorded).tolist():
        distinct = {lexeme.cognate_set: lexeme for lexeme in vocabulary[meaning]}
        for number, form, contact in distinct.values():
            loan = (False, "") if contact is None else (True, donors[contact])
            yield Word(language, concepts[meaning], form, tuple(form), (str(number),), *loan)


def _true_network(
    family: Family,
    contacts: list[Contact],
    names: tuple[str, ...],
    borrowed: list[tuple[str, ...]],
    meanings: int,
) -> Network:
    duration = np.append(family.age[family.parent[:-1]] - family.age[:-1], np.nan)
    transfers = [
        Transfer(
            contact.recipient,
            contact.donor,
            len(words) / meanings,
            (contact.age - family.age[contact.recipient]) / duration[contact.recipient],
            (contact.age - family.age[contact.donor]) / duration[contact.donor],
            words=words,
            details={"age": contact.age},
        )
        for contact, words in zip(contacts, borrowed, strict=True)
    ]
    tree = Tree(family.parent, duration, rooted=True, taxa=names)
    return replace(Network.from_tree(tree, transfers), dated=True)
