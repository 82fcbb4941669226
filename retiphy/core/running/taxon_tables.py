"""What a user's table, or a column of the input, says about the taxa: groups and coordinates."""

from collections.abc import Callable
from dataclasses import replace
from pathlib import Path

from retiphy.core.basics.errors import InputError, unknown
from retiphy.core.basics.names import match_names
from retiphy.core.basics.wording import listing
from retiphy.core.data import Bundle, Data, Table
from retiphy.core.data.bundle import part_of, parts_of
from retiphy.core.data.places import AXES, column_for, degrees
from retiphy.core.files import ReadOptions, read

_GROUP_COLUMNS = ("group", "subgroup", "clade", "branch", "family")
_NO_VALUE = ("", "NA", "N/A", "?", "-", "nan")


def find_groups(data: Data, given: str, note: Callable[[str], None]) -> dict[str, str]:
    """Each taxon's group, from a column of the input or from a table."""
    columns = {k: v for part in (data, *parts_of(data)) for k, v in part.attributes.items()}
    named = [values for column, values in columns.items() if column.casefold() == given.casefold()]
    if not named and not Path(given).exists():
        raise unknown("file or column", given, columns)
    listed = named[0] if named else _groups_in_file(data, given, note)
    groups = {name: str(listed[name]) for name in sorted(data.taxa) if listed.get(name)}
    if not groups:
        raise InputError("none of the taxa has a group here", given)
    if missing := sorted(set(data.taxa) - groups.keys()):
        note(f"No group is given for {listing(missing)}.")
    return groups


def with_coordinates(data: Data, path: str, note: Callable[[str], None]) -> Data:
    """The table's places, beside those of the taxa that it does not name."""
    taxa, cells = _read(data, path, note)
    if not all(columns := [column_for(axis, cells) for axis in AXES]):
        raise InputError("expected the columns taxon, latitude and longitude", path)
    places: dict[str, list[float]] = {}
    for name, *texts in zip(taxa, *(cells[str(column)] for column in columns), strict=True):
        if name and any(text not in _NO_VALUE for text in texts):
            place = [_angle(*given, name, path) for given in zip(AXES, texts, strict=True)]
            if places.setdefault(name, place) != place:
                raise InputError(f"{name!r} is in two places", path)
    if not places:
        raise InputError("none of the taxa has coordinates here", path)

    def placed(part: Data) -> Data:
        known = {**part.coordinates, **places}
        names = (column_for(axis, part.attributes) or axis.capitalize() for axis in AXES)
        return part.with_attributes(
            {name: {t: at[n] for t, at in sorted(known.items())} for n, name in enumerate(names)}
        )

    if isinstance(data, Bundle):
        data = replace(data, parts=tuple(map(placed, data.parts)))
    data = placed(data)
    if missing := sorted(set(data.taxa) - data.coordinates.keys()):
        note(f"No coordinates are given for {listing(missing)}.")
    return data


def _angle(axis: str, text: str, taxon: str, path: str) -> float:
    if (angle := degrees(axis, text)) is None:
        raise InputError(f"{text!r} is no {axis} in degrees, for {taxon!r}", path)
    return angle


def _groups_in_file(data: Data, path: str, note: Callable[[str], None]) -> dict[str, str]:
    """Groups are in the column of a usual name, or else in the first beside the taxa's."""
    taxa, cells = _read(data, path, note)
    if not cells:
        raise InputError("expected two columns, taxon and group", path)
    usual = [column for name in _GROUP_COLUMNS for column in cells if column.casefold() == name]
    groups: dict[str, str] = {}
    for name, group in zip(taxa, cells[(usual or list(cells))[0]], strict=True):
        if name and group and groups.setdefault(name, group) != group:
            raise InputError(f"{name!r} is in two groups, {groups[name]!r} and {group!r}", path)
    return groups


def _read(
    data: Data, path: str, note: Callable[[str], None]
) -> tuple[list[str | None], dict[str, list[str]]]:
    """Each row's taxon, from the column that names most of them, and the other columns."""
    encoding = data.source.options.get("encoding") if data.source else None
    table = part_of(read(path, {"encoding": encoding or ReadOptions.encoding}, Table), Table)
    for sentence in table.source.notes if table.source else ():
        note(f"{Path(path).name}: {sentence}")
    cells = {c: ["" if r.get(c) is None else str(r[c]) for r in table.rows] for c in table.columns}
    meant = match_names((cell for names in cells.values() for cell in names), data.taxa)
    taxa = {column: list(map(meant.get, names)) for column, names in cells.items()}
    taxon = max(taxa, key=lambda column: len(set(taxa[column]) - {None}), default="")
    return taxa.get(taxon, []), {column: cells[column] for column in cells if column != taxon}
