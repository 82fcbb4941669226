"""The same analysis as XML for BEAST 2.7, with none of its packages."""

import re
from collections.abc import Iterator
from math import inf
from pathlib import Path
from typing import Any
from unicodedata import combining, normalize

import numpy as np
from jinja2 import Environment, StrictUndefined

from retiphy import InputError, Tree, __version__
from retiphy.toolkit.likelihood import log_likelihood
from retiphy.toolkit.sampling import Density, Draw, Posterior

# BEAST cannot hold a node at one age, so it gets this share of the age on either side.
_SLACK = 1e-4
_STEPS_PER_TAXON = 500_000
_IDS = "posterior", "prior", "likelihood", "tree_prior", "frequencies", "branch_rates"
_SYMBOLS = np.array(["0", "1", "?"])


def check(posterior: Posterior) -> None:
    exact = np.delete(posterior.leaf_ages, posterior.sampled_leaves)
    if not (exact == posterior.leaf_ages.min()).any():
        raise InputError("--beast-xml needs an exact age for the youngest taxon")


def analysis(posterior: Posterior, start: Draw) -> bytes:
    """It starts at the given draw, so its first likelihood can be compared with ours."""
    taxa, sites, tree = _names(posterior), posterior.sites, start.tree
    newick, order = _newick(tree, taxa)
    rates = start.changes.length / tree.length / start.parameters["clock_rate"]
    template = Path(__file__).with_name("beast.xml").read_text(encoding="utf-8")
    environment = Environment(
        autoescape=True, trim_blocks=True, lstrip_blocks=True, undefined=StrictUndefined
    )
    text = environment.from_string(template).render(
        version=__version__,
        likelihood=log_likelihood(start.changes, sites, start.substitution, start.meaning_rates),
        taxa=taxa,
        model=posterior.model,
        prior_only=posterior.prior_only,
        steps=_STEPS_PER_TAXON * len(taxa),
        present=float(posterior.leaf_ages.min()),
        root_age=start.tree.annotations["age"][tree.root],
        newick=newick,
        values=start.parameters,
        priors={name: posterior.prior_of(name) for name in posterior.parameters},
        branch_rates=rates[order[:-1]].tolist(),
        meaning_rates=start.meaning_rates.tolist() if sites.classes > 1 else [],
        partitions=list(_partitions(posterior)),
        calibrations=list(_calibrations(posterior, taxa)),
        inf=inf,
    )
    return (text + "\n").encode()


def _names(posterior: Posterior) -> list[str]:
    """BEAST's trees cannot quote a name, and a taxon's name is an id beside those of the model."""
    names = [*posterior.parameters, *_IDS]
    for taxon in posterior.taxa:
        letters = "".join(sign for sign in normalize("NFKD", taxon) if not combining(sign))
        name = re.sub("[^A-Za-z0-9-]", "_", letters)
        while name in names:
            name += "_"
        names.append(name)
    return names[-len(posterior.taxa) :]


def _newick(tree: Tree, names: list[str]) -> tuple[str, list[int]]:
    """With our nodes in BEAST's order, where inner ones count up as their brackets close."""
    leaves, order = len(tree.taxa), [tree.root]
    waiting = list(tree.children[tree.root])
    while waiting:
        if (node := waiting.pop()) >= leaves:
            order.append(node)
            waiting += tree.children[node]
    texts = list(names)
    for children in tree.children[leaves:]:
        texts.append(f"({','.join(f'{texts[c]}:{float(tree.length[c])!r}' for c in children)})")
    return texts[-1] + ";", [*range(leaves), *reversed(order)]


def _partitions(posterior: Posterior) -> Iterator[dict[str, Any]]:
    """BEAST has one correction for each alignment, and reads it from the leading columns."""
    sites = posterior.sites
    for members in sites.partitions:
        unseen = sites.unseen(members[0])
        states = np.hstack([unseen, sites.states[:, members]])
        yield {
            "unseen": unseen.shape[1],
            "rows": ["".join(row) for row in _SYMBOLS[states]],
            "meaning": int(sites.rate_class[members[0]]),
        }


def _calibrations(posterior: Posterior, names: list[str]) -> Iterator[dict[str, Any]]:
    """BEAST counts ages from the youngest taxon."""
    present = float(posterior.leaf_ages.min())
    for row in posterior.constraints:
        age = row.age
        if age and age.is_exact:
            age = Density(low=age.low * (1 - _SLACK), high=age.high * (1 + _SLACK))
        yield {
            "taxa": [names[taxon] for taxon in sorted(row.taxa)],
            "age": age and age.shifted(-present),
            "stem": row.stem,
            "clade": row.clade,
            "tip": row.dates_a_taxon,
        }
