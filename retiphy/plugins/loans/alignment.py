"""The probability of a word as an adapted copy of another, summed over all their alignments."""

from retiphy.toolkit import Floats, Ints
from retiphy.toolkit.kernels import kernel

INSERTION = 0.04


@kernel
def align(
    links: Ints,
    symbols: Ints,
    starts: Ints,
    native: Floats,
    cuts: Floats,
    tables: Floats,
    weights: Floats,
    counts: Floats,
    grid: Floats,
    ratios: Floats,
) -> None:
    """For each link (word, source, table): the word's probability as a copy over that as native.

    `tables[table, source sound, sound]` are the chances of a change, where sound 0 is a loss.
    `cuts[position]` are the chances that the copied stretch starts, or stops, before a position.
    Affixes and inserted sounds are as likely as in a native word, so they cancel. Links with a
    weight add their expected changes to `counts`.
    """
    for link in range(len(links)):
        word, source, table = starts[links[link, 0]], starts[links[link, 1]], tables[links[link, 2]]
        columns, rows = starts[links[link, 0] + 1] - word, starts[links[link, 1] + 1] - source
        total = 0.0
        for i in range(rows):
            change = table[symbols[source + i - 1]]
            for j in range(columns):
                here = cuts[source + i, 0] * cuts[word + j, 0]
                if i:
                    here += grid[0, i - 1, j] * change[0]
                if j:
                    here += grid[0, i, j - 1] * INSERTION
                if i and j:
                    here += (
                        grid[0, i - 1, j - 1] * change[symbols[word + j - 1]] / native[word + j - 1]
                    )
                grid[0, i, j] = here
                grid[1, i, j] = cuts[source + i, 1] * cuts[word + j, 1]
            grid[1, i, columns - 1] /= native[word + columns - 1]
            for j in range(columns):
                total += grid[0, i, j] * grid[1, i, j]
        ratios[link] = total
        if weights[link] == 0:
            continue
        share, tally = weights[link] / total, counts[links[link, 2]]
        for i in range(rows - 1, -1, -1):
            sound = symbols[source + i]
            for j in range(columns - 1, -1, -1):
                if j + 1 < columns:
                    grid[1, i, j] += grid[1, i, j + 1] * INSERTION
                if i + 1 < rows:
                    lost = grid[1, i + 1, j] * table[sound, 0]
                    grid[1, i, j] += lost
                    tally[sound, 0] += share * grid[0, i, j] * lost
                if i + 1 < rows and j + 1 < columns:
                    became = symbols[word + j]
                    kept = grid[1, i + 1, j + 1] * table[sound, became] / native[word + j]
                    grid[1, i, j] += kept
                    tally[sound, became] += share * grid[0, i, j] * kept
