from itertools import combinations
from math import log

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy
from retiphy.core.basics.errors import NotApplicable
from retiphy.core.data import CharacterMatrix, Word, Wordlist
from retiphy.core.registry.contracts import load
from retiphy.core.registry.installed import installed
from retiphy.core.running.context import Context
from retiphy.plugins.distances import measures, tallies
from tests.samples import names

SEEDS = st.integers(0, 10**6)


def random_words(seed, n=7, concepts=12, sets=4):
    rng = np.random.default_rng(seed)
    words = [
        Word(taxon, f"c{concept}", cognates=(str(rng.integers(sets)),))
        for taxon in names(n)
        for concept in range(concepts)
        for _ in range(rng.integers(concept == 0, 3))
    ]
    return Wordlist(tuple(words))


def random_sequences(seed, symbols="ACGT", alphabet="dna", n=6, length=150, genes=0):
    rng = np.random.default_rng(seed)
    states = np.tile(rng.integers(len(symbols), size=length), (n, 1))
    changed = rng.random(states.shape) < 0.3
    states[changed] = rng.integers(-3, len(symbols), size=changed.sum())
    group_of = rng.permutation(np.arange(length) ** 2 * genes // length**2) if genes else []
    groups = tuple(f"g{gene}" for gene in range(genes))
    return CharacterMatrix(
        states, symbols, alphabet, (symbols[:2],), (), groups, group_of, taxa=names(n)
    )


def aligned(**rows):
    code = {"A": 0, "C": 1, "G": 2, "T": 3, "?": -1, "-": -2, "R": -3, "V": -4}
    states = [[code[letter] for letter in row] for row in rows.values()]
    return CharacterMatrix(states, "ACGT", "dna", ("AG", "ACG"), taxa=tuple(rows))


@given(SEEDS, st.sampled_from([3, 200]))
def test_cognate_distances_equal_their_definitions_on_sets(seed, sets):
    words = random_words(seed, n=6 if sets == 3 else 90, concepts=4, sets=sets)
    held = {taxon: {} for taxon in words.taxa}
    for word in words.words:
        held[word.taxon].setdefault(word.concept, set()).update(word.cognates)
    found = {
        name: retiphy.run(name, words).value for name in ("hamming", "jaccard", "shared-cognates")
    }
    absent = retiphy.run("hamming", words, missing="absent").value
    for a, b in combinations(words.taxa[-6:], 2):
        both = [(held[a][concept], held[b][concept]) for concept in held[a].keys() & held[b].keys()]
        different = sum(len(x ^ y) for x, y in both)
        assert found["hamming"][a, b] == different * len(words.concepts) / len(both)
        assert found["jaccard"][a, b] == different / sum(len(x | y) for x, y in both)
        assert found["shared-cognates"][a, b] == sum(not x & y for x, y in both) / len(both)
        assert absent[a, b] == sum(
            len(held[a].get(c, set()) ^ held[b].get(c, set())) for c in words.concepts
        )


@pytest.mark.parametrize(
    ("symbols", "alphabet", "limit"),
    [("ACGT", "dna", 0.75), ("ACDEFGHIKLMNPQRSTVWY", "protein", 0.95)],
)
@given(seed=SEEDS, genes=st.sampled_from([0, 4]))
def test_sequence_distances_equal_their_definitions(seed, genes, symbols, alphabet, limit):
    data = random_sequences(seed, symbols, alphabet, genes=genes)
    plain, corrected, count = (
        retiphy.run(name, data).value.matrix for name in ("p-distance", "jukes-cantor", "hamming")
    )
    copies = {state: [state] for state in range(len(symbols))}
    copies |= {-3: [0, 1]} if alphabet == "dna" else {}
    for a, b in combinations(range(6), 2):
        share = np.mean(
            [
                np.not_equal.outer(copies[x], copies[y]).mean()
                for x, y in data.states[[a, b]].T.tolist()
                if x in copies and y in copies
            ]
        )
        assert plain[a, b] == share
        assert corrected[a, b] == pytest.approx(-limit * log(1 - share / limit))
        assert count[a, b] == pytest.approx(share * data.size)


def test_gaps_and_wider_ambiguities_are_no_evidence():
    assert retiphy.run("p-distance", aligned(a="ACGTV-?A", b="ACGAAAA-")).value["a", "b"] == 0.25


def test_a_first_cross_is_halfway_between_its_parents():
    found = retiphy.run("p-distance", aligned(a="AAACCTTC", b="GGGCCTTC", f1="RRRCCTTC")).value
    assert found["f1", "a"] == found["f1", "b"] == found["a", "b"] / 2 == 3 / 16


@pytest.mark.parametrize(
    ("name", "options", "data"),
    [
        ("hamming", {}, random_words(1).characters()),
        ("hamming", {"missing": "absent"}, random_words(2).characters()),
        ("hamming", {}, random_words(3, concepts=1).characters()),
        ("jaccard", {}, random_words(4).characters()),
        ("shared-cognates", {}, random_words(5, concepts=4).characters()),
        ("hamming", {}, random_sequences(6, genes=5)),
        ("p-distance", {}, random_sequences(7)),
        ("jukes-cantor", {}, random_sequences(8, length=12)),
        ("jukes-cantor", {"gamma": 0.5}, random_sequences(9, n=30, genes=3)),
        ("k80", {}, random_sequences(10)),
        ("tn93", {"gamma": 2.0}, random_sequences(11, genes=4)),
        ("logdet", {}, random_sequences(12, length=25)),
    ],
)
@pytest.mark.parametrize("small_memory", [None, "blocks", "units"])
def test_reweighting_equals_resampling(name, options, data, small_memory, monkeypatch):
    if small_memory == "blocks":
        monkeypatch.setattr(tallies, "_BLOCK", 1)
        monkeypatch.setattr(measures, "_CELLS_AT_ONCE", 200)
    if small_memory == "units":
        monkeypatch.setattr(measures, "_MAX_UNIT_WORDS", 1)
    method = installed().methods[name]
    chosen = method.options(**options)
    counts = np.random.default_rng(0).multinomial(data.units, [1 / data.units] * data.units, 20)
    for row, quick in zip(counts, load(method.reweighted)(data, chosen, counts), strict=True):
        try:
            slow = load(method.run)(data.resample(row), chosen, Context())
        except NotApplicable:
            assert quick is None
        else:
            assert np.array_equal(quick.matrix, slow.matrix)


@pytest.mark.parametrize("name", ["hamming", "jaccard", "shared-cognates"])
def test_languages_with_no_meaning_in_common_are_named(name):
    coded = [("A", "eye"), ("A", "ear"), ("B", "eye"), ("C", "ear")]
    words = Wordlist(tuple(Word(*place, cognates=("1",)) for place in coded))
    with pytest.raises(NotApplicable, match="'B' and 'C' have no"):
        retiphy.run(name, words)


def test_a_meaning_written_as_zeros_is_not_a_mismatch():
    states = [[1, 0, 1, 0], [1, 0, 0, 0]]
    data = CharacterMatrix(states, groups=("x", "y"), group_of=[0, 0, 1, 1], taxa=("a", "b"))
    assert retiphy.run("shared-cognates", data).value["a", "b"] == 0


def test_jaccard_of_two_empty_rows_is_zero():
    data = CharacterMatrix([[0, 0], [0, 0], [1, 0]], taxa=names(3))
    assert retiphy.run("jaccard", data).value.matrix[0].tolist() == [0, 0, 1]


def test_saturation_is_refused_by_name_and_avoided_by_default():
    far, near = aligned(a="AAAA", b="AAAC", c="ACCC"), aligned(a="AAAA", b="AAAC")
    with pytest.raises(NotApplicable, match="'a' and 'c' differ as much as unrelated"):
        retiphy.run("jukes-cantor", far)
    for data, expected in [(far, "p-distance"), (near, "jukes-cantor")]:
        defaults = [
            method.name
            for method in installed().methods
            if method.takes is CharacterMatrix and method.default_for and method.default_for(data)
        ]
        assert defaults == [expected]


@pytest.mark.parametrize(
    ("name", "options"),
    [("jaccard", {}), ("shared-cognates", {}), ("hamming", {"missing": "absent"})],
)
def test_presence_measures_refuse_sequences(name, options):
    with pytest.raises(NotApplicable, match="binary"):
        retiphy.run(name, aligned(a="AC", b="AG"), **options)


def test_one_taxon():
    assert retiphy.run("jukes-cantor", aligned(a="AC")).value.matrix.tolist() == [[0]]
