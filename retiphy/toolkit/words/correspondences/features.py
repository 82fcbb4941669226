"""From pairs of entries to their alignments, and from those to counts and features."""

from typing import NamedTuple

import numpy as np

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.words.correspondences import pairwise
from retiphy.toolkit.words.correspondences.lexicon import Lexicon
from retiphy.toolkit.words.correspondences.parameters import Parameters, Singles
from retiphy.toolkit.words.sounds import BREAK, CLASSES, TONE

_FORBIDDEN, _BREAK_MATCH = -20.0, 0.5
_PAIRS_AT_ONCE = 100_000


class Alignments(NamedTuple):
    columns: Ints
    bounds: Ints


def aligned(lexicon: Lexicon, pairs: Ints, scores: Singles, parameters: Parameters) -> Alignments:
    lengths = np.diff(lexicon.starts)
    gaps = np.outer([1, parameters.end_gap_share], np.take(parameters.gaps, lexicon.kind_of))
    square = (lengths.max() + 1,) * 2
    columns = np.empty((lengths[pairs].sum(), 2), np.int64)
    bounds = np.zeros(len(pairs) + 1, np.int64)
    pairwise.align(
        np.ascontiguousarray(pairs, np.int64),
        lexicon.sounds,
        lexicon.starts,
        np.ascontiguousarray(scores),
        gaps.astype(np.float32),
        np.empty(square, np.float32),
        np.empty(square, np.int64),
        columns,
        bounds,
    )
    return Alignments(columns[: bounds[-1]], bounds)


def count_matches(
    lexicon: Lexicon, pairs: Ints, weights: Singles, scores: Singles, parameters: Parameters
) -> tuple[Floats, Floats]:
    """By class and by sound, how often each two are aligned, and how often they would by chance."""
    size, languages = len(lexicon.class_of), lexicon.languages
    seen, facing = np.zeros(size * size), np.zeros(size * languages)
    for start in range(0, len(pairs), _PAIRS_AT_ONCE):
        some = slice(start, start + _PAIRS_AT_ONCE)
        columns, bounds = aligned(lexicon, pairs[some], scores, parameters)
        matched = (columns[:, 0] >= 0) & (columns[:, 1] >= 0)
        weight, x, y = weights[some].repeat(np.diff(bounds))[matched], *columns[matched].T
        seen += np.bincount(lexicon.sounds[x] * size + lexicon.sounds[y], weight, len(seen))
        for own, other in ((x, y), (y, x)):
            cell = lexicon.sounds[own] * languages + lexicon.speaker[other]
            facing += np.bincount(cell, weight / 2, len(facing))
    observed, opposite = seen.reshape(size, size), facing.reshape(size, languages)
    members = np.eye(len(CLASSES))[lexicon.class_of]
    by_class = members.T @ observed @ members, members.T @ opposite @ lexicon.class_frequency
    by_sound = observed, opposite @ lexicon.sound_frequency
    return np.array([m + m.T for m in by_class]), np.array([m + m.T for m in by_sound])


def estimate(counts: Floats, general: Singles, prior: float) -> Singles:
    """The log of the posterior mean of observed over expected, under a gamma prior."""
    observed, expected = counts
    return np.asarray(np.log((observed + prior) / (expected + prior / np.exp(general))), "f")


def with_fixed_scores(scores: Singles, kinds: Ints) -> Singles:
    """Tones answer only to tones, and breaks to breaks."""
    rows = kinds[:, None]
    apart = (rows != kinds) & (np.maximum(rows, kinds) >= TONE)
    fixed = np.where(apart, _FORBIDDEN, np.where(rows == BREAK, _BREAK_MATCH, scores))
    return fixed.astype(np.float32)


def likeness(lexicon: Lexicon, pairs: Ints, general: Singles, parameters: Parameters) -> Singles:
    """A row for each pair, from general scores alone."""
    alignments = aligned(lexicon, pairs, general, parameters)
    scores = general[*lexicon.sounds[alignments.columns.T]]
    return _summary(lexicon, alignments, np.arange(len(pairs)), [scores], np.zeros_like(scores))


def regularity(
    lexicon: Lexicon,
    pairs: Ints,
    weights: Floats,
    general: Singles,
    family: Singles,
    parameters: Parameters,
) -> Singles:
    """A row for each pair of weight 0. The others are the evidence from their languages."""
    keys = np.column_stack([lexicon.language[pairs], lexicon.concept[pairs[:, 0]]])
    rank = (keys[:, 0] * lexicon.languages + keys[:, 1]) * lexicon.concepts + keys[:, 2]
    order = np.argsort(rank, kind="stable")
    alignments = aligned(lexicon, pairs[order], family, parameters)
    by_pair = np.ones(len(alignments.columns), np.float32)
    pairwise.score_by_pair(
        *alignments,
        weights[order],
        keys[order],
        lexicon.sounds,
        lexicon.sound_frequency,
        np.exp(family, dtype=np.float64, order="C"),
        parameters.pair_prior,
        np.zeros((len(family) + 2, len(family) + 2)),
        by_pair,
    )
    x, y = lexicon.sounds[alignments.columns].T
    cells = x * len(family) + y
    scores = [general.take(cells), family.take(cells), np.log(by_pair)]
    return _summary(lexicon, alignments, np.argsort(order)[weights == 0], scores, by_pair)


def _summary(
    lexicon: Lexicon, alignments: Alignments, chosen: Ints, scores: list[Singles], loss: Singles
) -> Singles:
    common = (*alignments, chosen, lexicon.kinds)
    sums = np.empty((len(scores), len(chosen), pairwise.SCORE_FEATURES), np.float32)
    for by_column, summed in zip(scores, sums, strict=True):
        pairwise.sum_scores(*common, by_column, summed)
    shapes = np.empty((len(chosen), pairwise.SHAPE_FEATURES), np.float32)
    pairwise.sum_shapes(*common, lexicon.sounds, lexicon.classes, loss, shapes)
    return np.hstack([*sums, shapes])
