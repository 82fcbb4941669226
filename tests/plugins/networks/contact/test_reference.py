"""Contacts that historical linguists know of."""

import pytest

import retiphy

BRITTONIC = {"Breton_ST", "Cornish", "Welsh_N"}


def test_the_known_contacts_of_english_and_brittonic(data):
    words = retiphy.read(data / "contactrees/data-mittellatein-2021-09-30.csv")
    # Two of the three have even odds, and rounding sends a chain another way on another processor.
    network = retiphy.run("contact", words, min_support=0.2).value
    tree = network.backbone()
    romance = set(tree.names(tree.clusters[tree.common_ancestor(["Latin", "French", "Spanish"])]))

    def into(recipients, donors):
        return [
            event
            for event in network.events
            if set(event.recipient) <= recipients and set(event.parents[1].taxa) <= donors
        ]

    french = into({"English"}, romance)[0]
    marked = {word.concept for word in words.words if word.taxon == "English" and word.loan}
    assert french.support > 0.7
    assert len(marked.intersection(french.words)) >= 0.75 * len(french.words) >= 4
    norse = {"Danish", "Faroese", "Icelandic_ST", "Norwegian", "Old_Norse", "Swedish"}
    assert into({"English", "Old_English"}, norse)
    assert into(BRITTONIC, romance)
    likely = retiphy.run("contact", words).value.events
    told = [(event.recipient, event.parents) for event in network.events]
    assert all((event.recipient, event.parents) in told for event in likely)
    assert "English" not in romance
    assert not romance & BRITTONIC


def test_indic_and_iranian_stay_apart_in_a_list_without_unique_words(data):
    words = retiphy.read(data / "willems2016/Database.csv")
    tree = retiphy.run("contact", words).value.backbone()
    iranian = {"Afghan", "Baluchi", "Ossetic", "Persian_List", "Tadzik", "Wakhi", "Waziri"}
    indic = {"Bengali", "Gujarati", "Hindi", "Kashmiri", "Khaskura", "Lahnda", "Marathi"}
    indic |= {"Nepali_List", "Panjabi_ST", "Romani", "Singhalese"}
    for group in (iranian, indic):
        assert tree.clusters[tree.common_ancestor(group)].bit_count() == len(group)


def test_a_group_that_conflicts_with_a_tree_everywhere_is_named_and_gets_no_events(data):
    words = retiphy.read(data / "seabor/cldf")
    hmong_mien = [name for name in words.taxa if words.attributes["Family"][name] == "Hmong-Mien"]
    result = retiphy.run("contact", words.select(hmong_mien), effort=0.5)
    finding = result.findings[0]
    assert "conflict with a tree nearly everywhere" in finding
    assert len(result.value.events) < 4


def test_unrelated_languages_with_one_donor_get_no_network(data):
    with pytest.raises(retiphy.NotApplicable, match="no two languages look related"):
        retiphy.run("contact", data / "sabor/cldf")
