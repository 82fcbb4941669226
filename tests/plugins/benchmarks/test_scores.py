from dataclasses import replace

import numpy as np
import pytest
from hypothesis import assume, given
from hypothesis import strategies as st

from retiphy import Event, Parent, Table, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.answers import with_events
from retiphy.plugins.benchmarks.scores import agreement, cognates, events, loans, marks


def event(recipient, donor, **more):
    return Event(tuple(recipient), (Parent(("Z",)), Parent(tuple(donor))), **more)


@pytest.mark.parametrize(
    ("reports", "directed", "expected"),
    [
        ([("A", "CDEFGH")], None, (1, 0)),
        ([("AXY", "CD")], None, (0, 1)),
        ([("AB", "CDEFGHI")], None, (0, 1)),
        ([("CD", "AB")], None, (0, 1)),
        ([("AB", "CD"), ("A", "C")], None, (1, 1)),
        ([("CD", "AB")], False, (1, 0)),
        ([("AB", "CD"), ("CD", "AB")], False, (1, 0)),
        ([("X", "Y")], None, (0, 0)),
    ],
)
def test_which_reports_are_found_and_which_false(reports, directed, expected):
    true, unscored = [event("AB", "CD", directed=directed)], [event("X", "Y")]
    counts = events.tally([event(*report) for report in reports], true, unscored)
    assert (counts.found, counts.false) == expected


def test_shares_and_intervals_are_held_to_the_true_share():
    def shared(share, **more):
        return Event(("A",), (Parent(("B",), 1 - share), Parent(("C",), share)), **more)

    reports = shared(0.2, interval=(0.1, 0.35)), shared(0.6, interval=(0.5, 0.7))
    figures = events.summarise([events.tally([report], [shared(0.3)]) for report in reports])
    assert (figures["share error"], figures["in interval"]) == pytest.approx((0.2, 0.5))


@given(st.lists(st.tuples(st.booleans(), st.sampled_from([0, 0.2, 0.5, 0.9])), min_size=2))
def test_the_ranking_figures_equal_their_definitions(units):
    marked, others = [p for loan, p in units if loan], [p for loan, p in units if not loan]
    assume(marked and others)
    figures = loans.summarise([np.array(units, float)])
    precisions = [np.mean([loan for loan, p in units if p >= bar]) for bar in marked]
    assert figures["average precision"] == pytest.approx(np.mean(precisions))
    wins = [(a > b) + (a == b) / 2 for a in marked for b in others]
    assert figures["AUC"] == pytest.approx(np.mean(wins))


def test_a_cell_is_a_loan_if_any_word_is_and_scores_its_highest():
    words = Wordlist((Word("A", "x", "p", loan=True), Word("A", "x", "q"), Word("B", "x", "r")))
    table = Table(({"taxon": "A", "concept": "x", "form": "q", "probability": 0.9},))
    (cells,) = loans.measure(table, Trial(words, words))
    (each,) = loans.measure(table, Trial(words, words, {"by_word": True}))
    assert cells.tolist() == [[1, 0.9], [0, 0]]
    assert each.tolist() == [[1, 0], [0, 0.9], [0, 0]]


@given(st.lists(st.tuples(*[st.sampled_from("xyz")] * 3), min_size=1, max_size=12))
def test_b_cubed_equals_its_definition(rows):
    true, found = (
        Wordlist(tuple(Word(f"L{i}", r[0], "a", cognates=(r[side],)) for i, r in enumerate(rows)))
        for side in (1, 2)
    )
    figures = cognates.summarise(list(cognates.measure(found, Trial(found, true))))
    for name, side in (("recall", 1), ("precision", 2)):
        shares = [
            np.mean([b == a for b in rows if (b[0], b[side]) == (a[0], a[side])]) for a in rows
        ]
        assert figures[name] == pytest.approx(np.mean(shares))


def test_an_event_that_one_seed_doubts_is_not_confirmed():
    steady, shaky = event("A", "B", support=0.95), event("C", "D", support=1.0)
    figures = agreement.summarise([(steady, shaky), (replace(steady, support=0.85),)])
    assert (figures["confirmed"], figures["least support"]) == (0.5, 0)
    assert figures["found again"] == pytest.approx(2 / 3)


def test_marks_bear_out_the_right_donor_only():
    words = Wordlist(
        tuple(
            Word(taxon, concept, cognates=("1" if taxon in "AB" else taxon,), loan=taxon == "A")
            for taxon in "ABCZ"
            for concept in "xyz"
        )
    )
    trial = Trial(words, words, {"known": [("A", "B"), ("B", "C")], "isolated": "C"})
    (figures,) = marks.measure(with_events(words.taxa, [event("A", "B"), event("A", "C")]), trial)
    assert [figures[name] for name in ("borne out", "known found", "impossible")] == [1, 0.5, 1]
