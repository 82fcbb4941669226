"""Contacts that the cognate sets show: lineages that fit two places in the tree better than one."""

from collections.abc import Iterable

from retiphy import CharacterMatrix, Wordlist
from retiphy.plugins.contact.history import History
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.search import Search


def find_history(
    data: Wordlist | CharacterMatrix, outgroup: Iterable[str] = (), threads: int = 1
) -> History:
    search = Search(Meanings.of(data), list(outgroup))
    search.run()
    return History(
        search.fit.tree, tuple(one.contact for one in search.found), search.meanings.names
    )
