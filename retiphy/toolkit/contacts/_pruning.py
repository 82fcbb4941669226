"""Felsenstein's pruning on a network, for sixteen meanings at a time.

Each meaning follows one tree, set by which contacts carried it. A vertex's message is the
likelihood of what lies below, seen from the top of its edge and scaled to a mean of 1. A block of
meanings has a run of rows for each class, which says how readily an innovation repeats a set.
"""

from typing import NamedTuple

from retiphy.toolkit import Bools, Ints
from retiphy.toolkit.contacts._graph import FIRST_GATE, OPEN, SHUT, Graph
from retiphy.toolkit.kernels import kernel, step
from retiphy.toolkit.likelihood._vectors import Singles, exp, fill, load, log, store

CLASSES = 2
# The rows that head a run. Where words linger, the second stands for every unrecorded set.
LOG_SCALE, BASE, WEIGHT = range(3)
# A vertex has two even places and two odd ones, for its messages without and with the contact in
# focus. A rival history uses whichever of each the known one does not.
PLACES = 4
# What may have changed. Moving the contact in focus leaves most messages without it as they are.
FOCUS_ALONE, GRAPH, EVERYTHING = range(3)
# However short an edge is, a word can change on it.
MOST_KEPT = 0.999999


class Words(NamedTuple):
    """The last axis is the meaning within a block."""

    lingering: Bools  # block: whether its meanings have synonyms
    start: Ints  # block and class: the first row
    rate: Singles  # block
    surprise: Singles  # row: the odds against a new word being in that set
    unrecorded: Singles  # block and class: how many other sets it could be in
    offset: Singles  # block and class: the log of its prior, and of what scaling took out
    gates: Singles  # gate, block
    messages: Singles  # place, row


class Flow(NamedTuple):
    """Where the rows of two messages start, those of the one that they make, and its gate's."""

    left: int
    right: int
    out: int
    gate: int
    counts: float  # whether the right one's scale does: below a contact, it has two ways up


@step
def update(words: Words, graph: Graph, count: int, known: Graph, focus: int, stale: int) -> None:
    """Work out the messages that differ from a `known` graph's, without overwriting those."""
    vertices, kept, rows = graph.vertices, FIRST_GATE + 2 * focus, words.messages.shape[1]
    for index in graph.order[:count]:
        vertex, old = vertices[index], known.vertices[index]
        left, right = vertices[vertex.left], vertices[vertex.right]
        in_focus, stretched = kept <= vertex.gate <= kept + 1, vertex.length != old.length
        moved = stretched or vertex.left != old.left or vertex.right != old.right
        vertex.fresh = (stale == EVERYTHING) | moved | left.fresh | right.fresh
        vertex.plain, vertex.carried = old.plain, old.carried
        if not vertex.fresh:
            continue
        renewed = stale != FOCUS_ALONE or in_focus or stretched
        forked = in_focus or left.carried != left.plain or right.carried != right.plain
        vertex.plain ^= 2 * renewed
        vertex.carried = (old.carried | 1) ^ 2 if forked else vertex.plain
        for carried in range(1 - renewed, 1 + forked):
            gate = (OPEN if vertex.gate - kept == carried else SHUT) if in_focus else vertex.gate
            flow = Flow(
                rows * (left.carried if carried else left.plain),
                rows * (right.carried if carried else right.plain),
                rows * (vertex.carried if carried else vertex.plain),
                len(words.rate) * gate,
                0.0 if vertex.gate > SHUT and vertex.gate % 2 else 1.0,
            )
            for block in range(len(words.rate)):
                passes = load(words.gates, flow.gate + block)
                keep = exp(load(words.rate, block) * -vertex.length) * MOST_KEPT
                for run in range(CLASSES * block, CLASSES * (block + 1)):
                    if words.lingering[block]:
                        _send_lingering(words, flow, run, passes, keep)
                    else:
                        _send_replaced(words, flow, run, passes, keep)


@kernel(_nrt=False, inline="always")
def _send_replaced(words: Words, flow: Flow, run: int, passes: Singles, keep: Singles) -> None:
    """A meaning has one word at a time, and an edge keeps it or draws another.

    A message is a base, its value for a word that nothing below has, and for each set the excess
    over that, times the chance of drawing the set. The excesses share one weight. Sets of one word
    match nothing, so they need no row.
    """
    messages, left, right, out = words.messages, flow.left, flow.right, flow.out
    top = words.start[run]
    left_base = load(messages, left + top + BASE)
    right_base = 1.0 - passes + passes * load(messages, right + top + BASE)
    left_weight = load(messages, left + top + WEIGHT)
    right_weight = load(messages, right + top + WEIGHT) * passes
    meeting = left_weight * right_weight
    left_alone, right_alone = left_weight * right_base, right_weight * left_base
    mean = left_base + right_base * (1.0 - left_base)
    for row in range(top + WEIGHT + 1, words.start[run + 1]):
        one, other = load(messages, left + row), load(messages, right + row)
        both = one * meeting * other * load(words.surprise, row)
        store(messages, out + row, one * left_alone + other * right_alone + both)
        mean += both
    weight = keep / mean
    store(messages, out + top + WEIGHT, weight)
    store(messages, out + top + BASE, 1.0 - keep + weight * (left_base * right_base))
    below = load(messages, left + top) + flow.counts * load(messages, right + top)
    store(messages, out + top + LOG_SCALE, below + log(mean))


@kernel(_nrt=False, inline="always")
def _send_lingering(words: Words, flow: Flow, run: int, passes: Singles, keep: Singles) -> None:
    """Each set is gained and lost by itself, so that a lineage can have several for a meaning.

    A message is, for each set, 1 less its value where the set is absent.
    """
    messages, left, right, out = words.messages, flow.left, flow.right, flow.out
    top, product = words.start[run], fill(1.0)
    scale = load(messages, left + top) + flow.counts * load(messages, right + top)
    for row in range(top + BASE, words.start[run + 1]):
        one, other = load(messages, left + row), load(messages, right + row) * passes
        both = one * other
        excess = both * load(words.surprise, row)
        mean = 1.0 + excess
        store(messages, out + row, keep * (one + other + excess - both) / mean)
        if row == top + BASE:
            scale += load(words.unrecorded, run) * excess
        elif (row - top) % 6:
            product *= mean
        else:
            scale, product = scale + log(product * mean), fill(1.0)
    store(messages, out + top + LOG_SCALE, scale + log(product))
