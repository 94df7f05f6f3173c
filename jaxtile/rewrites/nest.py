"""Tiling to `for`: one loop nest that computes several ops, with their producers fused in."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property, partial

from jaxtile.analysis import geometry
from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Demand, Fuses, cut_reductions, pull
from jaxtile.analysis.rescaling import is_sum
from jaxtile.analysis.uses import Uses
from jaxtile.analysis.windows import Span, Window, sizes, volume, whole
from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, Trip, bound, expr
from jaxtile.ir.builder import Builder
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import InsertSlice
from jaxtile.ir.types import Value, is_static
from jaxtile.rewrites import online
from jaxtile.rewrites.edit import Edit, Fusion
from jaxtile.rewrites.narrowing import narrow, put_back
from jaxtile.rewrites.skip import LiveTiles, find_live_tiles
from jaxtile.rewrites.step import TileCache, Tiles, emit_step

# Rounding error grows with the number of tiles added to one accumulator, so a longer sum is
# taken in batches of tiles, each from zero.
LONGEST_SUM = 64
BATCH = 32


def fuse_nothing(op: Op, window: Window) -> bool:
    return False


def tile_to_for(edit: Edit, cuts: Cuts, fuses: Fuses = fuse_nothing, skip: bool = False) -> None:
    """Replaces the roots of `cuts` with one nest. With `skip`, it leaves out masked tiles."""
    roots = list(cuts.roots)
    if len({edit.uses.block[op] for op in roots}) > 1:
        raise Declined("the ops are not in the same block")
    cuts.check()
    cuts = cuts.without_single_tiles()
    b = Builder(roots[0].origin)
    nest = LoopNest(edit.uses, cuts, fuses)
    edit.fusions.append(Fusion(nest.typical, cuts))
    dests = nest.starts(b)
    live = find_live_tiles(b, edit, cuts, fuses) if skip else None
    results = nest.finish(b, nest.emit(b, dests, live))
    values = [b.cast(new, old.type) for op in roots for new, old in zip(results[op], op.results)]
    edit.replace(roots, b.ops, values)


@dataclass(frozen=True, slots=True)
class _Level:
    """One `for` of the nest: it cuts loop `cut` into tiles of `size`."""

    cut: int
    size: int
    from_zero: tuple[Op, ...] = ()  # the sums that start afresh in each of its steps


class LoopNest:
    def __init__(self, uses: Uses, cuts: Cuts, fuses: Fuses) -> None:
        self.uses, self.cuts, self.fuses = uses, cuts, fuses
        self.live: LiveTiles | None = None
        self.levels: list[_Level] = []

    @cached_property
    def typical(self) -> Demand:
        return self.demand(self.cuts.typical_spans())

    def starts(self, b: Builder) -> Tiles:
        dests: Tiles = {op: self._destinations(b, op) for op in self.cuts.roots}
        for op in self.typical.rescalings:
            dests[op] = [b.full(sizes(whole(op.result)), 0.0, op.result.dtype)]
        return dests

    def finish(self, b: Builder, carried: Tiles) -> Tiles:
        """The roots' results, from what the loops carried."""
        results = dict(carried)
        for op, rescaling in self.typical.rescalings.items():
            b.origin = op.origin
            total = online.finish(b, rescaling, carried[op][0], carried[rescaling.maximum][0])
            start = rescaling.chain[0].op.outputs[0]
            from_zero = self.uses.splat(start) == 0
            results[op] = [total if from_zero else b.elementwise("add", start, total)]
        return results

    def _destinations(self, b: Builder, op: Op) -> Sequence[Value]:
        """An insert's tiles include its destination's, which need not exist if it is fused."""
        fused = {result for piece in self.typical.pieces for result in piece.op.results}
        if isinstance(op, InsertSlice) and op.dest in fused and is_static(op.result.type):
            return [b.empty(sizes(whole(op.result)), op.result.dtype)]
        return get_or_create_destinations(b, op)

    def emit(self, b: Builder, dests: Tiles, live: LiveTiles | None = None) -> Tiles:
        self.live, self.levels = live, self._levels(in_batches=live is None)
        return self._loop(b, 0, [Span(0, length) for length in self.cuts.extents], dests)

    def demand(self, spans: Sequence[Span]) -> Demand:
        return pull(self.uses, self.cuts.domains(spans), self.fuses)

    def step(
        self, b: Builder, spans: Sequence[Span], dests: Tiles, cache: TileCache | None = None
    ) -> Tiles:
        demand = self.demand(spans)
        return emit_step(b, demand, {**dests, **self._fresh_starts(b, demand)}, cache)

    def _levels(self, in_batches: bool) -> list[_Level]:
        levels: list[_Level] = []
        added = dict.fromkeys(filter(is_sum, self.cuts.roots), 1)  # tiles in each accumulator
        for k, (size, length) in reversed(list(enumerate(zip(self.cuts.sizes, self.cuts.extents)))):
            trips = -(-length // size) if isinstance(length, int) else 1
            sums = [op for op in added if in_batches and self._sums_cheaply(op, k)]
            while True:
                here = BATCH if sums and trips > LONGEST_SUM else trips
                fresh = tuple(op for op in sums if added[op] > 1 and added[op] * here > LONGEST_SUM)
                levels.append(_Level(k, size, fresh))
                added |= {op: here * (1 if op in fresh else added[op]) for op in sums}
                if here == trips:
                    break
                size, trips = size * here, -(-trips // here)
                added |= dict.fromkeys(sums, LONGEST_SUM)
        return levels[::-1]

    def _sums_cheaply(self, op: Op, cut: int) -> bool:
        """Whether loop `cut` sums into `op`, and a second accumulator is small beside a tile."""
        if not op.results or self.cuts.roots[op][cut] not in geometry.reduced_loops(op):
            return False
        spans = self.cuts.typical_spans()[:cut]
        held = geometry.result_window(op, op.result, self.cuts.domains(spans)[op])
        tile = max(volume(window or ()) for _, window in self.typical.roots[op].inputs)
        return volume(held) <= max(tile // 2, 256)

    def _loop(self, b: Builder, depth: int, spans: list[Span], dests: Tiles) -> Tiles:
        """Emits level `depth` and those inside it. A ragged last tile gets a loop of its own."""
        if depth == len(self.levels):
            return self.step(b, spans, dests)
        level = self.levels[depth]
        start, length, size = spans[level.cut].offset, spans[level.cut].size, level.size

        def step(b: Builder, offset: Index, count: Index, dests: Tiles) -> Tiles:
            inner = [*spans]
            inner[level.cut] = Span(start + offset, count)
            return self._on_tiles(b, depth, spans, inner, dests)

        def loop(
            lower: Index | Value, upper: Index | Value, tile: Callable[[Index], Span]
        ) -> Tiles:
            def body(b: Builder, variable: Value, carried: Sequence[Value]) -> list[Value]:
                span = tile(expr(Trip(variable, size)) * size)
                return flat_tiles(step(b, span.offset, span.size, tiles_like(dests, carried)))

            return tiles_like(dests, b.loop((lower, upper, size), flat_tiles(dests), body))

        if not isinstance(length, int):
            return loop(0, length, lambda at: Span(at, bound("min", size, length - at)))
        live = self.live if depth == len(self.levels) - 1 else None
        end = length - length % size
        for first, last, count in ((0, end, size), (end, end + size, length % size)):
            if first < last and count:
                lower, upper = (first, last) if live is None else live.bounds(b, spans, first, last)
                dests = loop(lower, upper, partial(Span, size=count))
        return dests

    def _fresh_starts(self, b: Builder, demand: Demand) -> Tiles:
        """Fills, in place of carried tiles, for the reductions that a step completes and uses.

        XLA would read the carried tile again for each use, and copy the whole value to allow it.
        """
        used = {value for piece in demand.pieces for value, _ in piece.inputs}
        fills: Tiles = {}
        for op, piece in demand.roots.items():
            if not isinstance(op, Structured) or used.isdisjoint(op.results):
                continue
            starts = [self.uses.splat(output) for output in op.outputs]
            if None not in starts and not cut_reductions(op, piece.domain):
                fills[op] = [
                    b.full(sizes(geometry.result_window(op, r, piece.domain)), start, r.dtype)
                    for r, start in zip(op.results, starts)
                ]
        return fills

    def _on_tiles(
        self, b: Builder, depth: int, outer: list[Span], inner: list[Span], dests: Tiles
    ) -> Tiles:
        """Slices the carried tiles down to `inner`, computes them, and puts them back."""
        before, after = self.cuts.domains(outer), self.cuts.domains(inner)
        windows = {
            result: [geometry.result_window(op, result, at[op]) for at in (before, after)]
            for op in dests
            for result in op.results
        }
        parts: Tiles = {
            op: [narrow(b, tile, *windows[result]) for result, tile in zip(op.results, tiles)]
            for op, tiles in dests.items()
        }
        fresh = self.levels[depth].from_zero
        zeros = {op: [b.full(sizes(windows[op.result][1]), 0.0, op.result.dtype)] for op in fresh}
        done = self._loop(b, depth + 1, inner, {**parts, **zeros})
        for op in fresh:
            total = parts[op][0]
            if rescaling := self.typical.rescalings.get(op):
                maximum = rescaling.maximum
                total = online.rescale(b, rescaling, total, parts[maximum][0], done[maximum][0])
            done[op] = [b.elementwise("add", total, done[op][0])]
        return {
            op: [
                _updated(b, dest, tile, *windows[result])
                for result, dest, tile in zip(op.results, dests[op], done[op])
            ]
            for op in dests
        }


def _updated(b: Builder, dest: Value, tile: Value, held: Window, part: Window) -> Value:
    if part == held:
        return tile
    return put_back(
        b, tile, dest, tuple(Span(p.offset - h.offset, p.size) for p, h in zip(part, held))
    )


def flat_tiles(tiles: Tiles) -> list[Value]:
    return [value for values in tiles.values() for value in values]


def tiles_like(tiles: Tiles, values: Sequence[Value]) -> Tiles:
    rest = iter(values)
    return {op: [next(rest) for _ in old] for op, old in tiles.items()}
