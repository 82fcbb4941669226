"""Trees as MrBayes, BEAST, SNaQ and TreeMix leave them."""

import io
import os
import subprocess
import sys
import zipfile

import numpy as np
import pytest

import retiphy

TOPOLOGIES = ["((P:1,Q:1):2,(R:1,S:1):2)", "((P:1,R:1):1,(Q:1,S:1):1)", "((P:1,S:1):1,(Q:1,R:1):3)"]


def nexus(trees):
    return "#NEXUS\nbegin trees;\n" + "".join(f"tree {n} = {t};\n" for n, t in trees) + "end;"


@pytest.fixture
def weighted(read_text):
    weights = "[&W 0.7]", "[&U] [&W 1/5]", "[&w 0.1]", "[&W 0.000]"
    trees = map(str.__add__, weights, [*TOPOLOGIES, TOPOLOGIES[0]])
    return read_text(nexus(zip("abcd", trees, strict=True)))


def test_weights_stay_with_their_trees(weighted, tmp_path):
    def by_name(trees):
        return dict(zip((tree.name for tree in trees), trees.weights.tolist(), strict=True))

    expected = {"a": 0.7, "b": 0.2, "c": 0.1}
    assert by_name(weighted[::-1].sorted().select(["S", "P"])) == expected
    assert by_name(weighted[1:].resample(np.array([0, 2]))) == {"c": 0.1}
    assert weighted.source.notes == ("Left out 1 tree of weight 0.",)
    for name in "a.json", "a.nex", "a.nwk":
        retiphy.write(weighted, tmp_path / name)
        assert retiphy.read(tmp_path / name).weights.tolist() == [0.7, 0.2, 0.1]
    with pytest.raises(retiphy.InvalidData):
        retiphy.TreeSet(weighted.trees, [1, -1, 1])


@pytest.mark.parametrize("method", ["consensus-network", "z-closure", "path-distance", "galled"])
def test_a_weight_is_as_good_as_copies(weighted, method):
    copies = retiphy.TreeSet(weighted.trees).resample(np.array([7, 2, 1]))
    options = {} if method == "path-distance" else {"threshold": 15}
    ours, plain = (retiphy.run(method, trees, **options).value for trees in (weighted, copies))
    if method == "path-distance":
        assert ours.matrix == pytest.approx(plain.matrix)
    elif method == "galled":
        assert sorted(c["support"] for c in ours.details["clusters"]) == pytest.approx(
            [0.2, 0.2, 0.7, 0.7]
        )
    else:
        assert ours.masks == plain.masks
        assert ours.weights == pytest.approx(plain.weights)
        assert sorted(ours.support)[:2] == pytest.approx([0.2, 0.7])


def test_one_heavy_tree_outweighs_many_light_ones(read_text):
    trees = read_text(f"[&W 180] {TOPOLOGIES[0]};\n" + f"{TOPOLOGIES[1]};\n" * 20)
    assert sorted(retiphy.run("consensus-network", trees).value.support)[0] == pytest.approx(0.9)


def test_word_borrowing_counts_weights(read_text):
    usual = "(((P:1,Q:1):1,R:2):1,((S:1,T:1):1,U:2):1);\n"
    odd = "((Q:2,R:2):1,(((S:.5,P:.5):.5,T:1):1,U:2):1);\n"
    trees = read_text(f"[&W 3]{usual}" * 3 + f"[&W 1.5]{odd}" * 2)
    (event,) = retiphy.run(
        "word-borrowing", trees, backbone=read_text(usual), min_words=1
    ).value.events
    assert min(parent.share for parent in event.parents) == pytest.approx(0.25)


@pytest.mark.parametrize(
    ("names", "options", "kept"),
    [
        ([f"STATE_{500 * n}" for n in range(30)], {}, range(3, 30)),
        ([f"gen.{100 * n}" for n in range(4)], {}, range(1, 4)),
        (["rep.1", "rep.100", "rep.200"], {}, [1, 2]),
        ([f"STATE_{n % 3}" for n in range(6)], {}, [1, 2, 4, 5]),
        ([f"STATE_{n}" for n in range(20)], {"burn_in": 0.25}, range(5, 20)),
        ([f"STATE_{n}" for n in range(20)], {"burn_in": 0}, range(20)),
        ([f"STATE_{500 * n}" for n in range(3, 30)], {}, range(27)),
        *(([f"{word}{n}" for n in range(1, 21)], {}, range(20)) for word in ("STATE_", "rep.")),
        ([f"gene{n}" for n in range(20)], {}, range(20)),
    ],
)
def test_burn_in(read_text, names, options, kept):
    trees = read_text(nexus((n, f"(P:{i},Q:1,R:1)") for i, n in enumerate(names)), **options)
    assert [tree.length[0] for tree in trees] == list(kept)
    assert any("--burn-in" in note for note in trees.source.notes) == (len(kept) < len(names))


def test_a_sample_that_was_numbered_from_zero_again_is_kept_whole(read_text):
    lengths = np.random.default_rng(1).normal(1, 0.1, 60)
    sample = [f"((P:1,Q:1):{length},(R:1,S:1):1)" for length in lengths]
    for first, kept in (sample[0], 60), (sample[0].replace("P:1", "P:9"), 54), (TOPOLOGIES[1], 54):
        named = ((f"STATE_{n}", tree) for n, tree in enumerate([first, *sample[1:]]))
        assert len(read_text(nexus(named))) == kept


def test_translate_names_inner_nodes_but_not_support(read_text):
    start = "#NEXUS begin trees; translate 1 P, 2 Q, 3 R, 4 S, 7 West, x East; tree t = "
    tree = read_text(start + "((1,2)7,(3,4)x); end;")
    assert (tree.labels, np.isnan(tree.support).all()) == ({4: "West", 5: "East"}, True)
    assert read_text(start + "((1,2)7,(3,4)1); end;").support[4:6].tolist() == [7, 1]


def test_snaq_networks(read_text):
    best = "(P,Q,((R,(S)#H7:::0.9):1,(T,#H7:::0.1):1):2);"
    other = best.replace("0.9", "0.6").replace("0.1", "0.4")
    log = f"{best} -Ploglik = 3.5\n Dendroscope: {other}\n---\nList:\n {other}, with -loglik 9"
    ranked = f"{best}, with -loglik 3.5 (best; of all)\n{other}, with -loglik 9\n"
    for text, block, share in (log, 1, 0.1), (ranked, 1, 0.1), (ranked, 2, 0.4):
        (event,) = read_text(text, block=block).events
        assert (event.recipient, event.parents[1]) == (("S",), (("T",), share))


def test_treemix_migrations(read_text, refusal):
    tree = "(((P:1,Q:1):1,R:2):1,(S:1,T:1):2);\n"
    edges = "0.31 0.3 0.02 <2.2e-308 S:1 (P:1,Q:1):1\n0.05 NA NA NA R:2 T:1\n"
    found = {event.recipient: event.parents[1] for event in read_text(tree + edges).events}
    assert found == {("P", "Q"): (("S",), 0.31), ("T",): (("R",), 0.05)}
    assert refusal(tree + edges.replace("R:2", "X:2")).startswith("3: ")


def test_the_one_file_of_an_archive(read_text, refusal):
    def zipped(*names):
        with zipfile.ZipFile(stream := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
            for name in names:
                archive.writestr(name, "(P,Q,R);")
        return stream.getvalue()

    assert read_text(zipped("run/", "run/a.trees", "__MACOSX/._a"), "a.zip").taxa == (*"PQR",)
    assert "holds 2 files" in refusal(zipped("a", "b"), "a.zip")


@pytest.mark.parametrize(
    "before",
    [
        "begin trees; translate 2 Q, 1 P, 3 R, 4 S; tree t = (4,3,(2,1)); end;",
        "begin data; dimensions ntax=4 nchar=1; matrix P 0 Q 0 R 1 S 1; end;"
        "begin trees; tree t = (4,3,(2,1)); end;",
    ],
)
def test_splits_and_trees_without_a_taxa_block(read_text, before):
    bundle = read_text(f"#NEXUS {before} begin splits; matrix 0.5 1 2,; end;")
    splits = bundle[retiphy.SplitSystem]
    assert (splits.names(splits.masks[0]), bundle[retiphy.Tree].taxa) == (("R", "S"), (*"SRQP",))


def test_names_that_the_output_encoding_lacks(tmp_path):
    (tmp_path / "a.nwk").write_text("(Łódź,Šiauliai,Győr);")
    command = [sys.executable, "-m", "retiphy", "inspect", tmp_path / "a.nwk"]
    environment = os.environ | {"PYTHONIOENCODING": "cp1252"}
    run = subprocess.run(command, env=environment, capture_output=True, encoding="cp1252")
    assert (run.returncode, "Šiauliai" in run.stdout, "Gy\\u0151r" in run.stdout) == (0, True, True)


def test_compare_names_each_method_that_it_leaves_out(tmp_path, capsys):
    from retiphy.cli.app import execute

    (tmp_path / "a.nwk").write_text("((P,Q),(R,S));((T,U),(V,W));")
    execute(["compare", str(tmp_path / "a.nwk"), "--out", str(tmp_path / "out")])
    printed = capsys.readouterr().out
    assert [printed.count(f"Left out: {name}: ") for name in ("nj", "neighbor-net")] == [1, 1]
