"""Word trees: Formula 5 of Willems et al. (2016) for each meaning, then neighbour joining."""

from retiphy import Context, NotApplicable, TreeSet, Wordlist
from retiphy.plugins.words.options import WordTreeOptions
from retiphy.toolkit.words.meanings import cognate_measure, cognate_sets, joined, meaning_distances


def word_trees(words: Wordlist, options: WordTreeOptions, context: Context) -> TreeSet:
    measure = cognate_measure(words, options.distance, context)
    trees = []
    for concept, sets in cognate_sets(words).items():
        taxa, matrix = meaning_distances(list(sets.values()), words.taxon_of, measure)
        if len(taxa) > 1:
            trees.append(joined(matrix, tuple(words.taxa[taxon] for taxon in taxa), concept))
    if not trees:
        raise NotApplicable("no concept has coded words in two languages")
    return TreeSet(tuple(trees), taxa=tuple(sorted({name for tree in trees for name in tree.taxa})))
