"""Sixteen 32-bit floats as one value inside kernels: a lane for each pattern or meaning.

Numba does not vectorise loops as short as a meaning's list of cognate sets. With this type the
kernels read like scalar code, and LLVM picks the widest instructions that the processor has.
"""

import operator
from collections.abc import Callable
from math import prod
from typing import Any

import numpy as np
from llvmlite import ir
from numba import extending, types
from numba.extending import lower_builtin, models, register_model, type_callable
from numpy.typing import NDArray

Singles = NDArray[np.float32]
WIDTH = 16
EXP_LIMIT = 20.0
LOG_TWO = 0.6931471805599453
_FLOATS = ir.VectorType(ir.FloatType(), WIDTH)
_INTEGERS = ir.VectorType(ir.IntType(32), WIDTH)
intrinsic: Callable[[Any], Callable[..., Any]] = extending.intrinsic


class VectorType(types.Type):  # type: ignore[misc]
    def __init__(self) -> None:
        super().__init__("retiphy.Vector")


VECTOR = VectorType()
register_model(VectorType)(lambda manager, kind: models.PrimitiveModel(manager, kind, _FLOATS))


def zeros(*shape: int) -> Singles:
    """Vectors that each fill one line of the processor's cache."""
    size = prod(shape) * WIDTH
    spacious = np.zeros(size + WIDTH, np.float32)
    skipped = -spacious.ctypes.data // spacious.itemsize % WIDTH
    return spacious[skipped : skipped + size].reshape(*shape, WIDTH)


def _address(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
    array_type, index_type = signature.args[:2]
    data = context.make_array(array_type)(context, builder, arguments[0]).data
    index = context.cast(builder, arguments[1], index_type, types.intp)
    return builder.gep(builder.bitcast(data, _FLOATS.as_pointer()), [index])


def _holds_vectors(array: Any) -> bool:
    return bool((array.dtype, array.layout) == (types.float32, "C"))


def _widen(context: Any, builder: Any, value: Any, kind: Any) -> Any:
    if kind == VECTOR:
        return value
    scalar = context.cast(builder, value, kind, types.float32)
    first = builder.insert_element(_FLOATS(ir.Undefined), scalar, ir.IntType(32)(0))
    return builder.shuffle_vector(first, first, _INTEGERS(None))


@intrinsic
def load(_: Any, array: Any, index: Any) -> Any:
    """The vector at that place in an array whose last axis has length WIDTH, as if flat."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return builder.load(_address(context, builder, signature, arguments), align=4)

    return (VECTOR(array, index), emit) if _holds_vectors(array) else None


@intrinsic
def store(_: Any, array: Any, index: Any, value: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> None:
        builder.store(arguments[2], _address(context, builder, signature, arguments), align=4)

    return (types.none(array, index, VECTOR), emit) if _holds_vectors(array) else None


@intrinsic
def fill(_: Any, number: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _widen(context, builder, arguments[0], number)

    return VECTOR(number), emit


@intrinsic
def total(_: Any, vector: Any) -> Any:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        parts = [builder.extract_element(arguments[0], ir.IntType(32)(k)) for k in range(WIDTH)]
        while len(parts) > 1:
            parts = [builder.fadd(a, b) for a, b in zip(parts[::2], parts[1::2], strict=True)]
        return parts[0]

    return types.float32(VECTOR), emit


@intrinsic
def log(_: Any, vector: Any) -> Any:
    """The logarithm of positive numbers, good to 1e-7: the exponent, plus a series for the rest."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        root_half, one = _INTEGERS([0x3F3504F3] * WIDTH), _FLOATS([1.0] * WIDTH)
        bits = builder.sub(builder.bitcast(arguments[0], _INTEGERS), root_half)
        exponent = builder.sitofp(builder.ashr(bits, _INTEGERS([23] * WIDTH)), _FLOATS)
        mantissa = builder.add(builder.and_(bits, _INTEGERS([0x7FFFFF] * WIDTH)), root_half)
        rest = builder.bitcast(mantissa, _FLOATS)
        ratio = builder.fdiv(builder.fsub(rest, one), builder.fadd(rest, one))
        series = _series(builder, builder.fmul(ratio, ratio), (2 / 7, 2 / 5, 2 / 3, 2.0))
        whole = builder.fmul(exponent, _FLOATS([LOG_TWO] * WIDTH))
        return builder.fadd(whole, builder.fmul(ratio, series))

    return VECTOR(VECTOR), emit


@intrinsic
def exp(_: Any, vector: Any) -> Any:
    """Good to 1e-6 between -EXP_LIMIT and EXP_LIMIT, and level beyond them."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        value = arguments[0]
        for sign, limit in ((">", EXP_LIMIT), ("<", -EXP_LIMIT)):
            bound = _FLOATS([limit] * WIDTH)
            value = builder.select(builder.fcmp_ordered(sign, value, bound), bound, value)
        rest, power = _by_octaves(builder, value)
        series = _series(builder, rest, (1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0, 1.0))
        return builder.fmul(series, power)

    return VECTOR(VECTOR), emit


@intrinsic
def expm1(_: Any, vector: Any) -> Any:
    """exp(x) - 1 for x <= 0, good to 1e-7 of itself however small x is."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        rest, power = _by_octaves(builder, _at_least(builder, arguments[0], -EXP_LIMIT))
        terms = 1 / 5040, 1 / 720, 1 / 120, 1 / 24, 1 / 6, 1 / 2, 1.0
        near = builder.fmul(builder.fmul(_series(builder, rest, terms), rest), power)
        return builder.fadd(near, builder.fsub(power, _FLOATS([1.0] * WIDTH)))

    return VECTOR(VECTOR), emit


@intrinsic
def positive(_: Any, vector: Any) -> Any:
    """Raises whatever `log` cannot take, NaN included, to a tiny positive number."""

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        return _at_least(builder, arguments[0], 2.0**-120)

    return VECTOR(VECTOR), emit


@intrinsic
def octaves(_: Any, vector: Any) -> Any:
    """The binary exponent e of each number, and 2^-e, by which scaling is exact."""
    pair = types.UniTuple(VECTOR, 2)

    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        bits = builder.bitcast(arguments[0], _INTEGERS)
        bits = builder.and_(bits, _INTEGERS([0x7F800000] * WIDTH))
        biased = builder.lshr(bits, _INTEGERS([23] * WIDTH))
        exponent = builder.sitofp(builder.sub(biased, _INTEGERS([127] * WIDTH)), _FLOATS)
        inverse = builder.bitcast(builder.sub(_INTEGERS([0x7F000000] * WIDTH), bits), _FLOATS)
        return context.make_tuple(builder, pair, [exponent, inverse])

    return pair(VECTOR), emit


def _at_least(builder: Any, value: Any, least: float) -> Any:
    bound = _FLOATS([least] * WIDTH)
    return builder.select(builder.fcmp_ordered(">", value, bound), value, bound)


def _by_octaves(builder: Any, value: Any) -> tuple[Any, Any]:
    """A small r and a power of two p such that exp(value) = p exp(r)."""
    count = builder.fmul(value, _FLOATS([1 / LOG_TWO] * WIDTH))
    biased = builder.fptosi(builder.fadd(count, _FLOATS([127.5] * WIDTH)), _INTEGERS)
    whole = builder.sitofp(builder.sub(biased, _INTEGERS([127] * WIDTH)), _FLOATS)
    rest = builder.fsub(value, builder.fmul(whole, _FLOATS([LOG_TWO] * WIDTH)))
    return rest, builder.bitcast(builder.shl(biased, _INTEGERS([23] * WIDTH)), _FLOATS)


def _series(builder: Any, value: Any, terms: tuple[float, ...]) -> Any:
    """A polynomial, from its highest term down."""
    result = _FLOATS([terms[0]] * WIDTH)
    for term in terms[1:]:
        product = builder.fmul(result, value, flags=["contract"])
        result = builder.fadd(product, _FLOATS([term] * WIDTH), flags=["contract"])
    return result


def _define(instruction: str, *operators: Callable[..., Any]) -> None:
    def emit(context: Any, builder: Any, signature: Any, arguments: Any) -> Any:
        pairs = zip(arguments, signature.args, strict=True)
        operands = [_widen(context, builder, value, kind) for value, kind in pairs]
        return getattr(builder, instruction)(*operands, flags=["contract"])

    def result_type(left, right):  # type: ignore[no-untyped-def]
        return VECTOR if VECTOR in (left, right) else None

    for symbol in operators:
        type_callable(symbol)(lambda _: result_type)
        for operands in ((VECTOR, VECTOR), (VECTOR, types.Number), (types.Number, VECTOR)):
            lower_builtin(symbol, *operands)(emit)


_define("fadd", operator.add, operator.iadd)
_define("fsub", operator.sub)
_define("fmul", operator.mul, operator.imul)
_define("fdiv", operator.truediv)
