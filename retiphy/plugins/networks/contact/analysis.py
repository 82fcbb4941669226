"""The `contact` method: from the input to a network of the contacts that are likelier than not."""

from dataclasses import replace
from functools import partial

import numpy as np

from retiphy import CharacterMatrix, Context, Network, NotApplicable, Transfer, Tree, Wordlist
from retiphy.plugins.networks.contact import ContactOptions
from retiphy.plugins.networks.contact.forms import likeness_of
from retiphy.plugins.networks.contact.meanings import distances, lacks_unique_words, tables_of
from retiphy.plugins.networks.contact.sampling import sample
from retiphy.plugins.networks.contact.summary import Finding, Summary
from retiphy.plugins.networks.contact.tangles import untangled
from retiphy.plugins.networks.contact.walker import Start
from retiphy.toolkit import Bools, counted
from retiphy.toolkit.joining import build_tree
from retiphy.toolkit.rooting import on_edge, rooted

STRENGTHS = ((0.99, "decisive"), (0.9, "strong"), (0.7, "moderate"), (0, "weak"))
# The odds that settle a direction.
CLEAR_DIRECTION = 10
# Chains have not settled if they are this far apart on a contact's probability.
DISAGREEMENT = 0.7
# Among fewer languages, uneven rates pass for contact.
FEWEST_TAXA = 4
# With fewer meanings that group languages, not even the plainest contact is found.
FEWEST_MEANINGS = 10


def contact(data: Wordlist | CharacterMatrix, options: ContactOptions, context: Context) -> Network:
    if len(data.taxa) < 2:
        raise NotApplicable("it needs at least two taxa")
    named = tables_of(data, options.forms)
    if not (tables := list(named.values())):
        raise NotApplicable("it needs cognate sets, and no taxon has any")
    outgroup = [name for name in context.outgroup if name in data.position]
    tree = _first_tree(tables, data.taxa, outgroup)
    start = Start(tree, 0 < len(outgroup) < len(data.taxa), options.max_events)
    words = data if options.forms and isinstance(data, Wordlist) and data.has_forms else None
    likeness = partial(likeness_of, words, tuple(named), context=context)
    model, chains = sample(tables, start, likeness, options.effort, context)
    samples = [drawn for chain in chains for drawn in chain]
    summary = Summary(samples, data.taxa)
    findings = sorted(summary.findings(options.min_support), key=lambda found: -found.support)
    findings = untangled(findings, summary.tree, context)
    findings = [found for found in findings if found.support > options.min_support]
    if len(data.taxa) < FEWEST_TAXA:
        findings = []
    by_chain = [found.seen.reshape(len(chains), -1).mean(axis=1) for found in findings]
    details = {
        "model": "lingering" if model.lingering else "replacing",
        "settled": all(np.ptp(supports) < DISAGREEMENT for supports in by_chain),
    }
    transfers = [_transfer(found, summary, tuple(named)) for found in findings]
    network = replace(Network.from_tree(summary.tree, transfers), details=details)
    is_full = np.median([len(drawn.contacts) for drawn in samples]) >= options.max_events
    _remark(network, data, bool(is_full), context)
    if not network.events and (reason := _powerless(tables, options, bool(is_full))):
        context.not_testable(reason)
    return network


def _powerless(tables: list[Bools], options: ContactOptions, is_full: bool) -> str | None:
    if is_full:
        return f"--max-events is {options.max_events}"
    telling = 0
    for table in tables:
        holders = table[1:].sum(axis=1)
        telling += bool(((holders > 1) & (holders < table.any(axis=0).sum())).any())
    if telling < FEWEST_MEANINGS:
        return f"only {counted(telling, 'meaning')} set some languages apart from the others"
    return None


def _remark(
    network: Network, data: Wordlist | CharacterMatrix, is_full: bool, context: Context
) -> None:
    if isinstance(data, Wordlist) and lacks_unique_words(data):
        context.note(
            "No set has just one word, so contact reads each gap as a word without cognates."
        )
    if is_full:
        context.note("The histories had as many contacts as --max-events allows.")
    if not network.details["settled"]:
        context.note("The chains of contact disagree on some event; --effort 3 runs them longer.")
    if unclear := sum(not event.directed for event in network.events):
        context.note(
            f"The direction of {counted(unclear, 'contact')} cannot be told from these data."
        )


def _first_tree(tables: list[Bools], taxa: tuple[str, ...], outgroup: list[str]) -> Tree:
    parent, length = build_tree(distances(tables))
    tree = rooted(Tree(parent, np.maximum(length, 0.002), taxa=taxa), outgroup)
    top = tree.children[tree.root]
    return on_edge(tree, top[0], 0.99) if len(top) > 2 else tree


def _transfer(found: Finding, summary: Summary, concepts: tuple[str, ...]) -> Transfer:
    support, ends = found.support, [found.recipient, found.donor]
    low, share, high = np.quantile(found.shares, [0.025, 0.5, 0.975]).tolist()
    lower, upper = summary.ages[ends], summary.ages[summary.tree.parent[ends]]
    recipient_at, donor_at = np.clip((found.age - lower) / (upper - lower), 0.05, 0.95).tolist()
    # A meaning that says nothing has the share as its chance.
    telling = max(0.5, share + 0.1)
    likeliest = np.argsort(-found.carried, kind="stable")
    return Transfer(
        found.recipient,
        found.donor,
        share,
        recipient_at,
        donor_at,
        support=support,
        words=tuple(concepts[k] for k in likeliest if found.carried[k] > telling),
        details={"support_reversed": round(found.reversed, 2)},
        interval=(round(low, 3), round(high, 3)),
        directed=bool(support >= CLEAR_DIRECTION * found.reversed),
        strength=next(word for least, word in STRENGTHS if support >= least),
    )
