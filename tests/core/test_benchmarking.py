import json
from dataclasses import replace
from statistics import stdev
from xml.etree import ElementTree

import pytest

import retiphy
from retiphy import InputError, Method, Network, Scenario, Table, Trial, Wordlist
from retiphy.core.benchmarking.estimates import averages, jackknife
from retiphy.core.running import replicates

NEWICK = "(((A:1,B:1):1,(C:1,D:1):1):1,(E:1,F:1):2);"


def history(*contacts):
    tree = retiphy.read(NEWICK, retiphy.Tree)
    transfers = [retiphy.Transfer(*tree.positions(pair), 0.3, support=s) for pair, s in contacts]
    return Network.from_tree(tree, transfers)


def numbered(number, seed):
    """The data tell only which set this is."""
    truth = history(("AE", None))
    return Trial(Table(({"number": number},), taxa=truth.taxa), truth)


SCENARIO = Scenario("numbered", "", make=numbered, scores=("events",), sets=4)


def method(run, gives=Network, **more):
    return Method("mine", "", takes=(Table, Wordlist), gives=gives, run=run, **more)


def test_the_jackknife_of_a_mean_is_its_textbook_error():
    numbers = [1, 4, 2, 8, 5]
    sets = [[{"x": number}] for number in numbers]
    assert jackknife(sets, averages)["x"] == pytest.approx((4, stdev(numbers) / 5**0.5))
    assert jackknife([[s[0] for s in sets]], averages) == jackknife(sets, averages)
    assert jackknife(sets[:1], averages)["x"] == (1, None)


def test_supported_events_are_scored_apart_by_the_bar_of_compare():
    found = history(("AE", 0.95), ("CF", 0.8), ("BF", 0.6))
    board = retiphy.benchmark(SCENARIO, method(lambda *_: found, calibrated=True))
    assert board["mine"]["false events"].value == 2
    assert board["mine (supported)"]["false events"].value == 0
    assert board["mine (supported)"]["recall"].value == 1


def test_with_nothing_supported_nothing_is_found():
    board = retiphy.benchmark(SCENARIO, method(lambda *_: history(("AE", 0.6)), calibrated=True))
    assert (board["mine"]["F1"].value, board["mine (supported)"]["F1"].value) == (1, 0)


def test_an_uncalibrated_method_has_one_row():
    board = retiphy.benchmark(SCENARIO, method(lambda *_: history(("AE", None))))
    assert [row.label for row in board.rows] == ["mine"]
    assert board.status == 0


def test_a_failure_is_counted_said_and_scored_as_no_answer():
    def fragile(data, options, context):
        1 / (data.rows[0]["number"] - 2)
        return history(("AE", None))

    board = retiphy.benchmark(SCENARIO, method(fragile))
    assert (board.rows[0].failed, board.status, board["mine"]["recall"].value) == (1, 1, 0.75)
    assert "failed on 1 of 4 data sets" in board.notes[0]
    assert "ZeroDivisionError" in board.notes[0]


def test_a_users_answers_are_hidden(tmp_path):
    words = retiphy.example()
    telling = tuple(word.annotated({"note": str(word.loan)}) for word in words.words)
    retiphy.write(replace(words, words=telling), tmp_path / "mine.csv")
    seen = []

    def spy(data, options, context):
        seen.append(data)
        return data

    board = retiphy.benchmark(tmp_path / "mine.csv", method(spy, Wordlist))
    retiphy.benchmark(tmp_path / "mine.csv", method(spy, Table))
    assert [data.is_coded for data in seen] == [False, True]
    for data in seen:
        assert data.source is None
        assert not any(word.loan or word.donor or word.annotations for word in data.words)
    assert board["mine"]["precision"].value == 1
    assert board["mine"]["F"].value < board["two-consonants (baseline)"]["F"].value


def test_a_table_that_is_not_of_loans_is_a_failure():
    other = method(lambda *_: Table(({"size": 1},)), Table)
    assert "no column 'concept'" in retiphy.benchmark(retiphy.example(), other).notes[0]


def figures(**settings):
    board = retiphy.benchmark("one-in-12", "nj", 4, **settings)
    return [row.figures for row in board.rows]


def test_the_seed_and_the_route_change_the_figures():
    plain = figures()
    assert figures(seed=1) != plain
    assert figures(via="levenshtein") != plain


def test_a_method_gets_the_seed_and_each_repeat_another():
    seeds = []

    def spy(data, options, context):
        seeds.append((context.seed, context.set["hamming"]))
        return history()

    repeats = replace(SCENARIO, make=lambda number, _: replace(numbered(0, 0), seed=number))
    retiphy.benchmark(repeats, method(spy), 2, seed=5, set={"hamming.missing": "absent"})
    assert seeds == [(5, {"missing": "absent"}), (6, {"missing": "absent"})]


def test_threads_and_a_cluster_change_nothing(monkeypatch):
    distributed = pytest.importorskip("distributed")
    monkeypatch.setattr(replicates, "_BATCH_SECONDS", 1e-4)
    alone = figures(threads=1)
    assert figures(threads=2) == alone
    with distributed.LocalCluster(
        n_workers=1, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
    ) as cluster:
        assert figures(scheduler=cluster.scheduler_address) == alone


@pytest.mark.parametrize(
    ("arguments", "keywords", "message"),
    [
        (("three-in-3",), {}, "did you mean three-in-30"),
        (("absent.csv",), {}, "absent.csv"),
        (("none", "hamming"), {}, "scores only methods that give network"),
        (("none", ["nj", "hamming"]), {}, "hamming gives distances"),
        (("none", "nj", 0), {}, "--sets"),
        (("none", "nj"), {"set": "nj.depth=1"}, "depth"),
        (("none", "nj"), {"sed": 1}, "did you mean"),
        ((history(),), {}, "no answers"),
    ],
)
def test_bad_requests_are_refused_before_any_work(arguments, keywords, message):
    with pytest.raises(InputError, match=message):
        retiphy.benchmark(*arguments, **keywords)


def test_the_files_hold_the_figures_and_names_stay_text(tmp_path):
    scenario = replace(SCENARIO, name="<a> $x_$")
    board = retiphy.benchmark(scenario, method(lambda *_: history(("AE", None))))
    picture, saved = board.write(tmp_path)
    assert json.loads(saved.read_text())["rows"][0]["figures"]["F1"] == {"value": 1, "error": 0}
    assert "<a> $x_$: events" in "".join(ElementTree.parse(picture).getroot().itertext())
    assert board.to_frame()["F1"].tolist() == [1]
