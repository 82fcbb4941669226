"""Make the parameters that retiphy ships: `python -m benchmarks.comparative.train`.

It learns from samples of the lists whose licence allows that: large and small, close relatives
and distant ones, and some with unrelated languages mixed in.
"""

import json
import random
from collections.abc import Iterator
from dataclasses import replace
from importlib.resources import files
from itertools import chain
from pathlib import Path
from typing import NamedTuple

import numpy as np

from benchmarks.comparative.lists import SOURCES, coded_words
from retiphy import Word
from retiphy.toolkit.words.correspondences import Correspondences, features
from retiphy.toolkit.words.correspondences.cognacy import cognacy_features
from retiphy.toolkit.words.correspondences.parameters import Layers, Parameters, probability
from retiphy.toolkit.words.sounds import CLASSES, KIND_OF_CLASS, TONES, VOWEL

# Languages and concepts in each sample of a list.
SHAPES = [(2, 200), (3, 5), (4, 15), (6, 40), (5, 110), (5, 200), (8, 110), (8, 200), (14, 110)]
SHAPES += [(14, 200), (20, 110), (20, 60), (45, 70)]
MOST_PAIRS = 6000
CREDIT = (
    "Learned from lists under CC BY 4.0: IE-CoR (Heggarty, Anderson and Scarborough 2024), IELex "
    "(Dunn 2012, prepared by List), Savelyev and Robbeets 2020, Lee and Hasegawa 2011, Blum, "
    "Barrientos, Ingunza and Poirier 2023, UraLex 2.0, Bowern and Atkinson 2012, and List and "
    "Forkel 2021."
)


class Sample(NamedTuple):
    words: list[Word]
    weight: float


def samples(without: str = "") -> Iterator[Sample]:
    for name, source in SOURCES.items():
        if not source.trains or source.family == without:
            continue
        listed, draw = coded_words(name), random.Random(name)
        sets: dict[str, set[object]] = {taxon: set() for taxon in listed.taxa}
        for word in listed.words:
            sets[word.taxon].add((word.concept, word.cognates))
        for number, (languages, concepts) in enumerate(SHAPES):
            pool = list(listed.taxa)
            if number % 2:
                centre = sets[draw.choice(pool)]
                pool.sort(key=lambda taxon: -len(sets[taxon] & centre) / len(sets[taxon]))
                del pool[int(1.7 * languages) :]
            taxa = draw.sample(pool, min(languages, len(pool)))
            kept = draw.sample(listed.concepts, min(concepts, len(listed.concepts)))
            words = listed.select(taxa).select_concepts(kept).words
            yield Sample(list(words), 1.0)
            if languages == 5:
                yield Sample(_with_strangers(words, taxa[: 1 + number % 2], kept), 0.5)


def _with_strangers(words: tuple[Word, ...], taxa: list[str], concepts: list[str]) -> list[Word]:
    """Moving a language's words to other concepts makes it unrelated to the rest."""
    place = {concept: at for at, concept in enumerate(concepts)}
    return [
        word._replace(
            concept=concepts[place[word.concept] - 1 - taxa.index(word.taxon)],
            cognates=(f"{word.taxon} {word.cognates}",),
        )
        if word.taxon in taxa
        else word
        for word in words
    ]


def class_scores(lists: list[Sample]) -> Parameters:
    """Align the cognates, count, and align again."""
    kinds = KIND_OF_CLASS
    start = np.where(kinds[:, None] == kinds, np.where(kinds == VOWEL, 0.3, -0.7), -3.0)
    start = features.with_fixed_scores(start + 2 * np.eye(len(CLASSES)), kinds)
    parameters = Parameters(start)
    models = [Correspondences(words, parameters=parameters) for words, _ in lists]
    for _ in range(3):
        counts = np.zeros((2, len(CLASSES), len(CLASSES)))
        for model in models:
            pairs, classes = model.evidence.pairs, model.lexicon.class_of
            weights = np.full(len(pairs), min(1, 2000 / max(len(pairs), 1)))
            scores = parameters.class_scores[classes][:, classes]
            counts += features.count_matches(model.lexicon, pairs, weights, scores, parameters)[0]
        scores = features.with_fixed_scores(features.estimate(counts, start, 3.0), kinds)
        # That two words both have tones says nothing.
        scores[CLASSES.index(TONES), CLASSES.index(TONES)] = 0
        parameters = Parameters(scores)
    return parameters


def examples(stage: str, words: list[Word], parameters: Parameters) -> tuple[np.ndarray, ...]:
    """The features of some of a sample's pairs, and whether each is cognate."""
    # A second round of counting would need the classifier that is being trained.
    parameters = replace(parameters, rounds=1)
    model = Correspondences(words, coded=stage == "likeness", parameters=parameters)
    if stage == "cognacy":
        groups, rows = zip(*cognacy_features(model), strict=True)
        pairs = np.vstack(
            [own[np.column_stack(np.triu_indices(len(own), 1))] for own in chain(*groups)]
        )
    else:
        pairs = np.concatenate(list(model.blocks()))
    chosen = np.sort(np.random.default_rng(0).permutation(len(pairs))[:MOST_PAIRS])
    pairs = pairs[chosen]
    if stage == "likeness":
        found = features.likeness(model.lexicon, pairs, model.general_scores, parameters)
    elif stage == "regularity":
        found = model.regularity_features(pairs)
    else:
        found = np.concatenate(rows)[chosen]
    sets = np.array([words[at].cognates[0] for at in model.lexicon.position])
    return found, sets[pairs[:, 0]] == sets[pairs[:, 1]]


def fit(rows: np.ndarray, truth: np.ndarray, weights: np.ndarray, units: int, seed: int) -> Layers:
    """One hidden layer, by Adam on the log loss, with weight decay."""
    steps, batch, rate, decay = 1200, 512, 0.01, 7e-4
    draw = np.random.default_rng(seed)
    centre, spread = rows.mean(axis=0), np.where(rows.std(axis=0) > 0, rows.std(axis=0), 1)
    shapes = [(rows.shape[1], units), (units,), (units, 1), (1,)]
    layers = [draw.normal(0, (len(shape) - 1) / shape[0] ** 0.5, shape) for shape in shapes]
    layers = [layer.astype(np.float32) for layer in layers]
    means, squares = ([np.zeros_like(layer) for layer in layers] for _ in range(2))
    drawn = np.repeat(
        np.arange(len(rows)), draw.multinomial(steps * batch, weights / weights.sum())
    )
    for step, chosen in enumerate(draw.permutation(drawn).reshape(steps, batch), 1):
        inputs = (rows[chosen] - centre) / spread
        hidden = np.maximum(inputs @ layers[0] + layers[1], 0)
        error = (probability(hidden @ layers[2] + layers[3]) - truth[chosen, None]) / batch
        back = error @ layers[2].T * (hidden > 0)
        slopes = [inputs.T @ back + decay * layers[0], back.sum(axis=0)]
        slopes += [hidden.T @ error + decay * layers[2], error.sum(axis=0)]
        for layer, mean, square, slope in zip(layers, means, squares, slopes, strict=True):
            mean += 0.1 * (slope - mean)
            square += 0.01 * (slope**2 - square)
            layer -= rate * (1 - step / steps) * mean / (np.sqrt(square / (1 - 0.99**step)) + 1e-8)
    return layers[0] / spread[:, None], layers[1] - (centre / spread) @ layers[0], *layers[2:]


def averaged(networks: list[Layers]) -> Layers:
    """One network that gives the mean of their log odds."""
    inner, biases, outer, last = zip(*networks, strict=True)
    return np.hstack(inner), np.hstack(biases), np.vstack(outer) / len(outer), np.mean(last, axis=0)


def train(without: str = "") -> Parameters:
    """Each classifier learns from what the ones before it give."""
    lists = list(samples(without))
    parameters = class_scores(lists)
    for stage, networks in (("likeness", 1), ("regularity", 2), ("cognacy", 3)):
        rows, truths = zip(*(examples(stage, words, parameters) for words, _ in lists), strict=True)
        # A large sample counts for more than a small one, but not in proportion.
        sizes = np.array([len(truth) for truth in truths])
        weights = np.repeat([sample.weight for sample in lists] / sizes.clip(1) ** 0.6, sizes)
        known = np.concatenate(rows), np.concatenate(truths), weights
        layers = averaged([fit(*known, 16, seed) for seed in range(networks)])
        parameters = replace(parameters, **{stage: layers})
    return parameters


def main() -> None:
    def rounded(values: np.ndarray) -> list[object]:
        return np.vectorize(lambda value: float(f"{value:.4g}"))(values).tolist()

    parameters = train()
    stored = {
        "credit": CREDIT,
        "classes": CLASSES,
        "class_scores": rounded(parameters.class_scores),
    }
    for stage in ("likeness", "regularity", "cognacy"):
        stored[stage] = [rounded(layer) for layer in getattr(parameters, stage)]
    path = Path(str(files("retiphy.toolkit.words.correspondences"))) / "trained.json"
    lines = (f'"{key}":{json.dumps(value, separators=(",", ":"))}' for key, value in stored.items())
    path.write_text("{\n" + ",\n".join(lines) + "\n}\n", encoding="utf-8")


if __name__ == "__main__":
    main()
