"""The vector kernels against a plain sum over states."""

from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy import Wordlist
from retiphy.plugins.contact.placement.likelihood import HEIGHTS, Blocks, Likelihood
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.messages import log_mixtures
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.topology import hung
from tests.samples import random_tree


@pytest.fixture(scope="module")
def fit():
    made = retiphy.run("simulate", languages=6, meanings=40, synonyms=0.1, contacts=0).value
    meanings = Meanings.of(made[Wordlist].sorted())
    tree = replace(random_tree(6), taxa=meanings.taxa)
    rates = np.random.default_rng(0).gamma(2, 0.5, 40)
    classes = np.repeat([[0.6], [0.3], [0.1]], 40, axis=1)
    return Likelihood(Blocks(meanings), tree, meanings.recorded, rates, classes)


def plain_log_likelihood(fit, parent, length, meaning):
    table, total = fit.blocks.meanings.tables[meaning], 0
    for repeat, weight in zip(PARAMETERS.repeats, fit.classes[:, meaning], strict=True):
        prior = np.array([1 - repeat, *repeat * table.sum(axis=1) / table.sum()])

        def below(node, prior=prior):
            if node < table.shape[1]:
                return np.r_[0, table[:, node]] if table[:, node].any() else np.ones(len(prior))
            product = np.ones(len(prior))
            for child in np.flatnonzero(parent == node):
                keep = np.exp(-fit.rates[meaning] * length[child])
                product *= (keep * np.eye(len(prior)) + (1 - keep) * prior) @ below(child)
            return product

        origins, _ = fit.blocks.meanings.origins(meaning, table.any(axis=0))
        total += weight * (prior @ below(parent.argmin())) * ((1 - repeat) / repeat) ** origins
    return np.log(total)


def test_the_likelihood_equals_the_plain_sum(fit):
    plain = sum(plain_log_likelihood(fit, fit.tree.parent, fit.lengths, m) for m in range(40))
    assert fit.log == pytest.approx(plain, rel=1e-5)


@pytest.mark.parametrize("lineage", range(10))
def test_a_placement_equals_the_likelihood_of_the_tree_with_that_move(fit, lineage):
    tree, (match, home) = fit.tree, fit.placements(lineage)
    stays = hung(home, fit.rates, fit.lengths[lineage])
    for node in range(tree.root):
        if tree.clusters[node] | tree.clusters[lineage] == tree.clusters[lineage]:
            continue
        point, joint, meaning = node % 3, len(tree.parent), (7 * node + lineage) % 40
        parent = np.append(tree.parent, tree.parent[node])
        length = np.append(fit.lengths, fit.lengths[node] * (1 - HEIGHTS[point]))
        parent[[node, lineage]] = joint
        length[[node, lineage]] = fit.lengths[node] * HEIGHTS[point], 0.2
        gain = plain_log_likelihood(fit, parent, length, meaning)
        gain -= plain_log_likelihood(fit, tree.parent, fit.lengths, meaning)
        moved = hung(match[node, point], fit.rates, 0.2)
        assert np.log(moved / stays)[meaning] == pytest.approx(gain, abs=1e-3)


def test_a_step_of_fitting_raises_the_likelihood(fit):
    assert fit.improved().log > fit.log


def test_mixtures_neither_overflow_nor_underflow():
    ratios = np.array([[1e5] * 2000, [0] * 2000, [0.5, 3] * 1000], np.float32)
    shares = np.array([0.02, 0.6])
    plain = np.log1p(shares[:, None] * (ratios[:, None].astype(float) - 1)).sum(axis=2)
    assert log_mixtures(ratios, shares) == pytest.approx(plain)
