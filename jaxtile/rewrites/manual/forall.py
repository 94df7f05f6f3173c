"""Tiling to `forall`, whose iterations are independent."""

from __future__ import annotations

from collections.abc import Mapping

from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, bound, expr
from jaxtile.ir.builder import Builder, static_shape
from jaxtile.ir.control import Forall
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import InsertSlice
from jaxtile.ir.types import INDEX, TensorType, Value
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.manual.parts import check_cuts, emit_part
from jaxtile.rewrites.nests.building import NestBuilder, fuse_nothing
from jaxtile.tiling import geometry
from jaxtile.tiling.bounds_inference import Fuses, describe
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.windows import Span, offsets, sizes

MESH_AXIS = "jaxtile.mesh_axis"


def tile_to_forall(
    edit: Edit,
    op: Op,
    amounts: Mapping[int, int],
    are_threads: bool = False,
    fuses: Fuses = fuse_nothing,
    mesh_axis: str | None = None,
) -> None:
    """`amounts` has a tile size, or a number of threads, for each loop that is cut."""
    cuts = Cuts(tuple(amounts.values()), {op: tuple(amounts)})
    _check_independent(op, amounts)
    check_cuts(edit.uses, cuts)
    b = Builder(op.origin)
    dests = get_or_create_destinations(b, op)
    inner = b.nested()
    variables, shared = [Value(INDEX) for _ in amounts], [Value(dest.type) for dest in dests]
    divide = _by_threads if are_threads else _by_size
    counts, spans = zip(
        *(divide(inner, *axis) for axis in zip(variables, cuts.sizes, cuts.extents))
    )
    tiles = emit_part(inner, edit, op, cuts.domains(spans)[op], shared, fuses)
    writes = []
    for (tile, window), dest in zip(tiles, shared):
        tile = inner.cast(tile, TensorType(static_shape(sizes(window)), tile.dtype))
        place = inner.sizes(offsets(window)), inner.sizes(sizes(window)), (1,) * len(window)
        writes.append(InsertSlice(tile, dest, *place))
    for write in writes:
        inner.add(write)
    most = tuple(map(_share, cuts.extents, cuts.sizes)) if are_threads else cuts.sizes
    grid = NestBuilder(edit.uses, Cuts(most, cuts.roots), fuses, edit.step).grid()
    attributes = () if mesh_axis is None else ((MESH_AXIS, mesh_axis),)
    body = inner.block([*variables, *shared], [])
    loop = Forall(b.sizes(counts), tuple(dests), body, grid, attributes=attributes)
    edit.replace([op], b.ops, b.add(loop, *(dest.type for dest in dests)).results)


def _share(length: Index, threads: int) -> int:
    return max(-(-length // threads), 1) if isinstance(length, int) else 1


def _check_independent(op: Op, loops: Mapping[int, int]) -> None:
    maps = op.output_maps if isinstance(op, Structured) else ()
    for n in loops:
        if n in geometry.reduced_loops(op) or any(n not in m.used_loops for m in maps):
            raise Declined(
                f"loop {n} of {describe(op)} is a reduction, so its tiles would all write "
                "the same elements"
            )


def _by_size(b: Builder, variable: Value, size: int, length: Index) -> tuple[Index, Span]:
    """The number of tiles, and the one at `variable`."""
    if isinstance(length, int):
        size = max(min(size, length), 1)
    offset = expr(variable) * size
    count = (length + size - 1) // size
    return count, Span(offset, size if length % size == 0 else bound("min", size, length - offset))


def _by_threads(b: Builder, variable: Value, threads: int, length: Index) -> tuple[Index, Span]:
    size = (length + threads - 1) // threads
    if isinstance(size, int):
        return _by_size(b, variable, size, length)
    start = expr(b.scalar("arith.muli", [variable, b.index(size)], INDEX))
    offset = bound("min", start, length)  # the last threads may have nothing to do
    return threads, Span(offset, bound("min", size, length - offset))
