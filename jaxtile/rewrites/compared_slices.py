"""Picks a row or column out of a value's tiles, where it is compared with that value.

In `s >= s[:, :1]`, the slice would be computed as a narrow tile of its own. That rounds
differently, and the column would not equal itself. A gather reads the same tiles as the comparison.
"""

from __future__ import annotations

from jaxtile.analysis.rescaling import elementwise_name
from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Function, Size
from jaxtile.ir.payloads import COMPARISONS, Gather
from jaxtile.ir.structured import PARALLEL, REDUCTION, Structured
from jaxtile.ir.tensor import ExtractSlice
from jaxtile.ir.types import I32, Value, is_static
from jaxtile.rewrites.edit import Edit


def gather_compared_slices(function: Function) -> Function:
    edit = Edit(function)
    for op in edit.uses.ops:
        if isinstance(op, ExtractSlice) and _meets_its_source(edit.uses, op):
            shape = op.source.shape
            kept = [axis for axis, length in enumerate(shape) if op.sizes[axis] == length]
            picked = [axis for axis in range(len(shape)) if axis not in kept]
            if picked and op.result.shape == tuple(shape[axis] for axis in kept):
                b = Builder(op.origin)
                value = _gathered(b, op, kept, picked)
                edit.replace([op], b.ops, [value])
    return edit.finish() if edit.replaced else function


def _meets_its_source(uses: Uses, op: ExtractSlice) -> bool:
    is_computed = isinstance(uses.producer.get(op.source), Structured)
    if not (is_computed and op.source.dtype.inexact and is_static(op.source.type)):
        return False
    users = uses.users[op.result]
    return any(elementwise_name(user) in COMPARISONS and op.source in user.reads for user in users)


def _gathered(b: Builder, op: ExtractSlice, kept: list[int], picked: list[int]) -> Value:
    order = kept + picked
    rank = len(order)
    source = projection(rank, map(order.index, range(rank)))
    maps = [source, *(projection(rank, ()) for _ in picked), projection(rank, range(len(kept)))]
    inputs = [op.source, *(_index(b, op.offsets[axis]) for axis in picked)]
    dest = b.empty([length or 0 for length in op.result.shape], op.result.dtype)
    iterators = [PARALLEL] * len(kept) + [REDUCTION] * len(picked)
    payload = Gather(tuple(range(len(kept), rank)))
    return b.generic(payload, inputs, [dest], maps, iterators).result


def _index(b: Builder, offset: Size) -> Value:
    if isinstance(offset, int):
        return b.full([], offset, I32)
    return b.fill(b.scalar("arith.index_cast", [offset], I32), b.empty([], I32))
