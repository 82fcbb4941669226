"""Telling tables from other files by how they start."""

import re

from retiphy import InputFile, Table
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.delimited import find_delimiter

# NEXUS, Newick, JSON, FASTA, XML, and PHYLIP's counts.
_OTHER_FORMAT = re.compile(r"\s*+(#nexus|[(\[{>]|<\?xml|\d++([ \t]++\d++)?[ \t]*\n)", re.IGNORECASE)
_NAMED_TREE = re.compile(r"\s*+[^\n(,\t]*+\([^\n]*\)[^\n,\t()]*+;[ \t]*+(\n|$)")
FIRST_CARDS = re.compile(r"^a \d{3} .+\nb {2,}\d{3} *\n[ c] ", re.MULTILINE)
ASJP_LANGUAGE = re.compile(r"^([^\s{]++)\{([^}\n]*+)\}? *\n( [ \d].*)\n", re.MULTILINE)


def is_cldf(file: InputFile) -> bool:
    head = file.head
    return file.path.is_dir() or (
        head.lstrip().startswith("{") and '"@context"' in head and "cldf.clld.org" in head
    )


def has_cards(file: InputFile) -> bool:
    return FIRST_CARDS.search(file.head) is not None


def is_asjp(file: InputFile) -> bool:
    return "//" in file.head and ASJP_LANGUAGE.search(file.head) is not None


def is_workbook(file: InputFile) -> bool:
    return file.signature.startswith((b"PK\x03\x04", b"\xd0\xcf\x11\xe0"))


def is_csv(file: InputFile) -> bool:
    return _delimiter(file) not in (None, "\t")


def is_tsv(file: InputFile) -> bool:
    return _delimiter(file) == "\t"


def _delimiter(file: InputFile) -> str | None:
    if _OTHER_FORMAT.match(file.head) or is_asjp(file) or _NAMED_TREE.match(file.head):
        return None
    found = find_delimiter(file.head.split("\n"))
    options = file.options(TableOptions)
    asked = options.delimiter or options.table_layout != "auto" or file.wanted is Table
    return found or (" " if asked and file.head else None)
