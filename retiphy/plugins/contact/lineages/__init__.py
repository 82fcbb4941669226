"""The tree and the contacts that the cognate sets show. docs/methods/contact.md has the model."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from retiphy import Context, NotApplicable, Tree, Wordlist
from retiphy.plugins.contact.history import Contact, History, most_support
from retiphy.plugins.contact.lineages.summary import LEAST, Summary
from retiphy.plugins.contact.meanings import distances, lacks_unique_words, tables_of
from retiphy.toolkit import ENOUGH_PROBABILITY, Bools, on_edge, rooted
from retiphy.toolkit.contacts import Chains
from retiphy.toolkit.joining import build_tree

# The chains run on while a contact that may be supported has a greater error than this.
SMALL_ERROR = 0.05


def find_history(words: Wordlist, context: Context, effort: float = 1) -> History:
    named = tables_of(words, lacks_unique_words(words))
    if not (tables := list(named.values())):
        raise NotApplicable("it needs cognate sets, and no taxon has any")
    outgroup = [taxon for taxon in context.outgroup if taxon in words.position]
    outgroup *= len(outgroup) < len(words.taxa)
    chains = Chains(
        tables,
        _first_tree(tables, words.taxa, outgroup),
        root_is_known=bool(outgroup),
        effort=effort,
        seed=context.seed,
        threads=context.threads,
    )
    while True:
        summary = Summary(chains.draw(), words.taxa)
        contacts = list(summary.contacts())
        if not (chains.has_budget and any(map(_is_in_doubt, contacts))):
            break
    most = most_support(chains.heat)
    cautious = tuple(_discounted(one, most) for one in contacts if one.support - one.error > LEAST)
    return History(
        summary.tree, cautious, tuple(named), summary.crowd(), chains.heat, chains.detectable_share
    )


def _first_tree(tables: Sequence[Bools], taxa: tuple[str, ...], outgroup: list[str]) -> Tree:
    parent, length = build_tree(distances(tables))
    tree = rooted(Tree(parent, np.maximum(length, 0.002), taxa=taxa), outgroup)
    top = tree.children[tree.root]
    return on_edge(tree, top[0], 0.99) if len(top) > 2 else tree


def _is_in_doubt(contact: Contact) -> bool:
    return contact.error > SMALL_ERROR and contact.support + 2 * contact.error > ENOUGH_PROBABILITY


def _discounted(contact: Contact, most: float) -> Contact:
    """The error counts against a contact."""
    factor = most * (1 - contact.error / contact.support)
    return replace(contact, support=factor * contact.support, reversed=factor * contact.reversed)
