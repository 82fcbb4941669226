"""From a wordlist to traits, and from traits to distances."""

from statistics import fmean

import numpy as np

import retiphy
from retiphy_typology.traits import Traits

VOWELS = set("aeiouyæøœɐɑɒɔəɘɛɜɞɤɨɪɯɵɶʉʊʌʏ")
MEASURES = {
    "word length": lambda words: fmean(map(len, words)),
    "distinct sounds": lambda words: len({sound for word in words for sound in word}),
    "share of vowels": lambda words: fmean(sound[0] in VOWELS for word in words for sound in word),
    "final vowels": lambda words: fmean(word[-1][0] in VOWELS for word in words),
}


def typology(wordlist, options, context):
    spoken = {taxon: [] for taxon in wordlist.taxa}
    for word in wordlist.words:
        if word.segments:
            spoken[word.taxon].append(word.segments)
    if not all(spoken.values()):
        raise retiphy.NotApplicable("each language needs words that are split into sounds")
    values = [[measure(words) for measure in MEASURES.values()] for words in spoken.values()]
    return Traits(values, tuple(MEASURES), taxa=wordlist.taxa)


def gower(data, options, context):
    scaled = data.scaled()
    known = np.isfinite(scaled).astype(float)
    shared = known @ known.T
    if not shared.all():
        first, second = (data.taxa[at] for at in np.argwhere(shared == 0)[0])
        raise retiphy.NotApplicable(f"no trait was measured in both {first} and {second}")
    gaps = np.array([np.nansum(abs(scaled - row), axis=1) for row in scaled])
    return retiphy.DistanceMatrix(gaps / shared, taxa=data.taxa)
