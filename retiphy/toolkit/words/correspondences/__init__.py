"""Sound correspondences learned from a wordlist, and what follows from them.

lexicon      the words as arrays, in an order that no name affects
pairwise     kernels: align two words, score their columns, sum up the alignment
model        `Correspondences`: counts for the family and for each two languages
cognacy      the probability that two words are cognate, given the rest of the list
multiple     the alignment of a whole cognate set
irregular    a word beside its source, and the sounds that break the correspondences
parameters   the constants, and what training has fixed

Attributes:
    LONGEST_WORD: Words with more segments than this are not compared.
"""

from retiphy.toolkit.words.correspondences.cognacy import cognate_probabilities
from retiphy.toolkit.words.correspondences.irregular import Column, compare_sounds
from retiphy.toolkit.words.correspondences.lexicon import LONGEST_WORD
from retiphy.toolkit.words.correspondences.model import Correspondences
from retiphy.toolkit.words.correspondences.multiple import align_words

__all__ = [
    "LONGEST_WORD",
    "Column",
    "Correspondences",
    "align_words",
    "cognate_probabilities",
    "compare_sounds",
]
