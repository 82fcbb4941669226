"""ASJP lists: `NAME{classification}`, a line of facts in fixed columns, then a concept a line."""

import re

from retiphy import InputError, InputFile, Wordlist
from retiphy.plugins.formats.tables.sniffing import ASJP_LANGUAGE
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.toolkit import distinct_names

_ITEM = re.compile(r"\s*+(\d++)\.? ++([^\t]*+)\t(.*?)//.*")
_FACTS = {"Latitude": (3, 10), "Longitude": (10, 18), "Speakers": (18, 30), "ISO": (39, 42)}


def read(file: InputFile) -> Wordlist:
    above, *parts = ASJP_LANGUAGE.split(file.text)
    entries, glosses, line = Entries(), dict[int, str](), above.count("\n") + 1
    for name, lineage, facts, items in zip(*(parts[at::4] for at in range(4)), strict=True):
        family, _, genus = lineage.partition("|")[0].partition(".")
        given = {column: facts[slice(*place)].strip() for column, place in _FACTS.items()}
        for column, value in {"Family": family, "Genus": genus, **given}.items():
            entries.attributes.setdefault(column, {}).update({name: value} if value else {})
        for number, text in enumerate(items.split("\n"), line + 2):
            if not text.strip():
                continue
            if not (item := _ITEM.fullmatch(text)):
                raise InputError("expected a concept's number, a tab, words and //", line=number)
            for form in map(str.strip, item[3].split(",")):
                entries.taxa.append(name)
                # The number is the concept, whatever gloss a list gives it.
                entries.concepts.append(glosses.setdefault(int(item[1]), item[2].strip()))
                entries.forms.append("" if form == "XXX" else form.removeprefix("%"))
                entries.loans.append(form.startswith("%"))
        line += 2 + items.count("\n")
    distinct_names(parts[::4], "language")
    return build(entries, file)
