"""Traces a function of the IR, op by op, into JAX.

An `index` is a Python int for as long as it is known while tracing, so `?` extents are concrete.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, MutableMapping, Sequence
from contextlib import AbstractContextManager, nullcontext
from functools import partial, reduce
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.experimental.xla_metadata import set_xla_metadata

from jaxtile.ir import control, scalar, tensor
from jaxtile.ir.affine import evaluate
from jaxtile.ir.ops import Block, Function, Op, Opaque, Size
from jaxtile.ir.payloads import Body, Contract, Copy, Elementwise, Kernel
from jaxtile.ir.structured import BARRIER, Structured
from jaxtile.ir.types import INDEX, BufferType, Value
from jaxtile.lowering import buffers, faults, forall, loops, opaque, slices
from jaxtile.lowering.arrays import Splat, built, jax_dtype
from jaxtile.lowering.barrier import in_one_buffer
from jaxtile.lowering.body import apply_body
from jaxtile.lowering.call import Call, Hints
from jaxtile.lowering.index_width import as_index, indices_for
from jaxtile.lowering.narrow_floats import on_bits
from jaxtile.lowering.scalars import apply_scalar
from jaxtile.lowering.structured import apply_payload

Pins = Mapping[Value, Any]


def run(function: Function, args: Sequence[Any], hints: Hints | None = None) -> list[Any]:
    with indices_for(function):
        return Scope({}, {}, hints or Hints()).run(function.body, args)


class Scope:
    """What each value of the IR stands for, in a block and those around it."""

    def __init__(self, values: MutableMapping[Value, Any], pins: Pins, hints: Hints) -> None:
        self.values, self.hints = values, hints
        self.captured = set(values) if hints.sharded else set()
        self.pins = pins  # sizes that a loop has worked out for the steps being traced

    def run(self, block: Block, args: Sequence[Any], pins: Pins | None = None) -> list[Any]:
        """The arrays that `block` yields for `args`."""
        values = {value: self.values[value] for value in block.captures}
        inner = Scope(values, {**self.pins, **pins} if pins else self.pins, self.hints)
        values.update(zip(block.args, args, strict=True))
        for op in block.ops:
            with _metadata(op):
                values.update(zip(op.results, inner.apply(op), strict=True))
            if inner.pins:
                values.update({v: inner.pins[v] for v in op.results if v in inner.pins})
        return [inner.array(value) for value in block.yields]

    def array(self, value: Value) -> Any:
        return built(self.values[value])

    def sizes(self, sizes: Sequence[Size]) -> list[Any]:
        return [size if isinstance(size, int) else self.values[size] for size in sizes]

    def shape(self, op: Op, sizes: Sequence[Size]) -> tuple[Any, ...]:
        """Sizes that JAX must know while it traces."""
        shape = self.sizes(sizes)
        if slices.is_traced(*shape):
            raise faults.depends_on_data(op)
        # The halo of an empty tile can come out below zero.
        return tuple(max(size, 0) if isinstance(size, int) else size for size in shape)

    def apply(self, op: Op) -> Sequence[Any]:
        match op:
            case Structured():
                return self._structured(op)
            case control.For():
                return loops.run_for(self, op)
            case control.Forall():
                return forall.run_forall(self, op)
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
                faults.check_cast(op, self.values[op.source].shape)
                return self.values[op.source]
            case tensor.Extract():
                ones = [1] * len(op.indices)
                element = slices.extract(self.array(op.source), self.sizes(op.indices), ones, ones)
                return element.reshape(())
            case tensor.ExtractSlice():
                return self._extract_slice(op)
            case tensor.InsertSlice():
                offsets, sizes, strides = self._place(op, op.dest)
                source = self.values[op.source]
                kept = tuple(sizes[n] for n in tensor.kept_axes(op.sizes, op.source.shape))
                if source.shape != kept:
                    raise faults.fault(op, f"has a slice of {list(kept)}, not {list(source.shape)}")
                source = built(_reshaped(source, sizes))
                insert = partial(slices.insert, offsets=offsets, strides=strides)
                return self._moved(insert, offsets, source, self.values[op.dest])
            case tensor.Pad():
                borders = self.shape(op, op.low), self.shape(op, op.high)
                return slices.pad(self.array(op.source), *borders, self.array(op.value))
            case tensor.ExpandShape():
                return _reshaped(self.values[op.source], self.shape(op, op.sizes))
            case tensor.CollapseShape():
                source = self.values[op.source]
                return _reshaped(source, [math.prod(source.shape[n] for n in g) for g in op.groups])
        raise faults.fault(op, "has no meaning here")

    def _place(
        self, op: tensor.ExtractSlice | tensor.InsertSlice, whole: Value
    ) -> tuple[Sequence[Any], ...]:
        """The offsets, sizes and strides of a slice of `whole`."""
        offsets = self.sizes(op.offsets)
        sizes, strides = self.shape(op, op.sizes), self.shape(op, op.strides)
        if 0 not in sizes:
            faults.check_bounds(op, self.values[whole].shape, offsets, slices.spans(sizes, strides))
        return offsets, sizes, strides

    def _extract_slice(self, op: tensor.ExtractSlice) -> Any:
        offsets, sizes, strides = self._place(op, op.source)
        source, kept = self.values[op.source], tensor.kept_axes(op.sizes, op.result.shape)
        if isinstance(op.source.type, BufferType):
            return buffers.subview(source, offsets, sizes, strides, kept)
        extract = partial(slices.extract, offsets=offsets, sizes=sizes, strides=strides)
        return _reshaped(self._moved(extract, offsets, source), [sizes[n] for n in kept])

    def _moved(self, move: Callable[..., Any], offsets: Sequence[Any], *arrays: Any) -> Any:
        as_bits = self.hints.for_cpu and slices.is_traced(*offsets)
        return on_bits(move, *arrays) if as_bits else move(*arrays)

    def _operand(self, value: Value) -> Any:
        held = self.values[value]
        if isinstance(value.type, BufferType):
            return buffers.read(held)
        return as_index(held) if value.type == INDEX else held

    def _structured(self, op: Structured) -> Sequence[Any]:
        values = op.inputs + op.outputs
        operands = [self._operand(value) for value in values]
        if any(None in value.shape for value in values):
            faults.check_extents(op, operands)
        if any(0 in x.shape for x in operands) and not isinstance(op.payload, Kernel):
            return operands[len(op.inputs) :] if op.results else ()  # no points, so no changes
        results = self._compute(op, operands)
        if BARRIER in op.attributes:
            results = [in_one_buffer(built(result), self.hints) for result in results]
        if op.results:
            return results
        for output, result in zip(op.outputs, results):
            buffers.write(self.values[output], built(result))
        return ()

    def _compute(self, op: Structured, operands: Sequence[Any]) -> Sequence[Any]:
        starts = self.sizes(op.starts)
        if isinstance(op.payload, Body):
            return apply_body(op, [built(operand) for operand in operands], starts, self.array)
        if isinstance(op.payload, Copy) and _is_number(operands[0]) and op.maps[1].is_projection:
            return [Splat(operands[0].item(), operands[1].shape, operands[1].dtype)]
        if self.hints.sharded and isinstance(op.payload, Contract | Elementwise):
            for value in filter(self.captured.__contains__, op.inputs):  # once, to gather it once
                self.values[value] = _yielding(self.values[value])
                self.captured.remove(value)
            operands = [self._operand(value) for value in op.inputs + op.outputs]
        return apply_payload(Call(op, operands, starts, self.hints))


def _metadata(op: Op) -> AbstractContextManager[Any]:
    """A loop over tiles has the origin of one op in it, whose metadata the others must not get."""
    if not op.origin.metadata or (op.regions and op.origin.kind not in ("scan", "while", "cond")):
        return nullcontext()
    return set_xla_metadata(**dict(op.origin.metadata))


def _yielding(invariant: Any) -> Any:
    """The same array, but a tile's sharding wins over its own, which crosses a broadcast last.

    If both are sharded, XLA would otherwise keep this one in place and gather every tile.
    """
    if not isinstance(invariant, jax.Array) or not invariant.shape:
        return invariant
    return jax.lax.broadcast(invariant, (2,))[0]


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
        a, b = as_index(a), as_index(b)
        return jnp.minimum(a, b) if kind == "min" else jnp.maximum(a, b)
    return jax.core.min_dim(a, b) if kind == "min" else jax.core.max_dim(a, b)


def _reshaped(value: Any, shape: Sequence[Any]) -> Any:
    if isinstance(value, Splat):
        return Splat(value.number, tuple(shape), value.dtype)
    return value if value.shape == tuple(shape) else value.reshape(shape)
