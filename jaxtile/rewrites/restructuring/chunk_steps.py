"""Emits the steps of a scan that belong to one chunk of its own axis."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from jaxtile.ir.affine import Index, expr
from jaxtile.ir.builder import Builder
from jaxtile.ir.control import For
from jaxtile.ir.ops import Block, Op, clone
from jaxtile.ir.tensor import ExtractSlice, InsertSlice
from jaxtile.ir.types import Value
from jaxtile.rewrites.restructuring.chunk_ops import ChunkBuilder
from jaxtile.tiling.chunks.rows import Rows


def emit_steps(
    chunk: ChunkBuilder, loop: For, rows: Rows, starts: Sequence[Value], known: dict[Value, Value]
) -> Sequence[Value]:
    """Runs the chunk's steps of `loop` from `starts`, whose stacks have only the chunk's rows.

    A single step has no loop around it. It takes the values of the body that are `known` as they
    are, and adds the others to them.
    """
    read = {value: chunk.read(value, axis) for value, axis in rows.read.items()}
    start, size = chunk.part.along(rows.steps)
    first = start if rows.direction > 0 else rows.steps - size - start

    def step(b: Builder, trip: Index, carried: Sequence[Value]) -> list[Value]:
        row = b.sizes([trip if rows.direction > 0 else size - 1 - trip])[0]
        mapping = chunk.wholes | read | dict(zip(loop.body.args, [b.index(first + trip), *carried]))
        mapping |= known
        for op in loop.body.ops:
            if known.keys().isdisjoint(op.results):
                b.ops.append(clone(_at_row(op, rows.axes, row), mapping))
            if isinstance(op, InsertSlice) and op in rows.axes:  # it has only the chunk's rows
                mapping[op.result] = Value(mapping[op.dest].type)
                b.ops[-1] = replace(b.ops[-1], results=(mapping[op.result],))
        if size == 1:
            known.update(mapping)
        return [mapping.get(value, value) for value in loop.body.yields]

    if size == 1:
        return step(chunk.b, 0, starts)
    results = chunk.b.loop((0, size, 1), starts, lambda b, n, xs: step(b, expr(n), xs))
    chunk.b.ops[-1] = replace(chunk.b.ops[-1], origin=loop.origin, attributes=loop.attributes)
    return results


def _at_row(op: Op, axes: Mapping[Op, int], row: int | Value) -> Op:
    """Returns `op`, with each read or write of the step's own row moved to `row` of the chunk."""
    if isinstance(op, ExtractSlice | InsertSlice) and op in axes:
        offsets = tuple(row if n == axes[op] else at for n, at in enumerate(op.offsets))
        return replace(op, offsets=offsets)
    regions = (
        Block(r.args, tuple(_at_row(inner, axes, row) for inner in r.ops), r.yields)
        for r in op.regions
    )
    return op.with_regions(tuple(regions))
