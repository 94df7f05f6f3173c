"""Evaluates a region of scalar ops on whole tiles."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

from jaxtile.errors import LoweringError
from jaxtile.ir.affine import IndexingMap, Loop, evaluate
from jaxtile.ir.control import Switch
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.payloads import Body, Combiner
from jaxtile.ir.scalar import Affine, Constant, LoopIndex, Scalar
from jaxtile.ir.scalars.recognition import accumulated_terms, raise_body
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Dim, Extract
from jaxtile.ir.text.literals import as_array
from jaxtile.ir.types import INDEX, Value
from jaxtile.lowering.arrays import Loops, arrange, loop_indices, read_through
from jaxtile.lowering.index_width import as_index
from jaxtile.lowering.payloads.call import REDUCE, Call, combine
from jaxtile.lowering.payloads.dispatch import apply_payload
from jaxtile.lowering.scalars import apply_scalar
from jaxtile.lowering.workarounds import Workarounds


def apply_body(
    op: Structured,
    operands: Sequence[Array],
    starts: Sequence[int | Array],
    read: Callable[[Value], Any],
) -> list[Array]:
    """The new outputs. `read` gives the values that the body takes from outside."""
    call = Call(raise_body(op), operands, starts, Workarounds())
    if 0 in call.extents:
        return list(call.dests)
    if not isinstance(call.op.payload, Body):
        return list(apply_payload(call))
    block, loops = call.op.payload.block, range(len(call.extents))
    captured = {value: read(value) for value in block.captures}
    independent = [n for n in loops if all(_separates(m, n) for m in op.output_maps)]
    if len(independent) == len(loops):
        return _Slab(call, independent, {}).update(block, captured, call.dests)
    terms = accumulated_terms(block)
    if terms and all(indexing.is_projection for indexing in op.output_maps):
        return _accumulate(call, block, captured, terms)
    return _in_order(call, block, captured, independent)


def _separates(indexing: IndexingMap, loop: int) -> bool:
    """Whether points that differ along `loop` always have different elements."""
    return any(getattr(result, "terms", {}).keys() == {Loop(loop)} for result in indexing.results)


def _accumulate(
    call: Call, block: Block, captured: Mapping[Value, Any], terms: Sequence[tuple[Combiner, Value]]
) -> list[Array]:
    loops = range(len(call.extents))
    slab = _Slab(call, loops, {})
    steps = set(block.yields)
    ops = tuple(op for op in block.ops if steps.isdisjoint(op.results))
    of_terms = Block(block.args[: len(call.inputs)], ops, tuple(term for _, term in terms))
    arrays = slab.run(of_terms, captured, call.inputs)
    results = []
    for n, ((combiner, _), array, dest) in enumerate(zip(terms, arrays, call.dests)):
        kept = sorted(call.op.output_maps[n].used_loops)
        reduced = REDUCE[combiner](array, [loop for loop in loops if loop not in kept])
        results.append(combine(combiner, dest, call.result(reduced, kept, n)))
    return results


def _in_order(
    call: Call, block: Block, captured: Mapping[Value, Any], independent: Loops
) -> list[Array]:
    """Steps through the loops that meet in an output, in row-major order as MLIR would."""
    stepped = [n for n in range(len(call.extents)) if n not in independent]
    lengths = [call.extents[n] for n in stepped]

    def step(count: Array, outputs: list[Array]) -> list[Array]:
        at = {n: count // math.prod(lengths[k + 1 :]) % lengths[k] for k, n in enumerate(stepped)}
        return _Slab(call, independent, at).update(block, captured, outputs)

    return lax.fori_loop(jnp.int32(0), jnp.int32(math.prod(lengths)), step, list(call.dests))


class _Slab:
    """The points where the loops `order` take all their values, and the others those in `at`."""

    def __init__(self, call: Call, order: Loops, at: Mapping[int, Array]) -> None:
        self.call, self.order, self.at = call, list(order), at
        self.shape = [call.extents[n] for n in order]

    def position(self, loop: int) -> Array:
        return (
            self.at[loop] if loop in self.at else loop_indices(loop, self.order, self.call.extents)
        )

    def places(self, indexing: IndexingMap) -> tuple[Any, ...]:
        """What to index an operand with. For a projection, the axes stay in the operand's order."""
        if indexing.is_projection:
            return tuple(self.at.get(n, slice(None)) for n in indexing.used_loops)
        places = (evaluate(r, lambda leaf: self.position(leaf.position)) for r in indexing.results)
        return tuple(jnp.broadcast_to(place, self.shape) for place in places)

    def axes(self, indexing: IndexingMap) -> Loops:
        if indexing.is_projection:
            return [n for n in indexing.used_loops if n not in self.at]
        return self.order

    def read(self, array: Array, indexing: IndexingMap) -> Array:
        if self.at.keys().isdisjoint(indexing.used_loops):
            return read_through(array, indexing, self.order, self.call.extents)
        picked = jnp.asarray(array)[self.places(indexing)]
        return arrange(picked, self.axes(indexing), self.order, self.call.extents)

    def write(self, dest: Array, indexing: IndexingMap, array: Array) -> Array:
        array = arrange(array, self.order, self.axes(indexing), self.call.extents)
        if indexing.is_projection and array.ndim == dest.ndim:
            return array
        return jnp.asarray(dest).at[self.places(indexing)].set(array)

    def update(
        self, block: Block, captured: Mapping[Value, Any], outputs: Sequence[Array]
    ) -> list[Array]:
        arrays = self.run(block, captured, [*self.call.inputs, *outputs])
        return list(map(self.write, outputs, self.call.op.output_maps, arrays))

    def run(
        self, block: Block, captured: Mapping[Value, Any], operands: Sequence[Array]
    ) -> list[Array]:
        """What `block` yields at each point."""
        values = {**captured, **dict(zip(block.args, map(self.read, operands, self.call.op.maps)))}
        return self.evaluate(block, values)

    def evaluate(self, block: Block, values: dict[Value, Any]) -> list[Array]:
        for op in block.ops:
            values.update(zip(op.results, self.apply(op, values)))
        yields = (_as_array(values[value]) for value in block.yields)
        return [jnp.broadcast_to(array, self.shape) for array in yields]

    def apply(self, op: Op, values: dict[Value, Any]) -> list[Any]:
        args = [values[value] for value in op.operands]
        match op:
            case Scalar():
                return [apply_scalar(op, args)]
            case Constant(value):
                return [value if op.result.type == INDEX else as_array(value, op.result.dtype)]
            case LoopIndex(loop):
                return [self.position(loop) + self.call.starts[loop]]
            case Affine():
                choices = op.map.at(args)
                stacked = jnp.stack(jnp.broadcast_arrays(*map(_as_array, choices)))
                return [stacked.max(0) if op.kind == "max" else stacked.min(0)]
            case Dim():
                return [as_index(args[0].shape)[args[1]]]
            case Extract():
                indices = jnp.broadcast_arrays(*map(_as_array, args[1:]))
                return [jnp.asarray(args[0]).at[tuple(indices)].get(mode="clip")]
            case Switch() if not op.has_effects:  # every branch runs, and each point keeps one
                *cases, chosen = (self.evaluate(branch, values) for branch in op.branches)
                for case, results in enumerate(cases):
                    chosen = [jnp.where(args[0] == case, *pair) for pair in zip(results, chosen)]
                return chosen
        origin = op.origin
        message = f"{op.name} has no counterpart in JAX inside a scalar body"
        raise LoweringError(message, origin.line or None, origin.column, origin.text)


def _as_array(value: Any) -> Array:
    return jnp.asarray(as_index(value) if isinstance(value, int) else value)
