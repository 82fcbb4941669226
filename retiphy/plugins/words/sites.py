"""The columns of all alignments, as the sound that each language has there, and their patterns."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from retiphy import Context, Word, Wordlist
from retiphy.plugins.words.alignment import aligned_sets
from retiphy.toolkit.words.sounds import BRACKETS, BREAK, GAP_SIGN, plain_sound, sound_kind

INITIAL, MEDIAL, FINAL = "initial", "medial", "final"
# A site can join a pattern if its sounds are, on average, this share of their languages' there.
LEAST_AGREEMENT = 2 / 3
# How many words a language's overall frequency of a sound is worth within a pattern.
_PRIOR = 0.5
_ROUNDS = 4


class Site(NamedTuple):
    """`sounds` goes with `words`, one for each language. A lost sound is "-"."""

    cognate_set: int
    position: str
    words: tuple[Word, ...]
    sounds: tuple[str, ...]


def sites_of(words: Wordlist, context: Context) -> list[Site]:
    """Without those where one word of many has a sound, which is mostly an affix."""
    parts, sets, _ = aligned_sets(words, context)
    found: list[Site] = []
    for number, members in enumerate(sets):
        # Of a language's variants in one set, the shortest has the fewest affixes.
        ranked = sorted(
            (parts[i] for i in members), key=lambda w: (len(w.segments), w), reverse=True
        )
        chosen = tuple(word for _, word in sorted({w.taxon: w for w in ranked}.items()))
        found += _columns(number, chosen)
    return found


def _columns(number: int, words: tuple[Word, ...]) -> Iterator[Site]:
    columns, ignored = [], False
    for column in zip(*(word.alignment for word in words), strict=True):
        if column[0] in BRACKETS:
            ignored = column[0] == BRACKETS[0]
        elif not ignored:
            sounds = tuple(map(plain_sound, column))
            spoken = [sound for sound in sounds if sound != GAP_SIGN]
            if len(words) > 1 and spoken and sound_kind(spoken[0]) != BREAK:
                columns.append((sounds, 2 * len(spoken) >= len(words), len(spoken)))
    # A prefix in a few words does not make the others' first sound medial.
    core = [at for at, (_, is_common, _) in enumerate(columns) if is_common] or [0]
    for at, (sounds, is_common, holders) in enumerate(columns):
        if is_common or holders > 1:
            position = INITIAL if at <= core[0] else FINAL if at >= core[-1] else MEDIAL
            yield Site(number, position, words, sounds)


def patterns(sites: list[Site]) -> list[list[Site]]:
    """Each site in turn joins the pattern that predicts it best, or founds one."""
    sites = sorted(sites, key=lambda site: (-len(site.words), sorted(site.sounds)))
    taxa: dict[str, int] = {}
    cells: dict[tuple[str, str], int] = {}
    languages = [np.array([taxa.setdefault(w.taxon, len(taxa)) for w in s.words]) for s in sites]
    sounds = [
        np.array(
            [
                cells.setdefault((w.taxon, x), len(cells))
                for w, x in zip(s.words, s.sounds, strict=True)
            ]
        )
        for s in sites
    ]
    frequency = np.bincount(np.concatenate(sounds)).astype(np.float32)
    frequency /= np.bincount(np.concatenate(languages))[[taxa[taxon] for taxon, _ in cells]]
    is_sound = np.array([sound != GAP_SIGN for _, sound in cells], np.float32)
    # For each pattern, its words by language and sound, by language, and its sites.
    by_sound, by_language, sizes = (
        np.zeros((n, 1), np.float32) for n in (len(cells), len(taxa), 1)
    )
    pattern = np.full(len(sites), -1)

    def count(site: int, change: int) -> None:
        by_sound[sounds[site], pattern[site]] += change
        by_language[languages[site], pattern[site]] += change
        sizes[0, pattern[site]] += change

    for site in list(range(len(sites))) * _ROUNDS:
        if pattern[site] >= 0:
            count(site, -1)
        own = sounds[site]
        # Two languages must agree in a sound, as agreeing in gaps proves nothing.
        near = np.flatnonzero(is_sound[own] @ (by_sound[own] > 0) > 1)
        same, words = by_sound[own[:, None], near], by_language[languages[site][:, None], near]
        fits = (same / words.clip(1)).sum(axis=0) >= LEAST_AGREEMENT * (words > 0).sum(axis=0)
        if fits.any():
            ratios = (same / frequency[own, None] + _PRIOR) / (words + _PRIOR)
            gains = np.log(ratios).sum(axis=0) + np.log(sizes[0, near])
            pattern[site] = near[fits][gains[fits].argmax()]
        else:
            if sizes.all():
                tables = by_sound, by_language, sizes
                by_sound, by_language, sizes = (np.hstack([t, 0 * t]) for t in tables)
            pattern[site] = sizes.argmin()
        count(site, 1)
    found: dict[int, list[Site]] = {}
    for number, member in zip(pattern.tolist(), sites, strict=True):
        found.setdefault(number, []).append(member)
    return list(found.values())
