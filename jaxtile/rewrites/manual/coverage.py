"""Proves that the steps of a loop nest update each element of a carried tensor exactly once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jaxtile.analysis.indices import Indices
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, bound, expr, leaves
from jaxtile.ir.control import For, Forall
from jaxtile.ir.tensor import Dim, ExtractSlice, InsertSlice
from jaxtile.ir.types import Value

Loop = For | Forall

_NOT_ONCE = "the loop's tiles are not known to cover the carried tensor exactly once"
_RESETS = "the loop accumulates into the same elements at each step, which would reset them"


def covering_slice(uses: Uses, loop: Loop, position: int) -> ExtractSlice:
    """The slice by which the nest at `loop` reads each element of its carried value, once."""
    nest = [loop]
    while True:
        carried = (loop.carried if isinstance(loop, For) else loop.shared)[position]
        users = [op for op in uses.users[carried] if not isinstance(op, Dim)]
        if carried in uses.yielded or any(uses.block[op] is not loop.body for op in users):
            raise Declined(_NOT_ONCE)
        passed = loop.body.yields[position : position + 1]
        match users:
            case [For() as inner] if inner.inits.count(carried) == 1:
                position, loop = inner.inits.index(carried), inner
                _check_passed_on(uses, inner.results[position : position + 1], passed)
                nest.append(inner)
            case [ExtractSlice() as read, InsertSlice() as write] if write.source is not carried:
                _check_passed_on(uses, write.results, passed)
                _check_tiling(Indices(uses), nest, read, write)
                return read
            case _:
                is_sliced = any(isinstance(op, ExtractSlice) for op in users)
                raise Declined(_NOT_ONCE if is_sliced else _RESETS)


def _check_passed_on(uses: Uses, updated: Sequence[Value], passed: Sequence[Value]) -> None:
    """The partly updated tensor may only go to the next step: the rest of it will differ."""
    for value in updated:
        block = uses.block[uses.producer[value]]
        if uses.users[value] or block.yields.count(value) > 1:
            raise Declined(_NOT_ONCE)
    if updated != passed:
        raise Declined(_NOT_ONCE)


def _check_tiling(
    indices: Indices, nest: Sequence[Loop], read: ExtractSlice, write: InsertSlice
) -> None:
    def place(op: ExtractSlice | InsertSlice) -> list[list[Index]]:
        return [[indices.of(n) for n in part] for part in (op.offsets, op.sizes, op.strides)]

    offsets, sizes, strides = place(read)
    if place(write) != place(read) or set(strides) - {1}:
        raise Declined(_NOT_ONCE)
    lengths = [indices.extent(read.source, axis) for axis in range(len(offsets))]
    cut = [axis for axis in zip(offsets, sizes, lengths) if axis[:2] != (0, axis[2])]
    for loop in nest:
        for variable in loop.variables if isinstance(loop, Forall) else [loop.variable]:
            moved = [axis for axis in cut if variable in leaves(axis[0])]
            if not moved:
                raise Declined(_RESETS)
            if not _walks(indices, loop, variable, *moved[0]):
                raise Declined(_NOT_ONCE)
            cut.remove(moved[0])
    if cut:
        raise Declined(_NOT_ONCE)


def _walks(
    indices: Indices, loop: Loop, variable: Value, offset: Any, size: Index, length: Index
) -> bool:
    """Whether the tiles at `offset` lie end to end along an axis of `length`."""
    if isinstance(loop, For):
        step, bounds = indices.of(loop.step), (indices.of(loop.lower), indices.of(loop.upper))
        walks = offset == expr(variable) and bounds == (0, length)
    else:
        tile, count = offset.terms.get(variable, 0), loop.counts[loop.variables.index(variable)]
        step, walks = tile, tile > 0 and offset == expr(variable) * tile
        walks = walks and indices.of(count) == (length + tile - 1) // tile
    if size in (bound("min", step, length - offset), bound("min", length - offset, step)):
        return walks
    return walks and size == step and isinstance(step, int) and length % step == 0
