"""Python as notebooks use it: data frames, arrays, strings, streams and displays."""

import gzip
import io
from xml.etree import ElementTree

import numpy as np
import pandas as pd
import polars as pl
import pytest

import retiphy
from retiphy import DistanceMatrix, InputError, Table, TreeSet
from retiphy.testing import assert_same
from tests.samples import alignment, noisy_distances, random_tree

WORDS = {
    "Language": ["A", "B", "C", "A", "B", "C"],
    "Concept": ["hand"] * 3 + ["sun"] * 3,
    "Form": ["nan", "mano", "ruka", "sol", "sole", "sonce"],
    "CogID": [1, 1, None, 2, 2, 2],
}


@pytest.mark.parametrize("library", [pd, pl])
def test_a_frame_of_words_is_a_wordlist(library):
    words = retiphy.read(library.DataFrame(WORDS))
    assert [w.form for w in words.words] == WORDS["Form"]
    assert [w.cognates for w in words.words[:3]] == [("1",), ("1",), ()]
    assert retiphy.run("nj", library.DataFrame(WORDS)).value.taxa == ("A", "B", "C")


@pytest.mark.parametrize("value", [retiphy.example(), noisy_distances(5), alignment(5)])
def test_values_come_back_from_their_frames(value):
    assert_same(value, retiphy.read(value.to_frame()))


def test_a_matrix_takes_its_names_from_a_frame_in_any_order():
    distances = noisy_distances(5)
    frame = distances.to_frame().iloc[::-1]
    assert_same(distances, DistanceMatrix(frame))
    assert_same(distances, DistanceMatrix(frame.reset_index()))
    assert_same(distances, DistanceMatrix(pl.DataFrame(np.asarray(distances), distances.taxa)))
    with pytest.raises(InputError, match="different taxa"):
        DistanceMatrix(frame.rename(index={"t0": "other"}))


def test_an_array_of_a_matrix_is_the_matrix():
    distances = noisy_distances(4)
    assert np.asarray(distances) is distances.matrix
    assert np.array(distances).flags.writeable


def test_results_and_groups_as_frames():
    distances = noisy_distances(6)
    groups = pd.DataFrame({"taxon": distances.taxa, "group": list("xxxyyy")})
    for given in (groups, groups.set_index("taxon"), groups.set_index("taxon").group):
        assert retiphy.run("nj", distances, groups=given).groups["t5"] == "y"
    table = retiphy.run("delta", distances)
    assert_same(table.value, Table(table.to_frame()))
    assert list(retiphy.run("nj", distances).to_frame().name[:6]) == list(distances.taxa)
    network = retiphy.read("((A,(B)#H1:::0.7),(#H1,C));")
    assert network.to_frame().loc[0, ["donor", "share"]].tolist() == [("C",), 0.3]


@pytest.mark.parametrize(
    "given",
    ["(A,(B,Ö));", io.StringIO("(A,(B,Ö));"), io.BytesIO(gzip.compress("(A,(B,Ö));".encode()))],
)
def test_strings_and_streams_are_read(given):
    assert retiphy.read(given).taxa == ("A", "B", "Ö")


def test_an_open_file_is_still_an_input(tmp_path):
    (path := tmp_path / "tree.nwk").write_text("(A,(B,C));")
    with path.open() as stream, pytest.raises(InputError, match="input"):
        retiphy.write(retiphy.read(stream), path)


def test_things_display_themselves_and_names_stay_text():
    distances = DistanceMatrix(noisy_distances(4).matrix, taxa=("<i>", "<I>", "c", "d"))
    comparison = retiphy.compare(distances, ["nj", "neighbor-net", "hybridization"])
    for result in comparison.results.values():
        assert "<i>" in "".join(ElementTree.fromstring(result.value._repr_svg_()).itertext())
    for html in (comparison._repr_html_(), retiphy.inspect(distances)._repr_html_()):
        assert "lt;i&" in html
        assert "<i>" not in html
    assert list(comparison.to_frame().name) == list(comparison.results)


def test_sets_of_trees_are_indexed_and_convert_both_ways():
    trees = TreeSet(tuple(random_tree(5, seed) for seed in range(3)))
    assert trees[-1] is trees.trees[2]
    assert trees[1:].trees == trees.trees[1:]
    converted = retiphy.to_dendropy(trees)
    assert len(converted.taxon_namespace) == 5
    assert_same(trees, retiphy.from_dendropy(converted))
    assert_same(trees, retiphy.from_dendropy(list(converted)))
