"""Nothing is called supported that was not tested, nor absent where no method could look."""

import json
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest

import retiphy
from retiphy import Event, Method, Network, Parent, Tree, Word, Wordlist
from retiphy.cli.app import execute
from retiphy.core.registry.installed import installed
from retiphy.plugins.kinds.support import _event_support
from tests.samples import random_tree


def said(svg):
    return " ".join(text.strip() for text in ElementTree.parse(svg).getroot().itertext() if text)


def dna_on_a_tree(path, seed=0, taxa=12, sites=6000):
    """Rates vary between sites and branches, which biases the distances in every replicate."""
    random, tree = np.random.default_rng(seed), random_tree(taxa, seed)
    rates, states = random.gamma(0.4, 2.5, sites), {tree.root: random.integers(4, size=sites)}
    for node in reversed(range(tree.root)):
        changed = random.random(sites) > np.exp(-rates * random.uniform(0.01, 0.15))
        states[node] = np.where(changed, random.integers(4, size=sites), states[tree.parent[node]])
    rows = (f">{t}\n{''.join('ACGT'[s] for s in states[i])}\n" for i, t in enumerate(tree.taxa))
    path.write_text("".join(rows))
    return path


def test_a_stable_hybrid_on_a_plain_tree_is_not_supported(tmp_path, capsys):
    arguments = ["--method", "hybridization", "--bootstrap", "20", "--threads", "1"]
    dna, out = dna_on_a_tree(tmp_path / "dna.fasta"), tmp_path / "out"
    assert execute(["compare", str(dna), *arguments, "--out", str(out)]) == 0
    summary = json.loads((out / "summary.json").read_text())
    rows = summary["reticulations"]
    assert rows[0]["stability"] >= 0.7
    assert {summary["conclusion"], *(row["verdict"] for row in rows)} == {"untested"}
    assert "root not given" in rows[0]["doubts"]
    report = (out / "report.html").read_text(encoding="utf-8")
    for text in (capsys.readouterr().out, report, said(out / "hybridization.svg")):
        assert "Supported" not in text
        assert all(words in text for words in ("Untested", "stability", "another root"))


def test_an_outgroup_ends_the_doubt_about_the_root(tmp_path):
    dna = retiphy.read(dna_on_a_tree(tmp_path / "dna.fasta"))
    events = retiphy.run("hybridization", dna, outgroup=dna.taxa[0]).value.events
    assert events
    assert not any(event.doubts for event in events)


def test_replicates_that_swap_recipient_and_parent_are_counted():
    event = Event(("A",), (Parent(("B",), 0.7), Parent(("C",), 0.3)))
    swapped = Event(("C",), (Parent(("D",), 0.7), Parent(("A",), 0.3)))
    found = _event_support(event, [(event,), (event,), (swapped,), ()])
    assert (found.stability, found.details["stability_reversed"]) == (0.5, 0.25)
    assert found.probability is None
    tested = _event_support(replace(event, support=0.95, strength="strong"), [(event,), ()])
    assert (tested.probability, tested.stability) == (0.95, 0.5)


def coded(languages, meanings, label):
    cells = ((t, m) for t in range(languages) for m in range(meanings))
    return Wordlist([Word(f"L{t}", f"m{m}", "", cognates=(str(label(t, m)),)) for t, m in cells])


@pytest.mark.parametrize(
    ("words", "before"),
    [
        (coded(3, 60, lambda t, m: 1 + (t == (0, 0, 0, 1, 2, 3)[m % 6])), []),
        (coded(6, 40, lambda t, m: 1), []),
        # These two are first said to be unrelated groups.
        (coded(6, 40, lambda t, m: 1 + t), ["The list was"]),
        (coded(6, 4, lambda t, m: 1 + t // 2), ["The list was"]),
    ],
    ids=["three languages", "all alike", "all unlike", "four meanings"],
)
def test_where_no_method_could_look_it_is_not_testable(words, before):
    comparison = retiphy.compare(words, ["contact", "hybridization"], set={"contact.effort": 0.1})
    assert comparison.conclusion == "not testable"
    for findings in (comparison.findings, comparison["contact"].findings):
        assert [sentence[:12] for sentence in findings] == [*before, "Not testable"]


def test_methods_without_a_test_tell_none_detected_from_not_testable():
    tree = random_tree(6)
    distances = retiphy.DistanceMatrix(tree.distances(), taxa=tree.taxa)
    for data, methods, conclusion in [
        (retiphy.TreeSet((tree, tree)), ["galled"], "none detected"),
        (tree, ["galled"], "not testable"),
        (distances, ["nj", "galled"], "not testable"),
        (distances.select(tree.taxa[:3]), ["hybridization"], "not testable"),
    ]:
        comparison = retiphy.compare(data, methods)
        assert comparison.conclusion == conclusion
        assert comparison.findings[-1].startswith(conclusion.capitalize())


@pytest.mark.parametrize(
    ("among", "conclusion", "verdicts", "sentence"),
    [
        (None, "none detected", ["unsupported"] * 2, "None detected: probe"),
        ("", "untested", ["untested"] * 2, "Not testable by probe: it is dark."),
        ("AB", "untested", ["untested", "unsupported"], "Not testable among A + B by probe"),
    ],
)
def test_any_calibrated_method_can_say_where_it_could_not_look(
    among, conclusion, verdicts, sentence, monkeypatch, tmp_path
):
    tree = Tree([6, 6, 7, 7, 8, 8, 9, 9, 9, -1], np.arange(1.0, 11), taxa=tuple("ABCDEF"))
    events = tuple(Event((name,), (Parent(("E",)), Parent(("F",)))) for name in "AC")

    def probe(data, options, context):
        if among is not None:
            context.not_testable("it is dark", among)
        return Network.from_tree(tree)

    def guess(*_):
        return replace(Network.from_tree(tree), events=events)

    registry, kinds = installed(), {"takes": retiphy.DistanceMatrix, "gives": Network}
    extra = {
        "probe": Method("probe", "", run=probe, calibrated=True, **kinds),
        "guess": Method("guess", "", run=guess, **kinds),
    }
    find = type(registry.methods).__getitem__
    monkeypatch.setattr(
        type(registry.methods),
        "__getitem__",
        lambda self, name: extra.get(name) or find(self, name),
    )
    comparison = retiphy.compare(retiphy.DistanceMatrix(tree.distances(), taxa=tree.taxa), extra)
    assert comparison.conclusion == conclusion
    assert [row.verdict for row in comparison.reticulations] == verdicts
    comparison.write(tmp_path)
    saved, drawn = tmp_path / "probe.json", tmp_path / "again.svg"
    assert execute(["draw", str(saved), "-o", str(drawn)]) == 0
    assert sentence in said(drawn)
    assert sentence in " ".join(comparison.findings)
    assert sentence in " ".join(retiphy.compare(saved, ["nj"]).findings)


def test_automatic_cognates_are_told_everywhere_also_through_saved_files(tmp_path, capsys):
    words, distances, tree, figure = (
        str(tmp_path / name) for name in ("words.json", "distances.json", "nj.json", "nj.svg")
    )
    retiphy.write(replace(retiphy.example(), automatic_cognates=True), words)
    for command in (
        ["run", "hamming", words, "-o", distances],
        ["run", "nj", distances, "-o", tree],
        ["draw", tree, "-o", figure],
        ["compare", distances, "--method", "nj", "--out", str(tmp_path / "out")],
    ):
        assert execute(command) == 0
        assert "cognate sets are automatic" in "".join(capsys.readouterr())
    report = (tmp_path / "out" / "report.html").read_text(encoding="utf-8")
    assert "<li>The cognate sets are automatic" in report
    assert "cognate sets are automatic" in said(figure)
    assert retiphy.run("nj", retiphy.example()).findings == ()
