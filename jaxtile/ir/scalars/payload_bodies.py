"""Writes a payload out as a region of scalar ops."""

from __future__ import annotations

from collections.abc import Sequence
from functools import reduce

from jaxtile.ir.affine import Index, expr
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Block
from jaxtile.ir.payloads import (
    ArgReduce,
    Body,
    Contract,
    Copy,
    Elementwise,
    Gather,
    Iota,
    Payload,
    Reduce,
    Scatter,
)
from jaxtile.ir.scalar import LoopIndex
from jaxtile.ir.scalars.arithmetic import Arithmetic, NoCounterpartError, Number
from jaxtile.ir.types import INDEX, DType, Value


def expand(payload: Payload, dtypes: Sequence[DType], inputs: int) -> Block | None:
    """Returns the region for operands with these element types, or None if there is none."""
    if isinstance(payload, Body):
        return payload.block
    b, args = Builder(), [Value(dtype) for dtype in dtypes]
    if isinstance(payload, Copy):
        return b.block(args, args[:1])
    math = Arithmetic(b)
    try:
        results = _compute(math, payload, args[:inputs], args[inputs:])
        if [result.dtype for result in results] == list(dtypes[inputs:]):
            return b.block(args, [math.leave(result) for result in results])
    except NoCounterpartError:
        pass
    if not isinstance(payload, Elementwise) or len(args) != inputs + 1:
        return None
    b = Builder()
    result = b.scalar(f"jax.{payload.name}", args[:-1], dtypes[-1], **dict(payload.params))
    return b.block(args, [result])


def _compute(
    math: Arithmetic, payload: Payload, ins: Sequence[Value], outs: Sequence[Value]
) -> list[Number]:
    dtype = outs[0].dtype

    def widened(value: Value) -> Number:
        return math.convert(math.enter(value), dtype)

    match payload:
        case Elementwise(name, params) if len(outs) == 1:
            given = {key: value for key, value in params if value is not None}
            return [math.primitive(name, [math.enter(value) for value in ins], dtype, **given)]
        case Iota(loop):
            return [math.convert(_position(math, {loop: 1}), dtype)]
        case Reduce(combiner):
            return [math.simple(combiner, math.enter(outs[0]), widened(ins[0]))]
        case Contract():
            product = math.simple("mul", *map(widened, ins))
            return [math.simple("add", math.enter(outs[0]), product)]
        case ArgReduce():
            return _arg_reduce(math, payload, widened(ins[0]), *map(math.enter, outs))
        case Gather(loops):
            return [math.select(_hits(math, ins[1:], loops), widened(ins[0]), math.enter(outs[0]))]
        case Scatter(combiner, loops):
            old = math.enter(outs[0])
            new = math.simple(combiner, old, widened(ins[0]))
            return [math.select(_hits(math, ins[1:], loops), new, old)]
    raise NoCounterpartError


def _position(math: Arithmetic, strides: dict[int, int]) -> Number:
    """Returns the sum of the given loops' indices, each times its stride."""
    total: Index = 0
    for loop, stride in strides.items():
        if stride:
            total += expr(math.b.add(LoopIndex(loop), INDEX).result) * stride
    return Number(math.b.index(total), INDEX)


def _hits(math: Arithmetic, indices: Sequence[Value], loops: Sequence[int]) -> Number:
    matches = [
        math.compare("eq", math.convert(math.enter(index), INDEX), _position(math, {loop: 1}))
        for index, loop in zip(indices, loops)
    ]
    if not matches:
        raise NoCounterpartError
    return reduce(lambda a, b: math.simple("and", a, b), matches)


def _arg_reduce(
    math: Arithmetic, payload: ArgReduce, x: Number, best: Number, best_at: Number
) -> list[Number]:
    at = math.convert(_position(math, dict(enumerate(payload.strides))), best_at.dtype)
    better = math.compare("gt" if payload.combiner == "max" else "lt", x, best)
    ties = math.compare("eq", x, best)
    if x.dtype.inexact:
        is_nan = math.compare("ne", x, x)
        first_nan = math.simple("and", is_nan, math.compare("eq", best, best))
        better = math.simple("or", better, first_nan)
        ties = math.simple("or", ties, is_nan)
    wins = math.simple("or", better, math.simple("and", ties, math.compare("lt", at, best_at)))
    return [math.select(wins, x, best), math.select(wins, at, best_at)]
