"""From columns of text to a `Wordlist`: the steps that every layout shares."""

from collections import defaultdict
from dataclasses import dataclass, field, replace
from itertools import repeat

from retiphy import InputFile, Word, Wordlist
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables.cells import composed, each, folded, is_blank
from retiphy.plugins.formats.tables.words.codes import Sets, separate_unique
from retiphy.toolkit import NO_WORD, counted


@dataclass
class Entries:
    """One item a word in each list. A list that the table does not have is empty."""

    taxa: list[str] = field(default_factory=list)
    concepts: list[str] = field(default_factory=list)
    forms: list[str] = field(default_factory=list)
    segments: list[str] = field(default_factory=list)
    cognates: list[Sets] = field(default_factory=list)
    loans: list[bool] = field(default_factory=list)
    donors: list[str] = field(default_factory=list)
    alignments: list[str] = field(default_factory=list)
    # The other columns about the words, by name.
    annotations: dict[str, list[str]] = field(default_factory=dict)
    attributes: dict[str, dict[str, str]] = field(default_factory=dict)
    automatic: bool = False

    def respell(self, notes: list[str]) -> None:
        """Mend the slips of typing a language's or a concept's name again and again."""
        spelled = one_spelling(self.taxa, self.concepts, notes)
        if spelled is not self.taxa:
            meant = dict(zip(self.taxa, spelled, strict=True))
            for column, values in self.attributes.items():
                self.attributes[column] = {
                    meant.get(name, name): own for name, own in values.items()
                }
        self.taxa, self.concepts = spelled, one_spelling(self.concepts, spelled, notes)

    def words(self, file: InputFile) -> list[Word]:
        """A word for each entry, even an empty one."""
        if marks := file.options(TableOptions).no_word:
            self.annotations[NO_WORD] = [cell if cell in marks else "" for cell in self.forms]
            self.forms = ["" if cell in marks else cell for cell in self.forms]
        if errors := [cell for cell in self.forms if cell[:1] == "#" and is_blank(cell)]:
            file.notes.append(
                f"A spreadsheet has put an error such as {errors[0]} in place of "
                f"{counted(len(errors), 'form')}, now read as absent."
            )
        fields = zip(
            self.taxa,
            self.concepts,
            each(_form, self.forms) or repeat(""),
            each(_segments, self.segments) or repeat(()),
            self.cognates or repeat(()),
            self.loans or repeat(False),
            self.donors or repeat(""),
            each(_segments, self.alignments) or repeat(()),
            self._annotations() or repeat(()),
            strict=False,
        )
        return list(map(tuple.__new__, repeat(Word), fields))

    def _annotations(self) -> list[tuple[tuple[str, str], ...]]:
        """For each word, its cells that are not empty."""
        columns = []
        for name, cells in self.annotations.items():
            if pairs := {cell: (name, cell) for cell in set(cells) if cell}:
                columns.append(map(pairs.get, cells))
        return list(map(tuple, map(filter, repeat(None), zip(*columns, strict=True))))


def build(entries: Entries, file: InputFile, words: list[Word] | None = None) -> Wordlist:
    if words is None:
        entries.respell(file.notes)
        words = entries.words(file)
    words = [w for w in words if w.form or w.segments or w.cognates or w.loan or w.is_absent]
    wordlist = Wordlist(
        tuple(words),
        attributes=entries.attributes,
        automatic_cognates=entries.automatic,
        taxa=tuple(dict.fromkeys(entries.taxa)),
    )
    kept = separate_unique(words, file)
    if file.options(TableOptions).exclude_loans:
        kept = [word for word in kept if not word.loan]
        file.notes.append(f"Left out {counted(len(words) - len(kept), 'word')} marked as loans.")
    return wordlist if kept is words else replace(wordlist, words=tuple(kept), concepts=())


def one_spelling(names: list[str], partners: list[str], notes: list[str]) -> list[str]:
    """Names as written, but with a rare respelling of one replaced by its usual spelling.

    `partners` holds each name's concept if they are languages, and its language if they are
    concepts. Two spellings that occur with the same partner, such as may and May, stay apart.
    """
    groups = defaultdict(list)
    for name in set(names):
        groups[folded(name)].append(name)
    varied = {name for group in groups.values() if group[1:] for name in group}
    if not varied:
        return names
    seen: dict[str, set[str]] = {name: set() for name in varied}
    for name, partner in zip(names, partners, strict=True):
        if name in varied:
            seen[name].add(partner)
    meant = {}
    for group in sorted(sorted(group) for group in groups.values() if group[1:]):
        usual, *others = sorted(group, key=lambda n: (-len(seen[n]), n.isupper(), n != composed(n)))
        for name in others:
            if composed(name) == composed(usual):
                meant[name] = usual
            elif seen[name].isdisjoint(seen[usual]):
                meant[name] = usual
                notes.append(f"{name!r} is read as a respelling of {usual!r}.")
            elif 2 * len(seen[name]) < len(seen[usual]):
                notes.append(f"{name!r} is kept apart from {usual!r}, but may be a slip for it.")
    return [meant.get(name, name) for name in names]


def _form(cell: str) -> str:
    return "" if is_blank(cell) else composed(cell)


def _segments(cell: str) -> tuple[str, ...]:
    if is_blank(cell):
        return ()
    return tuple(composed(cell).split())
