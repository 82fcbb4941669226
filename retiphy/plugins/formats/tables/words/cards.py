"""The card format of Dyen, Kruskal and Black's comparative Indo-European database.

An `a` card starts a meaning and a `b` card a class, `c` cards link classes, and the rest hold a
meaning's number, a list's number, its name in 15 columns, and its forms.
"""

import re

from retiphy import InputError, InputFile, Wordlist
from retiphy.plugins.formats.tables.sniffing import FIRST_CARDS
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.plugins.formats.tables.words.wide import synonyms

_CARD = re.compile(
    r"a \d{3} (?P<meaning>.+)|b +(?P<group>\d{3})|c .*|"
    r"  (?P<number>\d{3}) \d\d (?P<list>.{1,15})(?P<forms>.*)|"
)
_NO_FORM, _UNIQUE = "000", "001"


def read(file: InputFile) -> Wordlist:
    if (start := FIRST_CARDS.search(file.text)) is None:
        raise InputError("there is no card for a meaning with one for a class below it")
    entries, meaning, group = Entries(), "", _NO_FORM
    first = file.text.count("\n", 0, start.start()) + 1
    for line, text in enumerate(file.text[start.start() :].split("\n"), first):
        if (card := _CARD.fullmatch(text.rstrip())) is None:
            raise InputError("this is no card for a meaning, a class, a link or a form", line=line)
        meaning, group = card["meaning"] or meaning, card["group"] or group
        if card["list"] and group != _NO_FORM:
            taxon, label = card["list"].strip(), f"{card['number']}-{group}"
            for form in synonyms(card["forms"]):
                entries.taxa.append(taxon)
                entries.concepts.append(meaning)
                entries.forms.append(form)
                entries.cognates.append((f"{label}/{taxon}" if group == _UNIQUE else label,))
    file.notes.append(
        f"Each class is a cognate set, apart from the unique words of class {_UNIQUE}; "
        "links between classes are not used."
    )
    return build(entries, file)
