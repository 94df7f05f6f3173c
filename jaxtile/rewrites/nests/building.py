"""Replaces several ops with one nest, whose steps also compute their producers' tiles."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any, Literal

import numpy as np

from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import Index, Ragged, Trip, expr
from jaxtile.ir.builder import Builder, static_shape
from jaxtile.ir.grid import Computed, Grid, GridLoop, Level, LiveTiles, Tiles, flat
from jaxtile.ir.nest import Nest
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.payloads import ArgReduce, TopK
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import INDEX, TensorType, Value
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.nests.carries import InPlace, Sum, carry_for
from jaxtile.rewrites.nests.hidden_tiles import folded, work_in
from jaxtile.rewrites.nests.overflow import without_overflow
from jaxtile.rewrites.nests.skip import check_assumptions
from jaxtile.rewrites.nests.step import TileCache, emit_step
from jaxtile.tiling import geometry
from jaxtile.tiling.bounds_inference import (
    Demand,
    Fuses,
    cut_reductions,
    infer_bounds,
    infer_trusting,
)
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.masking import Masking, constant_masks
from jaxtile.tiling.windows import Span, Window, sizes, volume

# Rounding error grows with the number of tiles added to one accumulator, so a longer sum is
# taken in batches of tiles, each from zero.
LONGEST_SUM = 64
BATCH = 32
_SMALL_ACCUMULATOR = 256  # elements, of which a second copy costs nothing worth counting
_WORTH_FOLDING = 4  # times less work in a hidden tile than in a live one

Skip = bool | Literal["static"]


def fuse_nothing(op: Op, window: Window) -> bool:
    return False


class NestBuilder:
    """A nest that `is_trusting` reads stored softmax statistics, which its caller checks."""

    def __init__(
        self, uses: Uses, cuts: Cuts, fuses: Fuses, asked_by: Any, is_trusting: bool = False
    ) -> None:
        self.uses, self.cuts, self.fuses, self.asked_by = uses, cuts, fuses, asked_by
        self._infer = infer_trusting if is_trusting else infer_bounds

    @cached_property
    def typical(self) -> Demand:
        return self.demand(self.cuts.typical_spans())

    @cached_property
    def carries(self) -> dict[Op, InPlace]:
        return {op: carry_for(op, self.cuts, self.typical) for op in self.cuts.roots}

    def replace_roots(
        self, edit: Edit, masking: Masking | None = None, is_static: bool = False
    ) -> None:
        roots = list(self.cuts.roots)
        b = Builder(roots[0].origin)
        emit = self._emit_listed if is_static else self.emit
        held = without_overflow(b, [self.carries], lambda b: emit(b, self.start(b), masking), roots)
        results = self.finish(b, held)
        values = [value for op in roots for value in b.cast_like(results[op], op.results)]
        edit.replace(roots, b.ops, values)

    def start(self, b: Builder) -> Tiles:
        return {op: carry.start(b) for op, carry in self.carries.items()}

    def finish(self, b: Builder, held: Tiles) -> Tiles:
        return {op: carry.finish(b, held) for op, carry in self.carries.items()}

    def demand(self, spans: Sequence[Span]) -> Demand:
        return self._infer(self.uses, self.cuts.domains(spans), self.fuses)

    def step(
        self, b: Builder, spans: Sequence[Span], held: Tiles, cache: TileCache | None = None
    ) -> Tiles:
        demand = self.demand(spans)
        return emit_step(b, demand, held | self._fresh_starts(b, demand), cache, self.carries)

    def emit(self, b: Builder, starts: Tiles, masking: Masking | None = None) -> Tiles:
        """Adds the nest, and returns what it has carried."""
        proven = None if masking is None else check_assumptions(b, masking)
        live = None if masking is None else LiveTiles(masking.live, tuple(masking.outer.values()))
        grid, places = self.grid(live), () if masking is None else tuple(masking.outer)
        return self._add(b, grid, self._body(b, grid, starts)[0], starts, proven, places)

    def _emit_listed(self, b: Builder, starts: Tiles, masking: Masking | None) -> Tiles:
        """Two nests with static trip counts: for the live tiles, and for what the others add."""
        if masking is None or not (hidden_body := self.hidden_body(b, masking.always_hidden)):
            return self.emit(b, starts)
        hidden = masking.always_hidden
        grid = self.grid(LiveTiles(~hidden, is_listed=True))
        held = self._add(b, grid, self._body(b, grid, starts)[0], starts)
        rest = replace(grid, live=LiveTiles(hidden, is_listed=True), computed=())
        return self._add(b, rest, hidden_body, held)

    def hidden_body(self, b: Builder, hidden: np.ndarray) -> Block | None:
        """A step for the `hidden` tiles, exact for any data. None if it would save little."""
        if hidden.all() or not hidden.any():
            return None
        body, cache = self._body(b, self.grid(), {op: op.results for op in self.carries})
        masks = constant_masks(self.uses, self.cuts, self.fuses, hidden)
        known = {tile: truth for op, truth in masks.items() for tile in cache.tiles_of(op.result)}
        cheap, longest = folded(body, known), max(self.cuts.sizes)
        return cheap if _WORTH_FOLDING * work_in(cheap, longest) <= work_in(body, longest) else None

    def _body(self, b: Builder, grid: Grid, starts: Tiles) -> tuple[Block, TileCache]:
        offsets, lengths = ([Value(INDEX) for _ in grid.loops] for _ in range(2))
        spans = [_span(*parts) for parts in zip(grid.loops, offsets, lengths)]
        windows = (window for carry in grid.carries for window in carry.windows)
        carried = []
        for init, window in zip(flat(starts), windows):
            shape = [
                n if cut is None else spans[cut.loop].size * cut.scale
                for n, cut in zip(init.shape, window)
            ]
            carried.append(Value(TensorType(static_shape(shape), init.dtype)))
        inner = b.nested()
        done = self.step(inner, spans, grid.tiles_of(carried), cache := TileCache(inner))
        yields = inner.cast_like(flat({op: done[op] for op in self.carries}), carried)
        return inner.block([*offsets, *lengths, *carried], yields), cache

    def _add(
        self,
        b: Builder,
        grid: Grid,
        body: Block,
        starts: Tiles,
        proven: Value | None = None,
        places: tuple[Value, ...] = (),
    ) -> Tiles:
        inits = flat(starts)
        nest = Nest(grid, b.sizes(self.cuts.extents), tuple(inits), body, proven, places)
        return grid.tiles_of(b.add(nest, *(init.type for init in inits)).results)

    def grid(self, live: LiveTiles | None = None) -> Grid:
        loops = []
        for k, (length, size) in enumerate(zip(static_shape(self.cuts.extents), self.cuts.sizes)):
            reduces = any(
                own[k] in geometry.reduced_loops(op) for op, own in self.cuts.roots.items()
            )
            loops.append(GridLoop(length, size, reduces))
        return Grid(
            tuple(loops),
            self._levels(loops, in_batches=live is None),
            tuple(self.carries.values()),
            tuple(
                Computed(p.op, static_shape(sizes(p.domain)), p.op not in self.uses.data_free)
                for p in self.typical.pieces
            ),
            live,
            self.asked_by,
        )

    def _levels(self, loops: Sequence[GridLoop], in_batches: bool) -> tuple[Level, ...]:
        levels: list[Level] = []
        # The tiles that each accumulator has been given by the levels inside the one in hand.
        added = {carry: 1 for carry in self.carries.values() if isinstance(carry, Sum)}
        for k, loop in reversed(list(enumerate(loops))):
            size, trips = loop.size, loop.trips
            sums = [carry for carry in added if in_batches and self._sums_cheaply(carry.root, k)]
            while True:
                here = BATCH if sums and trips > LONGEST_SUM else trips
                fresh = tuple(s for s in sums if added[s] > 1 and added[s] * here > LONGEST_SUM)
                levels.append(Level(k, size, fresh))
                added |= {s: here * (1 if s in fresh else added[s]) for s in sums}
                if here == trips:
                    break
                size, trips = size * here, -(-trips // here)
                added |= dict.fromkeys(sums, LONGEST_SUM)
        return tuple(reversed(levels))

    def _sums_cheaply(self, op: Op, cut: int) -> bool:
        """Whether loop `cut` sums into `op`, whose second accumulator would fit in a tile."""
        if not op.results or self.cuts.roots[op][cut] not in geometry.reduced_loops(op):
            return False
        spans = self.cuts.typical_spans()[:cut]
        held = geometry.result_window(op, op.result, self.cuts.domains(spans)[op])
        tile = max(volume(window or ()) for _, window in self.typical.roots[op].inputs)
        return volume(held) <= max(tile, _SMALL_ACCUMULATOR)

    def _fresh_starts(self, b: Builder, demand: Demand) -> Tiles:
        """Fills, in place of carried tiles, for reductions that a step completes and reads twice.

        The step then only writes the carried value. Were it read as well by each use, or by both
        results of a selection, it could not be updated in place.
        """
        used = {value for piece in demand.pieces for value, _ in piece.inputs}
        fills: Tiles = {}
        for op, piece in demand.roots.items():
            if not isinstance(op, Structured):
                continue
            if used.isdisjoint(op.results) and not isinstance(op.payload, ArgReduce | TopK):
                continue
            starts = [self.uses.splat(output) for output in op.outputs]
            if None not in starts and not cut_reductions(op, piece.domain):
                fills[op] = [
                    b.full(sizes(geometry.result_window(op, r, piece.domain)), start, r.dtype)
                    for r, start in zip(op.results, starts)
                ]
        return fills


def _span(loop: GridLoop, offset: Value, length: Value) -> Span:
    """The tile along `loop`, with all that is known of its place and its length."""
    size: Index = loop.size
    if loop.extent is None:
        size = expr(length)
    elif rest := loop.extent % loop.size:
        unit = math.gcd(loop.size, rest)
        size = expr(Ragged(length, unit, (loop.size // unit, rest // unit))) * unit
    return Span(expr(Trip(offset, loop.size)) * loop.size, size)
