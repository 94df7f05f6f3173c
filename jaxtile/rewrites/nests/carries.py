"""The kinds of value that a nest carries. Each has a start, an update and a finish."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass

from jaxtile.ir.affine import extent
from jaxtile.ir.builder import Builder
from jaxtile.ir.destinations import get_or_create_destinations
from jaxtile.ir.grid import Carry, Cut, Tiles
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import InsertSlice
from jaxtile.ir.types import Value, is_static
from jaxtile.rewrites.nests import online
from jaxtile.rewrites.nests.op_tiles import emit_tile
from jaxtile.tiling.bounds_inference import Demand
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.rescaling import Rescaling, is_sum
from jaxtile.tiling.windows import Window, sizes, whole


@dataclass(frozen=True, eq=False)
class InPlace(Carry):
    """The root's own results. A reduction, such as a maximum or a top k, accumulates in them."""

    def start(self, b: Builder) -> Sequence[Value]:
        return get_or_create_destinations(b, self.root)

    def update(
        self, b: Builder, domain: Window, inputs: list[Value | None], held: Tiles, done: Tiles
    ) -> Sequence[Value]:
        """The new tiles, from those `held`. The roots before this one are `done` with this step."""
        dests = held[self.root] if has_destinations(self.root) else ()
        return emit_tile(b, self.root, domain, [*inputs, *dests])

    def finish(self, b: Builder, held: Tiles) -> Sequence[Value]:
        """The root's results, from what the loops ended with."""
        return held[self.root]


@dataclass(frozen=True, eq=False)
class Overwritten(InPlace):
    """An insert whose destination is fused. Its tiles include that one's, which need not exist."""

    def start(self, b: Builder) -> Sequence[Value]:
        return [b.empty(sizes(whole(self.root.result)), self.root.result.dtype)]


@dataclass(frozen=True, eq=False)
class Resumed(InPlace):
    """A maximum that starts from what an earlier trip found."""

    found: Value

    def start(self, b: Builder) -> Sequence[Value]:
        return [self.found]


@dataclass(frozen=True, eq=False)
class Sum(InPlace):
    """It can be taken in batches, each from zero."""

    def restart(self, b: Builder, tile: Value) -> Value:
        return b.full([extent(tile, axis) for axis in range(len(tile.shape))], 0.0, tile.dtype)

    def merge(self, b: Builder, earlier: Tiles, later: Tiles) -> Value:
        return b.elementwise("add", earlier[self.root][0], later[self.root][0])


@dataclass(frozen=True, eq=False)
class OnlineSum(Sum):
    """A sum of exponentials under a running maximum, which is rescaled whenever that moves."""

    rescaling: Rescaling
    is_from_zero: bool
    may_overflow: bool  # because data weigh its terms
    scale: Value | None = None  # for each row, the power of two that its exponentials are scaled by

    def start(self, b: Builder) -> Sequence[Value]:
        return [self.restart(b, self.root.result)]

    def update(
        self, b: Builder, domain: Window, inputs: list[Value | None], held: Tiles, done: Tiles
    ) -> Sequence[Value]:
        return emit_tile(b, self.root, domain, [*inputs, self._rescaled(b, held, done)])

    def merge(self, b: Builder, earlier: Tiles, later: Tiles) -> Value:
        return b.elementwise("add", self._rescaled(b, earlier, later), later[self.root][0])

    def finish(self, b: Builder, held: Tiles) -> Sequence[Value]:
        b.origin = self.root.origin
        total = online.finish(
            b, self.rescaling, held[self.root][0], held[self.rescaling.maximum][0]
        )
        if self.scale is not None:
            total = online.scaled(b, self.rescaling, total, self.scale, "div")
        start = self.rescaling.chain[0].op.outputs[0]
        return [total if self.is_from_zero else b.elementwise("add", start, total)]

    def _rescaled(self, b: Builder, earlier: Tiles, later: Tiles) -> Value:
        before, now = (tiles[self.rescaling.maximum][0] for tiles in (earlier, later))
        return online.rescale(b, self.rescaling, earlier[self.root][0], before, now)


def has_destinations(op: Op) -> bool:
    """Whether a tile of `op` updates a tile of each result, and does not make it anew."""
    return isinstance(op, Structured) and bool(op.results)


def carry_for(root: Op, cuts: Cuts, step: Demand) -> InPlace:
    windows = _cut_axes(root, cuts)
    if rescaling := step.rescalings.get(root):
        start = rescaling.chain[0].op.outputs[0]
        factors = (link.op.inputs[1 - link.position] for link in rescaling.scalings)
        data = (x for x in factors if step.uses.producer.get(x) not in step.uses.data_free)
        may_overflow = any(factor.dtype.has_wide_range for factor in data)
        return OnlineSum(root, windows, rescaling, step.uses.splat(start) == 0, may_overflow)
    if isinstance(root, InsertSlice) and is_static(root.result.type):
        fused = (result for piece in step.pieces for result in piece.op.results)
        return (Overwritten if root.dest in fused else InPlace)(root, windows)
    return (Sum if is_sum(root) else InPlace)(root, windows)


def _cut_axes(root: Op, cuts: Cuts) -> tuple[tuple[Cut | None, ...], ...]:
    own: list[Sequence[int | None]] = [range(len(result.shape)) for result in root.results]
    if isinstance(root, Structured):
        own = [indexing.plain for indexing, _ in zip(root.output_maps, root.results)]
    loops = enumerate(zip(cuts.roots[root], cuts.scales_of(root)))
    found = {n: Cut(k, scale=scale) for k, (n, scale) in loops}
    return tuple(tuple(None if n is None else found.get(n) for n in axes) for axes in own)
