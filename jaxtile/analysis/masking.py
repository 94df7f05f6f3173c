"""Proves which tiles of a nest add nothing to any of its results.

Bounds on every value, tile by tile, follow from the loop indices and from an assumed bound on the
data. The proof holds only while the data keep to that bound, which is checked at run time: so a
NaN or an infinity behind the mask still reaches the result, as it does in the original.
"""

from __future__ import annotations

import math
import sys
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jaxtile.analysis import intervals
from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Demand, Fuses, Piece, pull
from jaxtile.analysis.geometry import reduced_loops, result_window
from jaxtile.analysis.intervals import UNKNOWN, Interval, fit, point
from jaxtile.analysis.uses import Uses
from jaxtile.analysis.windows import Span, Window
from jaxtile.errors import Declined
from jaxtile.ir.affine import Trip, evaluate, expr, leaves
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Contract, Copy, Elementwise, Iota, Reduce, identity_of
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import CollapseShape, ExpandShape, ExtractSlice
from jaxtile.ir.types import INDEX, Value

_DATA_BOUNDS = (2.0**24, 2.0**15, 2.0**8, 2.0**3)  # the loosest that proves the most is used
_MOST_TILES = 2**18


@dataclass(frozen=True, slots=True)
class Masking:
    live: np.ndarray  # for each tile, whether it may matter
    limit: float  # each of `assumed` is at most this in magnitude
    assumed: dict[Value, bool]  # and, where True, also at least its reciprocal


def find_masking(uses: Uses, cuts: Cuts, fuses: Fuses) -> Masking | None:
    extents = [length for length in cuts.extents if isinstance(length, int)]
    trips = [-(-length // size) for length, size in zip(extents, cuts.sizes)]
    if not trips or len(extents) < len(cuts.sizes) or math.prod(trips) > _MOST_TILES:
        return None
    spans = cuts.typical_spans()
    demand = pull(uses, cuts.domains(spans), fuses)
    if not any(_payload(piece.op) == Iota(0) for piece in demand.pieces):
        return None
    grid = dict(zip((next(leaves(span.offset)) for span in spans), np.indices(trips, sparse=True)))

    def under(limit: float) -> Masking:
        with np.errstate(all="ignore"):
            floors = {op: _least_maximum(uses, op, fuses, limit) for op in _maxima(demand)}
            bounds = _Bounds(uses, demand, grid, limit, floors)
            return Masking(~np.broadcast_to(bounds.changes_nothing(), trips), limit, bounds.assumed)

    tightest = under(_DATA_BOUNDS[-1])
    if tightest.live.all():
        return None
    looser = map(under, _DATA_BOUNDS[:-1])
    return next((found for found in looser if (found.live == tightest.live).all()), tightest)


def _payload(op: Op) -> object:
    return op.payload if isinstance(op, Structured) else None


def _maxima(demand: Demand) -> list[Op]:
    return [op for op in demand.roots if _payload(op) == Reduce("max")]


def _least_maximum(uses: Uses, op: Op, fuses: Fuses, limit: float) -> float:
    """A number that every row's maximum reaches, found by trying a few elements of each row."""
    extents: Any = op.extents if isinstance(op, Structured) else ()
    if len(reduced_loops(op)) != 1:
        return -math.inf
    (column,) = reduced_loops(op)
    steps = [Trip(Value(INDEX), 1) for _ in extents]
    try:
        demand = pull(uses, {op: tuple(Span(expr(step), 1) for step in steps)}, fuses)
    except Declined:
        return -math.inf
    indexed = {
        leaf
        for piece in demand.pieces
        if _payload(piece.op) == Iota(0)
        for leaf in leaves(piece.domain[0].offset)
    }
    rows = [
        n if step in indexed and k != column else 1
        for k, (step, n) in enumerate(zip(steps, extents))
    ]
    if math.prod(rows) > _MOST_TILES:
        return -math.inf
    grid = np.indices(rows, sparse=True)
    last = extents[column] - 1
    floor = np.float64(-math.inf)
    for tried in (0, last, *(np.minimum(row, last) for row in grid if row.size > 1)):
        places = dict(zip(steps, grid)) | {steps[column]: tried}
        bounds = _Bounds(uses, demand, places, limit, {})
        floor = np.fmax(floor, bounds.inputs[op][0].low)
    return float(np.min(floor))


class _Bounds:
    """An interval for each piece of `demand`, over a grid of values for its loop variables."""

    def __init__(
        self,
        uses: Uses,
        demand: Demand,
        grid: dict[Any, Any],
        limit: float,
        floors: dict[Op, float],
    ) -> None:
        self.uses, self.demand, self.grid = uses, demand, grid
        self.limit, self.floors = limit, floors
        self.assumed: dict[Value, bool] = {}
        self.inputs: dict[Op, list[Interval]] = {}
        self._tiles: dict[tuple[Value, Window], Interval] = {}
        self._fused = {result for piece in demand.pieces for result in piece.op.results}
        for piece in demand.pieces:
            divisor = _divisor(piece.op)
            args = [
                self._read(v, window, n == divisor) for n, (v, window) in enumerate(piece.inputs)
            ]
            self.inputs[piece.op] = args
            for result in piece.op.results:
                window = result_window(piece.op, result, piece.domain)
                self._tiles[result, window] = self._bound(piece, args, result)

    def _read(self, value: Value, window: Window | None, divides: bool) -> Interval:
        number = self.uses.splat(value)
        if isinstance(number, int | float):
            return point(number)
        if value in self._fused or window is None or value.dtype.kind != "float":
            return self._tiles.get((value, window or ()), fit(UNKNOWN, value.dtype))
        self.assumed[value] = self.assumed.get(value, False) or divides
        return Interval(
            np.float64(1 / self.limit if divides else -self.limit), np.float64(self.limit)
        )

    def _bound(self, piece: Piece, args: Sequence[Interval], result: Value) -> Interval:
        if any(rescaling.maximum is piece.op for rescaling in self.demand.rescalings.values()):
            # What counts in the end is the final maximum, which is finite or replaced by 0.
            least = max(min(self.floors[piece.op], 0), -sys.float_info.max)
            return Interval(np.float64(least), np.float64(sys.float_info.max))
        known = UNKNOWN if piece.op in self.demand.roots else self._compute(piece, args)
        return fit(known, result.dtype)

    def _compute(self, piece: Piece, args: Sequence[Interval]) -> Interval:
        op = piece.op
        if isinstance(op, ExpandShape | CollapseShape | ExtractSlice):
            return args[0]
        if not isinstance(op, Structured) or op.starts or op.regions:
            return UNKNOWN
        match op.payload:
            case Copy():
                return args[0]
            case Elementwise(name, params):
                return intervals.elementwise(name, dict(params), args, op.results[0].dtype)
            case Iota(loop) if all(leaf in self.grid for leaf in leaves(piece.domain[loop].offset)):
                first = evaluate(piece.domain[loop].offset, self.grid.__getitem__) * np.float64(1)
                return Interval(first, first + piece.domain[loop].size - 1)
            case Contract() | Reduce("add") if self.uses.splat(op.outputs[0]) == 0:
                count = math.prod(piece.domain[n].size for n in op.reduced_loops)
                term = self._term(op, args)
                return Interval(
                    np.minimum(term.low, 0) * 2 * count, np.maximum(term.high, 0) * 2 * count
                )
        return UNKNOWN

    def _term(self, op: Structured, args: Sequence[Interval]) -> Interval:
        return intervals.multiply(*args) if isinstance(op.payload, Contract) else args[0]

    def changes_nothing(self) -> Any:
        """For each tile, whether every root is left as it was."""
        idle: Any = np.True_
        for op in self.demand.roots:
            if not isinstance(op, Structured) or not isinstance(op.payload, Contract | Reduce):
                return np.False_
            term, dtype = self._term(op, self.inputs[op]), op.outputs[0].dtype
            combiner = op.payload.combiner if isinstance(op.payload, Reduce) else "add"
            neutral = term.equals(identity_of(combiner, dtype))
            idle = idle & (neutral | (term.high < self.floors.get(op, -math.inf)))
        return idle


def _divisor(op: Op) -> int | None:
    """The position of the input that `op` divides by."""
    payload = _payload(op)
    if isinstance(payload, Elementwise) and payload.name == "integer_pow":
        return 0 if dict(payload.params)["y"] < 0 else None
    return 1 if isinstance(payload, Elementwise) and payload.name == "div" else None
