"""Emits one step of a loop nest: the tiles of its roots, and of the producers fused with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Mapping, Sequence

from jaxtile.analysis.demand import Demand
from jaxtile.analysis.geometry import result_window
from jaxtile.analysis.windows import Window, contains, sizes, whole
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value
from jaxtile.rewrites import online
from jaxtile.rewrites.narrowing import narrow
from jaxtile.rewrites.tiles import emit_tile

Tiles = dict[Op, Sequence[Value]]  # for each root, a tile for each of its results


class TileCache:
    """Serves windows of values: from a tile computed in this step, or as a slice of the whole."""

    def __init__(self, b: Builder) -> None:
        self._b = b
        self._computed: defaultdict[Value, list[tuple[Window, Value]]] = defaultdict(list)
        self._served: dict[tuple[Value, Window], Value] = {}

    def add(self, value: Value, window: Window, tile: Value) -> None:
        self._computed[value].append((window, tile))
        self._served[value, window] = tile

    def get(self, value: Value, window: Window) -> Value:
        if (value, window) not in self._served:
            everything = whole(value)
            held, tile = self._holder(value, window) or (everything, value)
            self._served[value, window] = narrow(self._b, tile, held, window)
        return self._served[value, window]

    def _holder(self, value: Value, window: Window) -> tuple[Window, Value] | None:
        lengths = tuple(sizes(whole(value)))
        found = (entry for entry in self._computed[value] if contains(entry[0], window, lengths))
        return next(found, None)


def emit_step(b: Builder, demand: Demand, dests: Mapping[Op, Sequence[Value]]) -> Tiles:
    """The roots' new tiles, given the tiles of their destinations."""
    cache, results, outer = TileCache(b), Tiles(), b.origin
    maxima = {rescaling.maximum for rescaling in demand.rescalings.values()}
    for piece in demand.pieces:
        op, b.origin = piece.op, piece.op.origin
        from_loop = op in demand.roots and isinstance(op, Structured) and bool(op.results)
        operands = [
            None if window is None else cache.get(value, window)
            for value, window in (piece.inputs if from_loop else piece.reads)
        ]
        if rescaling := demand.rescalings.get(op):
            before, now = dests[rescaling.maximum][0], results[rescaling.maximum][0]
            operands.append(online.rescale(b, rescaling, dests[op][0], before, now))
        elif from_loop:
            operands += dests[op]
        tiles = emit_tile(b, op, piece.domain, operands)
        if op in demand.roots:
            results[op] = tiles
        if op in maxima:
            tiles = (online.finite_or_zero(b, tiles[0]),)
        for result, tile in zip(op.results, tiles):
            cache.add(result, result_window(op, result, piece.domain), tile)
    b.origin = outer
    return results
