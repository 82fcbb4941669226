"""Log densities of dated trees."""

from math import log

from retiphy.toolkit import Ints
from retiphy.toolkit.kernels import step
from retiphy.toolkit.sampling._state import Records


@step
def yule_density(nodes: Records, rate: float) -> float:
    """Lineages split at a constant rate, and all of them reach the present."""
    root = len(nodes) - 1
    time = nodes[root].age - nodes[root // 2].age
    for leaf in range(root // 2):
        time += nodes[root - leaf].age - nodes[leaf].age
    return float(root // 2 * log(rate) - rate * time)


@step
def coalescent_density(nodes: Records, population: float, order: Ints) -> float:
    """Back in time, each pair of lineages meets at the rate 1 / population."""
    for position in range(1, len(order)):
        node, place = order[position], position
        while place and nodes[order[place - 1]].age > nodes[node].age:
            order[place] = order[place - 1]
            place -= 1
        order[place] = node
    pair_time, before, lineages = 0.0, 0.0, 0
    for node in order:
        pair_time += lineages * (lineages - 1) // 2 * (nodes[node].age - before)
        before = nodes[node].age
        lineages += 1 if nodes[node].left < 0 else -1
    return -pair_time / population - len(order) // 2 * log(population)
