"""Who borrowed from whom: one account, with its events (`contact`) and its words (`loans`)."""

from dataclasses import dataclass

from retiphy import CharacterMatrix, Data, Method, Network, Table, Wordlist, hookimpl, option
from retiphy.toolkit import parts_of

MOST_TAXA = 1500


@dataclass(frozen=True)
class ContactOptions:
    min_support: float = option(
        0.5, "Report the contacts whose probability is above this.", min=0.05, max=1
    )
    max_events: int = option(60, "The most contacts to report.", min=0, max=500)
    forms: bool = option(True, "Use the words' forms as evidence, where there are any.")
    effort: float = option(1.0, "Multiplies the length of the Markov chains.", min=0.01, max=1000)


@dataclass(frozen=True)
class LoanOptions:
    donor: tuple[str, ...] = option((), "Look only for loans from these languages.")
    known_loans: bool = option(False, "Take the input's loan marks and donors as evidence.")


def _objection(data: Data) -> str | None:
    if len(data.taxa) < 2:
        return "it needs at least two taxa"
    if len(data.taxa) > MOST_TAXA:
        return f"it takes at most {MOST_TAXA:,} taxa; choose some with --taxa"
    if isinstance(data, CharacterMatrix) and not (
        data.is_binary and 1 < len(data.groups) < data.size
    ):
        return "it needs cognate sets, or binary characters grouped by meaning"
    if isinstance(data, Wordlist) and not (data.is_coded or data.has_forms):
        return "it needs forms or cognate sets"
    return None


def _is_about_words(data: Data) -> bool:
    return any(
        isinstance(part, Wordlist) or (isinstance(part, CharacterMatrix) and part.is_binary)
        for part in parts_of(data)
    )


def _memory(data: Wordlist | CharacterMatrix, _: object) -> float:
    """The messages of four chains, each pair of branches, and each pair of a meaning's words."""
    taxa = len(data.taxa)
    if isinstance(data, CharacterMatrix):
        sets, pairs = float(data.size), float(taxa**2 * len(data.groups))
    else:
        sets, pairs = len(data.words) / taxa**0.35, len(data.words) ** 2 / len(data.concepts)
    return 330 * taxa * sets + 800 * taxa**2 + 170 * pairs


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "contact",
            "A network of contacts, each with its probability, share and words.",
            takes=(Wordlist, CharacterMatrix),
            gives=Network,
            run="retiphy.plugins.contact.events:contact",
            options=ContactOptions,
            description="Contacts were inferred from the posterior of dated trees with transfers.",
            citation="Green PJ (1995). Reversible jump Markov chain Monte Carlo computation and "
            "Bayesian model determination. Biometrika 82: 711-732",
            requires=_objection,
            memory=_memory,
            compare_up_to=700,
            compare_if=_is_about_words,
            calibrated=True,
        ),
        Method(
            "loans",
            "For every word, the probability that it is borrowed, and its likeliest donor.",
            takes=Wordlist,
            gives=Table,
            run="retiphy.plugins.contact.loans:loans",
            options=LoanOptions,
            description="Loans were inferred from the history of each cognate set on a tree, "
            "with the likeness of words set against that of other meanings.",
            requires=_objection,
            memory=_memory,
            compare_up_to=0,
        ),
    ]
