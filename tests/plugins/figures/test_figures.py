import re
import subprocess
import sys
from dataclasses import replace
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from PIL import Image
from scipy.sparse import coo_matrix
from scipy.sparse.csgraph import dijkstra

import retiphy
from retiphy import (
    DistanceMatrix,
    Edge,
    Event,
    InputError,
    Network,
    Parent,
    SplitSystem,
    Table,
    Transfer,
    Tree,
    TreeSet,
)
from retiphy.core.files import DrawOptions
from retiphy.core.running.result import Result
from retiphy.plugins.kinds.figures.skeleton import Skeleton
from retiphy.toolkit.drawing.figure import scene_of
from retiphy.toolkit.drawing.scene import INK, Label, Lines, Raster, Shapes
from tests.samples import names, noisy_distances, random_tree, shuffled


def marks(value, kind, groups=None, **options):
    scene = scene_of(Result(value, groups=groups or {}), DrawOptions(**options))
    return [mark for mark in scene.marks if isinstance(mark, kind)]


def texts(value, **options):
    return [label.text for label in marks(value, Label, **options)]


def places(value, **options):
    return {
        label.text: label.at for label in marks(value, Label, **options) if "taxon" in label.tags
    }


def points_per_unit(value):
    (bar,) = (lines for lines in marks(value, Lines) if "scale" in lines.tags)
    return abs(bar.points[0, 1] - bar.points[0, 0]) / float(bar.tags["scale"])


def shafts(network, **options):
    return {
        int(m.tags["event"]): m for m in marks(network, Lines, **options) if m.curved and m.tags
    }


def test_paths_in_a_drawn_split_network_measure_the_split_distances_by_its_scale_bar():
    splits = retiphy.run("neighbor-net", noisy_distances(14, noise=0.2)).value
    (edges,) = (m.points for m in marks(splits, Lines) if m.colour == INK and not m.tags)
    nodes, ends = np.unique(edges, return_inverse=True)
    tips = [abs(nodes - symbol.points.mean()).argmin() for symbol in marks(splits, Shapes)]
    graph = coo_matrix((abs(np.diff(edges)).ravel(), ends.reshape(-1, 2).T), (len(nodes),) * 2)
    drawn = dijkstra(graph, directed=False, indices=tips)[:, tips]
    assert drawn / points_per_unit(splits) == pytest.approx(splits.distances())


def test_a_tree_is_drawn_to_its_scale_bar_with_support():
    tree = replace(random_tree(9), support=np.linspace(0.84, 1, 17))
    across = np.array([places(tree)[taxon].real for taxon in tree.taxa])
    depths = tree.depths()[:9]
    assert (across - across[0]) / points_per_unit(tree) == pytest.approx(depths - depths[0])
    assert {str(percent) for percent in range(93, 100)} <= set(texts(tree))
    assert "93" not in texts(tree, support=False)
    assert len({at.real for at in places(tree, lengths=False).values()}) == 1


def test_a_few_stray_lengths_do_not_flatten_a_cladogram():
    tree = replace(random_tree(9), length=np.where(np.arange(17) < 3, 1, np.nan))
    assert places(tree) == places(tree, lengths=False) != places(tree, lengths=True)


def test_a_deep_tree_needs_no_recursion():
    leaves = 1500
    parent = [leaves, *range(leaves, 2 * leaves - 1), *range(leaves + 1, 2 * leaves - 1), -1]
    assert len(places(Tree(np.array(parent), taxa=names(leaves), rooted=True))) == leaves


def test_arrows_run_from_donor_to_recipient_and_weak_ones_are_fainter():
    transfers = [Transfer(0, 7, 0.24, support=0.95), Transfer(3, 5, 0.4, support=0.3)]
    network = Network.from_tree(random_tree(10), transfers)
    row, arrows = places(network), shafts(network)
    tip = next(head for head in marks(network, Shapes) if head.tags == {"event": "0"}).points[0, 0]
    assert arrows[0].points[0, 0].imag == pytest.approx(row["t07"].imag)
    assert tip.imag == pytest.approx(row["t00"].imag)
    assert arrows[1].opacity < arrows[0].opacity
    assert {"24% (95)", "40% (30)"} <= set(texts(network))


def test_among_many_arrows_only_the_largest_shares_are_labelled():
    pairs = [(a, b) for a in range(5) for b in range(5, 10)]
    transfers = [Transfer(*pair, (rank + 1) / 100) for rank, pair in enumerate(pairs)]
    network = Network.from_tree(random_tree(10), transfers)
    assert len(shafts(network)) == 25
    assert {text for text in texts(network) if text[-1] == "%"} == {f"{p}%" for p in range(18, 26)}


def test_arrows_between_the_same_rows_keep_apart():
    tree = retiphy.read("((A,B),(C,D));")
    events = [Event(("A",), (Parent(("B",), 1 - s), Parent(("D",), s))) for s in (0.1, 0.2, 0.3)]
    network = replace(Network.from_tree(tree), events=tuple(events))
    middles = sorted(arrow.points[0].mean().real for arrow in shafts(network).values())
    assert len(middles) == 3
    assert np.diff(middles).min() > 5


def test_concordance_factors_are_not_called_support():
    tree = replace(random_tree(4), support=np.array([np.nan] * 4 + [0.6, 0.6, np.nan]))
    for factor, named in ((0.6, True), (0.8, False)):
        network = replace(Network.from_tree(tree), details={"concordance": [{"factor": factor}]})
        assert ("are concordance factors" in " ".join(texts(network))) is named


def test_arrows_on_a_branch_of_no_length_give_up_the_scale():
    tree = random_tree(8)
    flat = replace(tree, length=tree.length * (np.arange(15) != 5))
    for backbone, to_scale in ((tree, True), (flat, False)):
        network = Network.from_tree(backbone, [Transfer(0, 5, 0.2)])
        assert any("scale" in lines.tags for lines in marks(network, Lines)) is to_scale


def test_unsupported_and_undirected_events_look_different():
    transfers = [Transfer(0, 4, 0.3), Transfer(1, 5, 0.3, directed=False)]
    network = Network.from_tree(random_tree(10), transfers)
    first, second = network.events
    network = replace(network, events=(replace(first, verdict="unsupported"), second))
    arrows, heads = shafts(network, unsupported=True), marks(network, Shapes, unsupported=True)
    assert [bool(arrows[event].dashes) for event in (0, 1)] == [True, False]
    assert {m.tags["event"]: len(m.points) for m in heads} == {"0": 1, "1": 2}


def test_an_event_without_an_edge_still_gets_one_arrow():
    network = Network.from_tree(random_tree(8), [Transfer(0, 5, 0.2)])
    loose = Event(("t1",), (Parent(("t2",), 0.7), Parent(("t6",), 0.3)))
    network = replace(network, events=(replace(network.events[0], node=None), loose))
    assert sum(lines.curved for lines in marks(network, Lines)) == 2
    assert shafts(network)[1].points[0, 0].imag == pytest.approx(places(network)["t6"].imag)


def test_parents_without_shares_or_lengths_are_drawn_alike():
    links = (5, 0), (3, 1), (6, 2), (5, 3), (4, 3), (6, 4), (7, 5), (7, 6)
    network = Network.from_edges([Edge(*link) for link in links], dict(enumerate("abc")))
    assert sum(lines.curved for lines in marks(network, Lines)) == 2
    assert not marks(network, Shapes)


@given(st.integers(4, 40), st.integers(0, 999))
def test_one_link_ends_up_between_neighbouring_rows(leaves, seed):
    tree = random_tree(leaves, seed)
    skeleton = Skeleton(tree.taxa, tree.parent.tolist(), tree.depths())
    rows = skeleton.rows([(0, 1, 1.0)])
    assert abs(rows[0] - rows[1]) == 1
    for cluster in tree.clusters:
        held = rows[tree.positions(tree.names(cluster))]
        assert np.ptp(held) == len(held) - 1


def test_a_dated_network_has_a_time_axis():
    tree = Tree(np.array([3, 3, 4, 4, -1]), np.array([1e3, 1e3, 4e3, 3e3, 0]), taxa=tuple("abc"))
    network = replace(Network.from_tree(tree), dated=True)
    ticks = {label.text: label.at.real for label in marks(network, Label)}
    branches = np.concatenate([m.points.real for m in marks(network, Lines) if m.colour == INK])
    assert np.unique(branches) == pytest.approx([ticks["4000"], ticks["1000"], ticks["0"]])


def test_a_file_s_heights_are_not_taken_for_years_and_keep_their_zero():
    tips = "A[&height=0.0001]:2,B[&height=0.0001]:2"
    shown = texts(retiphy.read(f"[&R](({tips})[&height=2]:1,C[&height=0.0001]:3)[&height=3];"))
    assert {"Age, in the file’s units", "0"} <= set(shown)


def test_the_heat_map_keeps_clades_together_and_darkens_with_closeness():
    tree = random_tree(12)
    distances = shuffled(DistanceMatrix(tree.distances(), taxa=tree.taxa))
    rows = [label.text for label in marks(distances, Label) if label.tags and not label.angle]
    for cluster in tree.clusters[:-1]:
        inside = np.isin(rows, tree.names(cluster))
        assert (inside != np.roll(inside, 1)).sum() == 2
    lightness = marks(distances, Raster)[0].pixels.sum(axis=2, dtype=int).ravel()
    assert (np.diff(lightness[distances.select(rows).matrix.argsort(axis=None)]) >= 0).all()


def test_a_table_gives_bars_in_proportion_and_averages_repeated_taxa():
    cells = ("a", 1), ("b", 6), ("a", 3), ("c", None)
    table = Table(tuple({"taxon": taxon, "score": score} for taxon, score in cells))
    (bars,) = marks(table, Shapes)
    lengths = np.ptp(bars.points.real, axis=1)
    assert lengths / lengths[0] == pytest.approx([1, 1 / 3, 0])
    assert list(places(table)) == ["b", "a", "c"]
    assert "mean score" in texts(table)


def test_groups_get_a_legend_and_each_its_own_colour_and_symbol():
    tree = random_tree(30)
    groups = {taxon: f"group of {taxon}" for taxon in tree.taxa}
    colours = {label.text: label.colour for label in marks(tree, Label, groups)}
    assert all(colours[taxon] == colours[group] != INK for taxon, group in groups.items())
    looks = {
        (symbol.colour, *(symbol.points[0] - symbol.points.mean()).round(3))
        for symbol in marks(tree, Shapes, groups)[:30]
    }
    assert len(looks) == 30


def test_a_set_shows_the_chosen_trees():
    trees = TreeSet(tuple(replace(random_tree(5, seed), name=f"n{seed}") for seed in range(20)))
    assert [text for text in texts(trees, tree=("n17", "n3")) if text[0] == "n"] == ["n17", "n3"]
    assert any("9 of 20 trees" in text for text in texts(trees))
    with pytest.raises(InputError, match="unknown tree"):
        texts(trees, tree=("n77",))


def test_a_layout_that_does_not_suit_is_refused():
    with pytest.raises(InputError, match="auto, rectangular, circular, unrooted or map"):
        texts(random_tree(5), layout="outline")
    with pytest.raises(InputError, match="no circular order"):
        texts(SplitSystem.from_masks({6: 1, 10: 2, 12: 3}, taxa=names(4)), layout="outline")


@pytest.mark.parametrize("taxa", [1, 2, 3, 35])
@pytest.mark.parametrize("scale", [0, 1e-30, 1, 1e30])
def test_few_taxa_and_any_scale_can_be_drawn(taxa, scale):
    tree = random_tree(taxa)
    tree = replace(tree, length=tree.length * scale)
    splits = SplitSystem.from_masks(tree.splits(), taxa=tree.taxa)
    for value, layouts in (
        (tree, ("rectangular", "circular", "unrooted")),
        (replace(tree, rooted=False), ("auto",)),
        (splits, ("auto", "outline")),
        (Network.from_tree(tree), ("rectangular", "circular")),
        (DistanceMatrix(tree.distances().clip(0), taxa=tree.taxa), ("auto",)),
        (Table(tuple({"taxon": taxon, "x": -scale} for taxon in tree.taxa)), ("auto",)),
    ):
        for layout in layouts:
            assert set(places(value, layout=layout)) == set(tree.taxa)
            assert all(abs(m.points).max() < 2000 for m in marks(value, object, layout=layout))


def test_names_stay_text_in_svg():
    taxa = ("<script>x</script>", '"&amp;', "$a_b$", "bell\a")
    svg = ElementTree.fromstring(Result(replace(random_tree(4), taxa=taxa))._repr_svg_())
    shown = {node.text for node in svg if "data-taxon" in node.attrib}
    assert shown == {*taxa[:3], "bell "}


def test_pdf_and_png_are_repeatable_and_take_dollars_literally(tmp_path):
    tree = replace(random_tree(3), taxa=(r"$\nonsense{$", "ʃʷə̃", "c"))
    for name in ("one.pdf", "two.pdf", "one.png", "two.png"):
        retiphy.write(tree, tmp_path / name, dpi=144)
    pdf = (tmp_path / "one.pdf").read_bytes()
    assert pdf == (tmp_path / "two.pdf").read_bytes()
    assert b"/FontFile2" in pdf
    assert (tmp_path / "one.png").read_bytes() == (tmp_path / "two.png").read_bytes()
    points = float(re.search(r'width="([\d.]+)pt"', Result(tree)._repr_svg_())[1])
    with Image.open(tmp_path / "one.png") as image:
        assert image.width == pytest.approx(2 * points, abs=1)


def test_svg_needs_no_matplotlib_and_draw_makes_its_own_axes():
    script = (
        "import sys, retiphy; result = retiphy.Result(retiphy.Tree([2, 2, -1], taxa='ab'));"
        "result._repr_svg_(); assert 'matplotlib' not in sys.modules;"
        "import matplotlib; matplotlib.use('agg'); assert len(result.draw().texts) == 2"
    )
    subprocess.run([sys.executable, "-c", script], check=True)
