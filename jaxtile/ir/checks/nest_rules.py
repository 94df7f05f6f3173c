"""Checks what a nest must keep to before it can be expanded. Its loops are checked after that."""

from __future__ import annotations

from collections.abc import Sequence

from jaxtile.ir.affine import loops_in
from jaxtile.ir.checks.op_rules import require, require_indices
from jaxtile.ir.nest import Load, Nest
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.types import INDEX, DType, TensorType, Value


def check_nest(op: Nest) -> None:
    grid, carried = op.grid, _kinds(op.inits)
    require_indices(op, "extents", [*op.extents, *op.places], least=0)
    for carry, init in zip(grid.carries, op.inits):
        in_grid = all(0 <= cut.loop < len(grid.loops) for cut in carry.window if cut)
        fits = isinstance(init.type, TensorType) and len(carry.window) == len(init.shape)
        require(op, in_grid and fits, "needs a window over its loops for each axis of each carry")
        require(op, carry.merges or carry.summed_tile is None, "has a sum that it cannot merge")
    has_results = len(op.results) == len(carried) * (2 if op.finish else 1)
    is_tied = has_results and _kinds(op.unfinished) == carried
    require(op, is_tied, "must have a result like each carry, and one more for each if it finishes")
    step = [(0, INDEX)] * 2 * len(grid.loops) + carried
    for name, region in zip(op.region_names, op.regions):
        takes = {"body": step, "hidden": step, "merge": carried * 2}.get(name, carried)
        yields = _kinds(op.finished) if name == "finish" else carried
        is_right = (_kinds(region.args), _kinds(region.yields)) == (takes, yields)
        require(op, is_right, f"has a `{name}` that does not take or yield the tiles that it must")
    require(op, op.hidden is None or grid.is_listed, "has a `hidden` but no list of live tiles")
    if grid.live is not None:
        trips = tuple(loop.trips if loop.extent else None for loop in grid.loops)
        covers = bool(trips) and grid.live.table.shape[len(op.places) :] == trips
        is_whole = not (grid.is_listed and op.places)
        require(op, covers and is_whole, "needs one entry in its live table for each tile")


def check_load(op: Load, nest: Op | None, region: Block) -> None:
    is_placed = isinstance(nest, Nest) and region in (nest.body, nest.hidden, nest.finish)
    require(op, is_placed, "must be directly in the body or the finish of a nest")
    assert isinstance(nest, Nest)
    used = (n for offset, size, _ in op.window for n in (*loops_in(offset), *loops_in(size)))
    require(op, all(n < 2 * len(nest.extents) for n in used), "reads a loop that its nest lacks")
    is_tile = _kinds([op.source]) == _kinds(op.results) == [(len(op.window), op.source.dtype)]
    is_tile = is_tile and isinstance(op.source.type, TensorType)
    require(op, is_tile, "must give a tile of a tensor, with a window for each axis")


def _kinds(values: Sequence[Value]) -> list[tuple[int, DType]]:
    return [(len(value.shape), value.dtype) for value in values]
