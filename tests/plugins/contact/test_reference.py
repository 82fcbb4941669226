"""Contacts that historical linguists know of."""

import retiphy


def test_indic_and_iranian_stay_apart_in_a_list_without_unique_words(data):
    words = retiphy.read(data / "willems2016/Database.csv")
    tree = retiphy.run("contact", words).value.backbone()
    iranian = {"Afghan", "Baluchi", "Ossetic", "Persian_List", "Tadzik", "Wakhi", "Waziri"}
    indic = {"Bengali", "Gujarati", "Hindi", "Kashmiri", "Khaskura", "Lahnda", "Marathi"}
    indic |= {"Nepali_List", "Panjabi_ST", "Romani", "Singhalese"}
    for group in (iranian, indic):
        assert tree.clusters[tree.common_ancestor(group)].bit_count() == len(group)
