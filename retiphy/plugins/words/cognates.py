"""Cognate sets for the words that have none, or for their morphemes."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import count, islice
from unicodedata import category

import numpy as np

from retiphy import Context, NotApplicable, Word, Wordlist
from retiphy.plugins.words.clustering import (
    LARGEST_ALLOWANCE,
    clusters,
    default_measure,
    relative_distances,
    usual_threshold,
)
from retiphy.plugins.words.morphemes import MORPHEME_SETS, is_partial, joined, taken_apart
from retiphy.plugins.words.options import CognateOptions
from retiphy.toolkit import Floats, Ints, counted
from retiphy.toolkit.words.correspondences import Correspondences, cognate_probabilities
from retiphy.toolkit.words.scripts import note_odd_transcriptions

THRESHOLD = 0.57
DOUBTFUL = 0.8
CONFIDENCE, CODED_BY, PREVIOUS = "confidence", "coded_by", "previous_set"
# No mean of distances that includes this one is below a threshold.
_NEVER = 1e9

Label = tuple[str, ...]


def cognates(words: Wordlist, options: CognateOptions, context: Context) -> Wordlist:
    note_odd_transcriptions(words, context)
    given = words.words
    if words.is_coded and (options.recode or (options.partial and not is_partial(given))):
        given = tuple(map(_uncoded, given))
        context.note(f"The input's own sets were not used. They are in the column {PREVIOUS}.")
    if options.partial or is_partial(given):
        coded, confidence = _by_morpheme(given, options, context)
    else:
        sets, confidence = _code(given, np.arange(len(given)), options, context)
        coded = [
            word if word.cognates else word._replace(cognates=own, alignment=())
            for word, own in zip(given, sets, strict=True)
        ]
    new = [before.cognates != after.cognates for before, after in zip(given, coded, strict=True)]
    kept = sum(bool(word.cognates) for word in given)
    mixed = kept and any(new)
    for index, value in enumerate(confidence.tolist()):
        cells = {CONFIDENCE: f"{value:.2f}"} if value == value else {}
        if mixed and coded[index].cognates:
            cells[CODED_BY] = "retiphy" if new[index] else "input"
        coded[index] = coded[index].annotated(cells)
    _report(coded, kept, sum(new), int((confidence < DOUBTFUL).sum()), context)
    automatic = any(new) or words.automatic_cognates
    return replace(words, words=tuple(coded), automatic_cognates=automatic)


def _uncoded(word: Word) -> Word:
    previous = word.annotated({PREVIOUS: " ".join(word.cognates)})
    return previous._replace(cognates=(), alignment=())


def _by_morpheme(
    words: Sequence[Word], options: CognateOptions, context: Context
) -> tuple[list[Word], Floats]:
    """A word is as doubtful as its most doubtful morpheme."""
    parts = taken_apart(words)
    owner = np.repeat(np.arange(len(words)), list(map(len, parts)))
    sets, of_parts = _code([part for own in parts for part in own], owner, options, context)
    confidence = np.full(len(words), np.nan)
    np.fmin.at(confidence, owner, of_parts)
    labels, coded = iter(sets), []
    for word, own in zip(words, parts, strict=True):
        found = ["".join(label) for label in islice(labels, len(own))]
        if any(found) and not word.cognates:
            word = word._replace(
                segments=joined([part.segments for part in own]),
                cognates=tuple(dict.fromkeys(filter(None, found))),
                alignment=(),
            )
            if len(word.cognates) < len(found):
                word = word.annotated({MORPHEME_SETS: " ".join(label or "0" for label in found)})
        coded.append(word)
    return coded, confidence


def _code(
    words: Sequence[Word], owner: Ints, options: CognateOptions, context: Context
) -> tuple[list[Label], Floats]:
    """Each word's set, and the confidence in it. Unlike parts of one owner never share a set."""
    threshold, distance = options.threshold, options.distance
    groups: Iterable[tuple[Ints, Floats]]
    if distance is None and _has_no_alphabet(words):
        distance = "levenshtein"
    if distance:
        listed = Wordlist(tuple(words))
        measure = default_measure(listed, distance, context)
        groups = relative_distances(measure, listed, context, relatedness=options.relatedness)
        threshold = usual_threshold(measure) if threshold is None else threshold
        context.note(f"Words were clustered by their {distance} distance, with no confidence.")
    else:
        model = Correspondences(words, threads=context.threads)
        if not len(model.lexicon.position):
            raise NotApplicable("none of the forms has a consonant or a vowel")
        groups = ((group, 1 - p.astype(np.float64)) for group, p in cognate_probabilities(model))
        threshold = THRESHOLD if threshold is None else threshold
    cluster, confidence = np.zeros(len(words), np.int64), np.full(len(words), np.nan)
    for group, distances in groups:
        members = [words[index] for index in group.tolist()]
        cluster[group] = clusters(_constrained(distances, members, owner[group]), threshold)
        if not distance:
            confidence[group] = _confidence(1 - distances, cluster[group])
    return _labels(words, cluster.tolist()), confidence


def _has_no_alphabet(words: Sequence[Word]) -> bool:
    """Whether most signs are characters or syllables, which have no sound class."""
    signs = "".join({sign for word in words for sign in word.segments or (word.form,)})
    return 2 * sum(sign > "\u2e00" and category(sign) == "Lo" for sign in signs) > len(signs)


def _constrained(distances: Floats, words: list[Word], owner: Ints) -> Floats:
    """The user's sets are joined first, and never with each other."""
    if len(set(owner.tolist())) < len(owner):
        sounds = _numbers(word.segments for word in words)
        distances = np.where(
            (owner[:, None] == owner) & (sounds[:, None] != sounds), _NEVER, distances
        )
    if any(word.cognates for word in words):
        sets = _numbers(word.cognates for word in words)
        known = np.where(sets[:, None] == sets, -LARGEST_ALLOWANCE, _NEVER)
        distances = np.where(np.outer(sets, sets), known, distances.clip(1e-6 - LARGEST_ALLOWANCE))
    return distances


def _numbers(labels: Iterable[Label]) -> Ints:
    numbers: dict[Label, int] = {(): 0}
    return np.array([numbers.setdefault(label, len(numbers)) for label in labels])


def _confidence(probabilities: Floats, cluster: Ints) -> Floats:
    """The expected overlap (Dice) of each word's set with its true cognates."""
    # With the odds squared, many faint likenesses do not add up to a doubt.
    probabilities = probabilities**2 / (probabilities**2 + (1 - probabilities) ** 2)
    together = cluster[:, None] == cluster
    right = (probabilities * together).sum(axis=1)
    return np.asarray(2 * right / (together.sum(axis=1) + probabilities.sum(axis=1)))


def _labels(words: Sequence[Word], cluster: list[int]) -> list[Label]:
    """New sets count from 1 in each concept or, beside the user's, on from the highest number."""
    keys = [(word.concept, own) for word, own in zip(words, cluster, strict=True)]
    names = {key: w.cognates for key, w in zip(keys, words, strict=True) if w.cognates and key[1]}
    used = {label for word in words for label in word.cognates}
    highest = max((int(n) for n in used if n.isdecimal() and len(n) < 18), default=0)
    counters: dict[str, Iterator[int]] = {}
    for concept, own in keys:
        if own and (concept, own) not in names:
            counter = counters.setdefault("" if used else concept, count(highest + 1))
            names[concept, own] = (str(next(counter)),)
    return [word.cognates or names.get(key, ()) for word, key in zip(words, keys, strict=True)]


def _report(words: list[Word], kept: int, new: int, doubtful: int, context: Context) -> None:
    check = f" {counted(doubtful, 'word')} with a confidence below {DOUBTFUL} may need checking."
    if kept:
        text = f"The sets of {counted(kept, 'word')} were kept, and {new:,} got automatic ones"
        text += "; --recode codes all afresh."
    else:
        text = f"Gave automatic cognate sets to {counted(new, 'word')}."
    context.note(text + check * bool(doubtful))
    if lost := [word for word in words if not word.cognates and not word.is_absent]:
        context.note(
            f"No set was given to {counted(len(lost), 'word')} with no usable form, such as "
            f"{min(lost).concept!r} in {min(lost).taxon}."
        )
