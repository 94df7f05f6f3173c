"""Tiling to `for`, as a schedule or a transform script asks for it."""

from __future__ import annotations

from collections.abc import Mapping, Sequence

from jaxtile.ir.affine import as_index, bound, expr
from jaxtile.ir.builder import Builder
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.ops import Op, Size
from jaxtile.ir.types import Value
from jaxtile.mlir.rewrites.parts import cuts_of, update_part
from jaxtile.rewrites.edit import Edit, Fusion
from jaxtile.rewrites.nests.building import NestBuilder
from jaxtile.rewrites.nests.padded_tiles import reads_inside
from jaxtile.rewrites.nests.rechecking import tile_to_nest
from jaxtile.tiling.bounds_inference import Demand, Fuses, infer_bounds
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.windows import Span


def tile(edit: Edit, op: Op, sizes: Mapping[int, int], fuses: Fuses) -> None:
    """Tiles `op` to a nest, which has no loop for a single tile and takes a long sum in batches."""
    cuts = cuts_of(edit, op, sizes)
    tile_to_nest(edit, cuts, fuses, builder=_ManualNest)


def tile_literally(edit: Edit, op: Op, sizes: Mapping[int, Size], fuses: Fuses) -> None:
    """Makes exactly one loop for each size, as MLIR does. A size may be known only at run time."""
    cuts = cuts_of(edit, op, sizes)
    if cuts.sizes != tuple(sizes.values()):
        return _tile_by_values(edit, op, cuts, list(sizes.values()), fuses)
    nest = _LiteralNest(edit.uses, cuts, fuses, edit.step)
    edit.fusions.append(Fusion(nest.typical))
    nest.replace_roots(edit)


class _ManualNest(NestBuilder):
    pads_slices = True

    def demand(self, spans: Sequence[Span]) -> Demand:
        return infer_bounds(self.uses, self.cuts.domains(spans), self.fuses, reads_inside)


class _LiteralNest(_ManualNest):
    regroups_sums = False


def _tile_by_values(edit: Edit, op: Op, cuts: Cuts, sizes: Sequence[Size], fuses: Fuses) -> None:
    """Tiles `op` to plain loops, since a nest's sizes must be static."""

    def level(b: Builder, spans: Sequence[Span], dests: Sequence[Value]) -> Sequence[Value]:
        if len(spans) == len(sizes):
            return update_part(b, edit, op, cuts.domains(spans)[op], dests, fuses)
        size, length = as_index(sizes[len(spans)]), cuts.extents[len(spans)]

        def body(b: Builder, at: Value, carried: Sequence[Value]) -> Sequence[Value]:
            span = Span(expr(at), bound("min", size, length - expr(at)))
            return level(b, [*spans, span], carried)

        return b.loop((0, length, size), dests, body)

    b = Builder(op.origin)
    results = level(b, [], get_or_create_destinations(b, op))
    edit.replace([op], b.ops, b.cast_like(results, op.results))
