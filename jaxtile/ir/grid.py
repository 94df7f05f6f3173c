"""The shape of a loop nest: its loops, what they carry, and which of its tiles are live."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from jaxtile.ir.ops import Op
from jaxtile.ir.types import Value

Tiles = dict[Op, Sequence[Value]]  # for each root of a nest, a tile for each of its results


class GridLoop(NamedTuple):
    extent: int | None  # None if it is known only at run time
    size: int  # of a tile; the last may be shorter
    reduces: bool

    @property
    def trips(self) -> int:
        return -(-(self.extent or 1) // self.size)

    @property
    def is_ragged(self) -> bool:
        return self.extent is None or self.extent % self.size != 0


class Cut(NamedTuple):
    """An axis of a carried value, of which a step sees as much as its tile along `loop` has."""

    loop: int
    moves: bool = True  # with the tile; or else that part is always the axis's first
    scale: int = 1  # its elements for each index of the loop


@dataclass(frozen=True, eq=False)
class Carry:
    """What the loops pass from step to step, and which becomes the results of `root`.

    These methods are the ones that expanding a nest needs. `rewrites/nests/carries.py` has the
    rest of the interface, and the kinds of carry. `b` is a Builder.
    """

    root: Op  # as it was before tiling
    windows: tuple[tuple[Cut | None, ...], ...]  # for each result and axis; None if it is whole

    def restart(self, b: Any, tile: Value) -> Value:
        """The start of a partial result like `tile`."""
        raise NotImplementedError

    def merge(self, b: Any, earlier: Tiles, later: Tiles) -> Value:
        """The combination of the earlier result with a later one that was restarted."""
        raise NotImplementedError


class Level(NamedTuple):
    """One `for`. A long sum has several for one loop of the grid, and is taken in batches."""

    loop: int
    size: int
    restarts: tuple[Carry, ...] = ()  # in each of its steps


class Computed(NamedTuple):
    """A tile that each step computes."""

    op: Op  # as it was before tiling
    shape: tuple[int | None, ...]  # along each of its loops, in a full step
    reads_data: bool  # unlike a mask or a fill


@dataclass(frozen=True, eq=False)
class LiveTiles:
    """`table` says which tiles may matter. Its first axes are those of enclosing loops."""

    table: np.ndarray
    outer_steps: tuple[int, ...] = ()  # of those loops
    is_listed: bool = False  # whether just these run, from a list whose length is static

    @property
    def bounds(self) -> tuple[np.ndarray, np.ndarray]:
        """For each row of tiles, the first live one, and one past the last."""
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
    levels: tuple[Level, ...]
    carries: tuple[Carry, ...]
    computed: tuple[Computed, ...]  # producers first
    live: LiveTiles | None = None
    step: Any = None  # of the schedule, that asked for it

    @property
    def tiles(self) -> int:
        return math.prod(loop.trips for loop in self.loops)

    @property
    def full_steps(self) -> float:
        """The number of tiles, where a ragged one counts as a part. NaN if it is not static."""
        return math.prod((loop.extent or math.nan) / loop.size for loop in self.loops)

    @property
    def is_listed(self) -> bool:
        return self.live is not None and self.live.is_listed

    @property
    def is_one_body(self) -> bool:
        """Whether opening it adds no op that computes: no peeled copy, and no merge of batches."""
        return len(self.levels) == len(self.loops) and not any(n.is_ragged for n in self.loops)

    def tiles_of(self, values: Sequence[Value]) -> Tiles:
        rest = iter(values)
        return {carry.root: [next(rest) for _ in carry.windows] for carry in self.carries}


def flat(tiles: Tiles) -> list[Value]:
    return [value for values in tiles.values() for value in values]
