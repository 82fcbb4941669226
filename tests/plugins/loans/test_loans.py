from dataclasses import replace
from functools import cache
from itertools import product

import numpy as np
import pytest

import retiphy
from retiphy import InputError, Word, Wordlist
from retiphy.core.basics.errors import NotApplicable
from retiphy.core.running import pipeline
from retiphy.core.running.context import Context
from retiphy.plugins.loans import contacts, descent
from retiphy.plugins.loans.adaptation import Adaptation
from retiphy.plugins.loans.alignment import INSERTION
from retiphy.plugins.loans.forms import Forms
from retiphy.plugins.loans.sets import find_sets
from retiphy.plugins.loans.spelling import spell
from retiphy.toolkit.words.kinship import kinship
from tests.samples import random_tree


def simulated(seed, **options):
    return retiphy.run("simulate", seed=seed, **options).value[Wordlist]


def changed(words, **fields):
    return replace(words, words=[word._replace(**fields) for word in words.words])


@pytest.fixture(scope="module")
def strangers():
    """Two unrelated families. One language has taken 40 words from the other family."""
    families = [simulated(seed, languages=5, contacts=0) for seed in (11, 12)]
    words = [
        word._replace(
            taxon=f"{name}{family.position[word.taxon]}", cognates=(name + word.cognates[0],)
        )
        for name, family in zip("AB", families, strict=True)
        for word in family.words
    ]
    sources = {word.concept: word for word in words if word.taxon == "A0"}
    lent = list(sources)[:40]
    loans = [sources[concept]._replace(taxon="B0", cognates=("own",)) for concept in lent]
    kept = [word for word in words if word.taxon != "B0" or word.concept not in lent]
    return Wordlist(kept + loans), {("B0", concept) for concept in lent}


@pytest.mark.parametrize("coded", [True, False])
def test_loans_in_sets_of_their_own_are_found_with_their_donor(strangers, coded):
    words, loans = strangers
    families = {} if coded else {taxon: taxon[0] for taxon in words.taxa}
    given = words if coded else changed(words, cognates=())
    rows = retiphy.run("loans", given, groups=families).value.rows
    assert len(rows) == len(words.words)
    flagged = [row for row in rows if row["probability"] > 0.5 and row["taxon"] == "B0"]
    right = [row for row in flagged if (row["taxon"], row["concept"]) in loans]
    assert len(right) >= 0.85 * max(len(flagged), len(loans))
    assert all(row["donor"][0].startswith("A") for row in right)


def test_a_named_donor_is_the_only_one_and_borrows_nothing(strangers):
    rows = retiphy.run("loans", strangers[0], donor="A0").value.rows
    assert {tuple(row["donor"]) for row in rows} == {(), ("A0",)}
    assert not any(row["probability"] for row in rows if row["taxon"] == "A0")
    with pytest.raises(InputError, match="unknown taxon 'Z'"):
        retiphy.run("loans", strangers[0], donor="Z")


@pytest.mark.parametrize("coded", [True, False])
def test_a_family_without_contact_has_few_loans(coded):
    words = simulated(21, languages=20, contacts=0)
    rows = retiphy.run("loans", words if coded else changed(words, cognates=())).value.rows
    assert np.mean([row["probability"] > 0.5 for row in rows]) < 0.01


def test_kinship_is_that_of_the_sets_as_cut_between_families(strangers):
    words = changed(strangers[0], cognates=())
    context = Context(groups={taxon: taxon[0] for taxon in words.taxa})
    sets = find_sets(words, Forms(words, context).measure, [0], context)
    assert np.array_equal(sets.kinship, kinship(sets.words))


def test_a_note_says_why_contacts_were_not_sought(monkeypatch):
    def refuse_contact(method, *_):
        if method.name == "contact":
            raise NotApplicable("it needs about 9.0 GB; nj would fit")

    monkeypatch.setattr(pipeline, "check_memory", refuse_contact)
    notes = retiphy.run("loans", retiphy.example()).notes
    assert notes[-1].endswith("contacts were not sought (contact: it needs about 9.0 GB).")
    monkeypatch.setattr(contacts, "MOST_LANGUAGES", 3)
    assert "over 3 languages" in retiphy.run("loans", retiphy.example()).notes[-1]


def test_unrelated_languages_need_no_note_about_contacts(strangers):
    words = changed(strangers[0].select(["A0", "B1"]), cognates=())
    assert not any("contacts" in note for note in retiphy.run("loans", words).notes)


def test_the_inputs_marks_are_not_evidence():
    words = retiphy.example()
    assert any(word.loan for word in words.words)
    everything = changed(words, loan=True, donor=words.taxa[0])
    assert retiphy.run("loans", words).value.rows == retiphy.run("loans", everything).value.rows


def test_cognate_sets_alone_will_do():
    words = changed(retiphy.example(), form="", segments=()).sorted()
    chance = np.array([row["probability"] for row in retiphy.run("loans", words).value.rows])
    marked = np.array([word.loan for word in words.words])
    assert chance[marked].mean() > 3 * chance[~marked].mean()


@pytest.mark.parametrize("forms", [("a", "b"), ("пес", "кот"), ("kata", "kata"), ("", "ta")])
@pytest.mark.parametrize("sets", [((), ()), (("1",), ("1",)), (("1",), ("2",))])
def test_two_words_are_enough(forms, sets):
    words = [Word(t, "dog", form, (), s) for t, form, s in zip("AB", forms, sets, strict=True)]
    rows = retiphy.run("loans", Wordlist(words), min_coverage=0).value.rows
    assert [0 <= row["probability"] <= 1 for row in rows] == [True, True]


def test_the_aligner_sums_over_every_alignment():
    spelling = spell([Word("A", "x", "kaballo"), Word("B", "x", "si kawaju")])
    model = Adaptation(spelling, np.arange(2))
    native = np.random.default_rng(0).uniform(0.05, 0.3, len(spelling.symbols))
    symbols, table, (_, split, end) = spelling.symbols, model.tables[1], spelling.starts

    @cache
    def onward(i, j):
        total = model.cuts[i, 1] * model.cuts[j, 1] / (native[j] if j == end - 1 else 1)
        if i < split - 1:
            total += table[symbols[i], 0] * onward(i + 1, j)
        if j < end - 1:
            total += INSERTION * onward(i, j + 1)
        if i < split - 1 and j < end - 1:
            total += table[symbols[i], symbols[j]] / native[j] * onward(i + 1, j + 1)
        return total

    starts = product(range(split), range(split, end))
    expected = sum(model.cuts[i, 0] * model.cuts[j, 0] * onward(i, j) for i, j in starts)
    assert model.ratios(np.array([1]), np.array([0]), native) == pytest.approx([expected])


def test_descent_equals_a_sum_over_every_history():
    tree, rng = random_tree(4, 3), np.random.default_rng(0)
    has, known = np.array([1, 0, 1, 0], bool), np.array([1, 1, 1, 0], bool)
    inside, outside = rng.uniform(0, 0.2, (2, 7))

    def weight(states, arises):
        total = [1, descent.AT_ROOT * arises, 0][states[-1]]
        for node in range(6):
            kept = np.exp(-0.8 * tree.length[node])
            new = arises * descent.INNOVATION * (1 - kept)
            total *= [
                [1, new, inside[node] + new * outside[node]],
                [1 - kept, kept, descent.REPLACING * inside[node]],
                [1 - kept, 0, kept],
            ][states[tree.parent[node]]][states[node]]
        return total

    histories = {
        states: weight(states, 1) - weight(states, 0)
        for states in product(range(3), repeat=7)
        if all(bool(states[leaf]) == has[leaf] for leaf in np.flatnonzero(known))
    }
    expected = [sum(w for s, w in histories.items() if s[leaf] == 2) for leaf in range(4)]
    found = descent.borrowed(
        tree, has[:, None], known[:, None], np.array([0.8]), inside[:, None], outside
    )
    assert found[:, 0] == pytest.approx(np.array(expected) / sum(histories.values()))
