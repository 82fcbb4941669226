"""Matching the taxa of the data to the tips of a tree from elsewhere."""

import re
from collections import Counter
from collections.abc import Callable, Sequence

from retiphy import InputError, Tree
from retiphy.toolkit import counted, listing, match_names, plain_name

__all__ = ["matching_tips"]

# Wordlists call a standard variety English_ST or Dutch_List; other endings tell varieties apart.
_LIST_LABEL = re.compile(r"[ _](st|standard|list)$")


def matching_tips(
    taxa: Sequence[str], backbone: Tree, note: Callable[[str], None]
) -> dict[str, str]:
    """Each taxon's tip: the one of its name, or else the only one that is spelled much like it.

    Args:
        taxa: The names in the data.
        backbone: A tree from elsewhere.
        note: Gets a sentence on what was respelled or left out.

    >>> matching_tips(["Manx", "Old Irish"], read("(Manx,Old_Irish);"), print)
    Matched to the backbone despite spelling: Old Irish = Old_Irish.
    {'Manx': 'Manx', 'Old Irish': 'Old_Irish'}
    """
    meant = match_names({*taxa} - {*backbone.taxa}, {*backbone.taxa} - {*taxa}, _variety)
    claims = Counter(meant.values())
    respelled = {name: tip for name, tip in meant.items() if claims[tip] == 1}
    tips = {name: respelled.get(name, name) for name in sorted(taxa)}
    tips = {name: tip for name, tip in tips.items() if tip in backbone.position}
    if len(tips) < min(2, len(taxa)):
        raise InputError(
            f"the backbone shares {counted(len(tips), 'taxon', 'taxa')} with the data; "
            f"its tips are {listing(backbone.taxa, most=4)}",
            backbone.path,
        )
    for sentence, listed in (
        ("Matched to the backbone despite spelling", [f"{a} = {b}" for a, b in respelled.items()]),
        ("Not in the backbone, so left out", list({*taxa} - tips.keys())),
        ("Not in the data, so pruned from the backbone", list({*backbone.taxa} - {*tips.values()})),
    ):
        if listed:
            note(f"{sentence}: {listing(sorted(listed), most=50)}.")
    return tips


def _variety(name: str) -> str:
    return plain_name(_LIST_LABEL.sub("", name.casefold()))
