"""The arithmetic of pruning, on sixteen lanes in single precision.

A message holds, for each row and each state at one end of a branch, the chance of the data beyond
its other end: four vectors, and a fifth with the power of two by which they were scaled. The model
is reversible, so a message can run down the tree as well as up.
"""

from math import exp, sqrt
from typing import Any

from numpy.typing import NDArray

from retiphy.toolkit import Floats
from retiphy.toolkit.kernels import step
from retiphy.toolkit.likelihood._packing import Packed
from retiphy.toolkit.likelihood._vectors import (
    LOG_TWO,
    WIDTH,
    Singles,
    expm1,
    fill,
    load,
    log,
    octaves,
    positive,
    store,
)

VECTORS = 5
SPECTRUM = 7


@step
def set_spectrum(spectrum: Singles, presence: float, slow: float, switch: float) -> None:
    """The covarion's three modes of decay in closed form, and how the last two mix."""
    unit = presence * (1 - presence) * (1 + slow)
    gap = (1 - slow) / 2
    root = sqrt(switch * switch + gap * gap)
    fastest = switch + (1 + slow) / 2 + root
    spectrum[0] = presence
    spectrum[1] = -2 * switch / unit
    spectrum[2] = -(slow + switch * (1 + slow)) / fastest / unit
    spectrum[3] = -fastest / unit
    spectrum[4] = (1 + gap / root) / 2
    spectrum[5] = (1 - gap / root) / 2
    spectrum[6] = switch / root / 2


@step
def set_rates(rates: Singles, lane_class: NDArray[Any], log_rates: Floats) -> None:
    for block in range(len(rates)):
        for lane in range(WIDTH):
            rates[block, lane] = exp(log_rates[lane_class[block, lane]]) if len(log_rates) else 1


@step
def _branch(spectrum: Singles, length: Any) -> Any:
    first, second = expm1(spectrum[2] * length), expm1(spectrum[3] * length)
    presence = fill(spectrum[0])
    return (
        1 - presence,
        presence,
        0.5 * expm1(spectrum[1] * length),
        spectrum[4] * first + spectrum[5] * second,
        spectrum[6] * (first - second),
        spectrum[5] * first + spectrum[4] * second,
    )


@step
def _along(branch: Any, x: Any) -> Any:
    """The transition matrix times x."""
    absence, presence, switching, slow, cross, fast = branch
    shift = switching * (absence * (x[0] - x[2]) + presence * (x[1] - x[3]))
    in_slow = slow * (x[1] - x[0]) + cross * (x[3] - x[2])
    in_fast = cross * (x[1] - x[0]) + fast * (x[3] - x[2])
    return (
        x[0] + shift - presence * in_slow,
        x[1] + shift + absence * in_slow,
        x[2] - shift - presence * in_fast,
        x[3] - shift + absence * in_fast,
    )


@step
def _get(messages: Singles, row: int) -> Any:
    at = row * VECTORS
    return (
        load(messages, at),
        load(messages, at + 1),
        load(messages, at + 2),
        load(messages, at + 3),
    )


@step
def _put(messages: Singles, row: int, x: Any, exponent: Any) -> None:
    at = row * VECTORS
    store(messages, at, x[0])
    store(messages, at + 1, x[1])
    store(messages, at + 2, x[2])
    store(messages, at + 3, x[3])
    store(messages, at + 4, exponent)


@step
def _exponent(messages: Singles, row: int) -> Any:
    return load(messages, row * VECTORS + 4)


@step
def _times(x: Any, y: Any) -> Any:
    return x[0] * y[0], x[1] * y[1], x[2] * y[2], x[3] * y[3]


@step
def _plus(x: Any, y: Any) -> Any:
    return x[0] + y[0], x[1] + y[1], x[2] + y[2], x[3] + y[3]


@step
def _minus(x: Any, y: Any) -> Any:
    return x[0] - y[0], x[1] - y[1], x[2] - y[2], x[3] - y[3]


@step
def _either(x: Any, y: Any) -> Any:
    return _minus(_plus(x, y), _times(x, y))


@step
def _twice(once: Any, twice: Any, other_once: Any, other_twice: Any) -> Any:
    """The chance of two presences in all, from those of at least one and two on each side."""
    one_each = _times(_minus(once, twice), _minus(other_once, other_twice))
    return _plus(_either(twice, other_twice), one_each)


@step
def _at_equilibrium(presence: Any, x: Any) -> Any:
    return positive(0.5 * ((1 - presence) * (x[0] + x[2]) + presence * (x[1] + x[3])))


@step
def send_from_leaf(
    packed: Packed,
    spectrum: Singles,
    rates: Singles,
    messages: Singles,
    leaf: int,
    length: float,
    out: int,
) -> None:
    rows = len(packed.weights)
    for index in range(len(packed.blocks)):
        branch = _branch(spectrum, load(rates, index) * length)
        for row in range(packed.blocks[index].start, packed.blocks[index].end):
            at = 2 * (leaf * rows + row)
            absent, present = load(packed.leaves, at), load(packed.leaves, at + 1)
            x = _along(branch, (absent, present, absent, present))
            _put(messages, out * rows + row, x, fill(0))


@step
def send(
    packed: Packed,
    spectrum: Singles,
    rates: Singles,
    messages: Singles,
    first: int,
    second: int,
    length: float,
    out: int,
) -> None:
    """Join the messages in two slots, and carry them along a branch into the slot `out`."""
    rows = len(packed.weights)
    a, b, out = first * rows, second * rows, out * rows
    for index in range(len(packed.blocks)):
        block = packed.blocks[index]
        branch = _branch(spectrum, load(rates, index) * length)
        for row in range(block.start, block.patterns_end):
            x = _times(_get(messages, a + row), _get(messages, b + row))
            exponent, factor = octaves(x[0] + x[1] + x[2] + x[3])
            x = _times(_along(branch, x), (factor, factor, factor, factor))
            exponent += _exponent(messages, a + row) + _exponent(messages, b + row)
            _put(messages, out + row, x, exponent)
        for row in range(block.patterns_end, block.end, max(1, packed.least)):
            x, y = _get(messages, a + row), _get(messages, b + row)
            _put(messages, out + row, _along(branch, _either(x, y)), fill(0))
            if packed.least == 2:
                x = _twice(x, _get(messages, a + row + 1), y, _get(messages, b + row + 1))
                _put(messages, out + row + 1, _along(branch, x), fill(0))


@step
def meet(
    packed: Packed,
    spectrum: Singles,
    messages: Singles,
    first: int,
    second: int,
    third: int,
    lanes: Singles,
) -> float:
    """The log likelihood, from the three messages that reach a node. `lanes` gets its parts."""
    rows, presence = len(packed.weights), fill(spectrum[0])
    a, b, c = first * rows, second * rows, third * rows
    total = 0.0
    for index in range(len(packed.blocks)):
        block, part = packed.blocks[index], fill(0)
        for row in range(block.start, block.patterns_end):
            x = _times(_get(messages, a + row), _get(messages, b + row))
            chance = _at_equilibrium(presence, _times(x, _get(messages, c + row)))
            exponent = _exponent(messages, a + row) + _exponent(messages, b + row)
            exponent += _exponent(messages, c + row)
            part += load(packed.weights, row) * (log(chance) + LOG_TWO * exponent)
        for row in range(block.patterns_end, block.end, max(1, packed.least)):
            x, y, z = _get(messages, a + row), _get(messages, b + row), _get(messages, c + row)
            if packed.least == 2:
                twice = _twice(x, _get(messages, a + row + 1), y, _get(messages, b + row + 1))
                x = _twice(_either(x, y), twice, z, _get(messages, c + row + 1))
            else:
                x = _either(_either(x, y), z)
            weight = load(packed.weights, row + packed.least - 1)
            part += weight * log(_at_equilibrium(presence, x))
        store(lanes, index, part)
        for lane in range(WIDTH):
            total += lanes[index, lane]
    return total
