"""The shape of a loop nest: its loops, what they carry, and which of its tiles are live."""

from __future__ import annotations

import math
from dataclasses import dataclass
from enum import StrEnum
from typing import Any, NamedTuple

import numpy as np

from jaxtile.ir.affine import Index, Ragged, Span, Trip, expr
from jaxtile.ir.ops import Op
from jaxtile.ir.types import Value


class GridLoop(NamedTuple):
    extent: int | None  # None if it is known only at run time
    size: int  # of a tile; the last may be shorter

    @property
    def trips(self) -> int:
        return -(-(self.extent or 1) // self.size)

    @property
    def is_ragged(self) -> bool:
        return self.extent is None or self.extent % self.size != 0

    def span(self, offset: Value, length: Value) -> Span:
        """Returns a tile along this loop, with all that is known of its place and its length."""
        size: Index = self.size
        if self.extent is None:
            size = expr(length)
        elif rest := self.extent % self.size:
            unit = math.gcd(self.size, rest)
            size = expr(Ragged(length, unit, (self.size // unit, rest // unit))) * unit
        return Span(expr(Trip(offset, self.size)) * self.size, size)


class Cut(NamedTuple):
    """An axis of a carried value, of which a step sees as much as its tile along `loop` has."""

    loop: int
    moves: bool = True  # True if the window follows the loop, False if it starts at 0
    scale: int = 1  # the axis's elements for each index of the loop


CutAxes = tuple[Cut | None, ...]  # for each axis of a value; None if a step sees all of the axis


class Begin(StrEnum):
    """What a carry holds before its first step."""

    INIT = "init"  # the contents of its operand
    START = "start"  # what the nest's `start` gives. Its operand is empty.
    EITHER = "either"  # the same: its operand already holds what `start` gives


class Carry(NamedTuple):
    """A value that a nest passes from step to step."""

    window: CutAxes
    begin: Begin = Begin.INIT
    merges: bool = False  # whether the nest's `merge` can join two partial results
    # For a sum of floats whose terms may be regrouped, the elements of the largest tile it reads.
    summed_tile: int | None = None

    def reduces(self, loop: int) -> bool:
        """Whether all the steps along `loop` update the same elements."""
        return not any(cut and cut.moves and cut.loop == loop for cut in self.window)


class Computed(NamedTuple):
    """A tile that each step computes."""

    op: Op  # as it was before tiling
    shape: tuple[int | None, ...]  # along each of its loops, in a full step
    reads_data: bool  # unlike a mask or a fill


class History(NamedTuple):
    """What a nest was made from. Reports read this, and the nest means the same without it."""

    step: Any = None  # of the schedule, that asked for the nest
    roots: tuple[Op, ...] = ()  # the ops that the nest replaced
    online: tuple[Op, ...] = ()  # the sums among them that follow a running maximum
    computed: tuple[Computed, ...] = ()  # producers first


@dataclass(frozen=True, eq=False)
class LiveTiles:
    """`table` says which tiles may matter. Its first axes are those of enclosing loops."""

    table: np.ndarray
    outer_steps: tuple[int, ...] = ()  # of those loops
    is_listed: bool = False  # whether just these run, from a list whose length is static

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """The first live tile of each row of tiles, and one past the last."""
        table, is_live = self.table, self.table.any(-1)
        end = table.shape[-1] - table[..., ::-1].argmax(-1)
        return np.where(is_live, table.argmax(-1), 0), np.where(is_live, end, 0)

    @property
    def visited(self) -> np.ndarray:
        """Whether each tile runs. Unless they are listed, so do those between a row's live ones."""
        if self.is_listed:
            return self.table
        first, end = self.bounds
        places = np.arange(self.table.shape[-1])
        return (first[..., None] <= places) & (places < end[..., None])


@dataclass(frozen=True, eq=False)
class Grid:
    loops: tuple[GridLoop, ...]  # outermost first
    carries: tuple[Carry, ...]
    live: LiveTiles | None = None
    history: History = History()  # noqa: RUF009

    @property
    def full_steps(self) -> float:
        """The number of tiles, where a ragged one counts as a part. NaN if it is not static."""
        return math.prod((loop.extent or math.nan) / loop.size for loop in self.loops)

    @property
    def is_listed(self) -> bool:
        return self.live is not None and self.live.is_listed
