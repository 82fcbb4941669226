from dataclasses import replace

import numpy as np

import retiphy
from retiphy.plugins.contact.chains import find_chains
from retiphy.plugins.contact.history import Contact, History
from retiphy.plugins.contact.lineages.consensus import _resolved

TREE = retiphy.read(
    "((((a:.1,b:.1):.05,c:.1):.05,(d:.1,e:.1):.1):1,((W:.6,X:.6):.3,(Y:.6,Z:.6):.3):.3);"
)


def history(clade, crowd, *pairs):
    """With that many contacts in that clade, and so in each clade around it."""
    links = [
        Contact(*TREE.positions(pair), 0.3, 0, 0.1 * rank, (0, 1), np.zeros(1))
        for rank, pair in enumerate(pairs, 1)
    ]
    inner = TREE.clusters[TREE.common_ancestor(clade)]
    crowds = np.array([crowd * (mask & inner == inner) for mask in TREE.clusters])
    return History(TREE, tuple(links), ("meaning",), crowds)


def test_many_contacts_among_close_relatives_are_a_chain_with_its_strongest_link_first():
    (chain,) = find_chains(history("ae", 6, "ac", "cd", "eb", "aW"))
    told = chain.to_dict(TREE)
    assert told["taxa"] == list("abcde")
    assert [link["between"] for link in told["links"]] == [
        [[a], [b]] for a, b in ("eb", "cd", "ac")
    ]


def test_few_contacts_or_distant_ones_are_events():
    assert not find_chains(history("ae", 2, "ac", "cd"))
    assert not find_chains(history("WZ", 6, "WY", "XZ", "YX"))


def test_a_chain_absorbs_its_own_contacts_unless_they_are_supported():
    sampled = history("ae", 6, "ac", "aW")
    (chain,), (inner, outer) = find_chains(sampled), sampled.contacts
    assert chain.absorbs(inner, TREE)
    assert not chain.absorbs(outer, TREE)
    assert not chain.absorbs(replace(inner, support=0.95), TREE)


def test_a_consensus_is_binary_even_where_no_sampled_clade_fits():
    assert sorted(_resolved([1, 2, 4, 8, 16, 3, 31])) == [1, 2, 3, 4, 8, 12, 16, 28, 31]
