"""From the options to a posterior, and from that to a sample that is honest about its quality."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from math import inf

import numpy as np

from retiphy import CharacterMatrix, Context, InputError, NotApplicable, Table, Tree
from retiphy.plugins.dating import SamplingOptions
from retiphy.plugins.dating.calibrations import from_settings, from_table
from retiphy.plugins.dating.description import model_sentences, run_sentences
from retiphy.toolkit import counted, listing
from retiphy.toolkit.likelihood import Sites
from retiphy.toolkit.sampling import Calibration, Conflict, Model, Posterior, Sample, sample

_LEAST_PRESENT = {"none": 0, "absent": 1, "unique": 2}
# Among fewer sets, there may be no unique one by chance.
_SURELY_WITHOUT_UNIQUE = 100
_AGES_TO_RELAX = 3


def posterior_of(
    characters: CharacterMatrix, backbone: Tree | None, options: SamplingOptions, context: Context
) -> Posterior:
    taxa, table = characters.taxa, options.calibrations
    rows = [*from_table(table, taxa, context)] if table else []
    rows += from_settings(taxa, backbone, context)
    model = Model(options.model == "covarion", _is_relaxed(rows, options, context), coalescent=True)
    with _blaming(table):
        posterior = Posterior(taxa, _sites(characters, options, context), model, tuple(rows))
    if options.tree_prior == "yule" or (
        options.tree_prior == "auto" and not posterior.has_ancient_taxa
    ):
        posterior = replace(posterior, model=replace(model, coalescent=False))
    _note_scale(posterior, context)
    return posterior


def draw_sample(posterior: Posterior, options: SamplingOptions, context: Context) -> Sample:
    with _blaming(options.calibrations):
        drawn = sample(posterior, context, options.min_ess, options.max_sweeps, options.checkpoint)
    convergence, chains = drawn.convergence, f"{drawn.chains} chains of {drawn.sweeps:,} sweeps"
    context.note(_description(posterior))
    faults = convergence.shortfalls(options.min_ess)
    context.describe(f"{model_sentences(posterior)} {run_sentences(drawn, faults)}")
    if faults:
        verdict = f"The {chains} have NOT converged, so do not rely on this result"
        context.note(f"{verdict}: {listing(faults)}. Raise --max-sweeps; see also --checkpoint.")
        context.finding(f"Dating: {verdict[0].lower()}{verdict[1:]}.")
    else:
        context.note(
            f"The {chains} have converged: at least {min(convergence.effective.values()):,.0f} "
            f"effective samples of every quantity, R-hat at most "
            f"{max(convergence.r_hat.values()):.3f}, and clade probabilities with a standard error "
            f"of at most {convergence.clade_error:.3f}. The first {drawn.burn_in:.0%} was dropped."
        )
    return drawn


@contextmanager
def _blaming(table: Table | None) -> Iterator[None]:
    try:
        yield
    except Conflict as error:
        raise InputError(error.message, table.path if table else None) from None


def _is_relaxed(rows: list[Calibration], options: SamplingOptions, context: Context) -> bool:
    if options.clock != "auto":
        return options.clock == "relaxed"
    if sum(bool(row.age and row.age.high > 0) for row in rows) >= _AGES_TO_RELAX:
        return True
    context.note(
        "Under three ages are calibrated, too few to tell a fast lineage from an old one, so the "
        "clock is strict. If rates differ, its intervals are too narrow; see --clock relaxed."
    )
    return False


def _sites(characters: CharacterMatrix, options: SamplingOptions, context: Context) -> Sites:
    holders = np.bincount((characters.states == 1).sum(axis=0), minlength=3)
    without_unique = not holders[1] and holders[2:].sum() >= _SURELY_WITHOUT_UNIQUE
    least = _LEAST_PRESENT.get(options.unseen, 2 if without_unique else 1)
    if options.unseen == "auto" and without_unique:
        context.note("No set is unique to one taxon, so such sets count as unseen; see --unseen.")
    by_meaning = options.rates == "by-meaning" and len(characters.groups) > 1
    sites = Sites.of(characters, least, by_group=by_meaning)
    if not sites.size:
        raise NotApplicable("no character is present in enough taxa")
    if dropped := characters.size - sites.size:
        where = ("known in no taxon", "present in no taxon", "present in under two taxa")[least]
        context.note(f"Left out {counted(dropped, 'character')} {where}.")
    return sites


def _note_scale(posterior: Posterior, context: Context) -> None:
    ages = [row.age for row in posterior.calibrations if row.age and row.age.high > 0]
    if posterior.is_relative:
        context.note("No calibration gives an age, so ages are relative to the root's, which is 1.")
    elif all(age.family == "uniform" and age.low == 0 for age in ages):
        context.note("No calibration gives a least age, so the scale of time rests on the priors.")
    elif all(age.high == inf for age in ages):
        context.note(
            "No calibration gives a greatest age, so the scale of time rests on the priors."
        )


def _description(posterior: Posterior) -> str:
    model, sites = posterior.model, posterior.sites
    parts = [
        "covarion" if model.covarion else "binary",
        "relaxed clock" if model.relaxed else "strict clock",
        f"a rate for each of {sites.classes} meanings" if sites.classes > 1 else "equal rates",
        "coalescent prior" if model.coalescent else "Yule prior",
    ]
    data = "The data were ignored, so this is the prior. " * posterior.prior_only
    return f"{data}Model: {', '.join(parts)}."
