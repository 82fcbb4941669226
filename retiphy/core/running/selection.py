"""Choosing the taxa and concepts to work on."""

from collections.abc import Callable, Collection, Iterable
from dataclasses import replace
from pathlib import Path

from retiphy.core.basics.errors import InputError, unknown
from retiphy.core.basics.names import match_names
from retiphy.core.basics.wording import counted, listing
from retiphy.core.data import Bundle, CharacterMatrix, Data, Wordlist
from retiphy.core.data.bundle import parts_of
from retiphy.core.files import InputFile
from retiphy.core.running.settings import Settings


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
