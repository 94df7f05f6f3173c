"""The time and memory of one step of a nest, for a whole grid of tile sizes at once."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxtile.analysis import fusion, geometry
from jaxtile.analysis.demand import Piece
from jaxtile.analysis.windows import Span, Window
from jaxtile.ir.affine import Division, Index, Trip
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import (
    ArgReduce,
    Contract,
    Elementwise,
    Gather,
    Kernel,
    RandomBits,
    Scatter,
    TopK,
)
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Empty
from jaxtile.ir.types import Value, byte_size
from jaxtile.planner.targets import Target

# The work for each element, in units of a cheap elementwise op.
_CHEAP = {"add", "sub", "mul", "neg", "abs", "max", "min", "select_n", "convert", "square"}
_CHEAP |= {"eq", "ne", "lt", "le", "gt", "ge", "and", "or", "not", "integer_pow", "is_finite"}
_WORK = {ArgReduce: 5, Kernel: 200, RandomBits: 40, Gather: 10, Scatter: 15}
_TRANSCENDENTAL = 5
_TOP_K_SEARCHED, _TOP_K_SEARCH = 128, 80  # elements looked at closely for each rank, and their work


class Cost(NamedTuple):
    seconds: Any
    bytes: Any


class StepModel:
    """`pieces` were pulled at one set of tile sizes. Each span grows linearly with those sizes."""

    def __init__(self, target: Target, sizes: Mapping[Trip, Any]) -> None:
        self.target, self.sizes = target, sizes
        self._volumes: dict[Window, Any] = {}

    def _length(self, span: Span) -> Any:
        length: Any = float(span.size) if isinstance(span.size, int) else 1.0
        for trip, slope in _slopes(span.offset).items():
            if trip in self.sizes:
                length = length + abs(slope) / trip.step * (self.sizes[trip] - trip.step)
        return np.maximum(length, 1) if isinstance(length, np.ndarray) else length

    def volume(self, window: Window | None) -> Any:
        if window is None:
            return 0.0
        if window not in self._volumes:
            self._volumes[window] = math.prod(map(self._length, window))
        return self._volumes[window]

    def _bytes(self, value: Value, window: Window | None) -> Any:
        return self.volume(window) * fusion.stored_bytes(value.dtype)

    def _work(self, piece: Piece) -> Any:
        """Seconds of arithmetic."""
        op, element = piece.op, self.target.element
        if not isinstance(op, Structured):
            return 0.0
        payload, domain = op.payload, piece.domain
        if isinstance(payload, Contract) and not fusion.is_pointwise(op):
            shared = set.intersection(*(set(indexing.used_loops) for indexing in op.maps))
            batched = self.volume(tuple(domain[n] for n in shared)) > 1
            return 2 * self.volume(domain) * self.target.flop * (1 + batched * self.target.batching)
        if isinstance(payload, Elementwise) and payload.name not in _CHEAP:
            return self.volume(domain) * element * _TRANSCENDENTAL
        if isinstance(payload, Gather | Scatter) and not fusion.is_pointwise(op):
            domain = tuple(span for n, span in enumerate(domain) if n not in payload.loops)
        elif isinstance(payload, TopK):
            rows, (ranks, length) = self.volume(domain[:-2]), map(self._length, domain[-2:])
            searched = np.minimum(length, _TOP_K_SEARCHED * ranks)
            return rows * element * (2 * length + _TOP_K_SEARCH * searched)
        elif isinstance(payload, Kernel):
            domain = piece.reads[0][1] or ()
        weight = (
            1
            if fusion.is_pointwise(op) and isinstance(payload, Scatter)
            else _WORK.get(type(payload), 1)
        )
        return self.volume(domain) * element * weight

    def cost(
        self, pieces: Sequence[Piece], roots: Collection[Op], data_free: Collection[Op]
    ) -> Cost:
        users: defaultdict[Value, list[Op]] = defaultdict(list)
        for piece in pieces:
            for value in dict.fromkeys(value for value, _ in piece.reads):
                users[value].append(piece.op)
        made = {result for piece in pieces for result in piece.op.results}
        fused = {
            piece.op
            for piece in pieces
            if piece.op not in roots
            and fusion.is_fused(piece.op, users[piece.op.results[0]], piece.op in data_free)
        }
        unstored = {op.results[0] for op in fused}
        work = traffic = far = launches = peak = np.float64(0)
        live: dict[Value, Any] = {}  # walking backwards: the tiles that a later piece reads
        for piece in reversed(pieces):
            op, seconds = piece.op, self._work(piece)
            work = work + seconds
            read = 0.0
            for value, window in piece.reads if op in roots else piece.inputs:
                if value in unstored:
                    continue
                size = self._bytes(value, window)
                read = read + (0 if _is_gather(op) else size)
                if value in made:
                    live[value] = np.maximum(live.get(value, 0), size)
                elif byte_size(value.type) > self.target.cache and not _is_gather(op):
                    far = far + size
                if value not in made and op not in fused and self.is_part(window):
                    live[value] = size
            traffic = traffic + read
            if op in fused or isinstance(op, Empty | fusion.Reshape):
                continue
            written = sum(
                self._bytes(result, geometry.result_window(op, result, piece.domain))
                for result in op.results
            )
            copied = sum(self._bytes(*piece.reads[n]) for n in fusion.copied_inputs(op))
            others = sum(size for value, size in live.items() if value not in op.results)
            peak = np.maximum(peak, others + written + copied)
            traffic = traffic + written + copied
            busy = seconds + (read + written) * self.target.cached_byte
            launches = launches + np.minimum(busy, self.target.launch) + self.target.step / 4
            for value in [*op.results, *(value for value in live if value not in made)]:
                live.pop(value, None)
        return Cost(work + launches + self._moving(traffic, far, peak) + self.target.step, peak)

    def is_part(self, window: Window | None) -> bool:
        """Whether a window moves with the loops, so that reading it takes a copy."""
        return any(not isinstance(span.offset, int) for span in window or ())

    def _moving(self, traffic: Any, far: Any, working_set: Any) -> Any:
        target = self.target
        missed = np.clip(1 - target.cache / np.maximum(working_set, 1), 0, 1)
        from_memory = np.maximum(traffic * missed, far)
        return traffic * target.cached_byte + from_memory * (
            target.memory_byte - target.cached_byte
        )


def _is_gather(op: Op) -> bool:
    """A gather touches only what it picks, which its work accounts for."""
    return isinstance(op, Structured) and isinstance(op.payload, Gather)


def _slopes(index: Index) -> dict[Trip, float]:
    """How far `index` moves for each step of each loop."""
    found: defaultdict[Trip, float] = defaultdict(float)
    for atom, factor in {}.items() if isinstance(index, int) else index.terms.items():
        if isinstance(atom, Trip):
            found[atom] += factor
        elif isinstance(atom, Division) and atom.kind == "floordiv":
            for trip, slope in _slopes(atom.dividend).items():
                found[trip] += factor * slope / atom.divisor
    return found


def whole_cost(
    target: Target, ops: Sequence[Op], roots: Collection[Op], data_free: Collection[Op]
) -> Cost:
    """The cost of running `ops` as they are."""
    domains = ((op, geometry.whole_domain(op)) for op in ops)
    pieces = [Piece(op, domain, geometry.reads(op, domain)) for op, domain in domains]
    return StepModel(target, {}).cost(pieces, roots, data_free)
