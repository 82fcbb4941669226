"""The alignment of each cognate set, of whole words or of morphemes."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from functools import cache
from itertools import groupby, islice
from typing import NamedTuple

from retiphy import Context, Word, Wordlist
from retiphy.plugins.words.morphemes import is_partial, joined, taken_apart
from retiphy.plugins.words.options import AlignOptions
from retiphy.toolkit import counted
from retiphy.toolkit.words.correspondences import LONGEST_WORD, Correspondences, align_words
from retiphy.toolkit.words.segments import segments_of
from retiphy.toolkit.words.sounds import BRACKETS, BREAKS, GAP_SIGN, TONE, sound_kind

Row = tuple[str, ...]


class Aligned(NamedTuple):
    """Whole words or morphemes, each with its row; the positions of each set's members."""

    parts: list[Word]
    sets: list[list[int]]
    # How many parts each word has, if they are morphemes.
    sizes: list[int] | None


def align(words: Wordlist, options: AlignOptions, context: Context) -> Wordlist:
    parts, _, sizes = aligned_sets(words, context, realign=options.realign)
    if sizes is not None:
        rest = iter(parts)
        parts = [
            _put_together(w, list(islice(rest, n))) for w, n in zip(words.words, sizes, strict=True)
        ]
    if uncoded := sum(not (word.cognates or word.is_absent) for word in words.words):
        context.note(
            f"{counted(uncoded, 'word')} in no cognate set stayed unaligned; "
            "--via cognates codes them first."
        )
    return replace(words, words=tuple(parts))


def aligned_sets(words: Wordlist, context: Context, *, realign: bool = False) -> Aligned:
    """A word in several sets is aligned in the first, unless it has a set for each morpheme."""
    parts, sizes = _parts(words.words)
    members: dict[tuple[str, str], list[int]] = {}
    for index, part in enumerate(parts):
        if part.cognates and _has_sounds(part.segments):
            members.setdefault((part.concept, part.cognates[0]), []).append(index)
    # A list that is aligned throughout needs no model.
    model = cache(lambda: Correspondences(parts, threads=context.threads))
    rows: dict[int, Row] = {}
    kept = dropped = 0
    for group in members.values():
        own = [parts[index] for index in group]
        fixed = {} if realign else _agreeing_rows(own)
        kept += len(fixed)
        dropped += sum(bool(part.alignment) for part in own) - len(fixed)
        if len(fixed) == len(own):
            found = list(fixed.values())
        else:
            found = align_words(model(), [part.segments for part in own], fixed)
        rows.update(zip(group, found, strict=True))
    if kept or (dropped and not realign):
        context.note(
            f"{counted(kept, 'row')} of the input's alignments stayed in step"
            + f", and {dropped:,} that no longer fit were aligned again" * bool(dropped)
            + "; align --realign starts afresh."
        )
    parts = [part._replace(alignment=rows.get(at, part.alignment)) for at, part in enumerate(parts)]
    return Aligned(parts, list(members.values()), sizes)


def _parts(words: Sequence[Word]) -> tuple[list[Word], list[int] | None]:
    """Where a word has a row but no segments, the row divides it."""
    words = [
        w._replace(segments=_bare(w.alignment)) if w.alignment and not w.segments else w
        for w in words
    ]
    if not is_partial(words):
        pairs = zip(words, segments_of(words, diphthongs=False), strict=True)
        # In a row, a hyphen is a gap.
        return [
            w._replace(segments=tuple(BREAKS if s == GAP_SIGN else s for s in own))
            for w, own in pairs
        ], None
    parts, apart = [], taken_apart(words)
    for word, own in zip(words, apart, strict=True):
        rows = [
            tuple(row) for is_break, row in groupby(word.alignment, BREAKS.__eq__) if not is_break
        ]
        rows = rows if len(rows) == len(own) else [()] * len(own)
        parts += [part._replace(alignment=row) for part, row in zip(own, rows, strict=True)]
    return parts, list(map(len, apart))


def _put_together(word: Word, parts: list[Word]) -> Word:
    if not any(part.cognates for part in parts):
        return word
    return word._replace(
        segments=joined([part.segments for part in parts]),
        alignment=joined([part.alignment or part.segments for part in parts]),
    )


def _agreeing_rows(parts: list[Word]) -> dict[int, Row]:
    """The rows that spell their words and have the commonest length, by place in the set."""
    rows = {at: p.alignment for at, p in enumerate(parts) if _bare(p.alignment) == p.segments}
    widths = Counter(map(len, rows.values()))
    width = max(widths, key=lambda width: (widths[width], width), default=0)
    agreeing = {at: row for at, row in rows.items() if len(row) == width}
    # One row alone says nothing about the others.
    if len(agreeing) < min(2, len(parts)):
        return {}
    # A word that has left the set may have left a column empty.
    columns = [c for c in zip(*agreeing.values(), strict=True) if set(c) != {GAP_SIGN}]
    return dict(zip(agreeing, zip(*columns, strict=True), strict=True))


def _bare(row: Row) -> Row:
    return tuple(sign for sign in row if sign != GAP_SIGN and sign not in BRACKETS)


def _has_sounds(segments: Row) -> bool:
    return len(segments) <= LONGEST_WORD and any(sound_kind(sign) < TONE for sign in segments)
