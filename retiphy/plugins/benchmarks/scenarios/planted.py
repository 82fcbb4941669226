"""Real lists with loans put in, for real noise and a known answer."""

from collections.abc import Iterator
from functools import partial

from retiphy import Scenario, Trial
from retiphy.toolkit import listing

FAMILIES = (("turkic",), ("japonic",), ("bantu",), ("turkic", "japonic"), ("bantu", "turkic"))


def scenarios() -> Iterator[Scenario]:
    for families in FAMILIES:
        name = "-".join(["planted", *families])
        place = "between" if len(families) > 1 else "within"
        declare = partial(Scenario, scores=("loans", "events"), sets=10)
        summary = f"Loans planted {place} {listing([family.title() for family in families])}."
        yield declare(name, summary, make=partial(_planted, families, True))
        if families[0] == "turkic":
            summary = f"As {name}, without cognate sets."
            yield declare(f"{name}-uncoded", summary, make=partial(_planted, families, False))


def _planted(families: tuple[str, ...], coded: bool, number: int, seed: int) -> Trial:
    from retiphy.plugins.benchmarks.planting import planted

    return planted(families, number, seed, coded=coded)
