"""Writes the carries of a nest as its `start`, `merge` and `finish` regions."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Span, extent, loop
from jaxtile.ir.builder import Builder, static_shape
from jaxtile.ir.grid import Begin, Cut, CutAxes, GridLoop
from jaxtile.ir.nest import Load
from jaxtile.ir.ops import Block, Op, Origin
from jaxtile.ir.scalar import Constant
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import TensorType, Value
from jaxtile.rewrites.nests.carries import InPlace, Tiles, flat

Carries = Mapping[Op, InPlace]


def start_region(origin: Origin, carries: Carries, inits: Tiles, refilled: Collection[Op]) -> Block:
    """Labels a fill apart unless it reaches the loops, as those of `refilled` do."""
    b, empties, tiles = Builder(), _tiles_like(carries, inits), Tiles()
    for op, carry in carries.items():
        is_emitted = carry.begin is Begin.START or op in refilled
        b.origin = origin if is_emitted else replace(origin, label="start")
        tiles[op] = carry.start(b, empties[op])
    return b.block(flat(empties), flat(tiles))


def merge_region(
    origin: Origin, carries: Carries, inits: Tiles, reducing: Collection[Op]
) -> tuple[Block, set[Op]]:
    """Returns the region, and those of the roots `reducing` whose partial results it joins."""
    b, done = Builder(replace(origin, label="merge")), Tiles()
    earlier, later = _tiles_like(carries, inits), _tiles_like(carries, inits)
    for op in reducing:
        if (merged := carries[op].merge(b, earlier, later, done)) is not None:
            done[op] = merged
    return b.block([*flat(earlier), *flat(later)], flat(later | done)), set(done)


def finish_region(
    origin: Origin, uses: Uses, carries: Carries, inits: Tiles, loops: Sequence[GridLoop]
) -> Block | None:
    """Returns None if the carries need no finish, or one that cannot be taken tile by tile."""
    finish = _Finish(Builder(origin), uses, carries, _tiles_like(carries, inits), loops)
    try:
        tiles = [tile for op in carries for tile in finish.results_of(op)]
    except Declined:
        return None
    return finish.b.block(flat(finish.held), tiles) if finish.b.ops else None


class _Finish:
    """Finishes each carry. The program's own ops between two roots are copied into the region."""

    def __init__(
        self, b: Builder, uses: Uses, carries: Carries, held: Tiles, loops: Sequence[GridLoop]
    ) -> None:
        self.b, self.uses, self.carries, self.held, self.loops = b, uses, carries, held, loops
        self.between = uses.downstream(carries)
        self.done = Tiles()
        self.tiles: dict[tuple[Value, CutAxes], Value] = {}

    def results_of(self, op: Op) -> Sequence[Value]:
        if op not in self.done:
            self.done[op] = self.carries[op].finish(self.b, self.held, self.read)
        return self.done[op]

    def read(self, value: Value, window: CutAxes) -> Value:
        if (value, window) not in self.tiles:
            origin = self.b.origin
            self.tiles[value, window] = self._tile(value, window)
            self.b.origin = origin
        return self.tiles[value, window]

    def _tile(self, value: Value, window: CutAxes) -> Value:
        op = self.uses.producer.get(value)
        if isinstance(op, Constant) and not window:
            return self.b.add(op, value.type).result
        if op is None or op not in self.between:
            if not any(window):
                return value
            spans = (self._span(value, axis, cut) for axis, cut in enumerate(window))
            return self.b.add(Load(value, tuple(spans)), _tile_type(value, window)).result
        position = op.results.index(value)
        if op in self.carries and self.carries[op].windows[position] == window:
            return self.results_of(op)[position]
        is_plain = elementwise_name(op) and len(op.results) == 1 and op not in self.uses.guesses
        if op in self.carries or not is_plain or not isinstance(op, Structured):
            raise Declined("a finish needs more than the same tile of another result")
        return self._copied(op, dict(zip(op.output_maps[0].used_loops, window)))

    def _copied(self, op: Structured, cuts: Mapping[int, Cut | None]) -> Value:
        read = [(x, indexing.used_loops) for x, indexing in zip(op.inputs, op.maps)]
        read = [(self.read(x, tuple(map(cuts.get, loops))), loops) for x, loops in read]
        lengths = {n: op.extents[n] for n, cut in cuts.items() if cut is None}
        lengths |= {n: extent(x, axis) for x, loops in read for axis, n in enumerate(loops)}
        if lengths.keys() != cuts.keys() or op.reduced_loops:
            raise Declined("a finish needs a broadcast along a loop")
        self.b.origin = op.origin
        dest = self.b.empty([lengths[n] for n in cuts], op.result.dtype)
        tile = replace(op, inputs=tuple(x for x, _ in read), outputs=(dest,))
        return self.b.add(tile, dest.type).result

    def _span(self, value: Value, axis: int, cut: Cut | None) -> Span:
        if cut is None:
            if (length := value.shape[axis]) is None:
                raise Declined("a finish reads an axis of unknown length")
            return Span(0, length)
        offset = loop(cut.loop) * self.loops[cut.loop].size
        return Span(offset * cut.scale, loop(len(self.loops) + cut.loop) * cut.scale)


def _tiles_like(carries: Carries, inits: Tiles) -> Tiles:
    return {
        op: [Value(_tile_type(*pair)) for pair in zip(inits[op], carry.windows)]
        for op, carry in carries.items()
    }


def _tile_type(value: Value, window: CutAxes) -> TensorType:
    shape = static_shape([cut or length for cut, length in zip(window, value.shape)])
    return TensorType(shape, value.dtype)
