"""Emits one step of a loop nest: the tiles of its roots, and of the producers fused with them."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Mapping
from typing import Any

from jaxtile.analysis.fma import ends_in_product
from jaxtile.ir.builder import Builder
from jaxtile.ir.grid import Tiles
from jaxtile.ir.ops import Op
from jaxtile.ir.tensor import Pad
from jaxtile.ir.types import Value
from jaxtile.rewrites.nests import clamp, online
from jaxtile.rewrites.nests.carries import InPlace, has_destinations
from jaxtile.rewrites.nests.op_tiles import emit_tile
from jaxtile.rewrites.nests.padded_tiles import padded_slice, reads_inside
from jaxtile.rewrites.nests.subtiles import narrow
from jaxtile.tiling.bounds_inference import Demand, Piece
from jaxtile.tiling.geometry import is_tileable, result_window
from jaxtile.tiling.shifts import Shift, find_shift
from jaxtile.tiling.windows import Window, contains, sizes, whole

_FARTHEST_USE = 3  # ops from a softmax's sum to a tile that uses it, as through a reciprocal


class TileCache:
    """Serves windows of values: from a tile computed in this step, or as a slice of the whole.

    With `pads_slices`, a pad that is a root or whose source is stored needs no masks.
    """

    def __init__(self, b: Builder, pads_slices: bool = False) -> None:
        self._b, self.pads_slices = b, pads_slices
        self._computed: defaultdict[Value, list[tuple[Window, Value]]] = defaultdict(list)
        self._served: dict[tuple[Value, Window], Value] = {}
        self.shared: set[Value] = set()  # what nests take turns around, and what they make of it

    def add(self, value: Value, window: Window, tile: Value) -> None:
        self._computed[value].append((window, tile))
        self._served[value, window] = tile

    def get(self, value: Value, window: Window) -> Value:
        if (value, window) not in self._served:
            everything = whole(value)
            held, tile = self._holder(value, window) or (everything, value)
            self._served[value, window] = narrow(self._b, tile, held, window)
        return self._served[value, window]

    def lending(self, b: Builder, values: Collection[Value]) -> TileCache:
        """A cache for a region inside this step, which has this one's tiles of `values`."""
        inner = TileCache(b)
        inner.shared.update(values)
        for value in values:
            for window, tile in self._computed[value]:
                inner.add(value, window, tile)
        return inner

    def tiles_of(self, value: Value) -> list[Value]:
        return [tile for _, tile in self._computed[value]]

    def has_tiles(self, value: Value) -> bool:
        return bool(self._computed[value])

    def _holder(self, value: Value, window: Window) -> tuple[Window, Value] | None:
        lengths = tuple(sizes(whole(value)))
        found = (entry for entry in self._computed[value] if contains(entry[0], window, lengths))
        return next(found, None)


def emit_step(
    b: Builder,
    demand: Demand,
    held: Tiles,
    cache: TileCache | None = None,
    carries: Mapping[Op, InPlace] | None = None,
) -> Tiles:
    """The roots' new tiles, given those that they `held`. By default each is updated in place."""
    cache, results, outer = cache or TileCache(b), Tiles(), b.origin
    maxima = {rescaling.maximum for rescaling in demand.rescalings.values()}
    for piece in demand.pieces:
        op, b.origin = piece.op, piece.op.origin
        if cache.pads_slices and isinstance(op, Pad) and _has_inner_slice(demand, piece, cache):
            ((source, window),) = reads_inside(op, piece.domain)
            tile = padded_slice(b, op, piece.domain, cache.get(source, window or ()))
            cache.add(op.result, piece.domain, tile)
            results |= {op: [tile]} if op in demand.roots else {}
            continue
        from_loop = op in demand.roots and has_destinations(op)
        operands = [
            None if window is None else cache.get(value, window)
            for value, window in (piece.inputs if from_loop else piece.reads)
        ]
        if shift := _shift_in(demand, op):
            _hold_to_extreme(b, demand, piece, shift, operands, cache, results)
        if op in demand.roots:
            carry = carries[op] if carries else InPlace(op, ())
            tiles = results[op] = carry.update(b, piece.domain, operands, held, results)
        else:
            tiles = emit_tile(b, op, piece.domain, operands)
        if op in maxima:
            tiles = (online.finite_or_zero(b, tiles[0]),)
        for result, tile in zip(op.results, tiles):
            cache.add(result, result_window(op, result, piece.domain), tile)
    b.origin = outer
    return results


def _has_inner_slice(demand: Demand, pad: Piece, cache: TileCache) -> bool:
    """Whether the slice that `reads_inside` asks for is at hand. A root has asked for it."""
    is_stored = not cache.has_tiles(pad.reads[0][0])
    return (is_stored or pad.op in demand.roots) and not any(s.overhangs for s in pad.domain)


def _shift_in(demand: Demand, op: Op) -> Shift | None:
    """A stand-in subtracts the maximum even where the op that it stands for does not."""
    if any(rescaling.running is op for rescaling in demand.rescalings.values()):
        return find_shift(demand.uses, op)
    return find_shift(demand.uses, demand.uses.producer[op.results[0]]) if op.results else None


def _hold_to_extreme(
    b: Builder,
    demand: Demand,
    piece: Piece,
    shift: Shift,
    operands: list[Any],
    cache: TileCache,
    results: Tiles,
) -> None:
    """Clamps the operand of a subtraction, if it is rebuilt here and its extreme is at hand."""
    value, window = piece.reads[shift.position]
    if window is None or not cache.has_tiles(value) or {value, shift.extreme} <= cache.shared:
        return
    if cache.has_tiles(shift.extreme) and not ends_in_product(demand.uses, value):
        return  # this step took the extreme of the very same tile
    kept, tile = tuple(window[axis] for axis in shift.axes), operands[shift.position]
    running = [r.maximum for r in demand.rescalings.values() if r.running is piece.op]
    maker = demand.uses.producer[shift.extreme]
    is_stored = not (is_tileable(maker) and demand.fuses(maker, kept))
    b.origin = clamp.as_guard(b.origin)
    if maker in running:
        operands[0] = clamp.clamped(b, shift, tile, results[maker][0])
    elif not running and (is_stored or cache.has_tiles(shift.extreme)):
        extreme = cache.get(shift.extreme, kept)
        if shift.total is not None and _is_known(demand, shift.total, kept):
            total = cache.get(shift.total, kept)
            operands[0] = clamp.snapped_by_total(b, shift, tile, extreme, operands[1], total)
        else:
            hold = clamp.clamped if cache.has_tiles(shift.extreme) else clamp.snapped
            operands[shift.position] = hold(b, shift, tile, extreme)
    b.origin = piece.op.origin


def _is_known(demand: Demand, value: Value, window: Window) -> bool:
    """Whether `value` is stored before the nest starts, as it must be if the nest depends on it."""
    computed, op = {piece.op for piece in demand.pieces}, demand.uses.producer[value]
    if op in computed or (is_tileable(op) and demand.fuses(op, window)):
        return False
    users = {op}
    for _ in range(_FARTHEST_USE):
        users = {user for op in users for made in op.results for user in demand.uses.users[made]}
        if not computed.isdisjoint(users):
            return True
    return False
