from itertools import combinations

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy import Context, MethodFailed, NotApplicable, Word, WordDistance, Wordlist
from retiphy.core.registry.installed import Registry
from retiphy.plugins.words.options import WordTreeOptions
from retiphy.plugins.words.word_trees import word_trees
from retiphy.toolkit.words.meanings import (
    cognate_measure,
    cognate_sets,
    meaning_distances,
)
from tests.plugins.words.twins import formula_5, random_wordlist


def one_meaning(*entries):
    rows = zip("ABCD", entries, strict=False)
    return Wordlist([Word(taxon, "c", form, (), tuple(sets)) for taxon, (form, sets) in rows])


def paths(words, **options):
    (tree,) = retiphy.run("word-trees", words, min_coverage=0, **options).value
    return tree.distances()


@given(st.integers(0, 10**6))
def test_formula_5_equals_its_twin(seed):
    words = random_wordlist(seed).sorted()
    measure = cognate_measure(words, "levenshtein", Context())
    for concept, sets in cognate_sets(words).items():
        taxa, matrix = meaning_distances(list(sets.values()), words.taxon_of, measure)
        assert not matrix.diagonal().any()
        for (i, a), (j, b) in combinations(enumerate(taxa), 2):
            expected = formula_5(words.by_concept[concept], words.taxa[a], words.taxa[b])
            assert matrix[i, j] == matrix[j, i] == pytest.approx(expected)


def test_a_list_without_forms_gives_trees_of_its_sets():
    found = paths(one_meaning(("", "1"), ("", "1"), ("", "2"), ("", "2")))
    assert found == pytest.approx(np.kron([[0, 1], [1, 0]], np.ones((2, 2))))


def test_a_word_without_a_form_lies_at_the_mean_of_its_set():
    found = paths(one_meaning(("hand", "1"), ("hant", "1"), ("", "1")))
    assert found[2] == pytest.approx([0.25, 0.25, 0])


def test_a_word_in_no_set_is_left_out():
    assert len(paths(one_meaning(("hand", "1"), ("hant", "1"), ("main", "")))) == 2
    with pytest.raises(NotApplicable, match="two languages"):
        paths(one_meaning(("hand", "1"), ("main", "")))


def test_a_word_distance_takes_the_options_of_its_method():
    words = one_meaning(("hant", "1"), ("hantuk", "1"))
    result = retiphy.run("word-trees", words, distance="sca", set={"sca.mode": "overlap"})
    expected = retiphy.run("sca", words, mode="overlap").value.matrix
    assert result.value.trees[0].distances() == pytest.approx(expected)
    assert paths(words, distance="sca") != pytest.approx(expected)
    assert not result.notes


def with_plugin(measure):
    registry = Registry()
    registry.word_distances.add(WordDistance("mine", "", measure=measure), "test")
    words = one_meaning(("a", "1"), ("abc", "1"))
    return word_trees(words, WordTreeOptions("mine"), Context(registry=registry))


def test_a_plugin_needs_one_function():
    def lengths(first, second, options):
        return [[abs(len(a.form) - len(b.form)) / 10 for b in second] for a in first]

    assert with_plugin(lengths).trees[0].distances()[0, 1] == pytest.approx(0.2)


@pytest.mark.parametrize("matrix", [np.zeros((1, 2)), np.full((2, 2), np.nan), -np.ones((2, 2))])
def test_a_faulty_plugin_is_named(matrix):
    with pytest.raises(MethodFailed, match="word distance mine"):
        with_plugin(lambda *_: matrix)
