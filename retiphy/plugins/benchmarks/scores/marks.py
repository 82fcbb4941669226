"""Events on a real list, against its loan marks and the contacts that are beyond doubt.

The trial's facts may hold "known", pairs of recipient and donor, and "isolated", the taxa that had
no contact with any other. Its "marked" is the whole list, where the truth is only a part.
"""

from collections.abc import Iterator, Sequence

from retiphy import Event, Network, Trial, Wordlist
from retiphy.plugins.benchmarks.answers import part

ENOUGH_LOANS = 3


def measure(network: Network, trial: Trial) -> Iterator[dict[str, float | None]]:
    words = trial.facts.get("marked") or part(trial.truth, Wordlist)
    events, known = network.events, trial.facts.get("known", ())
    isolated = set(trial.facts.get("isolated", ()))
    loans = {(word.taxon, word.concept) for word in words.words if word.loan}
    blamed = {(t, concept) for e in events for t in e.recipient for concept in e.words}
    found = [any(_tells_of(event, *contact) for event in events) for contact in known]
    impossible = sum(bool(isolated & {*e.recipient, *e.parents[-1].taxa}) for e in events)
    yield {
        "events": len(events),
        "borne out": sum(is_borne_out(event, words) for event in events),
        "known found": sum(found) / len(found) if found else None,
        "impossible": impossible if isolated else None,
        "blamed marked": len(blamed & loans) / len(blamed) if blamed else None,
        "all marked": len(loans) / int(words.recorded().sum()) if blamed else None,
    }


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


def _tells_of(event: Event, recipient: Sequence[str], donor: Sequence[str]) -> bool:
    """Any part of a group will do, as long as most of the reported lineage lies within it."""

    def within(taxa: Sequence[str], group: Sequence[str]) -> bool:
        return 2 * len(set(taxa) & set(group)) >= max(1, len(taxa))

    parents = [event.donor] if event.donor else event.parents
    return within(event.recipient, recipient) and any(within(p.taxa, donor) for p in parents)
