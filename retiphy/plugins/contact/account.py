"""The one account of borrowing in a wordlist: a tree, its contacts, and each word's history."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass, replace
from itertools import compress
from typing import NamedTuple

import numpy as np

from retiphy import Context, Tree, Word, Wordlist
from retiphy.plugins.contact.chains import Chain, find_chains
from retiphy.plugins.contact.history import Contact, History
from retiphy.plugins.contact.lineages import find_history
from retiphy.plugins.contact.origins.branches import Branches
from retiphy.plugins.contact.origins.families import find_families, joined
from retiphy.plugins.contact.origins.fit import Fit
from retiphy.plugins.contact.origins.forms import Forms
from retiphy.plugins.contact.origins.routes import Routes
from retiphy.plugins.contact.origins.search import Search
from retiphy.plugins.contact.origins.verdicts import Verdicts
from retiphy.plugins.contact.origins.vocabulary import Vocabulary
from retiphy.toolkit import counted, lineage, listing, progress

# Languages with at least this much of the likeliest donor's weight are named with it.
NEARLY_AS_LIKELY = 0.5
MOST_DONORS = 5


class Origin(NamedTuple):
    """Where a word is from, if it is a loan."""

    probability: float
    # The part of that which is from outside the list.
    outside: float
    # Likeliest first. Empty where an outside source is likelier than all of them together.
    donors: tuple[str, ...]
    contact: Contact | None


@dataclass(frozen=True, eq=False)
class Account:
    history: History
    chains: list[Chain]
    # For each word of the input, in its order.
    origins: tuple[Origin, ...]


def account(
    words: Wordlist,
    context: Context,
    *,
    donors: Iterable[str] = (),
    known_loans: bool = False,
    effort: float = 1,
) -> Account:
    """With `donors`, only they lend. With `known_loans`, the input's loan marks are evidence."""
    named = [words.taxa[place] for place in words.positions(donors)]
    given = [_bare(word, known_loans) for word in words.words]
    listed = replace(words, words=tuple(given)).sorted()
    if not words.is_coded:
        coded: Wordlist = context.run("cognates", listed)
        listed = replace(coded, words=tuple(_bare(w, known_loans) for w in coded.words)).sorted()
    vocabulary = Vocabulary(listed)
    forms = Forms(vocabulary)
    groups = context.groups if listed.automatic_cognates else {}
    family, share = find_families(vocabulary, forms, groups or words.attributes.get("Family", {}))
    families = [tuple(compress(listed.taxa, family == one)) for one in range(family.max() + 1)]
    if len(families) > 1:
        names = listing([lineage(taxa, context.clades) for taxa in families])
        context.finding(
            f"The list was read as {counted(len(families), 'unrelated group')}: {names}. What "
            "they share is borrowed or chance, and their order in the tree means nothing."
        )
    apart = [_family(listed, taxa, context, effort) for taxa in families]
    history = joined(apart, listed.taxa, vocabulary.meanings)
    lends = np.isin(listed.taxa, named or listed.taxa)
    with progress("tracing the words"):
        fit = Fit(
            Routes(vocabulary.cut(family), Branches(history.tree, family, share), forms, lends)
        )
        verdicts = Verdicts(fit, Search(fit, history).run())
    if fit.routes.splits_cognates and words.is_coded:
        context.note(
            "The coding often parts words that close relatives have alike, so lookalikes in "
            "different sets count as loans only between very distant languages."
        )
    keys = (word if words.is_coded else word._replace(cognates=()) for word in vocabulary.words)
    origins = dict(zip(keys, _origins(verdicts, vocabulary), strict=True))
    judged = replace(history, contacts=verdicts.contacts)
    return Account(judged, find_chains(history), tuple(origins[word] for word in given))


def _bare(word: Word, marked: bool) -> Word:
    """With nothing but what counts as evidence."""
    bare = Word(word.taxon, word.concept, word.form, word.segments, word.cognates)
    return bare._replace(loan=True, donor=word.donor) if marked and word.loan else bare


def _family(words: Wordlist, taxa: tuple[str, ...], context: Context, effort: float) -> History:
    if len(taxa) == 1:
        return History(Tree(np.array([-1]), taxa=taxa, rooted=True), (), (), np.zeros(1))
    return find_history(words.select(taxa), context, effort)


def _origins(verdicts: Verdicts, vocabulary: Vocabulary) -> Iterator[Origin]:
    starts, taxa, weights = (
        column.tolist()
        for column in (verdicts.donors.indptr, verdicts.donors.indices, verdicts.donors.data)
    )
    columns = verdicts.probability.tolist(), verdicts.outside.tolist(), verdicts.event.tolist()
    for word, start, stop, probability, outside, event in zip(
        vocabulary.words, starts, starts[1:], *columns, strict=False
    ):
        ranked = sorted(zip((-w for w in weights[start:stop]), taxa[start:stop], strict=True))
        likely = [taxon for weight, taxon in ranked if weight <= NEARLY_AS_LIKELY * ranked[0][0]]
        donors = tuple(vocabulary.taxa[taxon] for taxon in likely[:MOST_DONORS])
        if word.donor in vocabulary.taxa:
            outside, donors = 0.0, (word.donor,)
        elif 2 * outside > probability:
            donors = ()
        yield Origin(probability, outside, donors, verdicts.contacts[event] if event >= 0 else None)
