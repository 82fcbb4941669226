"""Recurring sound correspondences: across the family, or between two languages."""

from collections import Counter, defaultdict
from collections.abc import Iterator
from itertools import combinations
from typing import Any

from retiphy import Context, NotApplicable, Table, Word, Wordlist
from retiphy.plugins.words.options import CorrespondenceOptions
from retiphy.plugins.words.sites import Site, patterns, sites_of
from retiphy.toolkit.words.scripts import note_odd_transcriptions
from retiphy.toolkit.words.sounds import CONSONANT, GAP_SIGN, sound_kind

LOST = "∅"
MOST_LANGUAGES_IN_PAIRS = 60
_OWN_COLUMNS = ("position", "count", "words", "exceptions", "taxon")

Row = dict[str, Any]


def correspondences(words: Wordlist, options: CorrespondenceOptions, context: Context) -> Table:
    if options.pairs and len(words.taxa) > MOST_LANGUAGES_IN_PAIRS:
        raise NotApplicable(
            f"--pairs takes up to {MOST_LANGUAGES_IN_PAIRS} languages; choose some with --taxa"
        )
    note_odd_transcriptions(words, context)
    sites = sites_of(words, context)
    found = _of_pairs(sites) if options.pairs else _of_family(sites, words.taxa)
    rows = tuple(row for row in found if row["count"] >= options.min_count)
    if not rows:
        raise NotApplicable(f"no correspondence is in {options.min_count} cognate sets or more")
    return Table(rows, taxa=() if options.pairs else words.taxa)


def _of_family(sites: list[Site], taxa: tuple[str, ...]) -> list[Row]:
    """Consonants first, as they prove the most; the commonest patterns first among each kind."""
    alike: dict[tuple[int, str], list[Site]] = defaultdict(list)
    for site in sites:
        alike[min(sound_kind(s) for s in site.sounds if s != GAP_SIGN), site.position].append(site)
    columns = {taxon: f"{taxon} (language)" if taxon in _OWN_COLUMNS else taxon for taxon in taxa}
    ranked = [
        (kind != CONSONANT, _pattern_row(pattern, columns))
        for (kind, _), own in sorted(alike.items())
        for pattern in patterns(own)
    ]
    return [row for _, row in sorted(ranked, key=lambda item: (item[0], -item[1]["count"]))]


def _pattern_row(sites: list[Site], columns: dict[str, str]) -> Row:
    """A language's sound is the one in most of its words. In brackets, it does not recur."""
    seen: dict[str, Counter[str]] = defaultdict(Counter)
    for site in sites:
        for word, sound in zip(site.words, site.sounds, strict=True):
            seen[word.taxon][sound] += 1
    most = {taxon: max(own.values()) for taxon, own in seen.items()}
    usual = {taxon: sorted(s for s in own if own[s] == most[taxon]) for taxon, own in seen.items()}
    shown = {taxon: " ~ ".join(map(_shown, own)) for taxon, own in usual.items()}
    shown |= {taxon: f"({shown[taxon]})" for taxon in shown if most[taxon] == 1}
    sites = sorted(sites)
    return {
        "position": sites[0].position,
        "count": len({site.cognate_set for site in sites}),
        **{column: shown.get(taxon, "") for taxon, column in columns.items()},
        "words": list({site.cognate_set: _listed(site.words) for site in sites}.values()),
        "exceptions": [
            f"{word.taxon} {_form(word)} '{word.concept}' has {_shown(sound)}"
            for site in sites
            for word, sound in zip(site.words, site.sounds, strict=True)
            if sound not in usual[word.taxon]
        ],
    }


def _of_pairs(sites: list[Site]) -> Iterator[Row]:
    """An exception has one of the two sounds against a sound that it meets nowhere else."""
    pairs: dict[tuple[str, str], dict[tuple[str, str], dict[int, tuple[Word, Word]]]] = {}
    for site in sites:
        for (a, x), (b, y) in combinations(zip(site.words, site.sounds, strict=True), 2):
            if x != GAP_SIGN or y != GAP_SIGN:
                own = pairs.setdefault((a.taxon, b.taxon), {}).setdefault((x, y), {})
                own[site.cognate_set] = a, b
    for (first, second), matches in sorted(pairs.items()):
        lone = [(s, min(own.values())) for s, own in sorted(matches.items()) if len(own) == 1]
        for (x, y), own in sorted(matches.items(), key=lambda item: (-len(item[1]), item[0])):
            yield {
                "language": first,
                "sound": _shown(x),
                "other_language": second,
                "other_sound": _shown(y),
                "count": len(own),
                "words": list(map(_listed, own.values())),
                "exceptions": [
                    f"{_listed(words)} has {_shown(u)} with {_shown(v)}"
                    for (u, v), words in lone
                    if (u == x != GAP_SIGN) != (v == y != GAP_SIGN) and (u, v) != (x, y)
                ],
            }


def _shown(sound: str) -> str:
    return LOST if sound == GAP_SIGN else sound


def _listed(words: tuple[Word, ...]) -> str:
    return f"{words[0].concept} ({', '.join(dict.fromkeys(map(_form, words)))})"


def _form(word: Word) -> str:
    return word.form or "".join(word.segments)
