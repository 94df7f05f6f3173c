"""Cuts one loop of an op in two."""

from __future__ import annotations

from jaxtile.ir.affine import bound
from jaxtile.ir.builder import Builder
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.ops import Op
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.manual.parts import check_cuts, emit_part
from jaxtile.rewrites.nests.building import fuse_nothing
from jaxtile.rewrites.nests.subtiles import put_back
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.windows import Span


def split(edit: Edit, op: Op, loop: int, point: int) -> None:
    """The first part writes into the destinations, and the second into the first's results."""
    cuts = Cuts((point,), {op: (loop,)})
    check_cuts(edit.uses, cuts)
    (length,) = cuts.extents
    first = bound("min", point, length)
    if first == length:
        return
    b = Builder(op.origin)
    results = get_or_create_destinations(b, op)
    for span in (Span(0, first), Span(first, length - first)):
        tiles = emit_part(b, edit, op, cuts.domains([span])[op], results, fuse_nothing)
        results = [put_back(b, tile, dest, window) for (tile, window), dest in zip(tiles, results)]
    edit.replace([op], b.ops, [b.cast(new, old.type) for new, old in zip(results, op.results)])
