"""Loans by the look of a word, and by where its set is at home."""

from collections.abc import Iterable
from functools import lru_cache

import numpy as np
from rapidfuzz.distance.Levenshtein import normalized_similarity
from rapidfuzz.process import cdist
from scipy.cluster.hierarchy import fcluster, linkage
from scipy.spatial.distance import squareform

from retiphy import Table, Trial, Word, Wordlist
from retiphy.plugins.benchmarks.answers import find, identity
from retiphy.plugins.benchmarks.sounds import sound_class
from retiphy.toolkit import Bools, Floats, Ints
from retiphy.toolkit.words.kinship import FAMILY_SHARE, kinship
from retiphy.toolkit.words.segments import segment


def edit_distance_to_donors(trial: Trial) -> Table | None:
    return edit_distance(trial, trial.facts["donors"]) if "donors" in trial.facts else None


def edit_distance(trial: Trial, donors: tuple[str, ...] = ()) -> Table | None:
    """A word's greatest likeness to one of the same meaning in another family or another set."""
    words = find(trial.data, Wordlist)
    if not words or not words.has_forms:
        return None
    lends, family = np.isin(words.taxa, donors or words.taxa), _named_families(words)
    scored: list[tuple[Word, float]] = []
    for listed in filter(None, words.by_concept.values()):
        taxon = np.array(words.positions(word.taxon for word in listed))
        apart = family[taxon, None] != family[taxon]
        if words.is_coded or not family.any():
            apart |= ~share_a_set(listed) & (taxon[:, None] != taxon)
        alike = likeness(listed, listed) * apart * lends[taxon]
        scored += zip(listed, alike.max(axis=1), strict=True)
    return _table(scored, words)


def set_frequency(trial: Trial) -> Table | None:
    """A set's frequency in the other family that has it most, over that plus its own family's.

    In a list of one family, its main branches stand for families.
    """
    words = find(trial.data, Wordlist)
    if not words or not words.is_coded or len(words.taxa) < 3:
        return None
    family = _named_families(words)
    if not family.any():
        branches = linkage(squareform(1 - kinship(words), checks=False), "average")
        family = fcluster(branches, 1 - FAMILY_SHARE, "distance").astype(np.int64) - 1
        if not family.any():
            family = fcluster(branches, 2, "maxclust").astype(np.int64) - 1
    sizes = np.bincount(family)
    scored: list[tuple[Word, float]] = []
    for listed in words.by_concept.values():
        holders: dict[str, set[int]] = {}
        for word in listed:
            for label in word.cognates:
                holders.setdefault(label, set()).add(words.position[word.taxon])
        frequency = {
            label: np.bincount(family[list(taxa)], minlength=len(sizes)) / sizes
            for label, taxa in holders.items()
        }
        for word in listed:
            own = family[words.position[word.taxon]]
            for label in word.cognates:
                other = np.delete(frequency[label], own).max(initial=0)
                scored.append((word, other / (other + frequency[label][own])))
    return _table(scored, words)


def likeness(first: list[Word], second: list[Word]) -> Floats:
    """One less the normalised edit distance between the words' sound classes."""
    rows, columns = ([_classes(w.form, w.segments) for w in words] for words in (first, second))
    alike = cdist(rows, columns, scorer=normalized_similarity, dtype=np.float64)
    return np.asarray(alike * np.array([[bool(form)] for form in rows]))


@lru_cache(maxsize=2**17)
def _classes(form: str, segments: tuple[str, ...]) -> str:
    return "".join(sound_class(sound, "sca") for sound in segments or segment(form))


def share_a_set(words: list[Word]) -> Bools:
    labels = sorted({label for word in words for label in word.cognates})
    holds = np.array([[label in word.cognates for label in labels] for word in words], np.float32)
    return holds @ holds.T > 0


def _named_families(words: Wordlist) -> Ints:
    named = words.attributes.get("Family", {})
    return np.unique([str(named.get(taxon, "")) for taxon in words.taxa], return_inverse=True)[1]


def _table(scored: Iterable[tuple[Word, float]], words: Wordlist) -> Table:
    columns = "taxon", "concept", "form", "probability"
    rows = (dict(zip(columns, (*identity(w), float(p)), strict=True)) for w, p in scored)
    return Table(tuple(rows), taxa=words.taxa)
