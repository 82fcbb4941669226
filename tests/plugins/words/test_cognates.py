from dataclasses import replace
from random import Random

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import retiphy
from benchmarks.comparative import morphemes
from benchmarks.comparative.cognates import misplaced, ours
from benchmarks.comparative.lists import b_cubed, scored_words, sets_of
from retiphy import Word, Wordlist
from retiphy.plugins.words.clustering import clusters
from tests.plugins.words.twins import listed, random_wordlist, shifted_family


def labels(result, concept):
    return " ".join("+".join(word.cognates) or "?" for word in result.value.by_concept[concept])


def column(words, name):
    return [dict(word.annotations).get(name) for word in words]


def uncoded(words):
    return replace(words, words=[word._replace(cognates=()) for word in words.words])


@pytest.mark.parametrize("seed", range(5))
def test_clusters_equal_those_of_scipy(seed):
    distances = np.random.default_rng(seed).uniform(0, 1, 30 * 29 // 2)
    expected = fcluster(linkage(distances, "average"), 0.4, "distance")
    found = np.array(clusters(squareform(distances), 0.4))
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


@pytest.mark.parametrize("distance", [None, "sca", "levenshtein"])
def test_like_words_share_a_set(distance):
    words = listed(hand="hant hand ruka roka", dog="hunt kalb perro hund", sun="zon zun gyneʃ")
    result = retiphy.run("cognates", words, distance=distance)
    assert (labels(result, "hand"), labels(result, "dog")) == ("1 1 2 2", "1 2 3 1")
    assert result.value.automatic_cognates
    assert any("automatic" in note for note in result.notes)


def test_regular_changes_do_not_hide_cognates():
    words = shifted_family().sorted()
    assert b_cubed(sets_of(words), sets_of(ours(words))) > 0.93
    assert b_cubed(sets_of(words), sets_of(ours(words, distance="sca"))) < 0.88


def test_unrelated_languages_share_almost_nothing():
    words = [
        word._replace(taxon=f"L{seed}", cognates=())
        for seed in range(5)
        for word in shifted_family(seed).words
        if word.taxon == "A"
    ]
    assert len(set(sets_of(retiphy.run("cognates", Wordlist(words)).value))) > 0.96 * len(words)


def test_cyrillic_is_compared_with_latin():
    result = retiphy.run("cognates", listed(hand="ruka рука mano", water="voda вода akva"))
    assert labels(result, "hand") == "1 1 2"
    assert "B is in Cyrillic" in result.notes[0]


def test_a_script_with_no_alphabet_falls_to_levenshtein():
    result = retiphy.run("cognates", listed(water="水水 水水 氷", fire="火 火 炎"))
    assert labels(result, "water") == "1 1 2"
    assert "levenshtein" in result.notes[0]


@pytest.mark.parametrize("form", ["", "55", "ta" * 150])
@pytest.mark.parametrize("partial", [False, True])
def test_a_word_without_a_usable_form_gets_no_set(form, partial):
    words = Wordlist([*listed(hand="hant hand").words, Word("C", "hand", form)])
    result = retiphy.run("cognates", words, partial=partial)
    assert labels(result, "hand") == "1 1 ?"
    assert "'hand' in C" in result.notes[-1]


def test_one_word_is_one_set():
    assert labels(retiphy.run("cognates", listed(hand="hant")), "hand") == "1"


def test_recoding_does_not_read_the_input_coding_and_keeps_it_aside():
    words = random_wordlist(3)
    again, fresh = (
        retiphy.run("cognates", words, recode=True),
        retiphy.run("cognates", uncoded(words)),
    )
    assert sorted(w[:5] for w in again.value.words) == sorted(w[:5] for w in fresh.value.words)
    before = sorted(" ".join(word.cognates) for word in words.words)
    assert sorted(column(again.value.words, "previous_set")) == before


@pytest.mark.parametrize("distance", [None, "sca"])
def test_the_users_sets_stay_and_new_words_join_them(distance):
    """The user has parted like words and joined unlike ones."""
    words = listed(hand="hant:7 hand:x ruka:7", dog="hunt:4 perro:5 hund kalb", sun="zon zun")
    result = retiphy.run("cognates", words, distance=distance)
    assert [labels(result, c) for c in ("hand", "dog", "sun")] == ["7 x 7", "4 5 4 8", "9 9"]
    assert column(result.value.by_concept["dog"], "coded_by") == ["input"] * 2 + ["retiphy"] * 2


def test_a_coded_list_only_gains_confidence():
    result = retiphy.run("cognates", listed(hand="hant:1 hand:1 hant:1 ruka:1", dog="sak:1 sag:1"))
    confidence = list(map(float, column(result.value.by_concept["hand"], "confidence")))
    assert labels(result, "hand") == "1 1 1 1"
    assert confidence[3] < 0.8 < min(confidence[:3])
    assert not result.value.automatic_cognates


def test_a_language_with_few_words_is_not_dropped():
    words = Wordlist([*uncoded(shifted_family(concepts=20)).words, Word("New", "c000", "pata")])
    assert len(retiphy.run("cognates", words).value.words) == len(words.words)


@settings(max_examples=15, deadline=None, derandomize=True)
@given(st.integers(0, 1000), st.booleans())
def test_names_row_order_and_threads_change_nothing(seed, partial):
    words = uncoded(random_wordlist(seed, languages=7, concepts=12))
    random, names = Random(seed), [*words.taxa, *words.concepts]
    new = dict(zip(names, random.sample(names, len(names)), strict=True))
    rows = [Word(new[w.taxon], new[w.concept], w.form) for w in words.words]
    renamed = Wordlist(random.sample(rows, len(rows)))

    def grouping(result, name):
        sets = {}
        for w in result.value.words:
            member = name(w.taxon), w.form, w.annotations
            sets.setdefault((name(w.concept), w.cognates), []).append(member)
        return sorted((concept, sorted(members)) for (concept, _), members in sets.items())

    first = retiphy.run("cognates", words, threads=1, partial=partial)
    second = retiphy.run("cognates", renamed, threads=2, partial=partial)
    assert grouping(first, new.get) == grouping(second, str)


def test_partial_sets_follow_the_morphemes():
    words = listed(moon="ŋwat⁵⁵kwoŋ³³ ŋwat⁵⁵ ŋwat⁵⁵lim²¹ kwoŋ³³", star="sin+sin sin")
    result = retiphy.run("cognates", words, partial=True)
    assert labels(result, "moon") == "1+2 1 1+3 2"
    assert " ".join(result.value.words[0].segments) == "ŋ w a t ⁵⁵ + k w o ŋ ³³"
    assert column(result.value.by_concept["star"], "morpheme_sets") == ["1 1", None]


def test_a_partial_coding_is_continued_by_morpheme():
    words = listed(moon="ŋwat+kwoŋ:4:6 ŋwat:4 kwoŋ+lim")
    assert labels(retiphy.run("cognates", words), "moon") == "4+6 4 6+7"


def test_an_uncoded_list_is_coded_on_the_way():
    result = retiphy.run("nj", uncoded(shifted_family(concepts=20)))
    assert "cognates" in [step.method for step in result.history.steps]
    assert any("automatic" in note for note in result.notes)


# LexStat with Infomap, from `python -m benchmarks.comparative.cognates`. None of these trains ours.
@pytest.mark.parametrize(
    ("name", "lexstat"), [("Bai", 0.902), ("Austronesian", 0.825), ("kessler", 0.938)]
)
def test_published_sets_are_found_better_than_by_lexstat(data, name, lexstat):
    words = scored_words(name)
    coded = ours(words)
    assert b_cubed(sets_of(words), sets_of(coded)) > lexstat + 0.01
    doubtful = np.array(column(coded.words, "confidence"), float) < 0.8
    wrong = misplaced(words, coded)
    assert wrong[doubtful].mean() > 2 * wrong[~doubtful].mean()


def test_bai_morphemes_are_coded_as_well_as_by_lingpy(data):
    assert morphemes.partial_score(*morphemes.bai()) > 0.904
