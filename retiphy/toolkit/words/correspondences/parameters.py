"""The model's constants. `python -m benchmarks.comparative.train` makes trained.json."""

import json
from dataclasses import dataclass
from functools import cache
from importlib.resources import files

import numpy as np
from numpy.typing import NDArray

Singles = NDArray[np.float32]
# Weights and biases by turns, for a network of rectified linear units with one output.
Layers = tuple[Singles, ...]


@dataclass(frozen=True, eq=False)
class Parameters:
    """Scores are natural logarithms of observed over expected frequency."""

    # Trained: the score of each two sound classes, and three classifiers of pairs of words.
    class_scores: Singles
    likeness: Layers = ()
    regularity: Layers = ()
    cognacy: Layers = ()

    # The score of a consonant, a vowel, a tone and a break against a gap.
    gaps: tuple[float, ...] = (-1.5, -1.2, -0.1, 0.0)
    # The share of that score at the ends of a word, where affixes come and go.
    end_gap_share: float = 0.4
    # How many observations the more general score is worth: in the family, in two languages.
    family_prior: float = 4.0
    pair_prior: float = 2.0
    # How many observations a sound's overall frequency is worth in a language.
    frequency_prior: float = 20.0
    # Pairs that are less likely than this to be cognate are no evidence of correspondences.
    least_evidence: float = 0.05
    # How often correspondences are counted. Once is enough in a list of many pairs of words.
    rounds: int = 2
    most_pairs_to_repeat: int = 20_000
    # About how many words of other meanings each word is compared with, to measure chance.
    chance_partners: int = 24
    # The gaps of a multiple alignment, and by what share the first of a run costs more.
    multiple_gaps: tuple[float, ...] = (-2.25, -3.0, -0.15, 0.0)
    multiple_end_gap_share: float = 0.7
    gap_opening: float = 0.5
    # There, the further score of two sounds with the same place in their syllables.
    same_place: float = 0.5


@cache
def trained() -> Parameters:
    """The parameters that come with retiphy."""
    stored = json.loads(files(__package__).joinpath("trained.json").read_bytes())
    layers = {
        name: tuple(np.array(layer, np.float32) for layer in stored[name])
        for name in ("likeness", "regularity", "cognacy")
    }
    scores = np.array(stored["class_scores"], np.float32)
    return Parameters(scores, layers["likeness"], layers["regularity"], layers["cognacy"])


def log_odds(layers: Layers, features: Singles) -> Singles:
    """A classifier's output for each row of features."""
    for weights, biases in zip(layers[:-2:2], layers[1:-2:2], strict=True):
        features = features @ weights
        features += biases
        np.maximum(features, 0, out=features)
    return np.asarray((features @ layers[-2])[:, 0] + layers[-1])


def probability(odds: Singles) -> Singles:
    """From log odds."""
    return np.asarray(0.5 + 0.5 * np.tanh(0.5 * odds), np.float32)
