"""Writes nests as `scf.for`, with `affine.min` for a ragged end, and inlines calls."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Callable, Iterator, Sequence

import numpy as np

from jaxtile.ir.affine import Index, as_index, bound, expr, extent
from jaxtile.ir.builder import Builder
from jaxtile.ir.control import Call
from jaxtile.ir.grid import Cut, Tiles, flat
from jaxtile.ir.labels import labelled_block
from jaxtile.ir.nest import Nest
from jaxtile.ir.ops import Block, Op, clone, substitute
from jaxtile.ir.types import I32, INDEX, TensorType, Value

Place = tuple[Index, Index]  # an offset and a length


def in_mlir_ops(block: Block) -> Block:
    """`block`, with only ops that MLIR has in place of its calls and nests."""
    return expanded(inlined(block))


def inlined(block: Block) -> Block:
    """Calls are only ever in a function's outermost block."""
    ops: list[Op] = []
    renamed: dict[Value, Value] = {}
    for op in block.ops:
        if isinstance(op, Call):
            copies = {own: renamed.get(arg, arg) for own, arg in zip(op.body.args, op.args)}
            ops += [clone(inner, copies) for inner in op.body.ops]
            renamed.update(zip(op.results, map(copies.__getitem__, op.body.yields)))
        else:
            ops.append(op)
    return substitute(Block(block.args, tuple(ops), block.yields), renamed) if renamed else block


def expanded(block: Block, is_chosen: Callable[[Nest], bool] = lambda _: True) -> Block:
    """`block`, with loops in place of its chosen nests."""
    nests = [op for op in block.walk() if isinstance(op, Nest) and is_chosen(op)]
    if not nests:
        return block
    renamed: dict[Value, Value] = {}
    block = _expanded(block, set(nests), renamed)
    block = substitute(block, {value: _last_name(value, renamed) for value in renamed})
    return labelled_block(block)


def _last_name(value: Value, renamed: dict[Value, Value]) -> Value:
    while value in renamed:
        value = renamed[value]
    return value


def _expanded(block: Block, nests: set[Nest], renamed: dict[Value, Value]) -> Block:
    ops: list[Op] = []
    for old in block.ops:
        op = old.with_regions(tuple(_expanded(region, nests, renamed) for region in old.regions))
        if isinstance(op, Nest) and old in nests:
            b = Builder(op.origin)
            expansion = _ListedExpansion if op.grid.is_listed else _Expansion
            renamed.update(zip(op.results, expansion(op, renamed).results(b)))
            ops += b.ops
        else:
            ops.append(op)
    return Block(block.args, tuple(ops), block.yields)


class _Expansion:
    def __init__(self, nest: Nest, renamed: dict[Value, Value]) -> None:
        self.nest, self.grid, self.renamed = nest, nest.grid, renamed

    def results(self, b: Builder) -> list[Value]:
        whole: list[Place] = [(0, as_index(length)) for length in self.nest.extents]
        done = self._level(b, 0, whole, self.grid.tiles_of(self.nest.inits))
        return b.cast_like(flat(done), self.nest.results)

    def _level(self, b: Builder, depth: int, places: list[Place], held: Tiles) -> Tiles:
        """The `for` at `depth` and those inside it. `held` has the carried windows at `places`."""
        if depth == len(self.grid.levels):
            return self._body(b, places, held)
        level = self.grid.levels[depth]
        (start, length), total = places[level.loop], self.grid.loops[level.loop].extent

        def body(b: Builder, variable: Value, carried: Sequence[Value]) -> list[Value]:
            count: Index = level.size
            if total is None or total % level.size:
                count = expr(b.index(bound("min", level.size, length - expr(variable))))
            inner = [*places]
            inner[level.loop] = start + expr(variable), count
            return flat(self._step(b, depth, expr(variable), inner, self.grid.tiles_of(carried)))

        skips = self.nest.proven is not None and depth == len(self.grid.levels) - 1
        lower, upper = self._live_range(b, places) if skips else (0, length)
        return self.grid.tiles_of(b.loop((lower, upper, level.size), flat(held), body, self.grid))

    def _step(self, b: Builder, depth: int, at: Index, places: list[Place], held: Tiles) -> Tiles:
        """Slices one step's windows out of the carried values, and puts the new ones back."""
        level = self.grid.levels[depth]
        windows = (window for carry in self.grid.carries for window in carry.windows)
        slices = [_slice(x, w, level.loop, at, places) for x, w in zip(flat(held), windows)]
        parts = [x if s is None else b.extract_slice(x, *s) for x, s in zip(flat(held), slices)]
        earlier = self.grid.tiles_of(parts)
        fresh: Tiles = {c.root: [c.restart(b, earlier[c.root][0])] for c in level.restarts}
        later = self._level(b, depth + 1, places, earlier | fresh)
        merged: Tiles = {c.root: [c.merge(b, earlier, later)] for c in level.restarts}
        b.origin = self.nest.origin
        updates = zip(flat(later | merged), parts, flat(held), slices)
        return self.grid.tiles_of(
            [
                new if s is None else b.insert_slice(b.cast(new, part.type), whole, *s)
                for new, part, whole, s in updates
            ]
        )

    def _body(self, b: Builder, places: list[Place], held: Tiles) -> Tiles:
        nest = self.nest
        used = set(Block((), nest.body.ops, ()).captures)
        indices = (index for indices in zip(*places) for index in indices)
        for arg, index in zip(nest.offsets + nest.lengths, indices):
            if arg in used:
                self.renamed[arg] = b.index(index)
        self.renamed.update(zip(nest.carried, b.cast_like(flat(held), nest.carried)))
        b.ops += nest.body.ops
        return self.grid.tiles_of(nest.body.yields)

    def _live_range(self, b: Builder, places: list[Place]) -> tuple[Index, Index]:
        """The innermost loop's bounds. It runs in full unless the proof of its live tiles holds."""
        nest, live, innermost = self.nest, self.grid.live, self.grid.loops[-1]
        assert live is not None and nest.proven is not None and innermost.extent is not None
        trips = [expr(place) // step for place, step in zip(nest.places, live.outer_steps)]
        trips += [at // loop.size for (at, _), loop in zip(places, self.grid.loops[:-1])]
        first, end = (
            expr(
                b.scalar(
                    "arith.select", [nest.proven, _looked_up(b, table, trips), b.index(n)], INDEX
                )
            )
            for table, n in zip(live.bounds, (0, innermost.trips))
        )
        return first * innermost.size, bound("min", end * innermost.size, innermost.extent)


class _ListedExpansion(_Expansion):
    """One `for` over a table of tiles, in place of the loops along which the table varies.

    Ragged tiles have loops of their own, so that every shape and trip count is static.
    """

    def __init__(self, nest: Nest, renamed: dict[Value, Value]) -> None:
        super().__init__(nest, renamed)
        assert nest.grid.live is not None
        table = nest.grid.live.table
        self.first = next(k for k in range(table.ndim) if np.diff(table, axis=k).any())
        self.by_shape: defaultdict[tuple[int, ...], list[np.ndarray]] = defaultdict(list)
        loops = self.grid.loops[self.first :]
        for offsets in np.argwhere(table[(0,) * self.first]) * [loop.size for loop in loops]:
            shape = (min(n.size, (n.extent or 0) - int(at)) for n, at in zip(loops, offsets))
            self.by_shape[tuple(shape)].append(offsets)

    def _level(self, b: Builder, depth: int, places: list[Place], held: Tiles) -> Tiles:
        if depth == self.first:
            for shape, offsets in self.by_shape.items():
                held = self._loop_over(b, np.array(offsets), shape, places[:depth], held)
            return held
        if self.first < depth < len(places):
            return self._step(b, depth, places[depth][0], places, held)
        return super()._level(b, depth, places, held)

    def _loop_over(
        self, b: Builder, offsets: np.ndarray, shape: Sequence[int], outer: list[Place], held: Tiles
    ) -> Tiles:
        def body(b: Builder, variable: Value, carried: Sequence[Value]) -> list[Value]:
            starts = (expr(_looked_up(b, column, [expr(variable)])) for column in offsets.T)
            places, tiles = [*outer, *zip(starts, shape)], self.grid.tiles_of(carried)
            return flat(self._step(b, self.first, places[self.first][0], places, tiles))

        return self.grid.tiles_of(b.loop((0, len(offsets), 1), flat(held), body, self.grid))

    def _body(self, b: Builder, places: list[Place], held: Tiles) -> Tiles:
        renamed = {value: _last_name(value, self.renamed) for value in self.renamed}
        body = substitute(self.nest.body, renamed)
        given = [b.index(index) for indices in zip(*places) for index in indices]
        given += b.cast_like(flat(held), self.nest.carried)
        return self.grid.tiles_of(b.inline(body, given))


def _slice(
    value: Value, window: Sequence[Cut | None], loop: int, at: Index, places: Sequence[Place]
) -> tuple[list[Index], list[Index]] | None:
    """The offsets and sizes of the part of `value` that a step of `loop` sees; None for all."""

    def axes() -> Iterator[Place]:
        for axis, cut in enumerate(window):
            if cut is not None and cut.loop == loop:
                yield at * cut.scale if cut.moves else 0, places[loop][1] * cut.scale
            else:
                yield 0, extent(value, axis)

    found = list(axes())
    if found == [(0, extent(value, axis)) for axis in range(len(found))]:
        return None
    return [offset for offset, _ in found], [length for _, length in found]


def _looked_up(b: Builder, table: np.ndarray, trips: Sequence[Index]) -> Value:
    varying = [axis for axis in range(table.ndim) if np.diff(table, axis=axis).any()]
    table = table[tuple(slice(None) if axis in varying else 0 for axis in range(table.ndim))]
    if not varying:
        return b.index(int(table))
    constant = b.constant(table.astype(np.int32), TensorType(table.shape, I32))
    entry = b.extract(constant, [trips[axis] for axis in varying])
    return b.scalar("arith.index_cast", [entry], INDEX)
