"""From the citations that plugins declare, as free text, to references and BibTeX."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, field

_NEXT_WORK = re.compile(r"(?<=\d)\.?; (?=[^;]*\b\d{4}\b)")
_WORK = re.compile(
    r"(?P<author>\D+?),? \(?(?P<year>\d{4})\)?[.,] (?:(?P<title>.+)\. )?(?P<book>In )?"
    r"(?P<venue>[^.]+?)(?: (?P<volume>\d+))?: (?P<pages>[\w-]+)\.?"
)
_BOOK = re.compile(
    r"(?P<author>\D+?),? \(?(?P<year>\d{4})\)?\. (?P<title>.+)\. (?P<publisher>[^.]+Press)\.?"
)
_BETWEEN_AUTHORS = re.compile(r", | and | & ")
_INITIALS = re.compile(r" ([A-Z](?:-?[A-Z]){0,2})$")
_KINDS = {"journal": "article", "booktitle": "incollection", "publisher": "book"}
_TEX = str.maketrans(
    {sign: "\\" + sign for sign in "&%$#_"}
    | {"{": "(", "}": ")", "\\": r"\textbackslash{}", "~": r"\~{}", "^": r"\^{}"}
)


@dataclass(frozen=True)
class Reference:
    text: str
    # Each as BibTeX wants it. Empty, like the fields, if the text has no usual form.
    authors: tuple[str, ...] = ()
    fields: dict[str, str] = field(default_factory=dict, compare=False)

    @property
    def short(self) -> str:
        """As running text cites it."""
        if not self.authors:
            return self.text
        names = [author.partition(",")[0] for author in self.authors]
        few = len(names) < 3 and "others" not in names
        return f"{' and '.join(names) if few else names[0] + ' et al.'} {self.fields['year']}"


def references(citation: str) -> list[Reference]:
    """The works of one citation, which semicolons part."""
    return [_parse(text.strip()) for text in _NEXT_WORK.split(citation) if text.strip()]


def _parse(text: str) -> Reference:
    if not (found := _WORK.fullmatch(text) or _BOOK.fullmatch(text)):
        return Reference(text)
    work = defaultdict(str, found.groupdict(""))
    names = _BETWEEN_AUTHORS.split(work["author"].replace(" et al.", ", others"))
    fields = {
        "title": work["title"],
        "booktitle" if work["book"] else "journal": work["venue"],
        "publisher": work["publisher"],
        "year": work["year"],
        "volume": work["volume"],
        "pages": work["pages"].replace("-", "--"),
    }
    given = {name: value for name, value in fields.items() if value}
    return Reference(text.rstrip(".") + ".", tuple(map(_author, names)), given)


def _author(name: str) -> str:
    """'List J-M' becomes 'List, J.-M.'."""
    return _INITIALS.sub(lambda found: ", " + re.sub(r"(\w)", r"\1.", found[1]), name)


def bibtex(works: Iterable[Reference]) -> str:
    entries: dict[str, str] = {}
    for work in works:
        letters = unicodedata.normalize("NFD", work.short.replace(" et al.", "").lower())
        key = stem = re.sub(r" and \D+|[^a-z0-9]", "", letters)[:30] or "work"
        while key in entries:
            key = f"{stem}-{len(entries)}" if key == stem else key + "a"
        entries[key] = _entry(key, work)
    return "\n".join(entries.values())


def _entry(key: str, work: Reference) -> str:
    fields = {name: text.translate(_TEX) for name, text in work.fields.items()}
    if work.authors:
        kind = next(kind for where, kind in _KINDS.items() if where in fields)
        # Braces keep a surname of two words together, and a title's capitals.
        authors = (a.translate(_TEX) for a in work.authors)
        authors = (f"{{{a}}}" if " " in a and "," not in a else a for a in authors)
        fields = {"author": " and ".join(authors), **fields}
        fields |= {"title": f"{{{fields['title']}}}"} if "title" in fields else {}
    else:
        kind, fields = "misc", {"key": key, "note": work.text.translate(_TEX)}
    lines = "".join(f"  {name} = {{{text}}},\n" for name, text in fields.items())
    return f"@{kind}{{{key},\n{lines}}}\n"
