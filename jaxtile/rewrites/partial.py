"""Tiles a reduction into partial results, one for each place in a tile, and then combines them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Fuses, describe
from jaxtile.analysis.windows import Span, Window, sizes, whole
from jaxtile.errors import Declined
from jaxtile.ir.affine import IndexingMap, Trip, bound, expr, identity, loop, projection
from jaxtile.ir.bodies import accumulation
from jaxtile.ir.builder import Builder
from jaxtile.ir.named import GENERIC
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Body, Reduce, identity_of
from jaxtile.ir.structured import PARALLEL, REDUCTION, Structured
from jaxtile.ir.types import Value
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.narrowing import narrow, put_back
from jaxtile.rewrites.nest import fuse_nothing, tile_to_for
from jaxtile.rewrites.parts import check_cuts
from jaxtile.rewrites.step import emit_step


def tile_reduction(
    edit: Edit, op: Op, tile_sizes: Mapping[int, int], fuses: Fuses = fuse_nothing
) -> None:
    """The partial results start from the identity, so the op's own start value counts once."""
    if not isinstance(op, Structured) or not set(tile_sizes) <= set(op.reduced_loops):
        raise Declined(f"only the reduction loops of {describe(op)} have partial results")
    cuts = Cuts(tuple(tile_sizes.values()), {op: tuple(tile_sizes)})
    check_cuts(edit.uses, cuts)
    combiners = accumulation(op)
    if combiners is None and isinstance(op.payload, Body):
        raise Declined(f"the body of {describe(op)} is not `acc = combine(acc, f(inputs))`")
    if combiners is None or not op.results:
        # An argmax, a top-k, a scatter or a buffer holds its partial result in its destination.
        return tile_to_for(edit, cuts, fuses)
    if not all(m.is_projection and set(m.plain).isdisjoint(tile_sizes) for m in op.output_maps):
        raise Declined(f"an output's map of {describe(op)} does not project the reduction away")
    b = Builder(op.origin)
    pairs = zip(cuts.sizes, cuts.extents)
    lanes = [max(min(size, n), 1) if isinstance(n, int) else size for size, n in pairs]
    partials: Sequence[Value] = [
        b.full([*sizes(whole(out)), *lanes], identity_of(combiner, out.dtype), out.dtype)
        for out, combiner in zip(op.outputs, combiners)
    ]
    partials = _Accumulator(edit, op, replace(cuts, sizes=tuple(lanes)), fuses).emit(
        b, (), partials
    )
    results = []
    for partial, out, combiner in zip(partials, op.outputs, combiners):
        rank, total = len(out.shape), len(partial.shape)
        maps = identity(total), projection(total, range(rank))
        iterators = [PARALLEL] * rank + [REDUCTION] * len(lanes)
        results.append(b.generic(Reduce(combiner), [partial], [out], maps, iterators).result)
    edit.replace([op], b.ops, results)


class _Accumulator:
    def __init__(self, edit: Edit, op: Structured, cuts: Cuts, fuses: Fuses) -> None:
        self.edit, self.op, self.cuts, self.fuses = edit, op, cuts, fuses

    def emit(self, b: Builder, spans: Window, partials: Sequence[Value]) -> Sequence[Value]:
        """The loops inside those that stand at `spans`."""
        if len(spans) == len(self.cuts.sizes):
            return self._step(b, spans, partials)
        size, length = self.cuts.sizes[len(spans)], self.cuts.extents[len(spans)]

        def body(b: Builder, variable: Value, carried: Sequence[Value]) -> Sequence[Value]:
            at = expr(Trip(variable, size)) * size
            count = size if length % size == 0 else bound("min", size, length - at)
            return self.emit(b, (*spans, Span(at, count)), carried)

        return b.loop((0, length, size), partials, body)

    def _step(self, b: Builder, spans: Window, partials: Sequence[Value]) -> Sequence[Value]:
        op, cut = self.op, self.cuts.roots[self.op]
        used = tuple(Span(0, span.size) for span in spans)
        lanes = tuple(Span(0, size) for size in self.cuts.sizes)
        windows = [whole(out) + used for out in op.outputs]
        parts = [
            narrow(b, partial, whole(out) + lanes, window)
            for partial, out, window in zip(partials, op.outputs, windows)
        ]
        tiles = emit_step(b, self.edit.pull(self.cuts.domains(spans), self.fuses), {op: parts})[op]
        position = next(n for n, made in enumerate(b.ops) if made.results == tuple(tiles))
        b.ops[position] = _with_lanes(b.ops[position], cut)
        return [
            tile if part is partial else put_back(b, tile, partial, window)
            for tile, part, partial, window in zip(tiles, parts, partials, windows)
        ]


def _with_lanes(tile: Op, cut: Sequence[int]) -> Structured:
    """`tile`, with the loops `cut` made parallel: they become the last axes of its outputs."""
    assert isinstance(tile, Structured)
    written = (IndexingMap(m.loops, (*m.results, *map(loop, cut))) for m in tile.output_maps)
    iterators = tuple(PARALLEL if n in cut else kind for n, kind in enumerate(tile.iterators))
    return replace(tile, maps=(*tile.input_maps, *written), iterators=iterators, op_name=GENERIC)
