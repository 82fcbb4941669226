import csv
import json
from random import Random

import numpy as np
import pytest

from retiphy import Context, Word, Wordlist
from retiphy.plugins.words import sca, sca_model
from retiphy.plugins.words.options import LevenshteinOptions, ScaOptions
from retiphy.toolkit.words.meanings import cognate_measure, cognate_sets, meaning_distances
from retiphy.toolkit.words.measuring import WordMeasure
from tests.plugins.words.twins import random_word


def rows(path, dialect="excel-tab"):
    with path.open(encoding="utf-8", newline="") as file:
        return list(csv.DictReader(file, dialect=dialect))


def as_words(segments):
    return [Word("taxon", "concept", "", tuple(sounds)) for sounds in segments]


def measured(reference, name, options):
    """Each reference pair's row, with our distance both ways."""
    listed = rows(reference / "sca/words.tsv")
    place = {row["id"]: index for index, row in enumerate(listed)}
    measure = WordMeasure(
        as_words(row["segments"].split() for row in listed), name, options, Context()
    )
    matrix, row_of = measure.among(np.arange(len(listed)))
    for pair in rows(reference / "sca/pairs.tsv"):
        a, b = place[pair["a"]], place[pair["b"]]
        assert measure.between(np.array([b]), np.array([a])) == matrix[row_of[a], row_of[b]]
        longer = max(len(listed[index]["segments"].split()) for index in (a, b))
        yield pair, matrix[row_of[a], row_of[b]], longer


@pytest.mark.parametrize("mode", ["global", "overlap"])
def test_sca_pairs(reference, mode):
    for pair, found, _ in measured(reference, "sca", ScaOptions(mode=mode)):
        assert abs(found - float(pair[f"sca_{mode}"])) < 1e-9, pair


def test_levenshtein_pairs(reference):
    for pair, found, longer in measured(reference, "levenshtein", LevenshteinOptions()):
        assert abs(found * longer - int(pair["levenshtein_segments"])) < 1e-9, pair


def test_sca_classes_positions_and_scores(reference):
    listed = rows(reference / "sca/words.tsv")
    found = sca.prepare(as_words(r["segments"].split() for r in listed), ScaOptions(), Context())
    assert found == [sca_model.symbols(row["classes"], row["prosody"]) for row in listed]
    scores = {row["class"]: row for row in rows(reference / "sca/class-scores.tsv")}
    expected = [[float(scores[a][b]) for b in sca_model.CLASSES] for a in sca_model.CLASSES]
    assert sca_model.class_scores().tolist() == expected


@pytest.mark.parametrize(("mode", "gap"), [("global", -1), ("overlap", -2)])
def test_sca_equals_lingpy_on_random_words(mode, gap):
    from lingpy import Pairwise

    random, marks = Random(0), [(), ("+",), ("⁵⁵",), ("²¹", "+")]
    words = [random_word(random, marks if index % 2 else ()) for index in range(40)]
    theirs = Pairwise([(list(a), list(b)) for a in words for b in words])
    theirs.align(distance=True, mode=mode, gop=gap)
    expected = np.reshape([found[2] for found in theirs.alignments], (len(words), -1))
    options = ScaOptions(mode=mode)
    sounds = sca.prepare(as_words(words), options, Context())
    found = sca.measure(sounds, sounds, options)
    assert found == pytest.approx(np.minimum(expected, expected.T), abs=1e-9)


@pytest.fixture(scope="module")
def dyen(data):
    """Dyen's words under their class, without the unique forms."""
    forms, languages = (
        rows(data / f"dyen/cldf/{name}.csv", "excel") for name in ("forms", "languages")
    )
    names = {row["ID"]: row["Name"].replace(".", "").replace(" ", "_") for row in languages}
    return [
        Word(names[row["Language_ID"]], row["Parameter_ID"], row["Form"], (), (row["Cognacy"],))
        for row in forms
        if not row["Cognacy"].endswith("-001")
    ]


@pytest.mark.parametrize("group", ["west-germanic8", "north-germanic7"])
def test_formula_5(reference, dyen, group):
    expected = json.loads((reference / f"trees/{group}.formula5.json").read_text())
    taxa = {name for meaning in expected.values() for name in meaning["taxa"]}
    words = Wordlist([word for word in dyen if word.taxon in taxa]).sorted()
    measure, sets = cognate_measure(words, "levenshtein", Context()), cognate_sets(words)
    for concept, meaning in expected.items():
        held, matrix = meaning_distances(list(sets[concept].values()), words.taxon_of, measure)
        names = [words.taxa[taxon] for taxon in held]
        assert names == sorted(meaning["taxa"])
        order = [names.index(name) for name in meaning["taxa"]]
        upper = matrix[np.ix_(order, order)][np.triu_indices(len(order), 1)]
        assert upper == pytest.approx(meaning["upper"], abs=1e-8)
