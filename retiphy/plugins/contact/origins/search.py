"""The contacts that the list needs: those that its sets have shown, and those that its forms do."""

import numpy as np
from scipy.special import logsumexp

from retiphy.plugins.contact.history import History, most_support
from retiphy.plugins.contact.origins.fit import Fit
from retiphy.plugins.contact.origins.hearing import Found, hear_forms
from retiphy.plugins.contact.origins.parameters import PARAMETERS
from retiphy.plugins.contact.origins.scan import Scan
from retiphy.toolkit import LIKE_PARENT, SAME_RECIPIENT, Bools, Floats, Ints

_ROUNDS = 6
# The log odds that are worth a look, and the support that is worth keeping.
_WORTH_A_LOOK, _KEPT = -1.0, 0.15
# The part of its log odds that counts for a contact's reverse.
_TURNED = 0.75
# Sampled histories have up to this many contacts where there were none.
_IDLE = 3
# Less support than this may be owed to one of many trees that a low heat allows.
_WHATEVER_THE_TREE = 0.97
_READINGS, _FAINTEST_REACH = 200, 0.02
# Sounds alone prove little, so they claim at most this part of a branch's new words.
_MOST_UNLISTED = 0.2


class Search:
    def __init__(self, fit: Fit, history: History) -> None:
        self.fit, self.routes, self.branches = fit, fit.routes, fit.routes.branches
        self.found: list[Found] = []
        self._most = most_support(history.heat)
        self._crowd = max(float(history.crowd[-1]) - _IDLE, 0.0)
        lends, alone = self.branches.below @ self.routes.lends, self.branches.spreads[0]
        self._by_sets = [
            Found(one.recipient, one.donor, alone[one.recipient], one.support, by_sets=one)
            for one in sorted(history.contacts, key=lambda one: -one.support)
            if self.routes.borrows[one.recipient] and lends[one.donor]
        ]

    def run(self) -> list[Found]:
        # Automatic sets have errors, so that their contacts must not keep the forms' own away.
        automatic = bool(self.routes.vocabulary.doubtful.all())
        for found in self._by_sets:
            if found.support > 0.5 and not automatic:
                self._adopt(found)
        self.fit.infer()
        self.fit.improve(3, background=False)
        scan = Scan(self.fit)
        for _ in range(_ROUNDS):
            if not self._propose(scan):
                break
            self.fit.infer()
            self.fit.improve(3)
        self.fit.improve(3)
        if self._review(scan):
            self._review(scan)
        for found in self._by_sets:
            if found not in self.found and not any(self._alike(found, f) for f in self.found):
                self._adopt(found)
        self.fit.infer()
        self.fit.improve(3)
        for found in self.found:
            hear_forms(self.fit, found)
            if self._most < found.support < _WHATEVER_THE_TREE:
                found.reversed *= self._most / found.support
                found.support = self._most
        self._settle()
        return sorted(self.found, key=lambda found: -found.support)

    def _adopt(self, found: Found) -> None:
        routes = self.routes
        kinds = [routes.striking, routes.faint]
        kinds += [routes.shared] * int(self.branches.related[found.recipient, found.donor])
        found.routes = [routes.contact(found.reach, found.donor, links) for links in kinds]
        self.found.append(found)
        self.fit.contacts += found.routes

    def _drop(self, found: Found) -> None:
        self.found.remove(found)
        self.fit.contacts = [route for route in self.fit.contacts if route not in found.routes]

    def _log_odds(self, scan: Scan, recipients: Bools) -> tuple[Floats, Ints]:
        """Recipients by donors: the odds of one more contact, and its likelier spread."""
        logs, prior = scan.log_odds(recipients), np.full(self.branches.count, 1 + self._crowd)
        # Each contact makes another likelier, above all from the same donor.
        for found in self.found:
            like = self.branches.overlap[found.donor] * self.branches.real
            prior += found.support * (1 + PARAMETERS.same_donor * like / like.mean())
        odds = np.logaddexp(*logs) + np.log(PARAMETERS.contact_odds * prior)
        for found in self.found:
            odds[found.recipient, found.donor] = -np.inf
            # Between relatives, a contact and its reverse would each supply the other's sources.
            near = np.outer(*self.branches.overlap[[found.recipient, found.donor]] > 0)
            odds[(near.T | near * bool(found.by_sets)) & self.branches.related] = -np.inf
            # A donor's close relatives keep some of the words that it lent and then lost.
            same = self.branches.overlap[found.recipient] >= SAME_RECIPIENT
            odds[np.ix_(same, self.branches.differ[found.donor] < 1 - PARAMETERS.close)] = -np.inf
        return odds, logs.argmax(axis=0)

    def _rivals(self, found: Found) -> Bools:
        """The contacts that could claim the same words."""
        takes, gives = self.branches.overlap[[found.recipient, found.donor]] > 0
        return np.asarray(takes[:, None] | np.outer(gives, takes))

    def _alike(self, one: Found, other: Found) -> bool:
        like, ends = self.branches.overlap, (other.recipient, other.donor)
        return any(
            min(like[one.recipient, a], like[one.donor, b]) > 0 for a, b in (ends, ends[::-1])
        )

    def _propose(self, scan: Scan) -> bool:
        """Much weaker contacts wait for a round, as the strong ones may explain them."""
        (odds, spread), before = self._log_odds(scan, self.branches.real), len(self.found)
        # A clade waits too, if its parts do better with contacts of their own.
        merit, waits = odds.max(axis=1).clip(0), []
        for node, children in enumerate(self.branches.tree.children):
            if self.branches.real[node] and merit[children].sum() > merit[node]:
                merit[node], odds[node] = merit[children].sum(), -np.inf
                waits.append(node)
        # The parts then count together, against a contact that runs the other way.
        together = merit.copy()
        for node in reversed(waits):
            together[self.branches.tree.children[node]] = together[node]
        boost = (together / merit.clip(1e-9)).clip(1, 2)
        bar = max(_WORTH_A_LOOK, odds.max() / 5)
        while (best := odds.max(axis=1)).max() > bar:
            recipient = int(np.where(best > bar, boost * best, -np.inf).argmax())
            donor = int(odds[recipient].argmax())
            reach = self.branches.spreads[spread[recipient, donor], recipient]
            found = Found(recipient, donor, reach, log_odds=float(best[recipient]))
            # A lender's own loans wait as well, until its words have been accounted for.
            odds[self._rivals(found)] = odds[self.branches.overlap[donor] > 0] = -np.inf
            self._adopt(found)
        return len(self.found) > before

    def _review(self, scan: Scan) -> bool:
        """Each contact is taken out, weakest first, and sought again given all the others.

        Returns whether any was dropped or moved.
        """
        before = {(found.recipient, found.donor) for found in self.found}
        waiting = sorted((f for f in self.found if not f.by_sets), key=lambda f: f.log_odds)
        for _ in range(_ROUNDS):
            batch, busy = [], np.zeros(self.branches.overlap.shape, np.bool_)
            for found in waiting:
                if not busy[found.recipient, found.donor]:
                    batch.append(found)
                    busy |= self._rivals(found)
            if not batch:
                break
            for found in batch:
                waiting.remove(found)
                self._drop(found)
            self.fit.infer()
            self.fit.improve(background=False)
            ends = [node for found in batch for node in (found.recipient, found.donor)]
            odds, spread = self._log_odds(scan, self.branches.overlap[ends].any(axis=0))
            for found in batch:
                others = [other.recipient for other in batch if other is not found]
                taken = self.branches.overlap[others].any(axis=0)
                again = self._weigh(found, np.where(taken[:, None], -np.inf, odds), spread)
                odds[again.recipient, again.donor] = -np.inf
                if again.support > _KEPT:
                    self._adopt(again)
            self.fit.infer()
            self.fit.improve(2, background=False)
        for found in waiting:
            self._drop(found)
        return before != {(found.recipient, found.donor) for found in self.found}

    def _weigh(self, found: Found, odds: Floats, spread: Ints) -> Found:
        """Of the readings near a contact, the one with most probability in and around it."""
        overlap = self.branches.overlap
        near = np.outer(overlap[found.recipient] > 0, overlap[found.donor] > 0)
        r, d = np.nonzero(near | near.T)
        # Turned round, a contact could also claim the words of its neighbours.
        logs = np.where(near[r, d], odds[r, d], np.minimum(odds[r, d], _TURNED * odds[r, d]))
        total = float(logsumexp(logs))
        chance = np.exp(logs - np.logaddexp(0, total))
        order = np.argsort(-chance, kind="stable")[:_READINGS]
        r, d, chance = r[order], d[order], chance[order]
        same, like = overlap >= SAME_RECIPIENT, overlap > 0
        direct = same[np.ix_(r, r)] & (overlap >= LIKE_PARENT)[np.ix_(d, d)]
        turned = same[np.ix_(r, d)] & like[np.ix_(d, r)] | like[np.ix_(r, d)] & same[np.ix_(d, r)]
        # The model is surer of a contact's place than real lists bear out.
        wide = chance**PARAMETERS.place * (chance >= 1e-6 * chance[0])
        merit = 2 * direct @ wide + (turned & ~direct) @ wide / 2 + wide / 2
        best = int((merit * (chance >= 0.01 * chance[0])).argmax())
        # Loans into a part of the recipient, or into a clade around it, bear it out too.
        onward = like[r[best], r] & like[d[best], d]
        reach = (wide * onward) @ self.branches.spreads[spread[r, d], r] / (wide @ onward + 1e-300)
        support = float((onward | turned[best]) @ chance)
        reversed_ = max(support - float(onward @ chance), 0)
        reach *= (reach > _FAINTEST_REACH) & (overlap[d[best]] == 0)
        reach[r[best]] = max(reach[r[best]], _FAINTEST_REACH)
        return Found(int(r[best]), int(d[best]), reach, support, reversed_, total)

    def _settle(self) -> None:
        """The last rates, with each contact's gains believed as far as the contact is."""
        for found in list(self.found):
            if found.support < _KEPT and not (
                found.by_sets and found.support >= found.by_sets.support
            ):
                self._drop(found)
                continue
            if self.branches.differ[found.recipient, found.donor] > 1 - PARAMETERS.close:
                rate = PARAMETERS.unlisted * sum(route.rate for route in found.routes[:2])
                rates = np.minimum(rate * found.reach, _MOST_UNLISTED * self.fit.novelty)
                found.routes.append(self.routes.unlisted(rates, found.donor))
                self.fit.contacts.append(found.routes[-1])
            for route in found.routes:
                route.belief = found.support - found.reversed
        self.fit.infer()
        self.fit.improve(3)
