"""The ABBA-BABA test for every three species and an outgroup."""

from itertools import combinations
from typing import Any

import numpy as np
from scipy.special import stdtr

from retiphy import CharacterMatrix, Context, NotApplicable, Table
from retiphy.plugins.networks.gene_flow import DStatisticsOptions
from retiphy.plugins.networks.gene_flow.sites import windows
from retiphy.toolkit import Bools, Floats, Ints, counted, rooted
from retiphy.toolkit.alleles import Alleles

# The name by which Dsuite's tables of species mark the outgroup.
_OUTGROUP = "outgroup"


def d_statistics(data: CharacterMatrix, options: DStatisticsOptions, context: Context) -> Table:
    alleles = Alleles(data)
    variable = alleles.variable()
    blocks = [sites[variable[sites]] for sites, _ in windows(data, options.blocks)]
    blocks = [sites for sites in blocks if len(sites)]
    if len(blocks) < 2:
        raise NotApplicable("it needs variable sites in at least two blocks")
    outside = _outgroup(alleles, np.flatnonzero(variable), context)
    names = [name for name, out in zip(alleles.species, outside, strict=True) if not out]
    if len(names) < 3:
        raise NotApplicable("it needs three species besides the outgroup")
    trios = np.array(list(combinations(range(len(names)), 3)))
    # counts[block, trio, k]: the sites at which all of the trio but its member k share an allele.
    counts, totals = np.empty((len(blocks), len(trios), 3)), np.zeros((len(names),) * 3)
    with context.progress("counting patterns", len(blocks)) as advance:
        for block, sites in enumerate(blocks):
            shared = _shared_alleles(alleles, sites, outside)
            counts[block] = shared[trios, trios[:, [1, 0, 0]], trios[:, [2, 2, 1]]]
            totals += shared
            advance(1)
    order = _arranged(counts.sum(axis=0), trios, names, context)
    p1, p2, p3 = np.take_along_axis(trios, order, axis=1).T
    abba, baba = (counts[:, np.arange(len(trios)), order[:, k]] for k in (0, 1))
    d, error = _jackknife(abba - baba, abba + baba)
    z = _ratio(d, error)
    p = 2 * stdtr(len(blocks) - 1, -np.abs(z))
    columns = {
        "P1": np.array(names, object)[p1],
        "P2": np.array(names, object)[p2],
        "P3": np.array(names, object)[p3],
        "D": d,
        "standard_error": error,
        "Z": z,
        "p": p,
        "p_corrected": _holm(p),
        "f4_ratio": _ratio((abba - baba).sum(axis=0), totals[p1, p3, p3] - totals[p3, p1, p3]),
        "BBAA": totals[p3, p1, p2],
        "ABBA": totals[p1, p2, p3],
        "BABA": totals[p2, p1, p3],
    }
    context.finding(
        f"D differs from 0 in {int((columns['p_corrected'] < 0.05).sum()):,} of "
        f"{counted(len(trios), 'trio')}, at 5% after Holm's correction."
    )
    ranked = np.argsort(-np.nan_to_num(z).round(6), kind="stable")
    cells = zip(*(_cells(column[ranked]) for column in columns.values()), strict=True)
    return Table(tuple(dict(zip(columns, row, strict=True)) for row in cells), taxa=alleles.species)


def _outgroup(alleles: Alleles, sites: Ints, context: Context) -> Bools:
    named = context.outgroup or [name for name in alleles.species if name.casefold() == _OUTGROUP]
    if not named:
        compared, different = alleles.differences(sites[:: 1 + len(sites) // 100_000])
        named = [alleles.species[np.median(different / compared.clip(1), axis=1).argmax()]]
        context.note(
            f"Took {named[0]}, the most distant taxon, as the outgroup. A fast lineage can pass "
            "for one, so name it with --outgroup."
        )
    return np.isin(alleles.species, named)


def _shared_alleles(alleles: Alleles, sites: Ints, outside: Bools) -> Floats:
    """[i, j, k]: the sites at which j and k have one allele, and i and the outgroup another.

    Of two alleles, either may be the outgroup's. Outgroups of several species weigh them alike.
    """
    count = int(np.count_nonzero(~outside))
    shared = np.zeros((count, count, count))
    for frequencies, known in alleles.frequencies(sites, np.float64):
        inside = frequencies[~outside]
        out = frequencies[outside].sum(axis=0) / known[outside].sum(axis=0).clip(1)[:, None]
        # Only the alleles that the outgroup may lack, and that some species has, can be shared.
        site, allele = np.nonzero((out < out.sum(axis=1, keepdims=True)) & inside.any(axis=0))
        has = inside[:, site, allele]
        others = np.einsum("isk,sk->is", inside, out)[:, site] - has * out[site, allele]
        for j, own in enumerate(has):
            held = np.flatnonzero(own)
            shared[:, j, j:] += (others[:, held] * own[held]) @ has[j:, held].T
    return np.asarray(shared + np.triu(shared, 1).swapaxes(1, 2))


def _arranged(counts: Floats, trios: Ints, names: list[str], context: Context) -> Ints:
    """Each trio's members as P1, P2 and P3. The sisters P1 and P2 stand so that D is positive."""
    closeness = counts.round(6)
    if tree := context.backbone:
        tree = rooted(tree, context.outgroup)
        clusters = tree.select(names).clusters
        together = np.array([[c >> i & 1 for i in range(len(names))] for c in clusters], float)
        depth = (together.T @ together)[trios[:, [1, 0, 0]], trios[:, [2, 2, 1]]]
        closeness = closeness + depth * (1 + closeness.max())
    third = closeness.argmax(axis=1)
    ranks = np.where(np.arange(3) == third[:, None], np.inf, -counts.round(6))
    return np.argsort(ranks, axis=1, kind="stable")


def _jackknife(above: Floats, below: Floats) -> tuple[Floats, Floats]:
    """A ratio of sums over blocks, and its standard error from leaving out each block in turn."""
    top, bottom = above.sum(axis=0), below.sum(axis=0)
    without = _ratio(top - above, bottom - below)
    return _ratio(top, bottom), np.sqrt((len(above) - 1) * without.var(axis=0))


def _holm(p: Floats) -> Floats:
    order = np.argsort(p)
    corrected = np.empty(len(p))
    corrected[order] = np.maximum.accumulate(p[order] * np.arange(len(p), 0, -1)).clip(0, 1)
    return corrected


def _ratio(above: Floats, below: Floats) -> Floats:
    return above / np.where(below > 1e-12, below, np.nan)


def _cells(column: np.ndarray[Any, Any]) -> list[Any]:
    return [None if value != value else value for value in column.tolist()]
