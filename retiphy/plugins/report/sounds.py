"""The alignments of the report's words with their sources."""

from collections.abc import Sequence

from retiphy import Word, Wordlist
from retiphy.plugins.report.words import Row
from retiphy.toolkit.words.correspondences import Column, Correspondences, compare_sounds

# The model's cost grows with the square of its languages.
_MOST_LANGUAGES = 48


def alignments(words: Wordlist, rows: Sequence[Row]) -> dict[tuple[Word, Word], list[Column]]:
    """For as many rows as the limit on languages allows, from the first."""
    languages: set[str] = set()
    pairs = []
    for row in rows:
        if row.source and all(word.form or word.segments for word in (row.word, row.source)):
            more = languages | {row.word.taxon, row.source.taxon}
            if len(more) <= _MOST_LANGUAGES:
                languages = more
                pairs.append((row.word, row.source))
    if not pairs:
        return {}
    chosen = sorted(word for word in words.words if word.taxon in languages)
    place = {word: at for at, word in enumerate(chosen)}
    if any(word.cognates for word in chosen):
        # In a coded list, a word without a set is no evidence of a correspondence.
        chosen = [
            w._replace(cognates=w.cognates or (f"alone {at}",)) for at, w in enumerate(chosen)
        ]
    columns = compare_sounds(Correspondences(chosen), [(place[a], place[b]) for a, b in pairs])
    return dict(zip(pairs, columns, strict=True))
