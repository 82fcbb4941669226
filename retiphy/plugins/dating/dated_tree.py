"""`dated-tree`, and the files that it writes on request."""

from dataclasses import replace

import numpy as np

from retiphy import CharacterMatrix, Context, Tree, TreeSet
from retiphy.plugins.dating import DatedTreeOptions
from retiphy.plugins.dating.analysis import draw_sample, posterior_of
from retiphy.plugins.dating.calibrations import backbone_for
from retiphy.toolkit import writer_for
from retiphy.toolkit.sampling import Sample, summary_tree

_POSTERIOR_TREES = 1000


def dated_tree(characters: CharacterMatrix, options: DatedTreeOptions, context: Context) -> Tree:
    if backbone := backbone_for(characters.taxa, context):
        characters = characters.select(backbone.taxa)
    posterior = posterior_of(characters, backbone, options, context)
    posterior = replace(posterior, prior_only=options.prior_only)
    # What cannot be written must be refused before the run, not after it.
    if options.posterior:
        writer_for(TreeSet, options.posterior)
    if options.beast_xml:
        from retiphy.plugins.dating import beast

        beast.check(posterior)

    drawn = draw_sample(posterior, options, context)
    if options.trace:
        context.save(options.trace, trace_table(drawn).encode())
    if options.posterior:
        trees = [
            replace(drawn.draw(place).tree, annotations={}, name=f"sample_{place + 1}")
            for place in drawn.spaced(_POSTERIOR_TREES)
        ]
        context.save(options.posterior, TreeSet(tuple(trees)))
    if options.beast_xml:
        context.save(options.beast_xml, beast.analysis(posterior, drawn.draw(len(drawn) - 1)))

    tree = summary_tree(drawn)
    context.describe(
        "The summary is the tree with the greatest product of clade probabilities, with median "
        "ages and 95% highest-density intervals."
    )
    if not posterior.is_relative:
        ages = tree.annotations["age"][tree.root], *tree.annotations["interval"][tree.root]
        median, low, high = (f"{age:,.0f}" if age >= 100 else f"{age:.3g}" for age in ages)
        source = "By the prior alone, the" if posterior.prior_only else "The"
        context.finding(f"{source} root is {median} years old (95% interval: {low} to {high}).")
    return tree


def trace_table(drawn: Sample) -> str:
    """Tracer wants a first column that counts evenly, so the chains follow one another."""
    names = ["_".join(name.split()) for name in drawn.trace]
    chain = np.repeat(np.arange(1, drawn.chains + 1), len(drawn) // drawn.chains)
    rows = np.column_stack([np.arange(len(drawn)), chain, *map(np.ravel, drawn.trace.values())])
    line = "\t".join(["%.10g"] * rows.shape[1]) + "\n"
    return (
        "\t".join(["state", "chain", *names])
        + "\n"
        + line * len(rows) % tuple(rows.ravel().tolist())
    )
