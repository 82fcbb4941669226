"""Contact inferred from the posterior over dated histories, each event with its probability."""

from dataclasses import dataclass

import numpy as np

from retiphy import CharacterMatrix, Data, Method, Network, Wordlist, hookimpl, option
from retiphy.toolkit import needs_cognates
from retiphy.toolkit.words.kinship import FAMILY_SHARE, kinship

MOST_TAXA = 1500


@dataclass(frozen=True)
class ContactOptions:
    min_support: float = option(
        0.5, "Report the contacts whose probability is above this.", min=0.05, max=1
    )
    max_events: int = option(60, "The most contacts that a history may have.", min=0, max=500)
    forms: bool = option(True, "Use the words' forms as evidence, where there are any.")
    effort: float = option(1.0, "Multiplies the length of the chains.", min=0.01, max=1000)


def _objection(data: Data) -> str | None:
    if len(data.taxa) > MOST_TAXA:
        return f"it takes at most {MOST_TAXA:,} taxa; choose some with --taxa"
    if isinstance(data, CharacterMatrix) and not (
        data.is_binary and 1 < len(data.groups) < data.size
    ):
        return "it needs cognate sets, or binary characters grouped by meaning"
    if isinstance(data, Wordlist) and data.automatic_cognates and _all_strangers(data):
        return "no two languages look related, so there is no tree to depart from; try loans"
    return needs_cognates(data)


def _all_strangers(words: Wordlist) -> bool:
    """Among unrelated languages, loans from one donor would pass for their family tree."""
    return words.is_coded and bool(np.triu(kinship(words), 1).max() < FAMILY_SHARE)


def _memory(data: Wordlist | CharacterMatrix, options: ContactOptions) -> float:
    """Four chains' messages, the likeness of forms, and the comparison of the sampled contacts."""
    taxa, contacts = len(data.taxa), options.max_events
    sets = data.size if isinstance(data, CharacterMatrix) else len(data.words) / taxa**0.35
    messages = 140 * (taxa + contacts) * (sets + 3 * data.units)
    return messages + min(4e8, 4 * taxa**2 * data.units) + 1e7 * min(contacts, taxa / 5)


@hookimpl
def retiphy_methods() -> list[Method]:
    return [
        Method(
            "contact",
            "A network of contacts, each with its probability, share and words.",
            takes=(Wordlist, CharacterMatrix),
            gives=Network,
            run="retiphy.plugins.networks.contact.analysis:contact",
            options=ContactOptions,
            citation="Felsenstein (1981), Journal of Molecular Evolution 17: 368-376; "
            "Green (1995), Biometrika 82: 711-732",
            requires=_objection,
            memory=_memory,
            compare_up_to=700,
            calibrated=True,
        )
    ]
