import random

import numpy as np
import pytest

import retiphy
from retiphy.core.basics.errors import InputError
from retiphy.core.data import Network, Wordlist
from retiphy.plugins.simulation.history import CLOSE_RELATIVES, draw_contacts, yule_family
from retiphy.plugins.simulation.sounds import change_sounds, coin_form


def simulate(**options):
    bundle = retiphy.run("simulate", **options).value
    return bundle[Wordlist], bundle[Network]


def cells(words):
    found = {}
    for word in words.words:
        found.setdefault((word.taxon, word.concept), []).append(word)
    return found


def test_the_seed_decides_everything():
    assert simulate(seed=3)[0].words == simulate(seed=3)[0].words != simulate(seed=4)[0].words


def test_without_change_a_contact_marks_exactly_its_words():
    words, truth = simulate(contacts=1, depth=0, missing=0, seed=2)
    (event,) = truth.events
    marked = {(word.taxon, word.concept) for word in words.words if word.loan}
    assert marked == {(taxon, concept) for taxon in event.recipient for concept in event.words}
    assert event.parents[1].share == len(event.words) / 200
    assert {word.donor for word in words.words if word.loan} == {" + ".join(event.parents[1].taxa)}


@pytest.mark.parametrize(("own_set", "shared"), [(0, True), (1, False)])
def test_a_loan_takes_the_donors_form_and_maybe_its_set(own_set, shared):
    options = {
        "contacts": 1,
        "missing": 0,
        "sound_changes": 0,
        "parallel": 0,
        "own_set": own_set,
        "seed": 1,
    }
    words, truth = simulate(**options)
    entry, donor = cells(words), truth.events[0].parents[1].taxa[0]
    pairs = [(word, entry[donor, word.concept][0]) for word in words.words if word.loan]
    alike = [(loan, source) for loan, source in pairs if loan.form == source.form]
    assert len(alike) > 0.7 * len(pairs)
    assert all((loan.cognates == source.cognates) == shared for loan, source in alike)


def test_two_languages_share_what_the_gamma_model_predicts():
    words, _ = simulate(
        languages=2, meanings=4000, contacts=0, depth=0.7, branch_sd=0, parallel=0, missing=0
    )
    shared = np.mean([a.cognates == b.cognates for a, b in words.by_concept.values()])
    assert shared == pytest.approx((1 + 1.4 / 1.6) ** -1.6, abs=0.025)


def test_synonyms_and_missing_entries_come_at_the_rates_asked_for():
    entries = cells(simulate(languages=20, meanings=500, synonyms=0.15, missing=0.1)[0])
    assert len(entries) / 10_000 == pytest.approx(0.9, abs=0.015)
    assert np.mean([len(cell) > 1 for cell in entries.values()]) == pytest.approx(0.15, abs=0.03)


def test_gaps_halve_some_languages():
    coverage = simulate(languages=20, gaps=0.5, missing=0)[0].recorded().mean(axis=1)
    assert set(np.round(coverage * 2)) == {1, 2}


@pytest.mark.parametrize("noise", [{"parallel": 0.5}, {"dialect_chain": 10}])
def test_repeated_and_exchanged_words_leave_fewer_sets(noise):
    def sets(**options):
        return simulate(**{"contacts": 0, "parallel": 0, **options})[0].characters().size

    assert sets(**noise) < 0.9 * sets()


@pytest.mark.parametrize(("ages", "low", "high"), [("recent", 0, 0.15), ("ancient", 0.3, 1)])
def test_contacts_join_contemporaries_that_are_not_close(ages, low, high):
    rng = np.random.default_rng(0)
    family = yule_family(40, rng)
    contacts = draw_contacts(family, 4, ages, (0.2, 0.3), rng)
    assert len({contact.recipient for contact in contacts}) == 4
    for contact in contacts:
        assert low <= contact.age <= high
        assert {contact.donor, contact.recipient} <= set(family.alive(contact.age))
        split = family.age[family.common_ancestor(contact.donor, contact.recipient)]
        assert split - contact.age >= CLOSE_RELATIVES


def test_sound_change_is_regular_and_wears_no_word_away():
    dice = random.Random(0)
    forms = [coin_form(dice) for _ in range(300)]
    changed = change_sounds(forms + forms[::-1], 300, dice)
    assert changed[:300] == changed[:299:-1] != forms
    assert min(map(len, changed)) >= 2


@pytest.mark.parametrize("options", [{"languages": 2}, {"min_share": 0.5, "max_share": 0.2}])
def test_impossible_requests_are_refused(options):
    with pytest.raises(InputError):
        simulate(**options)
