from itertools import combinations
from unicodedata import normalize

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import NotApplicable, Word, Wordlist
from retiphy.testing import check_method
from retiphy.toolkit.words.segments import segment
from tests.plugins.words.twins import language_distance, random_wordlist


def pair(first, second):
    """Two languages with a form, or a list of segments, each."""
    return Wordlist(
        [
            Word(taxon, "c", word) if isinstance(word, str) else Word(taxon, "c", "", tuple(word))
            for taxon, word in zip("AB", (first, second), strict=True)
        ]
    )


def distance(method, first, second, **options):
    return retiphy.run(method, pair(first, second), **options).value["A", "B"]


@given(st.integers(0, 10**6), st.booleans())
def test_levenshtein_equals_its_twin(seed, corrected):
    words = random_wordlist(seed)
    found = retiphy.run("levenshtein", words, corrected=corrected).value
    for first, second in combinations(words.taxa, 2):
        assert found[first, second] == pytest.approx(
            language_distance(words, first, second, corrected)
        )


def test_the_correction_covers_more_languages_than_one_block():
    words = random_wordlist(0, languages=20, concepts=4)
    found = retiphy.run("levenshtein", words, corrected=True).value
    for other in ("L1", "L9", "L19"):
        assert found["L0", other] == pytest.approx(language_distance(words, "L0", other, True))


def test_sca_between_languages_is_the_mean_over_shared_concepts():
    forms = {"hand": ("hant", "hænd"), "water": ("vasər", "wɔtə"), "dog": ("hunt", "dɔg")}
    words = [Word(t, c, f) for c, both in forms.items() for t, f in zip("AB", both, strict=True)]
    found = retiphy.run("sca", Wordlist([*words, Word("A", "sun", "zonə")])).value
    assert found["A", "B"] == pytest.approx(np.mean([distance("sca", *f) for f in forms.values()]))


def test_edits_change_letters_or_segments():
    assert distance("levenshtein", "tʰa", "ka") == pytest.approx(2 / 3)
    assert distance("levenshtein", "tʰa", "ka", over="segments") == 0.5
    assert distance("levenshtein", ["tʰ", "a"], ["k", "a"]) == 0.5
    assert distance("levenshtein", ["tʰ", "a"], ["k", "a"], over="letters") == pytest.approx(2 / 3)


@pytest.mark.parametrize("method", ["levenshtein", "sca"])
def test_composed_and_decomposed_accents_are_one_word(method):
    composed, decomposed = (normalize(form, "čõé") for form in ("NFC", "NFD"))
    assert distance(method, composed, decomposed) == 0
    assert distance(method, list(composed), [normalize("NFD", sound) for sound in composed]) == 0


@pytest.mark.parametrize(
    ("form", "sounds"),
    [
        ("ˈt͡sɔyɡə", "t͡s ɔy ɡ ə"),
        ("UVES*", "u v e s"),
        ("ma⁵⁵ tʰi²¹", "m a ⁵⁵ _ tʰ i ²¹"),
        ("'ɣevə(n)", "ɣ e v ə n"),
        ("- ?", ""),
    ],
)
def test_segmentation(form, sounds):
    assert segment(form) == tuple(sounds.split())


def test_capitals_are_read_as_spelling():
    result = retiphy.run("sca", pair("HUND", "hund"))
    assert result.value["A", "B"] == 0
    assert "'HUND'" in result.notes[0]


def test_an_unknown_sound_is_reported():
    (note,) = retiphy.run("sca", pair(["t", "§", "a"], ["t", "a"])).notes
    assert "'§' (1)" in note
    assert "'c' in A" in note


def test_a_word_with_no_known_sound_is_left_out():
    words = Wordlist([*pair("tata", "tata").words, Word("A", "d", "水"), Word("B", "d", "mi")])
    result = retiphy.run("sca", words)
    assert result.value["A", "B"] == 0
    assert "no usable form for 1 word" in result.notes[1]


def test_sca_refuses_another_script():
    with pytest.raises(NotApplicable, match="needs forms in IPA"):
        distance("sca", "水牛", "氷")


@pytest.mark.parametrize("method", ["levenshtein", "sca"])
def test_languages_with_nothing_in_common_are_named(method):
    with pytest.raises(NotApplicable, match="'A' and 'B' have no concept in common"):
        retiphy.run(method, Wordlist([Word("A", "x", "ta"), Word("B", "y", "ta")]))
    with pytest.raises(NotApplicable, match="one concept in common"):
        distance(method, "ta", "ka", corrected=True)
    assert retiphy.run(method, Wordlist([Word("A", "x", "ta")])).value.matrix.shape == (1, 1)


@pytest.mark.parametrize("method", ["levenshtein", "sca"])
def test_threads_and_row_order_change_nothing(method):
    check_method(method, random_wordlist(1, languages=150, concepts=3))
    check_method(method, random_wordlist(2), corrected=True)
