from random import Random

import numpy as np
from hypothesis import given, settings
from hypothesis import strategies as st

import retiphy
from benchmarks.comparative import morphemes
from retiphy import Word, Wordlist
from tests.plugins.words.twins import listed, random_word


def rows(words, **options):
    return [" ".join(word.alignment) for word in retiphy.run("align", words, **options).value.words]


def with_rows(*given):
    """Each is a row, or a form that has none."""
    return Wordlist(
        [
            Word(
                taxon,
                "x",
                "".join(row.translate(str.maketrans("", "", "-() "))),
                (),
                ("1",),
                alignment=tuple(row.split()) * (" " in row),
            )
            for taxon, row in zip("ABCDE", given, strict=False)
        ]
    )


def test_each_set_is_aligned_by_itself():
    words = listed(star="stela:1 estrela:1 stea:1 zvezda:2 tara")
    assert rows(words) == ["- s t - e l a", "e s t r e l a", "- s t - e - a", "z v e z d a", ""]


@settings(max_examples=25, deadline=None, derandomize=True)
@given(st.integers(0, 10**6))
def test_rows_spell_their_words_and_are_in_step(seed):
    random = Random(seed)
    forms = [random_word(random, [(), ("+",), ("⁵⁵",)]) for _ in range(random.randint(1, 7))]
    words = Wordlist([Word(f"L{n}", "x", "", form, ("1",)) for n, form in enumerate(forms)])
    aligned = retiphy.run("align", words).value
    found = [word.alignment for word in aligned.words]
    assert [tuple(sign for sign in row if sign != "-") for row in found] == forms
    assert all(set(column) != {"-"} for column in zip(*found, strict=True))
    assert retiphy.run("align", aligned).value.words == aligned.words
    backwards = [word._replace(taxon=f"L{9 - n}") for n, word in enumerate(words.words)]
    assert rows(Wordlist(backwards))[::-1] == rows(words)


def test_the_users_rows_stay_in_step_as_a_word_joins():
    words = with_rows("t a - n", "t - o n", "stan")
    assert rows(words) == ["- t a - n", "- t - o n", "s t a - n"]
    assert rows(words, realign=True) == ["- t a n", "- t o n", "s t a n"]


def test_a_column_that_has_emptied_goes():
    assert rows(with_rows("n o - k", "n o - g", "nosk")) == ["n o - k", "n o - g", "n o s k"]


def test_brackets_survive():
    words = with_rows("t a n ( i )", "t o n ( - )", "dan")
    assert rows(words) == ["t a n ( i )", "t o n ( - )", "d a n ( - )"]


def test_a_row_from_another_set_is_aligned_again():
    result = retiphy.run("align", with_rows("t a n", "t o n", "- d - a n"))
    assert result.value.words[2].alignment == ("d", "a", "n")
    assert "1 that no longer fit" in result.notes[0]


def test_partial_cognates_are_aligned_by_morpheme():
    words = listed(moon="ŋwat+koŋ:1:2 ŋat:1 kwoŋ+lim:2:3")
    assert rows(words) == ["ŋ w a t + k - o ŋ", "ŋ - a t", "k w o ŋ + l i m"]


def test_an_uncoded_list_is_coded_first():
    assert rows(listed(hand="hant han", dog="sobaka sobaka"))[2:] == ["h a n t", "h a n -"]


def test_expert_alignments_are_matched_as_well_as_by_lingpy(data):
    sets, experts = zip(*morphemes.andean_alignments(), strict=True)
    ours = np.mean(list(map(morphemes.agreement, experts, morphemes.our_alignments(sets))), axis=0)
    # Multiple.prog_align, from `python -m benchmarks.comparative.morphemes`.
    assert (ours >= [0.9947, 0.9886, 0.9718]).all()
