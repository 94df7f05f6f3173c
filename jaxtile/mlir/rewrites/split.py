"""Cuts one loop of an op in two."""

from __future__ import annotations

from jaxtile.ir.affine import as_index, bound
from jaxtile.ir.builder import Builder
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.ops import Op, Size
from jaxtile.mlir.rewrites.parts import cuts_of, update_part
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.nests.building import fuse_nothing
from jaxtile.tiling.windows import Span


def split(edit: Edit, op: Op, loop: int, point: Size) -> None:
    """Cuts `op` in two. The second part writes into the results of the first."""
    cuts = cuts_of(edit, op, {loop: 1})
    (length,) = cuts.extents
    first = bound("min", as_index(point), length)
    if first in (0, length):
        return
    b = Builder(op.origin)
    results = get_or_create_destinations(b, op)
    for span in (Span(0, first), Span(first, length - first)):
        results = update_part(b, edit, op, cuts.domains([span])[op], results, fuse_nothing)
    edit.replace([op], b.ops, b.cast_like(results, op.results))
