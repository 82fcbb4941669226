from collections import Counter
from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy.core.basics.errors import NotApplicable
from retiphy.core.data import CharacterMatrix, Network, Word, Wordlist
from retiphy.plugins.benchmarks.scores import events
from retiphy.testing import assert_same

# Histories whose donor is well outside the recipient's branch. The benchmark has the hard ones too.
CLEAR = (103, 105, 106, 107, 108)


def simulate(seed, **options):
    bundle = retiphy.run("simulate", seed=seed, **{"languages": 12, "contacts": 1, **options}).value
    return bundle[Wordlist], bundle[Network]


def tally(seeds, contact_options=None, **options):
    return events.pooled(
        events.tally(
            retiphy.run("contact", words, **contact_options or {}).value.events, true.events
        )
        for words, true in (simulate(seed, **options) for seed in seeds)
    )


def test_recent_contact_is_found_with_its_share():
    counts = tally(CLEAR)
    assert (counts.found, counts.false) == (len(CLEAR), 0)
    assert np.median(counts.share_errors) < 0.06
    assert np.mean(counts.covered) >= 0.75


@pytest.mark.parametrize("noise", [{}, {"synonyms": 0.15, "branch_sd": 0.5}, {"parallel": 0.25}])
def test_without_contact_there_is_seldom_an_event(noise):
    assert tally(range(100, 106), contacts=0, **noise).false <= 1


def test_it_says_when_it_detects_nothing_and_finds_that_tree():
    words, truth = simulate(5, contacts=0, meanings=600)
    result = retiphy.run("contact", words)
    assert any("None detected" in sentence for sentence in result.findings)
    true = truth.backbone().sorted().splits()
    assert {split for split, length in true.items() if length > 0.03} <= set(
        result.value.backbone().sorted().splits()
    )


def test_the_words_behind_an_event_are_its_loans():
    words, truth = simulate(107, min_share=0.25, max_share=0.25)
    (event,) = retiphy.run("contact", words).value.events
    blamed, borrowed = set(event.words), set(truth.events[0].words)
    assert len(blamed & borrowed) > 0.8 * len(blamed) > 15


def test_forms_reveal_loans_that_have_sets_of_their_own():
    assert tally(CLEAR, own_set=1).found >= 3
    assert tally(CLEAR[:2], {"forms": False}, own_set=1).found == 0


def test_marks_and_labels_are_no_evidence_and_characters_give_the_same():
    words, _ = simulate(1)
    expected = retiphy.run("contact", words, forms=False).value
    blank = [
        Word(w.taxon, w.concept, cognates=(str(-int(w.cognates[0]) % 97),)) for w in words.words
    ]
    for other in (Wordlist(tuple(blank)), words.characters()):
        assert_same(expected, retiphy.run("contact", other).value)


def test_an_outgroup_stays_outside():
    words, _ = simulate(1)
    tree = retiphy.run("contact", words, outgroup=words.taxa[3]).value.backbone()
    assert tree.parent[tree.position[words.taxa[3]]] == tree.root


def test_limits_on_the_search_are_noted():
    words, _ = simulate(107)
    capped = retiphy.run("contact", words, max_events=0)
    assert not capped.value.events
    assert any("--max-events" in note for note in capped.notes)
    assert not retiphy.run("contact", words, min_support=1).value.events


@pytest.mark.parametrize("synonyms", [0, 0.1])
def test_threads_change_nothing_and_the_seed_changes_no_verdict(synonyms):
    words, _ = simulate(107, synonyms=synonyms)
    one, two = (retiphy.run("contact", words, threads=n).value for n in (1, 2))
    assert one.events == two.events
    (event,), (again,) = one.events, retiphy.run("contact", words, seed=1).value.events
    assert event.matches(again)
    assert min(event.support, again.support) > 0.9


def test_one_meaning_with_a_hundred_synonyms_erases_nothing():
    words, _ = simulate(107)
    extra = [Word(t, "all", cognates=(str(k),)) for t in words.taxa for k in range(100)]
    (expected,) = retiphy.run("contact", words).value.events
    (found,) = retiphy.run("contact", Wordlist((*words.words, *extra))).value.events
    assert found.matches(expected)


def test_it_says_how_large_a_contact_it_could_have_seen():
    least = [
        retiphy.run("contact", simulate(5, contacts=0, meanings=n)[0]).value.details[
            "detectable_share"
        ]
        for n in (60, 600)
    ]
    assert 0.5 > least[0] > 2 * least[1]


def test_clades_have_support():
    words, truth = simulate(5, contacts=0)
    tree, true = retiphy.run("contact", words).value.backbone(), truth.backbone().sorted()
    sure = [
        mask for mask, support in zip(tree.clusters, tree.support, strict=True) if support > 0.99
    ]
    assert len(sure) >= 4
    assert all(mask in true.clusters or true.clusters[-1] ^ mask in true.clusters for mask in sure)


@pytest.mark.parametrize("taxa", [2, 3, 4, 9])
@pytest.mark.parametrize(
    "label", [lambda t, m: "a", lambda t, m: str(t), lambda t, m: str(t * m % 3)]
)
@pytest.mark.parametrize("meanings", [1, 20])
def test_tiny_and_degenerate_lists_give_a_tree(taxa, label, meanings):
    words = [
        Word(f"t{t}", f"m{m}", cognates=(label(t, m),))
        for t in range(taxa)
        for m in range(meanings)
    ]
    network = retiphy.run("contact", Wordlist(tuple(words))).value
    assert len(network.taxa) == taxa
    assert not network.events


def test_what_it_cannot_work_on_is_refused():
    words, _ = simulate(1)
    ungrouped = CharacterMatrix(words.characters().states, taxa=words.taxa)
    for data in (ungrouped, words.select(words.taxa[:1])):
        with pytest.raises(NotApplicable):
            retiphy.run("contact", data)


def test_gaps_are_read_as_unique_words_where_those_were_left_out():
    words, _ = simulate(2, languages=20, contacts=0)
    keys = [(word.concept, word.cognates) for word in words.words]
    shared = {key for key, count in Counter(keys).items() if count > 1}
    kept = tuple(word for word, key in zip(words.words, keys, strict=True) if key in shared)
    result = retiphy.run("contact", replace(words, words=kept))
    assert any("each gap" in note for note in result.notes)
    assert not result.value.events
