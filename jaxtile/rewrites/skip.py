"""Bounds for the innermost loop of a nest that leave out the tiles that a mask hides."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Fuses
from jaxtile.analysis.masking import Masking, find_masking
from jaxtile.analysis.windows import Span
from jaxtile.ir.affine import identity, projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Reduce, identity_of
from jaxtile.ir.structured import REDUCTION
from jaxtile.ir.types import BOOL, F32, I32, INDEX, TensorType, Value
from jaxtile.rewrites.edit import Edit


@dataclass(frozen=True, slots=True)
class LiveTiles:
    live: np.ndarray
    sizes: tuple[int, ...]
    proven: Value  # an i1: whether the data are such that hidden tiles add nothing

    def bounds(
        self, b: Builder, spans: Sequence[Span], start: int, stop: int
    ) -> tuple[Value, Value]:
        """[start, stop), narrowed to the live tiles in the row of tiles at `spans`."""
        size = self.sizes[-1]
        live = self.live[..., start // size : stop // size]
        first = np.where(live.any(-1), live.argmax(-1), live.shape[-1])
        end = np.where(live.any(-1), live.shape[-1] - live[..., ::-1].argmax(-1), live.shape[-1])
        lower, upper = (self._look_up(b, start + table * size, spans) for table in (first, end))
        return (
            b.scalar("arith.select", [self.proven, lower, b.index(start)], INDEX),
            b.scalar("arith.select", [self.proven, upper, b.index(stop)], INDEX),
        )

    def _look_up(self, b: Builder, table: np.ndarray, spans: Sequence[Span]) -> Value:
        varying = [axis for axis in range(table.ndim) if np.diff(table, axis=axis).any()]
        table = table[tuple(slice(None) if axis in varying else 0 for axis in range(table.ndim))]
        if not varying:
            return b.index(int(table))
        constant = b.constant(table.astype(np.int32), TensorType(table.shape, I32))
        entry = b.extract(constant, [spans[axis].offset // self.sizes[axis] for axis in varying])
        return b.scalar("arith.index_cast", [entry], INDEX)


def find_live_tiles(b: Builder, edit: Edit, cuts: Cuts, fuses: Fuses) -> LiveTiles | None:
    masking = find_masking(edit.uses, cuts, fuses)
    return None if masking is None else LiveTiles(masking.live, cuts.sizes, _check(b, masking))


def _check(b: Builder, masking: Masking) -> Value:
    """Whether the data keep to the bounds that the proof assumed. A NaN does not."""
    proven = b.full([], True, BOOL)
    for value, divides in masking.assumed.items():
        least = 1 / masking.limit if divides else -masking.limit
        for combiner, test, limit in (("max", "le", masking.limit), ("min", "ge", least)):
            extreme = _reduced(b, combiner, value)
            within = b.elementwise(test, extreme, b.constant(limit, extreme.dtype), dtype=BOOL)
            proven = b.elementwise("and", proven, within)
        # XLA's fast maximum on a CPU may pass over a NaN. A sum does not.
        finite = b.elementwise("is_finite", _reduced(b, "add", value), dtype=BOOL)
        proven = b.elementwise("and", proven, finite)
    return b.extract(proven)


def _reduced(b: Builder, combiner: Any, value: Value) -> Value:
    rank, dtype = len(value.shape), value.dtype if value.dtype.bits >= 32 else F32
    start = b.full([], identity_of(combiner, dtype), dtype)
    maps = identity(rank), projection(rank, ())
    return b.generic(Reduce(combiner), [value], [start], maps, [REDUCTION] * rank).result
