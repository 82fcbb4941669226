"""Two words aligned, with the sounds that break their languages' correspondences."""

from collections import Counter
from collections.abc import Sequence
from itertools import groupby, pairwise
from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Ints
from retiphy.toolkit.words.correspondences import features
from retiphy.toolkit.words.correspondences.model import Correspondences
from retiphy.toolkit.words.sounds import sound_quality

# A sound has a regular counterpart if that recurs this often. Another counterpart is then
# irregular if it is not attested this often.
_REGULAR, _ATTESTED = 3, 2
_LIKELY_COGNATE = 0.5


class Column(NamedTuple):
    """Two sounds that answer to each other in an alignment.

    Args:
        sound, source: Of the word and of its source; empty for a gap.
        usual: If they are an irregular pair, what the source's sound regularly answers to.
        usual_count: In how many other cognates it does.

    >>> Column("p", "p", "f", 7).usual
    'f'
    """

    sound: str
    source: str
    usual: str = ""
    usual_count: int = 0


def compare_sounds(model: Correspondences, pairs: Sequence[tuple[int, int]]) -> list[list[Column]]:
    """Each pair's alignment, judged by those cognates of its two languages that are in no pair.

    Args:
        model: The correspondences of the list.
        pairs: The positions of a word and of its source. One with no sounds gives no columns.

    >>> from retiphy import Word
    >>> forms = {"fa": "pa", "fi": "pi", "fu": "pu", "po": "po"}
    >>> words = [Word(t, a, f, (), ("1",)) for a in forms for t, f in zip("AB", (a, forms[a]))]
    >>> compare_sounds(Correspondences(words), [(6, 7)])[0][0]
    Column(sound='p', source='p', usual='f', usual_count=3)
    """
    lexicon = model.lexicon
    entries = lexicon.entry[np.array(pairs, np.int64).reshape(-1, 2)]
    usable = np.flatnonzero((entries >= 0).all(axis=1))
    found: list[list[Column]] = [[] for _ in pairs]
    if not len(usable):
        return found
    sides = lexicon.language[entries[usable]]
    spelling = {number: sound for sound, number in reversed(lexicon.number.items())}
    counts: dict[tuple[int, int], Counter[tuple[int, int]]] = {}
    for place, columns in zip(usable, _aligned(model, entries[usable]), strict=True):
        languages = tuple(lexicon.language[entries[place]].tolist())
        if languages not in counts:
            suspects = entries[usable[(sides == languages).all(axis=1)], 0]
            counts[languages] = _counts(model, languages, suspects)
        seen, (own, other) = counts[languages], (_written(model, e) for e in entries[place])
        for x, y in columns.tolist():
            column = Column(own.get(x, ""), other.get(y, ""))
            if x >= 0 and y >= 0 and seen[lexicon.sounds[x], lexicon.sounds[y]] < _ATTESTED:
                rivals = [(n, a) for (a, b), n in seen.items() if b == lexicon.sounds[y]]
                if (usual := max(rivals, default=(0, 0)))[0] >= _REGULAR:
                    column = column._replace(usual=spelling[usual[1]], usual_count=usual[0])
            found[place].append(column)
    return found


def _aligned(model: Correspondences, pairs: Ints) -> list[Ints]:
    # The pairs are taken as related, so a change that is rare in the family still fits.
    scores = np.maximum(model.family_scores, model.general_scores)
    columns, bounds = features.aligned(model.lexicon, pairs, scores, model.parameters)
    return [columns[start:stop] for start, stop in pairwise(bounds)]


def _counts(
    model: Correspondences, languages: tuple[int, int], excluded: Ints
) -> Counter[tuple[int, int]]:
    """In how many concepts each sound of the first language answers to each of the second."""
    lexicon, (pairs, weights, keys) = model.lexicon, model.evidence
    key = min(languages) * lexicon.languages + max(languages)
    own = slice(*keys.searchsorted([key, key + 1]))
    pairs = pairs[own][weights[own] >= _LIKELY_COGNATE].astype(np.int64)
    pairs = pairs[:, ::-1] if languages[0] > languages[1] else pairs
    pairs = pairs[~np.isin(pairs[:, 0], excluded)]
    matches = {
        (concept, x, y)
        for concept, columns in zip(
            lexicon.concept[pairs[:, 0]], _aligned(model, pairs), strict=True
        )
        for x, y in lexicon.sounds[columns[(columns >= 0).all(axis=1)]].tolist()
    }
    return Counter((x, y) for _, x, y in matches)


def _written(model: Correspondences, entry: int) -> dict[int, str]:
    """An entry's sounds as the list has them, by their places in the lexicon. `a/b` is b."""
    lexicon = model.lexicon
    runs = groupby(lexicon.segments[lexicon.position[entry]], sound_quality)
    return {
        at: "".join(segment.rpartition("/")[2] for segment in run)
        for at, (_, run) in enumerate(runs, int(lexicon.starts[entry]))
    }
