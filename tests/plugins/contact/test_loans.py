import random
from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy import InputError, Word, Wordlist


def simulated(seed, **options):
    return retiphy.run("simulate", seed=seed, **options).value[Wordlist]


def changed(words, **fields):
    return replace(words, words=[word._replace(**fields) for word in words.words])


def loans(words, **options):
    return retiphy.run("loans", words, **options).value.rows


def likely(rows, taxon):
    return {row["concept"] for row in rows if row["taxon"] == taxon and row["probability"] > 0.5}


@pytest.fixture(scope="module")
def strangers():
    """Two unrelated families. B0 has taken 30 words from A0, which are coded with their sources."""
    families = [simulated(seed, languages=5, meanings=120, contacts=0) for seed in (11, 12)]
    words = [
        word._replace(
            taxon=f"{name}{family.position[word.taxon]}", cognates=(name + word.cognates[0],)
        )
        for name, family in zip("AB", families, strict=True)
        for word in family.words
    ]
    lent = [word for word in words if word.taxon == "A0"][:30]
    concepts = {word.concept for word in lent}
    kept = [word for word in words if word.taxon != "B0" or word.concept not in concepts]
    taken = [word._replace(taxon="B0", loan=True, donor="A0") for word in lent]
    return Wordlist(kept + taken), concepts


CODINGS = {
    "with their sources": lambda word: word,
    "apart": lambda word: word._replace(cognates=("own",)) if word.loan else word,
    "not at all": lambda word: word._replace(cognates=()),
}


@pytest.mark.parametrize("coding", CODINGS)
def test_loans_between_families_are_found_however_they_are_coded(strangers, coding):
    words, lent = strangers
    result = retiphy.run("loans", replace(words, words=[*map(CODINGS[coding], words.words)]))
    rows, found = result.value.rows, likely(result.value.rows, "B0")
    assert len(rows) == len(words.words)
    assert len(found & lent) >= 0.85 * max(len(found), len(lent))
    right = [row for row in rows if row["taxon"] == "B0" and row["concept"] in found & lent]
    assert all(row["donor"][0].startswith("A") for row in right)
    assert not likely(rows, "A0") & lent
    assert any("2 unrelated groups" in finding for finding in result.findings)


def test_an_events_words_are_the_loans_that_name_it(strangers):
    (event,) = retiphy.run("contact", strangers[0]).value.events
    assert (event.recipient, event.support >= 0.9) == (("B0",), True)
    assert "A0" in event.donor.taxa
    assert event.interval[0] <= 30 / 120 <= event.interval[1]
    chance = {row["concept"]: row["probability"] for row in loans(strangers[0]) if row["event"]}
    assert all(chance[concept] > 0.5 for concept in event.words)
    assert {concept for concept in chance if chance[concept] > 0.9} <= set(event.words)


def test_the_order_of_the_rows_does_not_matter(strangers):
    shuffled = random.Random(0).sample(strangers[0].words, len(strangers[0].words))
    first, second = loans(strangers[0]), loans(Wordlist(shuffled), threads=2)
    assert sorted(first, key=str) == sorted(second, key=str)


def test_a_named_donor_is_the_only_one_and_borrows_nothing(strangers):
    rows = loans(strangers[0], donor="A0")
    assert {tuple(row["donor"]) for row in rows} == {(), ("A0",)}
    assert not any(row["probability"] for row in rows if row["taxon"] == "A0")
    with pytest.raises(InputError, match="unknown taxon 'Z'"):
        loans(strangers[0], donor="Z")


def test_marks_are_evidence_only_on_request(strangers):
    words, lent = strangers
    assert loans(words) == loans(changed(words, loan=True, donor="B1"))
    # Without forms or shared sets, nothing but the marks tells of the loans.
    apart = changed(
        replace(words, words=[*map(CODINGS["apart"], words.words)]), form="", segments=()
    )
    assert likely(loans(apart), "B0") == set()
    rows = loans(apart, known_loans=True)
    assert likely(rows, "B0") == lent
    assert {tuple(row["donor"]) for row in rows if row["probability"] == 1} == {("A0",)}


def test_a_known_loan_brings_its_cognates_with_it(strangers):
    words = changed(strangers[0].select([f"B{place}" for place in range(5)]), loan=False)
    pairs = [w for w in words.words if sum(o[1::3] == w[1::3] for o in words.words) == 2]
    marked = pairs[0]
    (other,) = (
        place for place, w in enumerate(words.words) if w != marked and w[1::3] == marked[1::3]
    )
    known = replace(words, words=[w._replace(loan=w == marked) for w in words.words])
    rows = loans(known, known_loans=True)
    assert rows[words.words.index(marked)]["donor"] == []
    assert rows[other]["probability"] > loans(words)[other]["probability"]


@pytest.mark.parametrize("coded", [True, False])
def test_a_family_without_contact_has_few_loans(coded):
    words = simulated(21, languages=12, contacts=0)
    rows = loans(words if coded else changed(words, cognates=()))
    assert np.mean([row["probability"] > 0.5 for row in rows]) < 0.01


def test_cognate_sets_alone_will_do():
    words = changed(retiphy.example(), form="", segments=()).sorted()
    chance = np.array([row["probability"] for row in loans(words)])
    marked = np.array([word.loan for word in words.words])
    assert chance[marked].mean() > 3 * chance[~marked].mean()


@pytest.mark.parametrize("forms", [("a", "b"), ("пес", "кот"), ("kata", "kata"), ("", "ta")])
@pytest.mark.parametrize(
    "sets", [((), ()), (("1",), ("1",)), (("1",), ("2",)), (("1", "2"), ("2",))]
)
def test_two_words_are_enough(forms, sets):
    words = [Word(t, "dog", form, (), s) for t, form, s in zip("AB", forms, sets, strict=True)]
    assert [0 <= row["probability"] <= 1 for row in loans(Wordlist(words), min_coverage=0)] == [
        1,
        1,
    ]


@pytest.mark.parametrize(
    ("scenario", "figure", "least"),
    [("sabor-words", "average precision", 0.8), ("kessler", "average precision", 0.12)],
)
def test_published_loan_marks_are_found(data, scenario, figure, least):
    assert retiphy.benchmark(scenario, "loans")["loans"][figure].value >= least


def test_two_borrowers_from_an_absent_language_are_not_each_others_donor():
    """Each has a close relative, which shows that the words are new."""
    families = [simulated(seed, languages=8, meanings=150, contacts=0) for seed in (11, 12, 13)]
    absent = {w.concept: w for w in families[2].words[::-1] if w.concept < "meaning-030"}
    words = []
    for name, family in zip("AB", families, strict=False):
        for word in family.words:
            place = family.position[word.taxon]
            if place == 1 and word.concept in absent:
                word = absent[word.concept]._replace(cognates=("own",))
            words.append(word._replace(taxon=f"{name}{place}", cognates=(name + word.cognates[0],)))
    events = retiphy.run("contact", Wordlist(words)).value.events
    assert {(event.recipient, event.parents[-1].taxa) for event in events} in (
        {(("A1",), ())},
        {(("B1",), ())},
    )
