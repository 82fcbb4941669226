"""Histories from `simulate`."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

import retiphy
from retiphy import Scenario, Trial, Wordlist
from retiphy.plugins.benchmarks.answers import hidden

# Seeds below this were looked at while `contact` was designed.
FIRST_HELD_OUT = 2000
# Each of the user's seeds has data sets of its own.
_SEED_STRIDE = 1_000_000

_NONE = {"languages": 30, "contacts": 0}
_THREE = {"languages": 30, "contacts": 3, "contact_age": "any"}
_UNEVEN = {"synonyms": 0.12, "rate_shape": 0.8, "branch_sd": 0.5}
HISTORIES: dict[str, tuple[str, dict[str, Any]]] = {
    "none": ("30 languages without contact.", _NONE),
    "none-synonyms-uneven": ("No contact; 12% synonyms and uneven rates.", _NONE | _UNEVEN),
    "none-parallel": ("No contact; 25% parallel innovation.", _NONE | {"parallel": 0.25}),
    "none-few-synonyms": ("No contact; 2% synonyms.", _NONE | {"synonyms": 0.02}),
    "none-synonyms-parallel": (
        "No contact; synonyms, uneven rates and parallel innovation.",
        _NONE | _UNEVEN | {"parallel": 0.25},
    ),
    "none-chain-gaps": (
        "No contact; a dialect chain and half-recorded languages.",
        _NONE | {"dialect_chain": 1, "gaps": 0.2},
    ),
    "one-in-12": ("12 languages with one contact.", _THREE | {"languages": 12, "contacts": 1}),
    "three-in-30": ("30 languages with three contacts.", _THREE),
    "three-recent": ("Three recent contacts.", _THREE | {"contact_age": "recent"}),
    "three-ancient": ("Three ancient contacts.", _THREE | {"contact_age": "ancient"}),
    "three-synonyms-uneven": ("Three contacts; synonyms and uneven rates.", _THREE | _UNEVEN),
    "three-own-sets": ("Three contacts; each loan in a set of its own.", _THREE | {"own_set": 1}),
}
_STANDARD = ("none", "one-in-12", "three-in-30")
_LOANS = {"languages": 30, "contacts": 3, "own_set": 0.5}


def scenarios() -> Iterator[Scenario]:
    for name, (summary, options) in HISTORIES.items():
        yield Scenario(
            name,
            summary,
            make=partial(simulated, options),
            scores=("events", "loans", "tree"),
            standard=name in _STANDARD,
        )
    yield Scenario(
        "simulated-loans",
        "Three recent contacts; half of the loans in sets of their own.",
        make=partial(simulated, _LOANS, first=1000),
        scores=("loans", "events"),
        sets=10,
    )
    yield Scenario(
        "simulated-loans-uncoded",
        "The same, without cognate sets.",
        make=partial(simulated, _LOANS, first=1000, coded=False),
        scores=("loans", "events"),
        sets=10,
    )
    yield Scenario(
        "simulated-cognates",
        "30 languages without contact, and without cognate sets.",
        make=partial(simulated, _NONE, coded=False),
        scores=("cognates", "tree", "events"),
        sets=10,
    )


def simulated(
    options: Mapping[str, Any],
    number: int,
    seed: int,
    *,
    first: int = FIRST_HELD_OUT,
    coded: bool = True,
) -> Trial:
    truth = retiphy.run("simulate", seed=first + number + _SEED_STRIDE * seed, **options).value
    return Trial(hidden(truth[Wordlist], coded=coded), truth)
