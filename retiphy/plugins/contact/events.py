"""The `contact` method: the account's contacts as the events of a network."""

from dataclasses import replace

import numpy as np

from retiphy import CharacterMatrix, Context, Event, Network, Parent, Transfer, Word, Wordlist
from retiphy.plugins.contact import ContactOptions
from retiphy.plugins.contact.account import account
from retiphy.plugins.contact.chains import Chain
from retiphy.plugins.contact.history import OUTSIDE, Contact, History
from retiphy.plugins.contact.meanings import lacks_unique_words
from retiphy.toolkit import counted, lineage

DESCRIPTION = (
    "Each meaning was a character whose states are its cognate sets, with its own rate and an "
    "estimated chance of parallel innovation. Dated trees with contacts were sampled by four "
    "reversible-jump Markov chains, under a Yule prior and a relaxed clock. A contact's support "
    "from the sets is its posterior probability less its standard error between the chains. Word "
    "forms, where given, were weighed against those of other meanings."
)
STRENGTHS = ((0.99, "decisive"), (0.9, "strong"), (0.7, "moderate"), (0, "weak"))
# The odds that settle a direction.
CLEAR_DIRECTION = 10
LARGE_ERROR = 0.15


def contact(data: Wordlist | CharacterMatrix, options: ContactOptions, context: Context) -> Network:
    found = account(_words(data, options.forms), context, effort=options.effort)
    history, chains = found.history, found.chains
    likely = [
        one
        for one in sorted(history.contacts, key=lambda one: -one.support)
        if one.support > options.min_support
        and not any(chain.absorbs(one, history.tree) for chain in chains)
    ]
    transfers = [_transfer(one, history) for one in likely[: options.max_events]]
    network = _network(history, transfers)
    details: dict[str, object] = {
        "chains": [chain.to_dict(history.tree) for chain in chains],
        "heat": round(history.heat, 2),
    }
    if isinstance(data, Wordlist) and lacks_unique_words(data):
        context.note(
            "No set has just one word, so contact reads each gap as a word without cognates."
        )
    if any(one.error > LARGE_ERROR for one in likely):
        context.note("The chains of contact disagree on some event; --effort 3 runs them longer.")
    if len(likely) > options.max_events:
        context.note(
            f"--max-events leaves out {counted(len(likely) - options.max_events, 'contact')}."
        )
    if unclear := sum(not event.directed for event in network.events):
        context.note(
            f"The direction of {counted(unclear, 'contact')} cannot be told from these data."
        )
    for chain in chains:
        context.finding(_told(chain, history, context))
    if likely and not transfers:
        context.not_testable("--max-events is 0")
    elif not likely and not chains:
        details["detectable_share"] = _power(history, context)
    context.describe(DESCRIPTION)
    return replace(network, details=details)


def _words(data: Wordlist | CharacterMatrix, forms: bool) -> Wordlist:
    if isinstance(data, Wordlist):
        if forms or not data.is_coded:
            return data
        return replace(data, words=tuple(w._replace(form="", segments=()) for w in data.words))
    words = []
    for group, meaning in enumerate(data.groups):
        for taxon, states in zip(data.taxa, data.states[:, data.group_of == group], strict=True):
            # A taxon that is known to lack every set has a word of its own.
            own = [f"of {taxon}"] * bool((states == 0).all())
            sets = list(map(str, np.flatnonzero(states == 1))) or own
            words += [Word(taxon, meaning, cognates=(label,)) for label in sets]
    return Wordlist(tuple(words), taxa=data.taxa)


def _transfer(contact: Contact, history: History) -> Transfer:
    # A meaning that says nothing has the share as its chance. A weak contact names its best words.
    telling = min(max(0.5, contact.share + 0.1), 0.9 * contact.carried.max())
    likeliest = np.argsort(-contact.carried.round(6), kind="stable")
    low, high = contact.interval
    return Transfer(
        contact.recipient,
        contact.donor,
        round(contact.share, 4),
        support=round(contact.support, 4),
        words=tuple(history.meanings[k] for k in likeliest if contact.carried[k] > telling),
        details={
            "support_reversed": round(contact.reversed, 2),
            "support_error": round(contact.error, 3),
        },
        interval=(round(low, 3), round(high, 3)),
        directed=bool(contact.support >= (1 + CLEAR_DIRECTION) * contact.reversed),
        strength=next(word for least, word in STRENGTHS if contact.support >= least),
    )


def _network(history: History, transfers: list[Transfer]) -> Network:
    """A donor outside the list has no taxa, and no edge in the graph."""
    tree = history.tree
    network = Network.from_tree(tree, [one for one in transfers if one.donor != OUTSIDE])
    inside = iter(network.events)

    def from_outside(transfer: Transfer) -> Event:
        (event,) = Network.from_tree(tree, [replace(transfer, donor=transfer.recipient)]).events
        return replace(event, parents=(event.parents[0], Parent((), transfer.share)), node=None)

    events = [from_outside(one) if one.donor == OUTSIDE else next(inside) for one in transfers]
    return replace(network, events=tuple(events))


def _told(chain: Chain, history: History, context: Context) -> str:
    tree, link = history.tree, chain.links[0]
    ends = (
        lineage(tree.names(tree.clusters[node]), context.clades)
        for node in (link.recipient, link.donor)
    )
    return (
        f"A dialect chain: words pass between many close relatives within "
        f"{lineage(tree.names(tree.clusters[chain.node]), context.clades)}, so no tree fits "
        "there. Its strongest link "
        f"joins {' and '.join(ends)}."
    )


def _power(history: History, context: Context) -> float | None:
    share = history.detectable_share()
    if share is None:
        context.not_testable(
            "even a contact that replaced half of the words would have been missed"
        )
    else:
        context.finding(
            f"A recent contact between two typical languages would have been seen from about "
            f"{share:.0%} of the meanings. Older and closer ones must be larger."
        )
    return share
