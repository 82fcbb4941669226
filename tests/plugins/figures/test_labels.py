"""Labels are measured as Chromium and Matplotlib really render them."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure

import retiphy
from retiphy import DistanceMatrix
from retiphy.core.files import DrawOptions
from retiphy.core.running.result import Result
from retiphy.toolkit.drawing.figure import scene_of
from retiphy.toolkit.drawing.scene import Label
from tests.samples import noisy_distances, random_tree

AWKWARD = (
    "<script>x</script>", "$a_b$", "Ṩǭ̃ŋ͡mʷʰ", "ǃXóõ", "Tiếng Việt", "WWWWWWWWWWWWWWWW", "ʔəʃˈʒɨːɲ",
    "Ελληνικά", "a  b & 'c'", "Ǻ̈̄ỵ̰",
)  # fmt: skip

CORNERS = """() => [...document.querySelectorAll("text")].map((text) => {
    const {x, y, width, height} = text.getBBox(), matrix = text.getScreenCTM();
    return [[x, y], [x + width, y], [x + width, y + height], [x, y + height]]
        .map(([x, y]) => new DOMPoint(x, y).matrixTransform(matrix)).map(({x, y}) => [x, y]);
})"""


def overlaps(corners):
    """The pairs of rectangles that no side of either separates."""
    middle, reach = corners.mean(axis=1), abs(corners[:, 0] - corners[:, 2]) / 2
    near = np.argwhere(np.triu(abs(middle[:, None] - middle) < reach[:, None] + reach, 1))
    pairs = corners[near]
    axes = np.diff(pairs[:, :, :3]).reshape(-1, 4, 1, 1)
    shadows = (pairs[:, None] * axes.conj()).real
    apart = shadows.min(axis=3).max(axis=2) >= shadows.max(axis=3).min(axis=2)
    return near[~apart.any(axis=1)].tolist()


def figures_of(data, groups=None):
    def run(method, **options):
        return replace(retiphy.run(method, data, **options), groups=groups or {})

    tree, splits, network = run("nj"), run("neighbor-net"), run("hybridization")
    support = np.random.default_rng(0).uniform(0.3, 1, len(tree.value.parent))
    tree = replace(tree, value=replace(tree.value, support=support))
    yield from ((tree, layout) for layout in ("rectangular", "circular", "unrooted"))
    yield from ((splits, layout) for layout in ("auto", "outline"))
    yield from ((network, layout) for layout in ("rectangular", "circular"))
    yield Result(tree.distances, groups=tree.groups), "auto"
    if len(data.taxa) < 100:
        yield from ((run(method), "auto") for method in ("split-decomposition", "delta"))
    if len(data.taxa) < 100 and not isinstance(data, DistanceMatrix):
        few = data.select_concepts(data.concepts[:30])
        yield from ((retiphy.run(method, few), "auto") for method in ("word-trees", "galled"))
    yield Result(data), "auto"


@pytest.fixture(scope="module", params=[8, 16, 84, 424, "awkward", "many awkward", "identical"])
def figures(request):
    if isinstance(request.param, str):
        copies = 4 if request.param == "many awkward" else 1
        taxa = [name + "j" * copy for copy in range(copies) for name in AWKWARD]
        matrix = noisy_distances(len(taxa), noise=0.2).matrix * (request.param != "identical")
        groups = {name: AWKWARD[place % 4] for place, name in enumerate(taxa[1:])}
        return list(figures_of(DistanceMatrix(matrix, taxa=taxa), groups))
    data, reference = map(request.getfixturevalue, ("data", "reference"))
    if request.param == 424:
        return list(figures_of(retiphy.read(data / "bantu/cldf")))
    rows = retiphy.read(reference / "hybridization/groups.tsv").rows
    groups = {row["taxon"]: row["group"] for row in rows}
    wanted = {8: {"West Germanic"}, 16: {"Latin"}, 84: set(groups.values())}[request.param]
    taxa = [taxon for taxon, group in groups.items() if group in wanted]
    assert len(taxa) == request.param
    return list(figures_of(retiphy.read(data / "willems2016/Database.csv").select(taxa), groups))


def test_the_measure_of_overlap_sees_one():
    box = np.array([0, 10, 10 + 1j, 1j])
    turned = 5 - 2j + box * np.exp(0.8j)
    assert overlaps(np.array([box, turned, turned + 20, turned + 22])) == [[0, 1]]


@pytest.fixture(scope="module")
def page(browser):
    return browser.new_page()


def test_no_labels_overlap_in_chromium(figures, page, tmp_path):
    for result, layout in figures:
        result.write(tmp_path / "figure.svg", layout=layout)
        page.evaluate(
            "svg => document.body.innerHTML = svg", (tmp_path / "figure.svg").read_text("utf-8")
        )
        corners = np.array(page.evaluate(CORNERS)) @ [1, 1j]
        size = page.evaluate("document.querySelector('svg').getBoundingClientRect().toJSON()")
        named = page.evaluate(
            "[...document.querySelectorAll('[data-taxon]')].map(t => t.textContent)"
        )
        assert overlaps(corners) == [], (result, layout)
        assert set(named) == set(result.value.taxa) or result.value.kind == "trees"
        assert size["left"] < corners.real.min() < corners.real.max() < size["right"]
        assert size["top"] < corners.imag.min() < corners.imag.max() < size["bottom"]


def test_no_labels_overlap_on_a_real_map_in_chromium(data, page, tmp_path):
    result = retiphy.run("hybridization", data / "andean/cldf")
    result.write(tmp_path / "map.svg", layout="map")
    page.set_content((tmp_path / "map.svg").read_text("utf-8"))
    assert overlaps(np.array(page.evaluate(CORNERS)) @ [1, 1j]) == []
    named = page.locator("text[data-taxon]").all_text_contents()
    assert sorted(named) == sorted(result.value.coordinates)


def corners_on(axes):
    corners = []
    for text in axes.texts:
        anchor = axes.transData.transform(text.get_position()) @ [1, 1j]
        turn = np.exp(1j * np.radians(text.get_rotation()))
        text.set_rotation(0)
        level = text.get_window_extent().corners()[[0, 1, 3, 2]] @ [1, 1j]
        corners.append(anchor + (level - anchor) * turn)
    return np.array(corners)


def test_no_labels_overlap_in_matplotlib(figures):
    """Matplotlib measures slowly, so the largest data get one figure for each way to set names."""
    large = len(figures[0][0].value.taxa) > 100
    for result, layout in figures[:3] if large else figures:
        figure = Figure(figsize=(9, 9), dpi=300)
        FigureCanvasAgg(figure)
        corners = corners_on(result.draw(figure.add_axes((0, 0, 1, 1)), layout=layout))
        assert overlaps(corners) == [], (result, layout)


@given(st.integers(2, 120), st.integers(0, 999))
def test_labels_stay_apart_however_uneven_the_branches(taxa, seed):
    rng, tree = np.random.default_rng(seed), random_tree(taxa, seed)
    length = rng.lognormal(0, 3, len(tree.parent)) * (rng.random(len(tree.parent)) < 0.7)
    names = [name + "W" * rng.integers(12) for name in tree.taxa]
    tree = replace(tree, length=length, support=rng.random(len(length)), taxa=names)
    for layout in ("rectangular", "circular", "unrooted"):
        marks = scene_of(Result(tree), DrawOptions(layout=layout)).marks
        assert overlaps(np.array([mark.points for mark in marks if isinstance(mark, Label)])) == []


def test_labels_shrink_with_their_axes():
    figure = Figure(figsize=(10, 10), dpi=300)
    FigureCanvasAgg(figure)
    axes = retiphy.run("neighbor-net", noisy_distances(60)).draw(figure.subplots(1, 2)[0])
    figure.set_size_inches(5, 4)
    figure.draw_without_rendering()
    assert overlaps(corners_on(axes)) == []
