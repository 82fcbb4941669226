"""Scenarios of `retiphy benchmark` in which genes sort under the coalescent. They need msprime."""

from functools import partial
from typing import Any

from retiphy import Network, Scenario, Score, Trial
from retiphy.toolkit import load

# How each history differs from the plain `Design`.
HISTORIES: dict[str, tuple[str, dict[str, Any]]] = {
    "sorting": ("Lineage sorting alone", {}),
    "pulse": ("A pulse of 25% between distant species", {"pulses": (0.25,)}),
    "pulse-4": ("The same, with four individuals a species", {"pulses": (0.25,), "individuals": 4}),
    "weak-pulse": ("A pulse of 5%", {"pulses": (0.05,)}),
    "old-pulse": (
        "A pulse of 25% between ancestors",
        {"pulses": (0.25,), "ancient": True, "species": (10, 20)},
    ),
    "two-pulses": ("Pulses of 25% and 15%", {"pulses": (0.25, 0.15), "species": (8, 20)}),
    "aunt-pulse": ("A pulse of 25% between aunt and niece", {"pulses": (0.25,), "apart": (3, 3)}),
}
FORMS = {"trees": "gene trees", "sites": "one alignment", "snps": "SNPs of two alleles"}


def _make(history: str, form: str, number: int, seed: int) -> Trial:
    trial: Trial = load(f"{__name__}.trials:make")(history, form, number, seed)
    return trial


def scenarios() -> list[Scenario]:
    return [
        Scenario(
            f"{history}-{form}",
            f"{summary}, seen in {seen}.",
            make=partial(_make, history, form),
            scores=("pulses",),
        )
        for history, (summary, _) in HISTORIES.items()
        for form, seen in FORMS.items()
    ]


PULSES = Score(
    "pulses",
    "Pulses with exactly the right recipient and donor, their shares, and the events left over.",
    takes=Network,
    measure=f"{__name__}.trials:measure",
    summarise=f"{__name__}.trials:summarise",
    baselines={"strongest D": f"{__name__}.trials:strongest_d"},
    methods=("gene-flow",),
    plotted=("right", "other events"),
)
