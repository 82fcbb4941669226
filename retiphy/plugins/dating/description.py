"""The model, its priors and the run, in sentences for a paper's methods section."""

from math import exp, inf

from retiphy.toolkit import listing
from retiphy.toolkit.sampling import Calibration, Density, Posterior, Sample

_UNSEEN = ("", "absent in every taxon", "present in fewer than two taxa")
_PARAMETERS = {
    "presence": "the frequency of presence",
    "slow_rate": "the relative rate of the slow mode",
    "switch_rate": "the rate of switching",
    "clock_rate": "the clock rate",
    "clock_spread": "the standard deviation of the branches' log rates",
    "meaning_spread": "the standard deviation of the meanings' log rates",
    "birth_rate": "the birth rate",
    "population": "the population size",
}


def model_sentences(posterior: Posterior) -> str:
    model, sites = posterior.model, posterior.sites
    by_meaning = sites.classes > 1
    change = f"a binary {'covarion' if model.covarion else 'Markov'} model"
    rates = f"a log-normal rate for each of {sites.classes} meanings" * by_meaning or "equal rates"
    clock = "an uncorrelated log-normal relaxed clock" if model.relaxed else "a strict clock"
    unseen = f" The likelihood was corrected for unrecorded characters {_UNSEEN[sites.least]}."
    priors = [
        f"{_PARAMETERS[name]}, {_density(posterior.prior_of(name))}"
        for name in posterior.parameters
    ]
    return (
        "The data were ignored, so that the result is the prior. "
        * posterior.prior_only
        + f"The {sites.size:,} characters changed under {change}, with {rates}, {clock} and a "
        f"{'coalescent' if model.coalescent else 'Yule'} tree prior.{unseen * bool(sites.least)} "
        f"The priors were: {'; '.join(priors)}. {_calibrations(posterior)}"
    )


def run_sentences(drawn: Sample, faults: list[str]) -> str:
    convergence = drawn.convergence
    verdict = f"They had NOT converged: {listing(faults)}." if faults else "They converged."
    return (
        f"{drawn.chains} independent chains were run for {drawn.sweeps:,} sweeps each, of which "
        f"the first {drawn.burn_in:.0%} were discarded. {verdict} The least effective sample size "
        f"was {min(convergence.effective.values()):,.0f}, the greatest rank-normalised R-hat "
        f"{max(convergence.r_hat.values()):.3f}, and the greatest standard error of a clade's "
        f"probability {convergence.clade_error:.3f}."
    )


def _calibrations(posterior: Posterior) -> str:
    if posterior.is_relative:
        return "No calibration was given, so ages are relative to the root's."
    dated = [
        f"{_node(row, posterior.taxa)}, {_density(row.age)}"
        for row in posterior.calibrations
        if row.age
    ]
    return f"The calibrations, in years before the present, were: {'; '.join(dated)}."


def _node(row: Calibration, taxa: tuple[str, ...]) -> str:
    if len(row.taxa) == len(taxa):
        return "the root"
    names = listing(sorted(taxa[place] for place in row.taxa), most=4)
    return names if row.dates_a_taxon else f"the {'stem' if row.stem else 'ancestor'} of {names}"


def _density(density: Density) -> str:
    low, high, center = map(_number, (density.low, density.high, density.center))
    if density.is_exact:
        return low
    if density.family == "uniform":
        return f"uniform from {low} to {high}" if density.high < inf else f"at least {low}"
    if density.family == "exponential":
        return f"exponential with mean {center}"
    if density.family == "inverse-exponential":
        return f"one over an exponential with mean {_number(1 / density.center)}"
    if density.family == "normal":
        return f"normal with mean {center} and standard deviation {_number(density.sd)}"
    offset = f"{_number(density.offset)} plus " * bool(density.offset)
    return (
        f"{offset}log-normal with median {_number(exp(density.center))} and log-sd {density.sd:g}"
    )


def _number(value: float) -> str:
    return f"{value:,.0f}" if value >= 1000 else f"{value:.4g}"
