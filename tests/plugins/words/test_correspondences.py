from collections import Counter

import numpy as np
import pytest

import retiphy
from benchmarks.comparative import train
from retiphy import NotApplicable, Word, Wordlist
from retiphy.toolkit.words.correspondences import Correspondences, features, model
from retiphy.toolkit.words.correspondences.parameters import log_odds
from tests.plugins.words.twins import best_alignment_score, listed, random_wordlist, shifted_family

GRIMM = listed(
    two="tu:1 tsu:1 du:1",
    ten="ten:1 tsen:1 den:1",
    tooth="tan:1 tsan:1 dan:1",
    tongue="tuŋ:1 tsuŋ:1 luŋ:1",
    fish="fis:1 fis:1 pis:1",
    foot="fot:1 fot:1 pot:1",
)
GRIMM = Wordlist(
    [w._replace(segments=("ts", *w.form[2:])) if w.form[:2] == "ts" else w for w in GRIMM.words]
)


@pytest.mark.parametrize("seed", range(3))
def test_pairs_are_aligned_as_well_as_by_trying_everything(seed):
    learned = Correspondences(random_wordlist(seed).words)
    lexicon, scores, parameters = learned.lexicon, learned.general_scores, learned.parameters
    pairs = np.concatenate(list(learned.blocks()))[:60]
    columns, bounds = features.aligned(lexicon, pairs, scores, parameters)
    inner = np.take(parameters.gaps, lexicon.kind_of)
    gaps = inner, inner * parameters.end_gap_share
    for pair, rows in zip(pairs, np.split(columns, bounds[1:-1]), strict=True):
        spans = [np.arange(*lexicon.starts[entry : entry + 2]) for entry in pair]
        assert [side[side >= 0].tolist() for side in rows.T] == [s.tolist() for s in spans]
        total, done = 0.0, (rows >= 0).cumsum(axis=0)
        for row, before in zip(rows, done, strict=True):
            if row.min() >= 0:
                total += scores[*lexicon.sounds[row]]
            else:
                other = row.argmin()
                total += gaps[before[other] in (0, len(spans[other]))][lexicon.sounds[row.max()]]
        words = (lexicon.sounds[span] for span in spans)
        assert total == pytest.approx(best_alignment_score(*words, scores, *gaps), abs=1e-4)


def test_the_scores_of_two_languages_equal_plain_counts_in_other_concepts():
    learned = Correspondences(random_wordlist(1).words)
    lexicon, family, prior = learned.lexicon, learned.family_scores, learned.parameters.pair_prior

    def matches(pair):
        columns, _ = features.aligned(lexicon, pair[None], family, learned.parameters)
        rows = [row for row in columns if row.min() >= 0]
        return [tuple(lexicon.sounds[row]) for row in rows]

    pairs = np.concatenate(list(learned.blocks()))[::5]
    for pair, found in zip(pairs, learned.regularity_features(pairs), strict=True):
        one, other = languages = lexicon.language[pair]
        counts = Counter()
        for known, weight in zip(*learned.evidence[:2], strict=True):
            elsewhere = lexicon.concept[known[0]] != lexicon.concept[pair[0]]
            if elsewhere and (lexicon.language[known] == languages).all():
                for sounds in matches(known):
                    counts[sounds] += weight
        total = 0.0
        for x, y in matches(pair):
            of_x = sum(n for (u, _), n in counts.items() if u == x)
            of_y = sum(n for (_, v), n in counts.items() if v == y)
            frequency = lexicon.sound_frequency
            expected = (of_x * frequency[other, y] + of_y * frequency[one, x]) / 2
            total += np.log((counts[x, y] + prior) / (expected + prior / np.exp(family[x, y])))
        # The sums of the third score start with those over consonants and over vowels.
        assert found[2 * features.pairwise.SCORE_FEATURES :][:2].sum() == pytest.approx(
            total, abs=1e-4
        )


def test_a_loan_is_more_alike_but_less_regular_than_an_inherited_word():
    probes = [("A", "x", "sakapu"), ("B", "x", "raʔahu"), ("B", "y", "sakapu"), ("C", "x", "")]
    words = [*(Word(*probe) for probe in probes), *shifted_family().words]
    learned = Correspondences(words)
    (inherited, loan, nothing), alike = (
        f([0] * 3, [1, 2, 3]) for f in (learned.regularity, learned.likeness)
    )
    assert alike[1] > 0 > alike[0]
    assert inherited > 0
    assert inherited - alike[0] > 2 + loan - alike[1]
    assert np.isnan(nothing)
    assert learned.regularity([1], [0])[0] == pytest.approx(inherited, abs=1e-5)


def test_threads_change_nothing_in_a_list_of_many_blocks(monkeypatch):
    monkeypatch.setattr(model, "_PAIRS_AT_ONCE", 50)
    words = random_wordlist(2, languages=9)
    one, three = (retiphy.run("cognates", words, recode=True, threads=n) for n in (1, 3))
    assert one.value.words == three.value.words


def test_training_learns_what_no_line_divides():
    rows = np.random.default_rng(0).normal(5, 3, (2000, 2)).astype(np.float32)
    truth = (rows[:, 0] > 5) ^ (rows[:, 1] > 5)
    layers = train.averaged([train.fit(rows, truth, np.ones(2000), 16, seed) for seed in (0, 1)])
    assert np.mean((log_odds(layers, rows) > 0) == truth) > 0.95


def test_patterns_come_with_their_words_and_exceptions():
    rows = retiphy.run("correspondences", GRIMM).value.rows
    initial = {(r["A"], r["B"], r["C"]): r for r in rows if r["position"] == "initial"}
    assert {sounds: row["count"] for sounds, row in initial.items()} == {
        ("t", "ts", "d"): 4,
        ("f", "f", "p"): 2,
    }
    assert initial["t", "ts", "d"]["exceptions"] == ["C luŋ 'tongue' has l"]
    assert initial["f", "f", "p"]["words"] == ["fish (fis, pis)", "foot (fot, pot)"]


def test_pairs_of_languages():
    rows = retiphy.run("correspondences", GRIMM, pairs=True, min_count=3, taxa="A,C").value.rows
    [row] = [row for row in rows if row["sound"] == "t"]
    assert (row["other_sound"], row["count"]) == ("d", 3)
    assert row["exceptions"] == ["tongue (tuŋ, luŋ) has t with l", "foot (fot, pot) has t with t"]


def test_nothing_recurs_in_one_set():
    with pytest.raises(NotApplicable, match="no correspondence"):
        retiphy.run("correspondences", listed(hand="hant:1 hand:1"))


@pytest.mark.parametrize("coded", [True, False])
def test_grimms_law_and_the_high_german_shift(data, coded):
    taxa = ["English", "German", "Dutch_List", "French", "Spanish", "Italian"]
    words = retiphy.read(data / "ielex-list2014/IEL.csv").select(taxa)
    words = words if coded else Wordlist([word._replace(cognates=()) for word in words.words])
    rows = [row for row in retiphy.run("correspondences", words).value.rows if row["count"] > 4]
    assert ("t", "ts") in {(row["English"], row["German"]) for row in rows}
    assert ("f", "p", "p", "p") in {(row["English"], *map(row.get, taxa[3:])) for row in rows}


def test_sounds_part_languages_that_share_all_their_sets():
    words = listed(two="tu:1 tu:1 du:1 du:1", foot="fot:1 fot:1 pot:1 ped:2")
    matrix = retiphy.run("sound-characters", words).value
    sounds = {
        label.split()[-1]: states.tolist()
        for label, states in zip(matrix.labels, matrix.states.T, strict=True)
    }
    assert sounds == {
        "foot:1": [1, 1, 1, 0],
        "foot:2": [0, 0, 0, 1],
        "p": [0, 0, 1, 0],
        "two:1": [1, 1, 1, 1],
        "t": [1, 1, 0, 0],
    }
    assert matrix.groups == ("foot", "two")
    assert retiphy.run("sound-characters", words, sets=False).value.size == 2
    distances = retiphy.run("sound-distance", words).value
    assert distances["A", "B"] == 0
    assert distances["A", "C"] == pytest.approx(0.75 * (1 / 2 + 1 / 3) / 2)
    assert distances["A", "D"] == pytest.approx((0.75 / 2 + 1) / 2)
