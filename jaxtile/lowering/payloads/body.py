"""Evaluates a region of scalar ops on whole tiles."""

from __future__ import annotations

import math
from collections.abc import Callable, Mapping, Sequence
from typing import Any

import jax.numpy as jnp
from jax import Array, lax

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
from jaxtile.lowering.faults import fault
from jaxtile.lowering.index_width import as_index
from jaxtile.lowering.payloads.dispatch import apply_payload
from jaxtile.lowering.payloads.tile_op import REDUCE, TileOp, combine
from jaxtile.lowering.scalars import apply_scalar
from jaxtile.lowering.workarounds import Workarounds


def apply_body(
    op: Structured,
    operands: Sequence[Array],
    starts: Sequence[int | Array],
    read: Callable[[Value], Any],
) -> list[Array]:
    """Returns the op's new outputs. `read` gives the values that its body takes from outside."""
    tile = TileOp(raise_body(op), operands, starts, Workarounds())
    if 0 in tile.extents:
        return list(tile.dests)
    if not isinstance(tile.op.payload, Body):
        return list(apply_payload(tile))
    block, loops = tile.op.payload.block, range(len(tile.extents))
    captured = {value: read(value) for value in block.captures}
    independent = [n for n in loops if all(_separates(m, n) for m in op.output_maps)]
    if len(independent) == len(loops):
        return _Slab(tile, independent, {}).update(block, captured, tile.dests)
    terms = accumulated_terms(block)
    if terms and all(indexing.is_projection for indexing in op.output_maps):
        return _accumulate(tile, block, captured, terms)
    return _in_order(tile, block, captured, independent)


def _separates(indexing: IndexingMap, loop: int) -> bool:
    """Whether points that differ along `loop` always have different elements."""
    return any(getattr(result, "terms", {}).keys() == {Loop(loop)} for result in indexing.results)


def _accumulate(
    tile: TileOp,
    block: Block,
    captured: Mapping[Value, Any],
    terms: Sequence[tuple[Combiner, Value]],
) -> list[Array]:
    loops = range(len(tile.extents))
    slab = _Slab(tile, loops, {})
    steps = set(block.yields)
    ops = tuple(op for op in block.ops if steps.isdisjoint(op.results))
    of_terms = Block(block.args[: len(tile.inputs)], ops, tuple(term for _, term in terms))
    arrays = slab.run(of_terms, captured, tile.inputs)
    results = []
    for n, ((combiner, _), array, dest) in enumerate(zip(terms, arrays, tile.dests)):
        kept = sorted(tile.op.output_maps[n].used_loops)
        reduced = REDUCE[combiner](array, [loop for loop in loops if loop not in kept])
        results.append(combine(combiner, dest, tile.result(reduced, kept, n)))
    return results


def _in_order(
    tile: TileOp, block: Block, captured: Mapping[Value, Any], independent: Loops
) -> list[Array]:
    """Steps through the loops that meet in an output, in row-major order as MLIR would."""
    stepped = [n for n in range(len(tile.extents)) if n not in independent]
    lengths = [tile.extents[n] for n in stepped]

    def step(count: Array, outputs: list[Array]) -> list[Array]:
        at = {n: count // math.prod(lengths[k + 1 :]) % lengths[k] for k, n in enumerate(stepped)}
        return _Slab(tile, independent, at).update(block, captured, outputs)

    return lax.fori_loop(jnp.int32(0), jnp.int32(math.prod(lengths)), step, list(tile.dests))


class _Slab:
    """A set of points, where the loops `order` take every value and the others those in `at`."""

    def __init__(self, tile: TileOp, order: Loops, at: Mapping[int, Array]) -> None:
        self.tile, self.order, self.at = tile, list(order), at
        self.shape = [tile.extents[n] for n in order]

    def position(self, loop: int) -> Array:
        return (
            self.at[loop] if loop in self.at else loop_indices(loop, self.order, self.tile.extents)
        )

    def places(self, indexing: IndexingMap) -> tuple[Any, ...]:
        """Returns the index into an operand. For a projection, its axes stay in their order."""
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
            return read_through(array, indexing, self.order, self.tile.extents)
        picked = jnp.asarray(array)[self.places(indexing)]
        return arrange(picked, self.axes(indexing), self.order, self.tile.extents)

    def write(self, dest: Array, indexing: IndexingMap, array: Array) -> Array:
        array = arrange(array, self.order, self.axes(indexing), self.tile.extents)
        if indexing.is_projection and array.ndim == dest.ndim:
            return array
        return jnp.asarray(dest).at[self.places(indexing)].set(array)

    def update(
        self, block: Block, captured: Mapping[Value, Any], outputs: Sequence[Array]
    ) -> list[Array]:
        arrays = self.run(block, captured, [*self.tile.inputs, *outputs])
        return list(map(self.write, outputs, self.tile.op.output_maps, arrays))

    def run(
        self, block: Block, captured: Mapping[Value, Any], operands: Sequence[Array]
    ) -> list[Array]:
        """Returns what `block` yields at each point."""
        values = {**captured, **dict(zip(block.args, map(self.read, operands, self.tile.op.maps)))}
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
                return [self.position(loop) + self.tile.starts[loop]]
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
        raise fault(op, "has no counterpart in JAX inside a scalar body")


def _as_array(value: Any) -> Array:
    return jnp.asarray(as_index(value) if isinstance(value, int) else value)
