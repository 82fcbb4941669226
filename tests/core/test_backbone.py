from dataclasses import replace

import numpy as np
import pytest

import retiphy
from retiphy import Event, InputError, Network, Parent, Tree
from retiphy.core.data.newick import parse_newick as parse
from retiphy.plugins.kinds.backbone import map_onto

# Old died out 6 units ago; Unused is in no data.
DATED = "(((A:2,B:2):3,(C:4,Unused:4):1):5,((D:1,E:1):7,Old:2):2);"


def mapped(newick, *events, taxa=("A", "B", "C", "D", "E", "Old")):
    star = Tree(np.array([len(taxa)] * len(taxa) + [-1]), taxa=taxa)
    notes = []
    network = replace(Network.from_tree(star), events=events)
    return map_onto(network, next(parse(newick)), notes.append), " ".join(notes)


def event(recipient, first, second):
    parents = Parent((*first.split(),), 0.7), Parent((*second.split(),), 0.3)
    return Event((*recipient.split(),), parents, support=0.9, details={"score": 1})


@pytest.mark.parametrize(
    ("given", "window"),
    [
        (event("A", "B", "D"), [0, 1]),
        (event("A B", "C", "D E"), [2, 5]),
        (event("C", "A B", "D E"), [1, 5]),
        (event("A B C", "D E", "Old"), [6, 8]),
        (event("A", "B", "Old"), None),
        (event("A B", "C", "E"), None),
    ],
)
def test_windows(given, window):
    network, notes = mapped(DATED, given)
    (found,) = network.events
    assert network.dated
    assert found.details["window"] == window
    assert ("never coexisted" in notes) == (window is None)
    assert replace(found, details=given.details, node=None) == given
    assert [edge.share for edge in network.incoming[found.node]] == pytest.approx([0.7, 0.3])
    assert np.allclose(network.backbone().distances()[0], [0, 4, 10, 20, 20, 14])


def test_the_sister_is_the_line_of_descent():
    network, _ = mapped(DATED, event("A", "D", "B"))
    assert network.events[0].parents == (Parent(("B",), 0.3), Parent(("D",), 0.7))
    assert network.events[0].details["parent_windows"] == [[0, 2], [0, 1]]


def test_ages_count_from_living_tips_that_the_data_lack():
    network, _ = mapped("((A:1,B:1):1,C:2,X:9,Y:9);", event("A", "B", "C"), taxa=("A", "B", "C"))
    assert network.events[0].details["window"] == [7, 8]


def test_what_does_not_match_is_reported():
    events = event("A", "b", "Z"), event("A Z", "b", "D"), event("A D", "b", "E")
    network, notes = mapped(DATED, *events, taxa=("A", "b", "D", "E", "Z"))
    assert network.taxa == ("A", "D", "E", "b")
    assert [found.recipient for found in network.events] == [("A",), ("A", "D")]
    for part in ("b = B", "left out: Z.", "C, Old and Unused.", "1 event whose", "into A + D;"):
        assert part in notes


def test_a_list_label_is_no_part_of_a_name_but_other_endings_are():
    network, _ = mapped("((A_ST,B_Old),(C,D));", taxa=("A", "B", "C_List", "D"))
    assert network.taxa == ("A", "C_List", "D")


def test_the_nearest_relatives_stand_in_for_a_first_parent_that_is_missing():
    network, notes = mapped(DATED, event("A", "Z", "D"), taxa=("A", "B", "D", "Z"))
    assert network.events[0].parents == (Parent(("B",), 0.7), Parent(("D",), 0.3))
    assert "lacks a clade" in notes


@pytest.mark.parametrize("newick", ["((A,B),(D,E));", "((A:1,B:2):1,(D:3,E:5):1);"])
def test_other_lengths_give_no_dates(newick):
    network, notes = mapped(newick, event("A", "B", "D"))
    assert not network.dated
    assert "window" not in network.events[0].details
    assert "no dates" in notes


def test_a_backbone_of_other_taxa_is_refused():
    with pytest.raises(InputError, match="shares 1 taxon"):
        mapped("((A,X),Y);")


def test_a_published_dated_tree(data):
    result = retiphy.run(
        "hybridization",
        data / "willems2016/Database.csv",
        taxa="Ossetic,Afghan,Waziri,Persian_List,Tadzik,Baluchi,Wakhi",
        set={"hamming.missing": "absent"},
        backbone=data / "bouckaert2012/summary.trees",
    )
    (wakhi,) = result.value.events
    latest, earliest = wakhi.details["window"]
    assert wakhi.recipient == ("Wakhi",)
    assert latest == 0 < earliest < 8466


def test_an_event_goes_if_pruning_makes_its_parents_one():
    network, notes = mapped(DATED, event("A", "B", "B X"), taxa=("A", "B", "C", "D", "X"))
    assert network.events == ()
    assert "Left out 1 event" in notes
