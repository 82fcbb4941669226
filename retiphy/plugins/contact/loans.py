"""The `loans` method: the account's words as a table."""

from collections import Counter

from retiphy import Context, Table, Tree, Wordlist
from retiphy.plugins.contact import LoanOptions
from retiphy.plugins.contact.account import Origin, account
from retiphy.plugins.contact.history import OUTSIDE
from retiphy.toolkit import counted, lineage, listing

LIKELY = 0.5


def loans(words: Wordlist, options: LoanOptions, context: Context) -> Table:
    found = account(words, context, donors=options.donor, known_loans=options.known_loans)
    events = {
        contact: _name(contact.recipient, contact.donor, found.history.tree, context)
        for contact in found.history.contacts
    }
    rows = tuple(
        {
            "taxon": word.taxon,
            "concept": word.concept,
            "form": word.form or "".join(word.segments),
            "probability": round(origin.probability, 6),
            "donor": list(origin.donors),
            "outside": round(origin.outside, 6),
            "event": events[origin.contact] if origin.contact else "",
        }
        for word, origin in zip(words.words, found.origins, strict=True)
    )
    if not words.has_forms:
        context.note("Without forms, only a loan that is coded in its source's set can be traced.")
    if options.known_loans:
        marked = counted(sum(word.loan for word in words.words), "loan")
        context.note(f"The input marks {marked}, which were taken as certain.")
    context.finding(_summary(words, found.origins))
    return Table(rows, taxa=words.taxa)


def _name(recipient: int, donor: int, tree: Tree, context: Context) -> str:
    if donor == OUTSIDE:
        return (
            f"{lineage(tree.names(tree.clusters[recipient]), context.clades)} from outside the list"
        )
    ends = (lineage(tree.names(tree.clusters[node]), context.clades) for node in (recipient, donor))
    return " from ".join(ends)


def _summary(words: Wordlist, origins: tuple[Origin, ...]) -> str:
    pairs = zip(words.words, origins, strict=True)
    likely = Counter(sorted(word.taxon for word, origin in pairs if origin.probability >= LIKELY))
    if not likely:
        return "No word is more likely borrowed than not."
    leaders = listing([f"{taxon} ({count:,})" for taxon, count in likely.most_common(3)])
    return f"More likely borrowed than not: {counted(likely.total(), 'word')}, most in {leaders}."
