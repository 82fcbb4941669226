"""Wordlists with a language a column, or a language a row, and lists of one concept."""

import re
from collections import Counter
from collections.abc import Iterator
from typing import NamedTuple

from retiphy import InputError, InputFile, Wordlist
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import composed, is_blank, trimmed
from retiphy.plugins.formats.tables.delimited import Row
from retiphy.plugins.formats.tables.sheet import Columns, Sheet, numbers_rows, require_names
from retiphy.plugins.formats.tables.words.codes import look_like_codes, parse_codes
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.plugins.formats.tables.words.roles import missing_column
from retiphy.toolkit import distinct_names, listing

# Up to the next comma, semicolon, or spaced slash or tilde that is outside brackets.
_SYNONYM = re.compile(r"(?:\([^()]*\)|\[[^\[\]]*\]|(?! [/~] )[^,;\n])+")
_CODE_SUFFIX = re.compile(r"(.+?)[\s_.:-]+\(?(cog\w*|cognate[ _]\w+|class|code|set)\)?", re.I)
_NUMBERS = re.compile(r"(pp?\. ?)?\d[-–\d.,:; ]*")
_SETS = (*usual.COGNATES, *usual.MAYBE_COGNATES)
_FORM_AND_CODE = re.compile(r"(.*\S)\s*[(\[](-?\d+)[)\]]")


class Series(NamedTuple):
    """One language's (or one concept's) columns."""

    name: str
    words: int
    codes: int | None


def read(table: Columns, label: int, file: InputFile, *, by_language: bool) -> Wordlist:
    """`label` is the column that names each row: its language, or else its concept."""
    labels, options = table[label], file.options(TableOptions)
    if labels and not labels[0]:
        raise InputError(
            "this row has no name. If it is a second header, delete it, and name the columns "
            "that the first header leaves unnamed in --ignore-columns, by number",
            line=table.lines[0],
        )
    require_names(labels, "language" if by_language else "concept", table.lines)
    body = body_columns(table, label, by_language)
    # A column of sets before all languages gives the set of every word in its row.
    sets = body.pop(0) if body and not by_language and table.keys[body[0]] in _SETS else None
    series = list(_series(table, label, body, sets))
    layout = options.table_layout
    coded = layout == "wide-cognates" or (
        layout != "wide-forms" and look_like_codes(c for one in series for c in table[one.words])
    )
    # Rows that keep repeating their name, or their set, are words whose columns are not known.
    distinct = len(set(labels if sets is None else zip(labels, table[sets], strict=True)))
    if layout == "auto" and len(labels) >= (2 if sets is None else 1.25) * distinct > 2:
        raise missing_column("concept" if by_language else "taxon", table.names)
    if layout == "auto" and not coded:
        series = [one for one in series if _holds_forms(one.name, table[one.words], by_language)]
    names = _distinct([one.name for one in series], by_language, file.notes)
    entries, codes, rows = Entries(), [], []
    for row, name in enumerate(labels):
        for across, one in zip(names, series, strict=True):
            for form, code in _words(table, one, row, coded, options.no_word):
                entries.taxa.append(name if by_language else across)
                entries.concepts.append(across if by_language else name)
                entries.forms.append(form)
                codes.append(code)
                rows.append(row)
    if layout == "auto" and not any(codes) and max(map(len, entries.forms), default=0) == 1:
        file.notes.append(
            "Every form is one letter; if they are cognate codes, use --table-layout wide-cognates."
        )
    parsed = parse_codes(codes, file)
    entries.cognates, entries.loans = [c.sets for c in parsed], [c.loan for c in parsed]
    used = {label, sets, *(index for one in series for index in one[1:])}
    aside = {
        name or f"column {index + 1}": table[index]
        for index, name in enumerate(table.names)
        if index not in used and any(table[index])
    }
    if aside:
        file.notes.append(f"These columns are not read as words: {listing(list(aside))}.")
    for name, cells in aside.items():
        if by_language:
            entries.attributes[name] = {n: c for n, c in zip(labels, cells, strict=True) if c}
        elif not numbers_rows(cells):
            entries.annotations[name] = [cells[row] for row in rows]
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
            keep = index > label and any(table[index])
        elif by_language:
            # Among the concepts, "branch" and "family" are concepts.
            keep = name not in known or (bool(named) and named[0] < index < named[-1])
        elif name in usual.LANGUAGE_CODES and index > label:
            keep = not numbers_rows(table[index])
        else:
            is_about = usual.ABOUT_ROWS.search(table.names[index]) and name not in _SETS
            keep = name not in known and not is_about
        body += [index] * keep
    return body


def _series(table: Columns, label: int, body: list[int], sets: int | None) -> Iterator[Series]:
    """The columns of words, each with the column of its cognate codes if one follows it."""
    codes = None
    for index in body:
        if index == codes:
            continue
        if not (name := table.names[index]):
            raise InputError(
                f"column {index + 1} has no name in the header; name it, or see --ignore-columns"
            )
        after = index + 1
        paired = after not in (label, len(table.names)) and _holds_codes_of(name, table, after)
        codes = after if paired else sets
        yield Series(name, index, codes)


def _holds_forms(name: str, cells: list[str], is_concept: bool) -> bool:
    """A column of numbers does not, and a language that repeats itself may not."""
    given = [cell for cell in cells if not is_blank(cell)]
    if given and all(map(_NUMBERS.fullmatch, given)):
        return False
    if not is_concept and len(given) >= max(6, 3 * len(set(given))):
        raise InputError(
            f"the column {name!r} repeats itself as no language's words do; leave it out with "
            "--ignore-columns, or keep it with --table-layout wide-forms"
        )
    return True


def _distinct(names: list[str], are_concepts: bool, notes: list[str]) -> list[str]:
    """Two senses may have one gloss, but two languages cannot have one name."""
    seen, distinct = Counter[str](), []
    for name in names:
        seen[name] += are_concepts
        distinct.append(f"{name} ({seen[name]})" if seen[name] > 1 else name)
    if repeated := sorted(set(distinct) - set(names)):
        notes.append(f"Columns with one gloss are kept apart, as {listing(repeated)}.")
    distinct_names(map(composed, distinct), "concept" if are_concepts else "language")
    return distinct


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


def _words(
    table: Columns, series: Series, row: int, coded: bool, no_word: tuple[str, ...]
) -> list[tuple[str, str]]:
    """The form and the code of each word in a cell. An empty cell still lists its language."""
    if (cell := table[series.words][row]) in no_word:
        return [(cell, "")]
    parts = synonyms(cell)
    if coded:
        return [("", code) for part in parts for code in part.split("/")]
    if series.codes is None:
        matches = [_FORM_AND_CODE.fullmatch(part) for part in parts]
        return [(m[1], m[2]) if m else (part, "") for m, part in zip(matches, parts, strict=True)]
    # The set of a whole row is only that of the languages which have a word in it.
    code = table[series.codes][row] if parts[0] or series.codes > series.words else ""
    codes = synonyms(code) if parts[1:] else [code]
    if len(codes) not in (1, len(parts)):
        message = f"{series.name} has {len(parts)} words here, but {len(codes)} cognate codes"
        raise InputError(message, line=table.lines[row])
    return list(zip(parts, codes * (len(parts) // len(codes)), strict=True))


def synonyms(cell: str) -> list[str]:
    parts = (part.removeprefix("/ ").removeprefix("~ ").strip() for part in _SYNONYM.findall(cell))
    return [part for part in parts if not is_blank(part)] or [""]


def read_one_concept(sheet: Sheet, file: InputFile) -> Wordlist:
    """Lines of a language and its word, with no header: the file's name is the concept."""
    entries = Entries()
    # The lines above the first with a tab are words too, unless a blank line sets them off.
    first = sheet.above if sheet.line == len(sheet.above) + 1 else []
    sheet.above = sheet.above[len(first) :]
    for line, given, _ in [*first, Row(sheet.line, sheet.header), *sheet.rows]:
        cells = trimmed(given)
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
