import numpy as np

import retiphy
from retiphy.plugins.contact.chains import find_chains
from retiphy.plugins.contact.history import Contact

TREE = retiphy.read(
    "((((a:.1,b:.1):.05,c:.1):.05,(d:.1,e:.1):.1):1,((W:.6,X:.6):.3,(Y:.6,Z:.6):.3):.3);"
)


def contacts(*pairs):
    return [
        Contact(*TREE.positions(pair), 0.9, 0, 0.1 * rank, (0, 1), np.zeros(1))
        for rank, pair in enumerate(pairs, 1)
    ]


def test_many_contacts_among_close_relatives_are_a_chain_with_its_strongest_link_first():
    (chain,) = find_chains(TREE, contacts("ac", "cd", "eb", "aW"))
    told = chain.to_dict(TREE)
    assert told["taxa"] == list("abcde")
    assert [link["between"] for link in told["links"]] == [
        [[a], [b]] for a, b in ("eb", "cd", "ac")
    ]


def test_few_contacts_or_distant_ones_are_events():
    assert not find_chains(TREE, contacts("ac", "cd"))
    assert not find_chains(TREE, contacts("WY", "XZ", "YX"))
