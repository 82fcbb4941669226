from dataclasses import replace

import numpy as np
import pytest
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

import retiphy
from benchmarks.cognates import b_cubed, ours
from retiphy import Word, Wordlist
from retiphy.toolkit.words.clustering import clusters
from tests.plugins.words.twins import random_wordlist


def listed(**forms):
    rows = [
        (t, c, f) for c, line in forms.items() for t, f in zip("ABCD", line.split(), strict=False)
    ]
    return Wordlist([Word(*row) for row in rows])


def sets_of(result, concept):
    return "".join("".join(word.cognates) or "?" for word in result.value.by_concept[concept])


@pytest.mark.parametrize("seed", range(5))
def test_clusters_equal_those_of_scipy(seed):
    distances = np.random.default_rng(seed).uniform(0, 1, 30 * 29 // 2)
    expected = fcluster(linkage(distances, "average"), 0.4, "distance")
    found = np.array(clusters(squareform(distances), 0.4))
    assert np.array_equal(found[:, None] == found, expected[:, None] == expected)


@pytest.mark.parametrize("distance", ["sca", "levenshtein"])
def test_like_words_share_a_set(distance):
    words = listed(hand="hant hand ruka roka", dog="hunt dog perro hund", sun="zon zun sol")
    result = retiphy.run("cognates", words, distance=distance)
    assert (sets_of(result, "hand"), sets_of(result, "dog")) == ("1122", "1231")
    assert result.value.automatic_cognates
    assert "automatic" in result.notes[0]


def test_another_script_falls_to_levenshtein():
    result = retiphy.run("cognates", listed(water="水水 水水 氷", fire="火 火 炎"))
    assert sets_of(result, "water") == "112"
    assert "levenshtein" in result.notes[0]


def test_a_word_without_a_form_gets_no_set():
    words = Wordlist([*listed(hand="hant hand").words, Word("C", "hand")])
    assert sets_of(retiphy.run("cognates", words), "hand") == "11?"


def test_the_input_coding_is_not_read():
    words = random_wordlist(3)
    bare = replace(words, words=[word._replace(cognates=()) for word in words.words])
    assert retiphy.run("cognates", words).value.words == retiphy.run("cognates", bare).value.words


def test_an_uncoded_list_is_coded_on_the_way():
    words = retiphy.run("simulate", languages=8, seed=2).value[Wordlist].sorted()
    assert b_cubed(words, ours(words)) > 0.85
    bare = replace(words, words=[word._replace(cognates=()) for word in words.words])
    result = retiphy.run("nj", bare)
    assert "cognates" in [step.method for step in result.history.steps]
    assert any("automatic" in note for note in result.notes)
