import json

import pytest

import retiphy
from retiphy.core.files.json import to_dict
from tests.plugins.formats.samples import AWKWARD, FORMATS, values

TREE = {"schema": 1, "kind": "tree", "taxa": ["B", "A"], "newick": "(A,B);"}


@pytest.mark.parametrize("kind", FORMATS)
def test_every_kind_reads_back_whole(tmp_path, kind):
    value = values(AWKWARD)[kind]
    retiphy.write(value, tmp_path / "a.json")
    assert to_dict(retiphy.read(tmp_path / "a.json")) == to_dict(value)
    document = json.loads((tmp_path / "a.json").read_text("utf-8"), parse_constant=pytest.fail)
    assert (document["schema"], document["kind"]) == (1, value.kind)
    assert document["taxa"] == list(value.taxa)


@pytest.mark.parametrize("method", ["presence", "hamming", "nj"])
def test_a_result_keeps_its_history(tmp_path, method):
    words = values()["wordlist"]
    result = retiphy.run(method, words, groups=dict.fromkeys(words.taxa, "G"), seed=7)
    result.write(tmp_path / "a.json")
    retiphy.write(retiphy.read(tmp_path / "a.json"), tmp_path / "b.json")
    assert (tmp_path / "a.json").read_bytes() == (tmp_path / "b.json").read_bytes()
    saved = json.loads((tmp_path / "b.json").read_text())
    assert (saved["provenance"]["seed"], saved["groups"]["Ant"]) == (7, "G")
    assert saved.get("fit") == result.fit


def test_only_the_documented_keys_are_needed(read_text):
    assert read_text(json.dumps(TREE)).taxa == ("B", "A")
    event = {"recipient": ["A"], "parents": [{"taxa": ["B"]}], "note": 1}
    network = read_text(json.dumps(TREE | {"kind": "network", "events": [event]}))
    assert network.events[0].details == {"note": 1}


def test_events_find_their_reticulations(read_text):
    parents = [{"taxa": ["C"], "share": 0.3}, {"taxa": ["A"], "share": 0.7}]
    written = TREE | {
        "kind": "network",
        "taxa": ["A", "B", "C"],
        "provenance": None,
        "newick": "((A,(B)#H1),(#H1,C));",
        "events": [{"recipient": ["B"], "parents": parents}],
    }
    network = read_text(json.dumps(written))
    assert [event.node for event in network.events] == network.reticulations
    assert retiphy.to_newick(network) == "((A,(B)#H1:::0.7),(#H1:::0.3,C));"


@pytest.mark.parametrize(
    ("changes", "fault"),
    [
        ({"schema": 2, "kind": {"new": 1}}, "schema 2, not 1; a newer retiphy wrote it"),
        ({"kind": "comparison"}, "a comparison's summary"),
        ({"kind": "forest"}, "'forest'"),
        ({"taxa": ["A", 2]}, "Expected `str`, got `int` - at `$.taxa[1]`"),
        ({"taxa": ["A"]}, "'B' is in only one of `taxa` and `newick`"),
        ({"newick": "(A,B"}, "in `newick`"),
        ({"kind": "table", "rows": [{"taxon": "C"}]}, "'C', which is not listed"),
        ({"kind": "splits"}, "missing required field `splits`"),
        ({"kind": "splits", "splits": [{"side": ["C"], "weight": 1}]}, "unknown taxon 'C'"),
        ({"kind": "distances", "matrix": [[0, 1], [1, None]]}, "the row of 'A'"),
        ({"kind": "distances", "matrix": [[0, 1], [2, 0]]}, "between 'B' and 'A'"),
    ],
)
def test_faults(refusal, changes, fault):
    assert fault in refusal(json.dumps(TREE | changes))


def test_damage_names_its_line(refusal):
    assert refusal('{"schema": 1,\n"kind": tree}').startswith("2: damaged JSON")
    commented = "// saved\n" + json.dumps(TREE, indent=1)
    assert refusal(commented, "a.json").startswith("1: damaged JSON")
    ragged = '// saved\n{"a": 1,\n"b": 2,\n"c": [1,2,3,4,5,6,7],\n"d": 4,\n"e": 5}'
    assert refusal(ragged, "a.json").startswith("1: damaged JSON")
