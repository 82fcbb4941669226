"""Drawing histories from the posterior, under the simplest model that suits the list."""

from collections.abc import Callable
from math import ceil, inf, log2
from operator import methodcaller

import numpy as np

from retiphy import Context
from retiphy.plugins.networks.contact.models import Model, lingering, replacing
from retiphy.plugins.networks.contact.walker import Sample, Start, Walker
from retiphy.toolkit import Bools, Ints, in_threads, progress
from retiphy.toolkit.likelihood._vectors import Singles

# Words linger in a list where more than this share of the entries have synonyms.
MANY_SYNONYMS = 0.005
# They also do if, without that, it takes a contact for every few taxa, or this many in all.
TAXA_A_CONTACT, MANY_CONTACTS = 5, 40
USUAL_REPEATS, REPEATS = 0.04, np.geomspace(0.03, 0.3, 11)
# A chain is run in this many stretches. It gives a sample after each, but for the first ones.
STRETCHES, WARM_UP = 100, 36
ROUNDS_A_CONTACT = 500
# The budget, in rows of messages, for each taxon and in all.
WORK, MOST_WORK = 2e7, 4e9

Chains = list[list[Sample]]


def sample(
    tables: list[Bools],
    start: Start,
    likeness_of: Callable[[Ints], Singles | None],
    effort: float,
    context: Context,
) -> tuple[Model, Chains]:
    """`likeness_of` gives what the forms say, for meanings in a given order."""
    entries = np.concatenate([table.sum(axis=0) for table in tables])
    if (entries > 1).sum() <= MANY_SYNONYMS * (entries > 0).sum():
        model = replacing(tables, _repeats(tables, start, context.seed))
        crowd = min(4 + len(start.tree.taxa) / TAXA_A_CONTACT, MANY_CONTACTS)
        if chains := _run(model, start, None, effort, context, crowd):
            return model, chains
    model = lingering(tables)
    return model, _run(model, start, likeness_of(model.data.meanings), effort, context)


def _repeats(tables: list[Bools], start: Start, seed: int) -> float:
    """The chance that an innovation repeats a set, from a short run."""
    model = replacing(tables, 2 * USUAL_REPEATS)
    walker, fits = Walker(model, start, [seed]), []
    walker.walk(60, _steps_a_round(start))
    for _ in range(4):
        walker.walk(25, _steps_a_round(start))
        fits.append([walker.log_likelihood(model.sets / chance) for chance in REPEATS])
    repeated = sum(table.any(axis=0).sum() for table in tables) - model.sets.sum()
    scale = repeated * np.log(REPEATS) + (model.sets - 1).sum() * np.log1p(-REPEATS)
    prior = -2 * np.log(REPEATS / USUAL_REPEATS) ** 2
    # An innovation can repeat only the sets that are older, which are half of them on average.
    return 2 * float(REPEATS[np.argmax(np.mean(fits, axis=0) + scale + prior)])


def _run(
    model: Model,
    start: Start,
    likeness: Singles | None,
    effort: float,
    context: Context,
    crowd: float = inf,
) -> Chains:
    """The more contacts there are, the longer. With a `crowd` of them, it gives up and gives []."""
    taxa, steps = len(start.tree.taxa), _steps_a_round(start)
    affordable = min(WORK * taxa, MOST_WORK) / (steps * model.data.start[-1] * log2(taxa))
    walkers = [Walker(model, start, [context.seed, k + 1], likeness) for k in range(model.chains)]
    samples, contacts = [], 1.0
    with progress("weighing histories", STRETCHES) as advance:
        for stretch in range(STRETCHES):
            rounds = effort * min(ROUNDS_A_CONTACT * (contacts + 2), affordable)
            heat = min(1.0, 0.5 + 0.6 * stretch / WARM_UP)
            walk = methodcaller("walk", ceil(rounds / STRETCHES / len(walkers)), steps, heat)
            samples.append(in_threads(walk, walkers, context.threads))
            if stretch < WARM_UP:
                contacts += (np.mean([len(s.contacts) for s in samples[-1]]) - contacts) / 4
            if contacts > crowd:
                return []
            advance(1)
    return [list(chain) for chain in zip(*samples[WARM_UP:], strict=True)]


def _steps_a_round(start: Start) -> int:
    """Enough to outweigh the round's two passes over the whole tree."""
    return 2 * len(start.tree.taxa) + 20
