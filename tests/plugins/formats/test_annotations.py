"""Annotations and support, as other programs put them in comments and labels."""

from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

import retiphy

SUMMARY = """#NEXUS
begin trees; translate 1 Ona, 2 Pel, 3 Qua;
tree TREE1 [&lnP=-7.5] = [&R] ((1[&height=0.0,place="Ur, Old"]:[&rate=0.5]2,2[&!color=#ff0000]:2)
  [&height=2.0,height_95%_HPD={1.5,2.5E0},posterior=0.75]:1[&mine={{1,2},{a,b}}],3:3)[&height=3]:0;
end;"""


def by_taxa(tree, columns):
    return {
        column: {"+".join(tree.names(tree.clusters[node])): v for node, v in values.items()}
        for column, values in columns.items()
    }


@pytest.mark.parametrize("through", [None, "a.nex", "a.json"])
def test_beast_comments_become_columns(read_text, tmp_path, through):
    tree = read_text(SUMMARY).select(["Qua", "Pel", "Ona"])
    if through:
        retiphy.write(tree, tmp_path / through)
        tree = retiphy.read(tmp_path / through)
    ages, intervals = {"Ona": 0, "Ona+Pel": 2, "Ona+Pel+Qua": 3}, {"Ona+Pel": [1.5, 2.5]}
    assert by_taxa(tree, tree.annotations) == {
        "height": ages,
        "age": ages,
        "height_95%_HPD": intervals,
        "interval": intervals,
        "place": {"Ona": "Ur, Old"},
        "!color": {"Pel": "#ff0000"},
    }
    assert by_taxa(tree, tree.edge_annotations) == {
        "rate": {"Ona": 0.5},
        "posterior": {"Ona+Pel": 0.75},
        "mine": {"Ona+Pel": [[1, 2], ["a", "b"]]},
    }
    assert retiphy.to_newick(tree.sorted()) == "((Ona:2,Pel:2)0.75:1,Qua:3):0;"


def test_ages_are_written_under_the_names_that_figtree_knows(read_text, tmp_path):
    dates = {"age": {3: 2.0}, "interval": {3: (1.5, 2.5)}}
    retiphy.write(
        replace(read_text("((A:2,B:2)0.9:1,C:3);"), annotations=dates), tmp_path / "a.nex"
    )
    expected = ")0.9[&posterior=0.9,height=2.0,height_95%_HPD={1.5,2.5}]:1"
    assert expected in (tmp_path / "a.nex").read_text()


def test_nhx_and_an_age_that_is_no_number(read_text):
    tree = read_text("((A:1[&&NHX:S=elk:age=adult],B:1):1[&&NHX:B=80],C:2);")
    assert tree.annotations == {"S": {0: "elk"}, "age as written": {0: "adult"}}
    assert tree.support[3] == 80


@given(
    st.text(min_size=1).map("k{}".format),
    st.recursive(st.text() | st.booleans() | st.floats(-1e30, 1e30), st.lists, max_leaves=4),
)
def test_any_column_comes_back_through_nexus(read_text, scratch, key, value):
    tree = replace(read_text("((A:2,B:2):1,C:3);"), annotations={key: {0: value}})
    retiphy.write(replace(tree, edge_annotations={key: {3: value}}), scratch / "a.nex")
    again = retiphy.read(scratch / "a.nex")
    assert (again.annotations, again.edge_annotations) == ({key: {0: value}}, {key: {3: value}})


@pytest.mark.parametrize(
    ("first", "second", "support"),
    [
        ("91/33.3/40.5", "58/NA/50", [91, 58]),
        ("91/33.3", "58/50", [91, 58]),
        ("88.4/91", "70/58", [91, 58]),
        ("88.4/0.99/91", "70/1/58", [91, 58]),
        ("88.4/91/33.3/40", "70/58/50/12.5", [91, 58]),
        ("91/33/40", "/58", [91, 58]),
        ("'[q1=0.6;pp1=0.97;pp2=0.02]'", "'[CULength=2;localPP=0.4]'", [0.97, 0.4]),
        ("[&label=91]", '[&!rotate=true,label="70.5/58"]', [91, 58]),
    ],
)
def test_support_among_other_fields(read_text, tmp_path, first, second, support):
    tree = read_text(f"(A:1,(B:1,C:1){first}:1,(D:1,E:1){second}:1);")
    for name in "a.nwk", "a.nex", "a.json":
        retiphy.write(tree, tmp_path / name)
        again = retiphy.read(tmp_path / name)
        assert again.support[~np.isnan(again.support)].tolist() == support
        assert again.labels == tree.labels
    if "/" in first:
        assert tree.labels[5] == first
    elif "q1" in first:
        assert tree.edge_annotations["q1"] == {5: 0.6}
