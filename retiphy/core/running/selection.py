"""Choosing the taxa and concepts to work on."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from retiphy.core.basics.errors import InputError, unknown
from retiphy.core.basics.names import match_names
from retiphy.core.basics.wording import counted, listing
from retiphy.core.data import Bundle, CharacterMatrix, Data, Table, Wordlist
from retiphy.core.data.bundle import part_of, parts_of
from retiphy.core.files import InputFile, ReadOptions, read
from retiphy.core.running.settings import Settings

_GROUP_COLUMNS = ("group", "subgroup", "clade", "branch", "family")


def select(data: Data, settings: Settings, note: Callable[[str], None]) -> Data:
    if settings.concepts or settings.exclude_concepts:
        data = _select_concepts(data, settings)
    asked = resolve(settings.taxa, data.taxa, "taxon")
    dropped = set(resolve(settings.exclude, data.taxa, "taxon"))
    taxa = [name for name in asked or data.taxa if name not in dropped]
    if not asked and isinstance(data, Wordlist):
        sparse = sorted(data.sparse_taxa(settings.min_coverage).intersection(taxa))
        if sparse:
            note(
                f"Left out {counted(len(sparse), 'language')} with under "
                f"{settings.min_coverage:g}% of the concepts (see --min-coverage): "
                f"{listing(sparse, most=len(sparse))}."
            )
            taxa = [name for name in taxa if name not in sparse]
    if data.taxa and not taxa:
        raise InputError("no taxa are left after --taxa, --exclude and --min-coverage")
    return data if len(taxa) == len(data.taxa) else data.select(taxa)


def resolve(given: Iterable[str], known: Collection[str], what: str) -> list[str]:
    """Names as the data spell them, with each @FILE replaced by its lines."""
    names: list[str] = []
    for name in given:
        names += _lines(Path(name[1:])) if name.startswith("@") and name not in known else [name]
    meant = match_names(names, known)
    if strays := [name for name in names if name not in meant]:
        raise unknown(what, strays[0], known)
    return list(dict.fromkeys(meant.values()))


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


def _groups_in_file(data: Data, path: str, note: Callable[[str], None]) -> dict[str, str]:
    """Taxa are in the column that names most of them; groups by their usual name, or next."""
    encoding = data.source.options.get("encoding") if data.source else None
    table = part_of(read(path, {"encoding": encoding or ReadOptions.encoding}, Table), Table)
    for sentence in table.source.notes if table.source else ():
        note(f"{Path(path).name}: {sentence}")
    if len(table.columns) < 2:
        raise InputError("expected two columns, taxon and group", path)
    cells = {c: ["" if r.get(c) is None else str(r[c]) for r in table.rows] for c in table.columns}
    meant = match_names((cell for names in cells.values() for cell in names), data.taxa)
    taxa = {column: list(map(meant.get, names)) for column, names in cells.items()}
    taxon = max(taxa, key=lambda column: len(set(taxa[column]) - {None}))
    others = [column for column in cells if column != taxon]
    usual = [column for name in _GROUP_COLUMNS for column in others if column.casefold() == name]
    groups: dict[str, str] = {}
    for name, group in zip(taxa[taxon], cells[(usual or others)[0]], strict=True):
        if name and group and groups.setdefault(name, group) != group:
            raise InputError(f"{name!r} is in two groups, {groups[name]!r} and {group!r}", path)
    return groups


def _lines(path: Path) -> list[str]:
    try:
        lines = [line.strip() for line in InputFile(path).text.split("\n")]
    except OSError as error:
        raise InputError(error.strerror or "cannot be read", path) from None
    if not any(lines):
        raise InputError("the file names nothing", path)
    return list(filter(None, lines))


def _select_concepts(data: Data, settings: Settings) -> Data:
    parts = parts_of(data)
    first = next((p for p in parts if isinstance(p, Wordlist | CharacterMatrix)), None)
    known = first and (first.concepts if isinstance(first, Wordlist) else first.groups)
    if not first or not known:
        raise InputError("the input has no concepts or genes to choose from")
    dropped = set(resolve(settings.exclude_concepts, known, "concept"))
    kept = [c for c in resolve(settings.concepts, known, "concept") or known if c not in dropped]
    if not kept:
        raise InputError("no concepts are left after --concepts and --exclude-concepts")
    # The file's other parts were made from all the concepts, so they no longer apply.
    chosen = first.select_concepts(kept)
    return replace(chosen, source=data.source) if isinstance(data, Bundle) else chosen
