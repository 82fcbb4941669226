"""Wordlists with a word a row."""

from collections import Counter
from itertools import chain

from retiphy import InputFile, Wordlist
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import each, is_blank, is_missing
from retiphy.plugins.formats.tables.sheet import Columns, numbers_rows, require_names
from retiphy.plugins.formats.tables.words.codes import parse_codes, parse_loan_marks
from retiphy.plugins.formats.tables.words.entries import Entries, build
from retiphy.plugins.formats.tables.words.roles import (
    Roles,
    find_roles,
    flags,
    mentions_loans,
    named_columns,
)
from retiphy.toolkit import counted, listing


def read(table: Columns, file: InputFile) -> Wordlist:
    roles = find_roles(table, file)
    entries = read_entries(table, roles, file)
    named = named_columns(file.options(TableOptions))
    if "taxon" not in named:
        finer = [index for index in table.find(usual.TAXON) if index != roles["taxon"]]
        entries.taxa = _told_apart(entries.taxa, entries.concepts, table, finer, file.notes)
    if "concept" not in named:
        finer = [index for index in table.find(usual.CONCEPT_ID) if index != roles["concept"]]
        entries.concepts = _told_apart(entries.concepts, entries.taxa, table, finer, file.notes)
    entries.attributes = _attributes(table, entries.taxa, roles, file.notes)
    keep_other_columns(entries, table, roles)
    return build(entries, file)


def keep_other_columns(entries: Entries, table: Columns, roles: Roles) -> None:
    """As annotations, apart from row numbers. A status says more than whether a word is a loan."""
    used = set(roles.values()) - set(table.find(usual.STATUS))
    for index, name in enumerate(table.names):
        if index in used or name in (*entries.attributes, usual.UNCODED):
            continue
        if table.keys[index] in ("", "id") and numbers_rows(table[index]):
            continue
        name = name or f"column {index + 1}"
        name = f"{name} {index + 1}" if name in entries.annotations else name
        entries.annotations[name] = table[index]


def read_entries(table: Columns, roles: Roles, file: InputFile) -> Entries:
    cells = {role: table[index] for role, index in roles.items()}
    require_names(cells["taxon"], "language", table.lines)
    require_names(cells["concept"], "concept", table.lines)
    entries = Entries(
        cells["taxon"], cells["concept"], cells.get("form", []), cells.get("segments", [])
    )
    entries.alignments = cells.get("alignment", [])
    if table.keys[roles["concept"]] in usual.CONCEPT_AND_SET:
        entries.concepts = each(lambda alias: alias.partition("-")[0] or alias, entries.concepts)
    if "cognates" in roles:
        codes = cells["cognates"]
        if no_word := file.options(TableOptions).no_word:
            entries.forms = entries.forms or [code * (code in no_word) for code in codes]
            codes = [code * (code not in no_word) for code in codes]
        if usual.UNCODED in table.names:
            marks = table[table.names.index(usual.UNCODED)]
            codes = ["" if mark == "1" else code for code, mark in zip(codes, marks, strict=True)]
        _add_cognates(entries, codes, table.keys[roles["cognates"]], file)
    _add_loans(entries, table, roles, file)
    if not file.options(TableOptions).keep_excluded:
        _uncode_excluded(entries, table, file)
    if table.short_lines == table.lines[-1:] and len(table.lines) > 1:
        file.notes.append(
            f"The last row (line {table.lines[-1]}) has fewer cells than the others; "
            "the file may be cut short."
        )
    return entries


def _add_cognates(entries: Entries, cells: list[str], column: str, file: InputFile) -> None:
    if column in usual.CONCEPT_AND_SET:
        cells = each(lambda alias: alias if alias.partition("-")[2] else "", cells)
    codes = parse_codes(cells, file, several=column in usual.PARTIAL_COGNATES)
    entries.cognates = [code.sets for code in codes]
    if column in usual.PARTIAL_COGNATES:
        entries.annotations[usual.MORPHEME_SETS] = [code.morphemes for code in codes]
    entries.automatic = column in usual.AUTOMATIC_COGNATES
    if any(code.loan for code in codes):
        entries.loans = [code.loan for code in codes]
        file.read_from.setdefault("loan", "negative cognate codes")


def _add_loans(entries: Entries, table: Columns, roles: Roles, file: InputFile) -> None:
    loans = entries.loans or [False] * len(table.lines)
    donors = table[roles["donor"]] if "donor" in roles else []
    if donors and ("loan" not in roles or table.keys[roles["donor"]] in usual.LOAN):
        loans = [loan or not is_missing(donor) for loan, donor in zip(loans, donors, strict=True)]
    if "loan" not in roles:
        marks = loans
    elif table.keys[roles["loan"]] in usual.STATUS:
        marks = each(lambda status: mentions_loans([status]), table[roles["loan"]])
        if not donors and "donor" not in named_columns(file.options(TableOptions)):
            donors = _donors_in_comments(table, file)
    else:
        marks = parse_loan_marks(table[roles["loan"]], table.names[roles["loan"]], table.lines)
    entries.loans = [coded or marked for coded, marked in zip(loans, marks, strict=True)]
    if donors:
        pairs = zip(donors, entries.loans, strict=True)
        entries.donors = [donor if loan and not is_blank(donor) else "" for donor, loan in pairs]


def _donors_in_comments(table: Columns, file: InputFile) -> list[str]:
    """Where a comment is a donor: in the export of IELex that contacTrees uses."""
    if not (table.find(usual.CONCEPT_AND_SET) and (found := table.find(["comments1"]))):
        return []
    file.read_from["donor"] = f"column {table.names[found[0]]}"
    return table[found[0]]


def _uncode_excluded(entries: Entries, table: Columns, file: InputFile) -> None:
    """IELex keeps the judgements that its editors rejected, and marks them."""
    for column in table.find(usual.STATUS) if entries.cognates else ():
        marks = each(lambda status: bool(flags(status) & {"exclude", "wrong"}), table[column])
        rejected = [row for row, mark in enumerate(marks) if mark and entries.cognates[row]]
        for row in rejected:
            entries.cognates[row] = ()
        if rejected:
            file.notes.append(
                f"The cognate sets of {counted(len(rejected), 'word')} with the status EXCLUDE "
                "or WRONG are not used; --keep-excluded uses them."
            )


def _told_apart(
    names: list[str], partners: list[str], table: Columns, finer: list[int], notes: list[str]
) -> list[str]:
    """Two dialects of a language, or two concepts with one gloss, must not run together.

    A column divides a name if it is filled throughout, and two of its values occur with the same
    partner: the same concept for a language, the same language for a concept.
    """
    for index in finer:
        parts = set(zip(names, table[index], strict=True))
        # A column that changes with nearly every row numbers the words, not these.
        if not len(set(names)) < len(parts) <= len(names) / 2:
            continue
        cells = set(zip(names, partners, table[index], strict=True))
        count = Counter((name, partner) for name, partner, _ in cells)
        shared = {name for name, partner in count if count[name, partner] > 1}
        if shared := shared - {name for name, own in parts if not own}:
            notes.append(
                f"The column {table.names[index]} divides {listing(sorted(shared), most=4)}, so "
                "the parts are kept apart; a column that --column names is taken as it stands."
            )
            rows = zip(names, table[index], strict=True)
            return [f"{name} ({own})" if name in shared else name for name, own in rows]
    return names


def _attributes(
    table: Columns, taxa: list[str], roles: Roles, notes: list[str]
) -> dict[str, dict[str, str]]:
    """The other columns that have one value for each language, such as its family."""
    attributes = {}
    skipped = {
        *roles.values(),
        *table.find(chain(usual.COMMENT, usual.ABOUT_CODING, *usual.ROLES.values())),
    }
    languages = len(set(taxa))
    for index, name in enumerate(table.names):
        known = table.keys[index] in usual.TAXON_ATTRIBUTES
        if (
            not name
            or index in skipped
            or (not known and table.varies_within(index, roles["taxon"]))
        ):
            continue
        pairs = Counter(zip(taxa, table[index], strict=True))
        if known:
            # The commonest value comes last, and so stays.
            given = sorted((pair for pair in pairs if pair[1]), key=lambda p: (pairs[p], p))
            attributes[name] = dict(given)
            if mixed := sorted(
                {taxon for taxon, value in given if attributes[name][taxon] != value}
            ):
                notes.append(f"{name} varies within {listing(mixed)}; the commonest value is used.")
        elif len(pairs) == languages < len(taxa):
            attributes[name] = {taxon: value for taxon, value in pairs if value}
    return {name: dict(sorted(values.items())) for name, values in attributes.items() if values}
