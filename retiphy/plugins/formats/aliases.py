"""Safe names for programs that cannot hold the true ones, which stand in remarks at the end."""

import logging
import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from functools import cache
from unicodedata import normalize
from urllib.parse import quote, unquote

from retiphy.plugins.formats.lines import Line
from retiphy.toolkit import counted, listing

_REMARK = re.compile(r"retiphy:\s++(taxon|set|character)\s++(\S++)\s++is\s([\w%:.~-]*+)")
# MrBayes reads ASCII words alone, and takes a number for a taxon's place.
NOT_IN_A_WORD = re.compile(r"[^A-Za-z0-9_.]++|^(?=[\d.]++$)")
_SILENT = re.compile("['\u2018\u2019\u02bb\u02bc\u0300-\u036f]")
# MrBayes takes these for the end of a block, even in one that it skips.
_KEYWORDS = ("end", "endblock")


def aliases(names: Sequence[str], unsafe: re.Pattern[str], width: int = 10**6) -> dict[str, str]:
    """For each name, itself if it is safe, and else a like one. No two differ only in case."""
    taken = dict.fromkeys(_KEYWORDS, "")
    for name in sorted(names):
        if len(name) <= width and not unsafe.search(name):
            taken.setdefault(name.casefold(), name)
    renamed, tried = dict[str, str](), dict[str, int]()
    for name in sorted({*names} - {*taken.values()}):
        word = unsafe.sub("_", _plain(name) if unsafe.search("é") else name.replace("'", ""))
        word = re.sub(r"[ _]{2,}", "_", word).strip("_ ") or "name"
        alias = stem = (f"_{word}" if unsafe.search(word[:width]) else word)[:width]
        while alias.casefold() in taken:
            tried[stem] = number = tried.get(stem, 1) + 1
            alias = f"{stem[: width - len(str(number)) - 1]}_{number}"
        taken[alias.casefold()], renamed[name] = name, alias
    return {name: renamed.get(name, name) for name in names}


def _plain(name: str) -> str:
    return _SILENT.sub("", normalize("NFKD", name))


def remarks(what: str, pairs: Iterable[tuple[str, str]]) -> Iterator[str]:
    """In ASCII, from each true name with what stands for it."""
    for name, alias in pairs:
        if name != alias:
            yield f"retiphy: {what} {quote(alias, safe=':')} is {quote(name, safe=':')}"


def without_remarks(lines: Iterable[Line], remarked: list[str]) -> Iterator[Line]:
    for line in lines:
        if line.text.lstrip().startswith("#") and _REMARK.search(line.text):
            remarked.append(line.text)
        else:
            yield line


def true_names(text: str) -> dict[str, dict[str, str]]:
    """What the remarks say about taxa, sets and characters."""
    found: dict[str, dict[str, str]] = {"taxon": {}, "set": {}, "character": {}}
    for what, alias, name in _REMARK.findall(text):
        found[what][unquote(alias)] = unquote(name)
    return found


def announce(renamed: Mapping[str, str], programs: str, advice: str = "") -> None:
    if changed := [f"{name!r} as {alias}" for name, alias in renamed.items() if name != alias]:
        _say_once(
            f"note: {programs} cannot hold {counted(len(changed), 'name')}, so the file has "
            f"{listing(changed, most=3)}. Its last lines give retiphy the true names.{advice}"
        )


_say_once = cache(logging.getLogger("retiphy").warning)
