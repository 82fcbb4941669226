"""Contacts are added one by one. The tree is then fitted again without their loans."""

from dataclasses import dataclass, replace

import numpy as np

from retiphy.plugins.contact.history import Contact, History
from retiphy.plugins.contact.placement.evidence import (
    SHARES,
    Geometry,
    Lineage,
    log_sum,
    stray_weights,
)
from retiphy.plugins.contact.placement.likelihood import Blocks, Likelihood
from retiphy.plugins.contact.placement.meanings import Meanings
from retiphy.plugins.contact.placement.messages import log_mixtures
from retiphy.plugins.contact.placement.parameters import PARAMETERS
from retiphy.plugins.contact.placement.topology import first_fit, refitted, stems
from retiphy.toolkit import LIKE_PARENT, SAME_RECIPIENT, Bools, Floats

_ROUNDS = 6
_WORTH_A_LOOK = -3.0
_KEPT = 0.15
DEBUG = False


@dataclass(frozen=True, eq=False)
class Found:
    contact: Contact
    recipient: Bools
    donor: Bools
    loans: Bools  # taxa by meanings
    log_odds: float


class Search:
    def __init__(self, meanings: Meanings, outgroup: list[str]) -> None:
        self.meanings, self.outgroup = meanings, outgroup
        self.found: list[Found] = []
        self._settle(first_fit(Blocks(meanings), outgroup))

    def _settle(self, fit: Likelihood) -> None:
        self.fit, self.geometry = fit, Geometry(fit)
        lineages = (Lineage(fit, self.geometry, node) for node in range(fit.tree.root))
        self.strays = stray_weights(fit, np.array([lineage.sources for lineage in lineages]))

    def run(self) -> History:
        tried: set[tuple[int, int]] = set()
        for _ in range(_ROUNDS):
            if not self._propose(tried):
                break
            self._settle(refitted(self.fit.on(seen=self._seen(self.found)), self.outgroup))
            self._review()
        return History(self.fit.tree, tuple(f.contact for f in self.found), self.meanings.names)

    def _seen(self, found: list[Found]) -> Bools:
        seen = self.meanings.recorded.copy()
        for one in found:
            seen &= ~one.loans
        return seen

    def _prior_odds(self, others: list[Found]) -> float:
        return float(np.log(PARAMETERS.contact_odds * (1 + sum(f.contact.support for f in others))))

    def _propose(self, tried: set[tuple[int, int]]) -> bool:
        fit, geometry = self.fit.on(seen=self._seen(self.found)), self.geometry
        odds = np.full((fit.tree.root + 1,) * 2, -np.inf)
        prior = odds.copy()
        for node in range(fit.tree.root):
            odds[node] = log_sum(
                Lineage(fit, geometry, node).log_odds(self.strays, shares=SHARES[1::2].copy()),
                (1, 2, 3),
            )
            prior[node] = log_sum(geometry.log_prior(node), (1, 2))
        with np.errstate(invalid="ignore"):
            odds = np.fmax(odds, odds + odds.T - prior.T) + self._prior_odds(self.found)
        added, misses = False, 0
        alike = geometry.overlap >= LIKE_PARENT
        while misses < 3 and odds.max() > _WORTH_A_LOOK:
            recipient, donor = divmod(int(odds.argmax()), len(odds))
            near = np.outer(alike[recipient], alike[donor])
            if DEBUG:
                print("  try", self.name(recipient), "<-", self.name(donor), round(odds.max(), 1))
            odds[near | near.T] = -np.inf
            key = fit.tree.clusters[recipient], fit.tree.clusters[donor]
            if key in tried:
                continue
            tried.add(key)
            found = self._weigh(recipient, donor, self.found)
            if found and not any(self._same(found, other) for other in self.found):
                self.found.append(found)
                added = True
            else:
                misses += 1
        return added

    def _same(self, one: Found, other: Found) -> bool:
        def like(a: Bools, b: Bools) -> bool:
            return bool((a & b).sum() >= LIKE_PARENT * (a | b).sum())

        return (like(one.recipient, other.recipient) and like(one.donor, other.donor)) or (
            like(one.recipient, other.donor) and like(one.donor, other.recipient)
        )

    def name(self, node):
        return (
            "+".join(self.fit.tree.names(self.fit.tree.clusters[node])[:4])
            + f"({int(self.geometry.sizes[node])})"
        )

    def _review(self) -> None:
        for one in sorted(self.found, key=lambda found: found.log_odds):
            self.found.remove(one)
            again = self._weigh(self._node(one.recipient), self._node(one.donor), self.found)
            if again and not any(self._same(again, other) for other in self.found):
                self.found.append(again)

    def _node(self, taxa: Bools) -> int:
        shared = self.geometry.holds[:-1] @ taxa
        return int(np.argmax(shared / (self.geometry.sizes[:-1] + taxa.sum() - shared)))

    def _around(self, node: int) -> list[int]:
        tree = self.fit.tree
        above = int(tree.parent[node])
        return sorted({*tree.children[node], *tree.children[above], above} - {tree.root})

    def _weigh(self, first: int, second: int, others: list[Found]) -> Found | None:
        fit, geometry, strays = self.fit.on(seen=self._seen(others)), self.geometry, self.strays
        nodes = sorted({*self._around(first), *self._around(second)})
        lineages = {node: Lineage(fit, geometry, node) for node in nodes}
        alone = max(lineage.alone(strays) for lineage in lineages.values())
        # Hypotheses: (recipient, donor, both ways), each with its log odds by share.
        keys, logs = [], []
        for node, lineage in lineages.items():
            across = second if node in self._around(first) else first
            donors = np.flatnonzero(
                (geometry.overlap[across] > 0)
                | np.isin(np.arange(len(geometry.depth)), self._around(across))
            )
            by_share = log_sum(
                lineage.log_odds(strays, donors, lengths=stems(lineage.length)), (1, 2)
            )
            keys += [(node, int(donor), False) for donor in donors]
            logs += list(by_share + np.log(1 - TWO_WAY))
        for a in self._around(first):
            for b in self._around(second):
                prior = log_sum(
                    np.array([log_sum(geometry.log_prior(x)[y]) for x, y in ((a, b), (b, a))])
                )
                if prior > -1e20:
                    ratios = sum(self._ratios(lineages[x], y) for x, y in ((a, b), (b, a))) / 2
                    keys.append((a, b, True))
                    logs.append(
                        log_mixtures(ratios[None].astype(np.float32), SHARES)[0]
                        + prior
                        + np.log(TWO_WAY / len(SHARES))
                    )
        table = np.array(logs) + self._prior_odds(others) - alone
        total = log_sum(table)
        chances = np.exp(table - np.logaddexp(0, total))
        each = chances.sum(axis=1)
        r, d, both = np.array(keys).T
        same, like = geometry.overlap >= SAME_RECIPIENT, geometry.overlap >= LIKE_PARENT
        direct = same[np.ix_(r, r)] & like[np.ix_(d, d)]
        turned = same[np.ix_(r, d)] & like[np.ix_(d, r)] | like[np.ix_(r, d)] & same[np.ix_(d, r)]
        onward = direct | turned & (both > 0)
        merit = ((direct | turned) @ each + onward @ each + 0.5 * each) * (each > 1e-3 * each.max())
        best = int(merit.argmax())
        support = float(each[direct[best] | turned[best]].sum())
        recipient, donor = int(r[best]), int(d[best])
        if DEBUG:
            print(
                "    ->",
                self.name(recipient),
                "<-",
                self.name(donor),
                "both" * int(both[best]),
                f"odds {total:.1f} alone {alone:.1f} support {support:.2f}",
            )
        if support < _KEPT:
            return None
        weights = chances[onward[best]]
        shares = np.where(both[onward[best], None] > 0, SHARES / 2, SHARES)
        order = np.argsort(shares, axis=None)
        step = np.sqrt(SHARES[1] / SHARES[0])
        cumulative = weights.ravel()[order].cumsum() / weights.sum()
        low, high = shares.ravel()[order][np.searchsorted(cumulative, [0.025, 0.975])]
        share = float((weights * shares).sum() / weights.sum())
        ratio = self._ratios(lineages[recipient], donor)
        back = self._ratios(lineages[donor], recipient) if both[best] else np.zeros_like(ratio)
        whole = 1 - share * (1 + both[best]) + share * (ratio + back)
        carried, returned = share * ratio / whole, share * back / whole
        takers, givers = geometry.holds[recipient] > 0, geometry.holds[donor] > 0
        loans = np.outer(takers, carried > 0.5) | np.outer(givers, returned > 0.5)
        if both[best]:
            loans |= np.outer(takers, (carried + returned > 0.5) & (returned <= 0.5))
        contact = Contact(
            recipient,
            donor,
            support,
            float(each[turned[best] & ~onward[best]].sum()),
            share,
            (low / step, high * step),
            carried,
        )
        return Found(contact, takers, givers, loans, float(total))

    def _ratios(self, lineage: Lineage, donor: int) -> Floats:
        """By meaning, the likelihood of a loan over that of descent, at the likely points."""
        logs = log_sum(lineage.log_odds(self.strays, [donor]), -1)[0]
        weights = (
            np.exp(logs - log_sum(logs))
            if logs.max() > -1e20
            else np.full(logs.shape, 1 / logs.size)
        )
        return np.tensordot(weights, lineage.borrowed([donor])[0]) / lineage.at_home(
            self.strays, lineage.length
        )


TWO_WAY = 0.25
