"""What `run` and `compare` print for a person."""

from dataclasses import replace

import retiphy
from retiphy import Network, Result, Table, Transfer
from retiphy.cli.display import show_result
from tests.samples import random_tree


def test_an_event_shows_its_words_and_telling_details(capsys):
    facts = {"interval": (0.1, 0.35), "strength": "strong", "directed": False}
    transfers = [
        Transfer(0, 5, 0.2, words=("eye", "ear", "egg"), details={"window": [0, 1726]}, **facts),
        Transfer(1, 6, 0.3, details={"window": None}),
    ]
    show_result(Result(Network.from_tree(random_tree(8), transfers)))
    shown = " ".join(capsys.readouterr().out.split())
    assert "10% to 35% 3 strong 0 to 1,726 20% t5 (direction unknown)" in shown
    assert shown.endswith(" none 30% t6 -o FILE.svg draws the network; -o FILE.json saves it all.")
    assert "support" not in shown


def test_the_highest_scores_come_first_and_the_rest_are_counted(capsys):
    rows = [{"taxon": "a", "form": f"w{rank}", "probability": rank / 100} for rank in range(100)]
    show_result(Result(Table(tuple(rows))))
    _, _, _, *lines, rest = capsys.readouterr().out.splitlines()
    assert [line.split()[1] for line in lines] == [f"w{rank}" for rank in range(99, 59, -1)]
    assert "60 more rows" in rest


def test_compare_lists_the_events_of_a_network_that_it_is_given(cli):
    network = Network.from_tree(random_tree(8), [Transfer(0, 5, 0.2)])
    event = replace(network.events[0], details={"directed": False})
    retiphy.write(replace(network, events=(event,)), "network.json")
    shown = cli("compare", "network.json", "--method", "nj").stdout
    assert "20% t5" in shown
    assert "(direction unknown)" in shown
