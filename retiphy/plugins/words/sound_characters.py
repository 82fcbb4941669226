"""Characters and distances from the sounds of cognates, as well as from their sets."""

from collections import defaultdict

import numpy as np

from retiphy import CharacterMatrix, Context, DistanceMatrix, NotApplicable, Word, Wordlist
from retiphy.plugins.words.alignment import aligned_sets
from retiphy.plugins.words.languages import require_of_pairs
from retiphy.plugins.words.options import SoundCharacterOptions
from retiphy.plugins.words.sites import sites_of
from retiphy.toolkit import MISSING, Floats, NoOptions
from retiphy.toolkit.words.scripts import note_odd_transcriptions
from retiphy.toolkit.words.sounds import BRACKETS, TONE, sound_class, sound_kind

# How far apart two cognates are that share no sound, where two unrelated words are at 1.
ALL_SOUNDS_CHANGED = 0.75


def sound_characters(
    words: Wordlist, options: SoundCharacterOptions, context: Context
) -> CharacterMatrix:
    """Each site gives a character for each of its sound classes but the commonest."""
    note_odd_transcriptions(words, context)
    columns: dict[str, list[tuple[str, np.ndarray]]] = defaultdict(list)
    if options.sets:
        sets = words.characters()
        for label, group, states in zip(sets.labels, sets.group_of, sets.states.T, strict=True):
            columns[sets.groups[group]].append((label, states))
    # Were it unknown outside its set, distant languages would be compared on other characters.
    absent = np.where(words.recorded(coded=True), 0, MISSING).astype(np.int8).T
    absent_in = dict(zip(words.concepts, absent, strict=True))
    for number, site in enumerate(sites_of(words, context), 1):
        holders: dict[int, list[tuple[str, str]]] = defaultdict(list)
        for word, sound in zip(site.words, site.sounds, strict=True):
            holders[_class_or_gap(sound)].append((sound, word.taxon))
        first = site.words[0]
        for own in sorted(map(sorted, holders.values()), key=lambda own: (-len(own), own))[1:]:
            states = absent_in[first.concept].copy()
            states[words.positions(taxon for _, taxon in own)] = 1
            label = f"{first.concept}:{first.cognates[0]} site {number} {own[0][0]}"
            columns[first.concept].append((label, states))
    if not columns:
        raise NotApplicable("the cognates do not differ in any sound")
    groups = sorted(columns)
    labels, states = zip(*(column for group in groups for column in columns[group]), strict=True)
    return CharacterMatrix(
        np.column_stack(states),
        taxa=words.taxa,
        labels=labels,
        groups=tuple(groups),
        group_of=np.repeat(np.arange(len(groups)), [len(columns[group]) for group in groups]),
    )


def sound_distance(words: Wordlist, options: NoOptions, context: Context) -> DistanceMatrix:
    """The mean, over the concepts that both have, of the distance of their nearest words."""
    note_odd_transcriptions(words, context)
    parts, sets, _ = aligned_sets(words, context)
    by_concept: dict[str, list[list[Word]]] = defaultdict(list)
    for members in sets:
        by_concept[parts[members[0]].concept].append([parts[index] for index in members])
    likeness, compared = np.zeros((2, len(words.taxa), len(words.taxa)))
    for own in by_concept.values():
        taxa = np.unique(words.positions(word.taxon for group in own for word in group))
        nearest = np.zeros((len(taxa), len(taxa)))
        for group in own:
            rows = taxa.searchsorted(words.positions(word.taxon for word in group))
            alike = 1 - ALL_SOUNDS_CHANGED * _changed([word.alignment for word in group])
            np.maximum.at(nearest, (rows[:, None], rows), alike)
        likeness[np.ix_(taxa, taxa)] += nearest
        compared[np.ix_(taxa, taxa)] += 1
    require_of_pairs(compared > 0, words.taxa, "have no coded concept with forms in common")
    distances = 1 - likeness / compared.clip(1)
    np.fill_diagonal(distances, 0)
    return DistanceMatrix(distances, taxa=words.taxa)


def _changed(rows: list[tuple[str, ...]]) -> Floats:
    """For each two rows, the share of their consonants and vowels that differ in class."""
    classes = np.array([list(map(_class_or_gap, row)) for row in rows])
    spoken = (classes >= 0).astype(np.float64)
    same = sum((column[:, None] == column) & (column >= 0) for column in classes.T)
    lengths = spoken.sum(axis=1)
    return np.asarray(1 - same / (lengths[:, None] + lengths - spoken @ spoken.T))


def _class_or_gap(sign: str) -> int:
    return -1 if sign in BRACKETS or sound_kind(sign) >= TONE else sound_class(sign)
