"""Traces a function of the IR, op by op, into JAX.

An `index` is a Python int for as long as it is known while tracing, so `?` extents are concrete.
"""

from __future__ import annotations

import math
from collections.abc import Callable, MutableMapping, Sequence
from functools import partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxtile.errors import LoweringError
from jaxtile.ir import control, scalar, tensor
from jaxtile.ir.affine import evaluate
from jaxtile.ir.ops import Block, Function, Op, Opaque, Size
from jaxtile.ir.payloads import Body, Copy
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import INDEX, Value
from jaxtile.lowering import loops, opaque, slices
from jaxtile.lowering.arrays import Splat, built, jax_dtype
from jaxtile.lowering.body import apply_body
from jaxtile.lowering.call import Call
from jaxtile.lowering.scalars import apply_scalar
from jaxtile.lowering.structured import apply_payload


def lower(function: Function) -> Callable[..., Any]:
    """A JAX function of arrays and scalars. One result is returned bare, several as a tuple."""

    def lowered(*args: Any) -> Any:
        results = tuple(run(function, args))
        return results[0] if len(results) == 1 else results

    lowered.__name__ = function.name
    return lowered


def run(function: Function, args: Sequence[Any]) -> list[Any]:
    return Scope({}).run(function.body, args)


class Scope:
    """What each value of the IR stands for, in a block and those around it."""

    def __init__(self, values: MutableMapping[Value, Any]) -> None:
        self.values = values

    def run(self, block: Block, args: Sequence[Any]) -> list[Any]:
        """The arrays that `block` yields for `args`."""
        inner = Scope({value: self.values[value] for value in block.captures})
        inner.values.update(zip(block.args, args, strict=True))
        for op in block.ops:
            inner.values.update(zip(op.results, inner._apply(op), strict=True))
        return [inner.array(value) for value in block.yields]

    def array(self, value: Value) -> Any:
        return built(self.values[value])

    def sizes(self, sizes: Sequence[Size]) -> list[Any]:
        return [size if isinstance(size, int) else self.values[size] for size in sizes]

    def shape(self, op: Op, sizes: Sequence[Size]) -> tuple[Any, ...]:
        """Sizes that JAX must know while it traces."""
        shape = self.sizes(sizes)
        if slices.is_traced(*shape):
            raise LoweringError(
                f"a size of {op.name} depends on data, and JAX needs every shape before it runs",
                op.origin.line or None,
                op.origin.column,
            )
        return tuple(shape)

    def _apply(self, op: Op) -> Sequence[Any]:
        match op:
            case Structured():
                return self._structured(op)
            case control.For():
                return loops.run_for(self, op)
            case control.While():
                return loops.run_while(self, op)
            case control.Switch():
                return loops.run_switch(self, op)
            case Opaque():
                return opaque.rebind(op, [self.array(arg) for arg in op.args], self.run)
        return [self._apply_simple(op)]

    def _apply_simple(self, op: Op) -> Any:
        match op:
            case scalar.Constant(value):
                return _constant(value, op.result)
            case scalar.Scalar():
                return apply_scalar(op, [self.array(arg) for arg in op.args])
            case scalar.Affine():
                return _affine(op, self.sizes(op.args))
            case tensor.Empty():
                return Splat(None, self.shape(op, op.sizes), jax_dtype(op.result.dtype))
            case tensor.Dim():
                return self.values[op.source].shape[self.shape(op, [op.axis])[0]]
            case tensor.Cast():
                return self.values[op.source]
            case tensor.Extract():
                ones = [1] * len(op.indices)
                element = slices.extract(self.array(op.source), self.sizes(op.indices), ones, ones)
                return element.reshape(())
            case tensor.ExtractSlice():
                sizes, strides = self.shape(op, op.sizes), self.shape(op, op.strides)
                part = slices.extract(
                    self.values[op.source], self.sizes(op.offsets), sizes, strides
                )
                return _reshaped(
                    part, [sizes[n] for n in tensor.kept_axes(op.sizes, op.result.shape)]
                )
            case tensor.InsertSlice():
                source = built(_reshaped(self.values[op.source], self.shape(op, op.sizes)))
                place = self.sizes(op.offsets), self.shape(op, op.strides)
                return slices.insert(source, self.values[op.dest], *place)
            case tensor.Pad():
                borders = self.shape(op, op.low), self.shape(op, op.high)
                return slices.pad(self.array(op.source), *borders, self.array(op.value))
            case tensor.ExpandShape():
                return _reshaped(self.values[op.source], self.shape(op, op.sizes))
            case tensor.CollapseShape():
                source = self.values[op.source]
                return _reshaped(source, [math.prod(source.shape[n] for n in g) for g in op.groups])
        raise LoweringError(f"{op.name} has no meaning here")

    def _structured(self, op: Structured) -> Sequence[Any]:
        operands = [self.values[value] for value in op.inputs + op.outputs]
        operands = [jnp.int32(x) if isinstance(x, int) else x for x in operands]
        starts = self.sizes(op.starts)
        if isinstance(op.payload, Body):
            return apply_body(op, [built(operand) for operand in operands], starts, self.array)
        if isinstance(op.payload, Copy) and _is_number(operands[0]):
            return [Splat(operands[0].item(), operands[1].shape, operands[1].dtype)]
        return apply_payload(Call(op, operands, starts))


def _is_number(operand: Any) -> bool:
    return isinstance(operand, np.ndarray | np.generic) and not operand.shape


def _constant(value: Any, result: Value) -> Any:
    if result.type == INDEX:
        return value
    dtype = jax_dtype(result.dtype)
    if not isinstance(value, bool | int | float | complex):
        return value
    return Splat(value, result.shape, dtype) if result.shape else np.asarray(value).astype(dtype)


def _affine(op: scalar.Affine, args: Sequence[Any]) -> Any:
    results = (evaluate(result, lambda leaf: args[leaf.position]) for result in op.map.results)
    return reduce(partial(_choose, op.kind), results)


def _choose(kind: str, a: Any, b: Any) -> Any:
    if slices.is_traced(a, b):
        return jnp.minimum(a, b) if kind == "min" else jnp.maximum(a, b)
    return jax.core.min_dim(a, b) if kind == "min" else jax.core.max_dim(a, b)


def _reshaped(value: Any, shape: Sequence[Any]) -> Any:
    if isinstance(value, Splat):
        return Splat(value.number, tuple(shape), value.dtype)
    return value if value.shape == tuple(shape) else value.reshape(shape)
