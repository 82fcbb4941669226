from dataclasses import replace

import pytest

import retiphy
from retiphy import Event, Method, Parent, Tree
from retiphy.core.comparison.sentences import Wording
from retiphy.core.comparison.terms import GENES, WORDS, terms_for
from retiphy.toolkit import keeping_full_lists, lineage, named_clades

TREE = retiphy.read("(a,b,c,d,e,f,g,h,i,j,k,l);").with_attributes(
    {
        "Sub_Group": dict.fromkeys("abcdefg", "West") | dict.fromkeys("hi", "East;Hill"),
        "Family": dict.fromkeys("abcdefghijkl", "All"),
        "Source": dict.fromkeys("jk", "A dictionary"),
    }
)


@pytest.mark.parametrize(
    ("taxa", "name"),
    [
        ("a", "a"),
        ("jk", "j + k"),
        ("abcdefg", "West"),
        ("abcdefghi", "West + East"),
        ("hij", "East + j"),
        ("abcdef", "West other than g"),
        ("dabc", "part of West (d + a + 2 more)"),
        ("hiajk", "East + a + 2 more"),
        ("", "an unsampled lineage"),
    ],
)
def test_a_clade_is_named_by_the_inputs_classification(taxa, name):
    assert lineage(list(taxa), named_clades(TREE)) == name


def test_the_users_groups_come_first():
    clades = named_clades(TREE, {"h": "Mine", "i": "Mine", "j": "j", "k": "j"})
    assert [lineage(list(taxa), clades) for taxa in ("hi", "jk")] == ["Mine", "j group"]


def test_a_shortened_name_is_kept_in_full():
    with keeping_full_lists() as outer, keeping_full_lists():
        lineage(list("abcd"))
    assert outer == {"a + b + 2 more": {tuple("abcd")}}


def test_events_in_plain_words():
    words, genes = (Wording(terms, named_clades(TREE)) for terms in (WORDS, GENES))
    event = Event(("j",), (Parent(("k",), 0.96), Parent(tuple("abcdefg"), 0.04)))
    assert words.sentence(event) == "j took about 4% of these words from West"
    assert genes.sentence(replace(event, directed=False, details={"share_is_least": True})) == (
        "j shares at least 4% of its genes with West, but which way they went is unknown"
    )
    outside = replace(event, parents=(event.parents[0], Parent((), 0.04)))
    assert words.sentence(outside).endswith("from a language outside the list")
    both = replace(event, details={"both_ways": True, "sources": {"hand": ["e", "a"]}})
    assert (
        Wording(WORDS)
        .sentence(both)
        .endswith("from e + a + 5 more, and words also went the other way")
    )
    equal = Event(("j",), (Parent(("k",)), Parent(("h", "i"))))
    assert genes.sentence(equal) == "j descends from both k and East"


def test_the_terms_follow_the_data():
    assert terms_for(retiphy.example()) == WORDS
    assert terms_for(retiphy.read("((a,b),c);((a,c),b);")) == GENES


def test_a_method_describes_its_own_run():
    def run(tree, options, context):
        context.describe("It took 3 rounds.")
        return tree

    method = Method("same", "", takes=Tree, gives=Tree, run=run, description="Nothing changed.")
    (step,) = retiphy.run(method, TREE).provenance["steps"]
    assert step["description"] == ("Nothing changed.", "It took 3 rounds.")
