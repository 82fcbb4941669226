import json

import pytest

import retiphy
from retiphy import Network, Tree
from retiphy.plugins.metrics import robinson_foulds, split_weights
from tests.samples import noisy_distances, random_tree, shuffled


@pytest.fixture(scope="module")
def comparison():
    return retiphy.compare()


def test_the_examples_true_contacts_lead_and_the_rest_are_unsupported(comparison):
    truth = retiphy.run("simulate").value[Network].events
    supported = [row.event for row in comparison.reticulations if row.verdict == "supported"]
    assert len(supported) == len(truth) > 0
    assert all(any(map(event.matches, supported)) for event in truth)
    verdicts = [row.verdict for row in comparison.reticulations]
    assert verdicts == sorted(verdicts)


def test_every_event_is_in_the_table_once(comparison):
    for name, result in comparison.results.items():
        rows = [row for row in comparison.reticulations if name in row.reports]
        assert len(rows) == len(getattr(result.value, "events", ()))


def test_it_saves_each_method_three_ways(comparison, tmp_path):
    comparison.write(tmp_path)
    summary = json.loads((tmp_path / "summary.json").read_text(encoding="utf-8"))
    done = [method["name"] for method in summary["methods"] if method["status"] == "done"]
    assert {"nj", "hybridization", "split-decomposition", "galled", "contact"} <= set(done)
    for name in done:
        assert len({path.suffix for path in tmp_path.glob(f"{name}.*")} - {".json", ".svg"}) == 1
        assert (tmp_path / f"{name}.svg").exists()
        assert retiphy.read(tmp_path / f"{name}.json").taxa == comparison[name].value.taxa
    assert (tmp_path / "report.html").exists()


def test_a_method_that_does_not_apply_says_why_and_spoils_nothing():
    comparison = retiphy.compare(noisy_distances(8), methods=["galled", "nj"])
    assert list(comparison.results) == ["nj"]
    assert "takes trees" in comparison.outcomes[0].reason
    assert comparison.status == 0


def test_a_calibrated_method_is_judged_by_its_own_support_and_not_resampled():
    faint = {"languages": 12, "contacts": 3, "contact_age": "ancient"}
    words = retiphy.run("simulate", seed=5, **faint).value[retiphy.Wordlist]
    comparison = retiphy.compare(
        words, methods=["contact"], bootstrap=3, set={"contact.min_support": 0.05}
    )
    events = [row.event for row in comparison.reticulations]
    assert not any("recipient_support" in event.details for event in events)
    verdicts = [row.verdict for row in comparison.reticulations]
    assert verdicts == ["supported" if e.support >= 0.9 else "unsupported" for e in events]
    assert "unsupported" in verdicts


def test_row_order_changes_nothing(comparison):
    again = retiphy.compare(shuffled(retiphy.example()))
    for key in ("findings", "differences", "reticulations"):
        assert again.to_dict()[key] == comparison.to_dict()[key]


@pytest.mark.parametrize("seed", range(5))
def test_robinson_foulds_agrees_with_ete3(seed):
    pytest.importorskip("ete3")
    one, other = random_tree(7, seed), random_tree(7, seed + 10)
    count, most, *_ = retiphy.to_ete3(one).robinson_foulds(
        retiphy.to_ete3(other), unrooted_trees=True
    )
    assert robinson_foulds(one, other) == count / most


def test_split_weights_ignore_the_unit():
    tree = random_tree(7)
    longer = Tree(tree.parent, tree.length * 10, taxa=tree.taxa)
    assert split_weights(tree, longer) == pytest.approx(0)
    assert 0 < split_weights(tree, random_tree(7, 1)) < 1
