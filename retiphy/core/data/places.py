"""Latitudes and longitudes as people write them."""

import re
from collections.abc import Iterable

# For each axis: the usual names of its column, its letters, and its limit in degrees.
AXES = {
    "latitude": (("latitude", "lat", "decimallatitude"), "NS", 90),
    "longitude": (("longitude", "lon", "long", "lng", "decimallongitude"), "EW", 360),
}
_NUMBER = r"(\d+\.?\d*(?:E-\d+)?|\.\d+)"
_ANGLE = re.compile(rf"([-+]?){_NUMBER}(?:[°º ] *(?:{_NUMBER}['′’ ]? *(?:{_NUMBER}[\"″”']*)?)?)?")


def column_for(axis: str, columns: Iterable[str]) -> str | None:
    by_name = {column.casefold(): column for column in columns}
    return next((by_name[name] for name in AXES[axis][0] if name in by_name), None)


def degrees(axis: str, value: object) -> float | None:
    """From such as -12.5, "12,5 S" or "12°30′S". None if it is no angle on that axis."""
    _, letters, limit = AXES[axis]
    text = str(value).upper().replace(",", ".").replace("\N{MINUS SIGN}", "-").strip()
    if not (match := _ANGLE.fullmatch(text.strip(letters).strip())):
        return None
    sign, *parts = match.groups()
    whole, minutes, seconds = (float(part or 0) for part in parts)
    angle = whole + minutes / 60 + seconds / 3600
    if angle > limit or max(minutes, seconds) >= 60:
        return None
    return -angle if sign == "-" or letters[1] in (text[0], text[-1]) else angle
