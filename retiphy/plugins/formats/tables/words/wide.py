"""Wordlists with a language a column, or a language a row, and lists of one concept."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from retiphy import InputError, InputFile, Wordlist
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import composed, is_blank
from retiphy.plugins.formats.tables.sheet import Columns, Sheet, require_names, trimmed
from retiphy.plugins.formats.tables.words.codes import look_like_codes, parse_codes
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.plugins.formats.tables.words.roles import missing_column
from retiphy.toolkit import distinct_names, listing

# Up to the next comma or semicolon, or slash with spaces around it, that is outside brackets.
_SYNONYM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|(?! / )[^,;\n])+")
_CODE_SUFFIX = re.compile(r"(.+?)[\s_.:-]+\(?(cog\w*|cognate[ _]\w+|class|code|set)\)?", re.I)
_FORM_AND_CODE = re.compile(r"(.*\S)\s*[(\[](-?\d+)[)\]]")


class Series(NamedTuple):
    """One language's (or one concept's) cells."""

    name: str
    words: list[str]
    codes: list[str] | None = None


def read(table: Columns, label: int, file: InputFile, *, by_language: bool) -> Wordlist:
    """`label` is the column that names each row: its language, or else its concept."""
    what, across = ("language", "concept") if by_language else ("concept", "language")
    labels = table[label]
    require_names(labels, what, table.lines)
    if (
        file.options(TableOptions).table_layout == "auto"
        and len(labels) >= 2 * len(set(labels)) > 2
    ):
        raise missing_column("concept" if by_language else "taxon", table.names)
    body = body_columns(table, label, by_language)
    series = list(_series(table, label, body))
    aside = sorted(set(range(len(table.names))) - {label, *body})
    distinct_names((composed(one.name) for one in series), across)
    layout = file.options(TableOptions).table_layout
    coded = layout == "wide-cognates" or (
        layout != "wide-forms" and look_like_codes(c for one in series for c in one.words)
    )
    entries, codes = Entries(), []
    for row, name in enumerate(labels):
        for one in series:
            for form, code in _words(one, row, coded, table.lines[row]):
                entries.taxa.append(name if by_language else one.name)
                entries.concepts.append(one.name if by_language else name)
                entries.forms.append(form)
                codes.append(code)
    if layout == "auto" and not any(codes) and max(map(len, entries.forms), default=0) == 1:
        file.notes.append(
            "Every form is one letter; if they are cognate codes, use --table-layout wide-cognates."
        )
    parsed = parse_codes(codes, file)
    entries.cognates, entries.loans = [c.sets for c in parsed], [c.loan for c in parsed]
    if names := [table.names[index] for index in aside if table.names[index]]:
        file.notes.append(f"These columns are not read as words: {listing(names)}.")
    for index in aside if by_language else ():
        if table.keys[index] in usual.TAXON_ATTRIBUTES:
            pairs = zip(labels, table[index], strict=True)
            entries.attributes[table.names[index]] = {taxon: cell for taxon, cell in pairs if cell}
    file.read_from["taxon" if by_language else "concept"] = f"column {table.names[label] or 1}"
    file.read_from["concept" if by_language else "taxon"] = "the header"
    file.read_from["cognates" if coded else "form"] = "the cells"
    return build(entries, file)


def body_columns(table: Columns, label: int, by_language: bool) -> list[int]:
    """The columns that are not about the rows, as their numbers, families or remarks are."""
    known = usual.NOT_CONCEPTS if by_language else usual.NOT_LANGUAGES
    named = [at for at, name in enumerate(table.keys) if name not in known and table.names[at]]
    body = []
    for index, name in enumerate(table.keys):
        if index == label or name in usual.COMMENT:
            keep = False
        elif not table.names[index]:
            keep = any(table[index]) and not _numbers_rows(table[index])
        elif by_language:
            # Among the concepts, "branch" and "family" are concepts.
            keep = name not in known or (bool(named) and named[0] < index < named[-1])
        elif name in usual.LANGUAGE_CODES and index > label:
            keep = not _numbers_rows(table[index])
        else:
            keep = name not in known
        body += [index] * keep
    return body


def _numbers_rows(cells: list[str]) -> bool:
    return all(map(str.isdigit, cells)) and len(set(cells)) == len(cells) > 1


def _series(table: Columns, label: int, body: list[int]) -> Iterator[Series]:
    """The columns of words, each with the column of its cognate codes if one follows it."""
    codes = None
    for index in body:
        if index == codes:
            continue
        name = table.names[index]
        if not name:
            raise InputError(f"column {index + 1} has words, but no name in the header")
        after = index + 1
        paired = after not in (label, len(table.names)) and _holds_codes_of(name, table, after)
        codes = after if paired else None
        yield Series(name, table[index], table[after] if paired else None)


def _holds_codes_of(name: str, table: Columns, index: int) -> bool:
    suffixed = _CODE_SUFFIX.fullmatch(table.names[index])
    if suffixed and suffixed[1] == name:
        return True
    own = table.keys[index].rstrip("0123456789")
    return own in usual.COGNATES or (
        own in ("", *usual.MAYBE_COGNATES)
        and look_like_codes(table[index])
        and not look_like_codes(table[index - 1])
    )


def _words(series: Series, row: int, coded: bool, line: int) -> list[tuple[str, str]]:
    """The form and the code of each word in a cell. An empty cell still lists its language."""
    parts = synonyms(series.words[row])
    if coded:
        return [("", code) for code in parts]
    if series.codes is None:
        matches = [_FORM_AND_CODE.fullmatch(part) for part in parts]
        return [(m[1], m[2]) if m else (part, "") for m, part in zip(matches, parts, strict=True)]
    codes = synonyms(series.codes[row])
    if len(parts) == 1:
        return [(parts[0], series.codes[row])]
    if len(codes) not in (1, len(parts)):
        message = f"{series.name} has {len(parts)} words here, but {len(codes)} cognate codes"
        raise InputError(message, line=line)
    return list(zip(parts, codes * (len(parts) // len(codes)), strict=True))


def synonyms(cell: str) -> list[str]:
    parts = (part.removeprefix("/ ").strip() for part in _SYNONYM.findall(cell))
    return [part for part in parts if not is_blank(part)] or [""]


def read_one_concept(sheet: Sheet, file: InputFile) -> Wordlist:
    """Lines of a language and its word, with no header: the file's name is the concept."""
    entries = Entries()
    body = ((row.line, trimmed(row.cells)) for row in sheet.rows())
    for line, cells in [*_untitled(sheet, file), (sheet.line, sheet.header), *body]:
        cells = cells if len(cells) != 1 else cells[0].split(maxsplit=1)
        if len(cells) < 2 or not cells[0]:
            raise InputError("expected a language and its word", line=line)
        entries.taxa.append(cells[0])
        entries.forms.append(next(filter(None, cells[1:])))
    concept = file.path.name.partition(".")[0] or file.path.name
    entries.concepts = [concept] * len(entries.taxa)
    file.read_from.update(taxon="column 1", concept="the file's name", form="column 2")
    file.notes.append(f"There is no header, so each line is read as a word for {concept!r}.")
    return build(entries, file)


def _untitled(sheet: Sheet, file: InputFile) -> list[tuple[int, list[str]]]:
    """The lines above the first with a tab are words too, unless a blank line sets them off."""
    if not sheet.above or sheet.line == len(sheet.above) + 1:
        return list(enumerate(sheet.above, 1))
    file.notes.append(f"The text above line {sheet.line} is read as a title, and left out.")
    return []
