from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from matplotlib.path import Path

import retiphy
from retiphy import Data, DrawOptions, Event, InputError, Network, Parent, Result, Transfer
from retiphy.cli.app import execute
from retiphy.toolkit.drawing.figure import scene_of
from retiphy.toolkit.drawing.maps.backdrop import LAND, SEA
from retiphy.toolkit.drawing.maps.land import is_land
from retiphy.toolkit.drawing.maps.projection import EARTH_KM, Projection
from retiphy.toolkit.drawing.scene import Label, Lines, Shapes
from tests.plugins.figures.test_labels import overlaps
from tests.samples import random_tree

PACIFIC = {
    "Fiji": (-17.8, 178.0),
    "Samoa": (-13.6, -172.4),
    "sea": (-17, -179.99),
    "Efate": (-17.7, 168.4),
}
VALLEY = {"Ferden": (46.393, 7.759), "Kippel": (46.4, 7.771), "Wiler": (46.404, 7.784)}
WORLD = {
    "Lima": (-11, -75),
    "Perth": (-31, 117),
    "Tomsk": (56, 85),
    "Kano": (12, 8),
    "sea": (0, -30),
}
ARCTIC = {"Thule": (77, -60), "Taymyr": (74, 100), "Brooks": (68, -150), "sea": (89, 0)}
LEVANT = {"Crete": (35.2, 24.9), "sea": (35, 18), "Ankara": (40, 33), "sea 2": (43, 34)}


def placed(value, places):
    north, east = ({name: at[axis] for name, at in places.items()} for axis in (0, 1))
    return value.with_attributes({"Latitude": north, "Longitude": east})


def map_of(value, **options):
    return scene_of(Result(value), DrawOptions(layout="map", **options))


def somewhere(places):
    tree = random_tree(len(places))
    return placed(replace(tree, taxa=tuple(places)), places)


def symbols(scene):
    return {
        m.tags["taxon"]: m.points.mean()
        for m in scene.marks
        if isinstance(m, Shapes) and "taxon" in m.tags
    }


def kilometres(one, other):
    (a, x), (b, y) = np.radians([one, other])
    return EARTH_KM * np.arccos(np.sin(a) * np.sin(b) + np.cos(a) * np.cos(b) * np.cos(x - y))


def test_land_is_where_it_is_on_both_sides_of_the_date_line():
    north, east = np.array([(48.9, 2.3), (-85, 10), (67, -179), (67, 181), (0, -30), (90, 0)]).T
    assert is_land(north, east).tolist() == [True] * 4 + [False] * 2


@pytest.mark.parametrize("places", [PACIFIC, VALLEY, WORLD, ARCTIC, LEVANT])
def test_each_taxon_is_drawn_on_its_own_land_or_sea(places):
    scene = map_of(somewhere(places))
    ground = [m for m in scene.marks if isinstance(m, Shapes) and m.colour in (LAND, SEA)]
    for name, at in symbols(scene).items():
        rings = (np.column_stack([m.points[0].real, m.points[0].imag]) for m in ground)
        under = [Path(ring).contains_point((at.real, at.imag)) for ring in rings]
        assert ground[np.flatnonzero(under)[-1]].colour == (SEA if "sea" in name else LAND), name
    assert symbols(scene).keys() == places.keys()


@pytest.mark.parametrize("places", [PACIFIC, VALLEY])
def test_distances_by_the_scale_bar_are_those_on_the_globe(places):
    scene, (west, east, *_) = map_of(somewhere(places)), places
    (bar,) = (m for m in scene.marks if isinstance(m, Lines) and "scale" in m.tags)
    scale = abs(bar.points[0, 1] - bar.points[0, 0]) / float(bar.tags["scale"])
    step = symbols(scene)[east] - symbols(scene)[west]
    assert abs(step) / scale == pytest.approx(kilometres(places[west], places[east]), rel=0.01)
    assert step.real > 0 > step.imag


@given(st.floats(-80, 80), st.floats(-180, 180), st.booleans())
def test_a_projection_can_be_undone(latitude, longitude, azimuthal):
    projection = Projection(latitude, longitude, azimuthal, 0.3)
    north, east = latitude + np.array([0, 8, -5]), longitude + np.array([0, -20, 35])
    back = projection.inverse(projection.forward(north, east))
    assert np.array(back) == pytest.approx(np.array([north, east]), abs=1e-6)


@pytest.mark.parametrize("spread", [0, 0.01, 20])
def test_crowded_names_do_not_overlap_and_row_order_plays_no_part(spread):
    offsets = np.random.default_rng(1).normal(0, spread, (25, 2))
    places = {f"Variety {n}": (5 + y, 170 + x) for n, (y, x) in enumerate(offsets)}
    scene = map_of(somewhere(places))
    labels = [m for m in scene.marks if isinstance(m, Label)]
    assert overlaps(np.array([label.points for label in labels])) == []
    assert {label.tags.get("taxon") for label in labels} >= places.keys()
    assert symbols(map_of(somewhere(dict(reversed(places.items()))))) == symbols(scene)
    assert len(set(symbols(scene).values())) == 25


def test_an_arrow_runs_from_the_donor_and_missing_places_are_counted():
    network = Network.from_tree(random_tree(6), [Transfer(0, 3, 0.2), Transfer(1, 5, 0.3)])
    places = {f"t{n}": (40 + n, 10 + n * n) for n in range(5)}
    scene = map_of(placed(network, places))
    (shaft,) = (m.points[0] for m in scene.marks if isinstance(m, Lines) and m.curved)
    assert abs(shaft[0] - symbols(scene)["t3"]) < 5
    assert abs(shaft[3] - symbols(scene)["t0"]) < 10
    assert "Not drawn, for lack of coordinates: 1 event." in scene.notes
    assert "No coordinates: t5." in scene.notes


@pytest.mark.parametrize("layout", ["rectangular", "circular", "map"])
def test_outside_donors_chains_and_hidden_events(layout):
    tested = [
        Transfer(0, 5, 0.2, support=0.97, strength="strong"),
        Transfer(1, 6, 0.2, support=0.6, strength="weak"),
    ]
    network = Network.from_tree(random_tree(8), tested)
    outside = Event(("t2",), (Parent(("t3",), 0.9), Parent((), 0.1)), words=("hand",))
    ties = [{"between": [["t4"], [t]], "share": 0.1, "support": 1.0} for t in ("t5", "t7")]
    chains = [{"taxa": ["t4", "t5", "t7"], "links": ties}]
    network = replace(network, events=(*network.events, outside), details={"chains": chains})
    network = placed(network, {f"t{n}": (40 + n, 10 + n % 3) for n in range(8)})

    def drawn(value, **options):
        scene = scene_of(Result(value), DrawOptions(layout=layout, **options))
        lines = [m for m in scene.marks if isinstance(m, Lines)]
        return scene, {m.tags["event"]: m.points[0] for m in lines if m.curved}

    scene, arrows = drawn(network)
    assert arrows.keys() == {"0", "2"}
    assert abs(arrows["2"][3] - arrows["2"][0]) < 31
    assert "An arrow from a ring has a donor outside the data." in scene.notes
    assert "Not drawn: 1 unsupported event (see --unsupported)." in scene.notes
    chain = [m for m in scene.marks if getattr(m, "tags", {}).get("chain")]
    assert sum(isinstance(m, Shapes) for m in chain) == 1
    assert sum(isinstance(m, Lines) and m.opacity < 1 for m in chain) == 2
    assert drawn(network, unsupported=True)[1].keys() == {"0", "1", "2"}
    failed = tuple(replace(event, verdict="unsupported") for event in network.events)
    assert drawn(replace(network, events=failed))[1].keys() == {"0", "1", "2"}


@pytest.mark.parametrize(
    ("north", "east", "expected"),
    [
        ("-12,5", "−70.25", (-12.5, -70.25)),
        ("12°30′S", "70° 15' 0\" W", (-12.5, -70.25)),
        ("N 12.5", "190", (12.5, 190)),
        (1e-05, 0, (1e-05, 0)),
        ("95", "10", None),
        ("12 E", "10", None),
        ("nan", "", None),
    ],
)
def test_coordinates_as_people_write_them(north, east, expected):
    data = Data(taxa=("A",), attributes={"Lat": {"A": north}, "LON": {"A": east}})
    assert data.coordinates.get("A") == expected


@pytest.fixture
def files(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    (tmp_path / "trees.nwk").write_text("((A,B),(C,D));\n((A,C),(B,D));")
    (tmp_path / "sites.csv").write_text(
        "long,lat,name\n10,50,A\n11,51,B\n13,50,C\nNA,NA,D\n1,1,E\n"
    )
    return tmp_path


def test_a_table_gives_compare_and_draw_a_map(files):
    plain = retiphy.compare("trees.nwk", methods=["nj"], bootstrap=0)
    assert "map.svg" not in {path.name for path in plain.write("out")}
    comparison = retiphy.compare(
        "trees.nwk", methods=["nj"], bootstrap=0, coordinates=files / "sites.csv"
    )
    comparison.write("out")
    assert "No coordinates: D." in (files / "out/map.svg").read_text("utf-8")
    assert retiphy.read("out/nj.json").coordinates == {"A": (50, 10), "B": (51, 11), "C": (50, 13)}
    assert execute(["draw", "trees.nwk", "--coordinates", "sites.csv", "-o", "map.pdf"]) == 0
    assert b"Map: " in (files / "map.pdf").read_bytes()
    plain.write("out")
    assert not (files / "out/map.svg").exists()


@pytest.mark.parametrize(
    ("table", "message"),
    [
        ("taxon,x,y\nA,1,2", "expected the columns taxon, latitude and longitude"),
        ("taxon,lat,lon\nA,120,20", "'120' is no latitude in degrees, for 'A'"),
        ("taxon,lat,lon\nA,1,2\nA,2,2", "'A' is in two places"),
        ("taxon,lat,lon\nZ,1,2", "none of the taxa has coordinates"),
    ],
)
def test_a_bad_table_is_refused(files, table, message):
    (files / "sites.csv").write_text(table)
    with pytest.raises(InputError, match=message):
        retiphy.run("nj", "trees.nwk", coordinates="sites.csv")


def test_a_map_is_coloured_by_the_classification_and_names_a_clade_by_it():
    tree = retiphy.read("((A,B),(C,D));")
    event = Event(("C",), (Parent(("D",), 0.8), Parent(("A", "B"), 0.2)))
    network = replace(Network.from_tree(tree), events=(event,))
    network = placed(network, {"A": (0, 0), "B": (0, 2), "C": (3, 1), "D": (3, 3)})
    branches = {"A": "Coast", "B": "Coast", "C": "Hill", "D": "Hill"}
    labels = [
        m
        for m in map_of(network.with_attributes({"Branch": branches})).marks
        if isinstance(m, Label)
    ]
    colour = {label.text: label.colour for label in labels}
    assert colour["A"] == colour["B"] == colour["Coast"] != colour["C"]
    assert [[label.text for label in labels].count(name) for name in ("Coast", "Hill")] == [2, 1]


def test_a_map_needs_coordinates():
    with pytest.raises(InputError, match="--coordinates"):
        map_of(random_tree(4))
