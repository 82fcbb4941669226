"""Contacts that the cognate sets show: lineages that fit two places in the tree better than one."""

from collections.abc import Iterable
from dataclasses import replace
from functools import partial

from retiphy import CharacterMatrix, NotApplicable, Wordlist
from retiphy.plugins.contact.history import History
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.power import detectable_share
from retiphy.plugins.contact.placement.search import Search
from retiphy.plugins.contact.placement.topology import clade_support


def find_history(
    data: Wordlist | CharacterMatrix, outgroup: Iterable[str] = (), effort: float = 1
) -> History:
    meanings = Meanings.of(data)
    if not meanings.names:
        raise NotApplicable("it needs cognate sets, and no taxon has any")
    search = Search(meanings, list(outgroup))
    is_complete = search.run(effort)
    return History(
        replace(search.fit.tree, support=clade_support(search.fit)),
        tuple(one.contact for one in search.found),
        meanings.names,
        is_complete,
        partial(detectable_share, search),
    )
