"""Which column holds what, in a table with a word a row."""

import re
from collections.abc import Iterable

from retiphy import InputError, InputFile
from retiphy.plugins.formats.tables import TableOptions
from retiphy.plugins.formats.tables import columns as usual
from retiphy.plugins.formats.tables.cells import key
from retiphy.plugins.formats.tables.sheet import Columns, position_of
from retiphy.plugins.formats.tables.words.codes import look_like_codes, names_donors
from retiphy.toolkit import listing

Roles = dict[str, int]

_ROLE_NAMES = {"language": "taxon", "meaning": "concept", "cognate": "cognates"}


def named_columns(options: TableOptions) -> dict[str, str]:
    """The user's choice of column for each role."""
    named = {}
    for choice in options.column:
        role, equals, name = choice.partition("=")
        role = _ROLE_NAMES.get(key(role), key(role))
        if not equals or role not in usual.ROLES:
            roles = listing(list(usual.ROLES), "or")
            raise InputError(f"--column takes ROLE=NAME, where ROLE is {roles}; not {choice!r}")
        named[role] = name.strip()
    return named


def find_roles(table: Columns, file: InputFile, declared: Roles | None = None) -> Roles:
    """Each role's column: the user's choice, else the declared one, else by its usual names."""
    named = named_columns(file.options(TableOptions))
    roles = {role: index for role, index in (declared or {}).items() if role not in named}
    roles |= {role: position_of(name, table.names) for role, name in named.items() if name}
    for role in ("taxon", "concept", "segments", "cognates", "form", "loan", "donor", "alignment"):
        if role not in roles and role not in named:
            taken = set(roles.values()) - set(table.find(usual.CONCEPT_AND_SET))
            free = [index for index in _candidates(role, table) if index not in taken]
            if (best := _best(role, free, table, file)) is not None:
                roles[role] = best
    for role in ("taxon", "concept"):
        if role not in roles and (empty := table.find(usual.ROLES[role])):
            raise InputError(f"the column {table.names[empty[0]]!r} is empty")
        if role not in roles:
            raise missing_column(role, table.names)
    if roles.keys().isdisjoint(("form", "segments", "cognates")):
        raise missing_column("form", table.names, "forms, segments or cognate sets")
    file.read_from.update({role: f"column {table.names[index]}" for role, index in roles.items()})
    return roles


def missing_column(role: str, header: Iterable[str], what: str = "") -> InputError:
    names = listing([repr(name) for name in header if name], most=12)
    return InputError(
        f"none of the columns {names} is known to hold the {what or role}; "
        f"name it with --column {role}=NAME"
    )


def _candidates(role: str, table: Columns) -> list[int]:
    found = table.find(usual.ROLES[role])
    if role == "cognates" and not found:
        return [i for i in table.find(usual.MAYBE_COGNATES) if look_like_codes(table[i])]
    if role == "donor":
        return found + [i for i in table.find(usual.LOAN) if names_donors(table[i])]
    if role == "loan":
        found = [i for i in found if table.keys[i] in usual.STATUS or not names_donors(table[i])]
        # A status may be about anything; a column for loans is taken at its word.
        return [i for i in found if table.keys[i] not in usual.STATUS or mentions_loans(table[i])]
    return found


def mentions_loans(statuses: list[str]) -> bool:
    return any(flags(status) & {"loan", "borrowed"} for status in set(statuses))


def _best(role: str, candidates: list[int], table: Columns, file: InputFile) -> int | None:
    """The first by name, unless it is far emptier than another."""
    filled = [len(table.lines) - table[index].count("") for index in candidates]
    usable = [i for i, count in zip(candidates, filled, strict=True) if 2 * count > max(filled)]
    if not usable:
        return None
    best = usable[0]
    if table.keys[best - 1 : best + 1] == ["cogids", "cogid"] and _numbers_lists(table, best):
        return best - 1
    for other in usable[1:]:
        if table.keys[other] == table.keys[best] and table[other] != table[best]:
            raise InputError(f"two different columns are named {table.names[best]!r}")
    if role == "cognates" and usable[1:]:
        others = listing([table.names[index] for index in usable[1:]], "or")
        file.notes.append(
            f"Cognate sets are from the column {table.names[best]}, not {others}; "
            "--column cognates=NAME chooses."
        )
    return best


def _numbers_lists(table: Columns, index: int) -> bool:
    """Whether a column only gives a number to each list of partial sets in the one before it."""
    pairs = set(zip(table[index - 1], table[index], strict=True))
    coded = {(sets, number) for sets, number in pairs if sets and "0" not in sets.split()}
    return len(coded) == len(dict(coded)) == len({number for _, number in coded})


def flags(status: str) -> set[str]:
    return set(re.split(r"\s*[,;]\s*", status.casefold()))
