"""The sampling of histories with contact, which has no peer."""

from collections.abc import Callable

import retiphy
from benchmarks.harness import Case, Job, data_folder
from benchmarks.inputs import DATA_SETS
from retiphy.core.data import Wordlist


def ours(case: Case, seed: int) -> Callable[[], object]:
    if case.kind in DATA_SETS:
        words = retiphy.read(data_folder() / DATA_SETS[case.kind])
    else:
        options = {"languages": case.size, "contacts": case.size // 10, "contact_age": "any"}
        words = retiphy.run("simulate", seed=seed, **options).value[Wordlist]
    return lambda: retiphy.run("contact", words)


SIMULATED = Case("simulated", 12), Case("simulated", 30, target=3), Case("simulated", 300)
PUBLISHED = Case("paper", target=30), Case("bantu", target=600)

JOBS = (Job("contact", (*SIMULATED, *PUBLISHED), ours, exponent=3),)
