"""The time and memory of one step of a nest, for a whole grid of tile sizes at once."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxtile.backends import Backend
from jaxtile.ir.affine import Division, Index, Trip
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import (
    CHEAP,
    ArgReduce,
    Contract,
    Elementwise,
    Gather,
    Kernel,
    RaggedContract,
    RandomBits,
    Scatter,
    TopK,
)
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.tensor import Empty
from jaxtile.ir.types import Value, byte_size
from jaxtile.memory import xla_buffers
from jaxtile.tiling import geometry
from jaxtile.tiling.bounds_inference import Piece
from jaxtile.tiling.windows import Span, Window

# The work for each element, in units of a cheap elementwise op.
_WORK = {ArgReduce: 5, Kernel: 200, RandomBits: 40, Gather: 10, Scatter: 15}
_TRANSCENDENTAL = 5
_RESULT_PASSES = 2  # over a nest's large result, out of the cache: to fill it, and to write it
_PIXEL = 110  # of a convolution, which costs as much as packing so many elements
_OP_START = 0.25  # of the cost of a loop's step, to start any op
_STREAMING = 0.15  # of the cost of a miss, to read a stored array in order while a step computes
_TOP_K_SEARCHED, _TOP_K_SEARCH = 128, 80  # elements looked at closely for each rank, and their work


class Cost(NamedTuple):
    seconds: Any
    bytes: Any
    inner_seconds: Any  # the arithmetic among `seconds` that is left to nests inside


class _Read(NamedTuple):
    value: Value
    bytes: Any
    is_copy: bool  # whether a slice of a stored value would get a buffer of its own


class _PieceCost(NamedTuple):
    op: Op
    work: Any
    reads: list[_Read]
    written: Any  # bytes, or None if the op has no buffer
    is_inner: bool
    is_serial: bool  # whether it runs on one core, however large it is
    if_unfused: Any  # bytes, of a tile that XLA may write out after all for its several users


class StepModel:
    """`pieces` were inferred at one set of tile sizes. Each span grows linearly with them."""

    def __init__(self, backend: Backend, sizes: Mapping[Trip, Any]) -> None:
        self.backend, self.sizes = backend, sizes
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
        return self.volume(window) * self.backend.buffers.element(value.dtype)

    def _work(self, piece: Piece) -> Any:
        """Seconds of arithmetic."""
        op, element = piece.op, self.backend.element
        if not isinstance(op, Structured):
            return 0.0
        points = self.volume(geometry.visited(op, piece.domain))
        match op.payload:
            case Contract() | Scatter() if xla_buffers.is_pointwise(op):
                return points * element
            case Contract():
                shared = set.intersection(*(set(indexing.used_loops) for indexing in op.maps))
                batched = self.volume(tuple(piece.domain[n] for n in shared)) > 1
                flops = 2 * points * (1 + batched * self.backend.batching)
                packed = sum(self.volume(window) for _, window in piece.inputs)
                if not op.has_plain_maps:
                    pixels = (n for n in op.maps[0].used_loops if n not in op.reduced_loops)
                    packed = packed + _PIXEL * self.volume(tuple(piece.domain[n] for n in pixels))
                return flops * self.backend.flop + packed * self.backend.packing
            case RaggedContract():
                return 2 * points * self.backend.flop
            case Elementwise(name) if name not in CHEAP:
                return points * element * _TRANSCENDENTAL
            case TopK():
                ranks, length = map(self._length, piece.domain[-2:])
                return (
                    points
                    * element
                    * (2 + _TOP_K_SEARCH * np.minimum(1, _TOP_K_SEARCHED * ranks / length))
                )
        return points * element * _WORK.get(type(op.payload), 1)

    def cost(
        self,
        pieces: Sequence[Piece],
        roots: Collection[Op],
        data_free: Collection[Op],
        inner: Collection[Op] = (),
    ) -> Cost:
        """The ops `inner` take no buffer here, since nests inside the step will compute them."""
        costs = self._each(pieces, roots, data_free, inner)
        made = {result for piece in pieces for result in piece.op.results}
        peak = _peak(costs, made)
        return Cost(
            self._seconds(costs, made, peak),
            peak,
            sum(each.work for each in costs if each.is_inner),
        )

    def _each(
        self,
        pieces: Sequence[Piece],
        roots: Collection[Op],
        data_free: Collection[Op],
        inner: Collection[Op],
    ) -> list[_PieceCost]:
        buffers = self.backend.buffers
        users: defaultdict[Value, list[Op]] = defaultdict(list)
        for piece in pieces:
            for value in dict.fromkeys(value for value, _ in piece.reads):
                users[value].append(piece.op)
        fused = {
            op.results[0]
            for op in (piece.op for piece in pieces)
            if op not in roots and buffers.is_fused(op, users[op.results[0]], op in data_free)
        }
        for op in (piece.op for piece in pieces if not self.sizes and piece.op not in roots):
            is_cheap = elementwise_name(op) in CHEAP or not isinstance(op, Structured)
            if is_cheap and all(map(xla_buffers.is_pointwise, (op, *users[op.results[0]]))):
                fused.add(op.results[0])  # untiled, XLA repeats it rather than write it out
        for op in (piece.op for piece in pieces if buffers.rounds_products):
            if op not in roots and xla_buffers.rounded_type(op, users[op.results[0]]):
                fused = (fused | {op.result}) - {users[op.result][0].result}  # one buffer for both
        selections = {piece.op for piece in pieces if buffers.selects_in_place(piece.op)}
        for op in (piece.op for piece in pieces if selections and piece.op not in roots):
            if xla_buffers.is_pointwise(op) and selections.issuperset(users[op.results[0]]):
                fused.add(op.results[0])
        virtual = {result for piece in pieces if piece.op in inner for result in piece.op.results}
        fused |= virtual
        made = {result for piece in pieces for result in piece.op.results}
        serial = self._serial(pieces, roots, fused, users)
        costs = []
        for piece in pieces:
            op, is_fused = piece.op, piece.op.results[0] in fused
            is_inner = not virtual.isdisjoint(op.results + op.operands)
            reads = [
                _Read(
                    value, self._bytes(value, window), _moves(window) and not (is_fused or is_inner)
                )
                for value, window in (piece.reads if op in roots else piece.inputs)
                if value not in fused
            ]
            written = None
            if not is_fused and not isinstance(op, Empty | xla_buffers.Reshape):
                results = ((v, geometry.result_window(op, v, piece.domain)) for v in op.results)
                is_copying = not is_inner and op not in selections
                copies = (piece.reads[n] for n in buffers.copied_inputs(op) if is_copying)
                written = sum(self._bytes(*tile) for tile in (*results, *copies))
            is_shared = len(users[op.results[0]]) > 1 and op not in data_free
            if_unfused = 0
            if is_fused and is_shared and not is_inner:
                if_unfused = self._bytes(
                    op.result, geometry.result_window(op, op.result, piece.domain)
                )
            # A window that overhangs a stored value is put in its place by a gather.
            shifted = (
                w for v, w in piece.inputs if v not in made and any(s.overhangs for s in w or ())
            )
            work = self._work(piece) + sum(map(self.volume, shifted)) * self.backend.shifting
            if (
                op in serial
                and op in roots
                and byte_size(op.results[0].type) > self.backend.cache / 2
            ):
                work = (
                    work + _RESULT_PASSES * written * self.backend.memory_byte / self.backend.cores
                )
            costs.append(_PieceCost(op, work, reads, written, is_inner, op in serial, if_unfused))
        return costs

    def _serial(
        self,
        pieces: Sequence[Piece],
        roots: Collection[Op],
        fused: Collection[Value],
        users: Mapping[Value, list[Op]],
    ) -> set[Op]:
        """The ops that XLA fuses into writing a tile to its place in a result."""
        found: set[Op] = set()
        for op in (p.op for p in reversed(pieces) if self.sizes and self.backend.updates_serially):
            is_inside = op.results[0] in fused and found.issuperset(users[op.results[0]])
            if xla_buffers.is_pointwise(op) and (op in roots or is_inside):
                found.add(op)
        return found

    def _seconds(
        self, costs: Sequence[_PieceCost], made: Collection[Value], working_set: Any
    ) -> Any:
        backend = self.backend
        seconds = traffic = far = np.float64(0)
        for op, work, reads, written, _, is_serial, _ in costs:
            # A gather touches only what it picks, which its work accounts for.
            reads = [] if xla_buffers.is_gather(op) else reads
            moved = sum(read.bytes for read in reads) + (0 if written is None else written)
            stored = (read for read in reads if read.value not in made)
            far = far + sum(r.bytes for r in stored if byte_size(r.value.type) > backend.cache)
            busy = work + moved * backend.cached_byte
            launch = 0
            if is_serial:
                launch = busy * (backend.cores - 1)
            elif written is not None:
                launch = np.minimum(busy * (backend.cores - 1), backend.launch)
                launch = launch + backend.step * _OP_START
            seconds, traffic = seconds + busy + launch, traffic + moved
        missed = np.clip(1 - backend.cache / np.maximum(working_set, 1), 0, 1)
        from_memory = np.maximum(traffic * missed, far * _STREAMING)
        return seconds + backend.step + from_memory * (backend.memory_byte - backend.cached_byte)


def _peak(costs: Sequence[_PieceCost], made: Collection[Value]) -> Any:
    peak = np.float64(0)
    live: dict[Value, Any] = {}  # walking backwards: the tiles that a later step reads
    for op, _, reads, written, *_, if_unfused in reversed(costs):
        peak = np.maximum(peak, if_unfused)
        for value, size, is_copy in reads:
            if value in made or is_copy:
                live[value] = np.maximum(live.get(value, 0), size)
        if written is not None:
            live = {value: size for value, size in live.items() if value not in op.results}
            peak = np.maximum(peak, sum(live.values()) + written)
            live = {value: size for value, size in live.items() if value in made}
    return peak


def _moves(window: Window | None) -> bool:
    return any(not isinstance(span.offset, int) for span in window or ())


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
    backend: Backend, ops: Sequence[Op], roots: Collection[Op], data_free: Collection[Op]
) -> Cost:
    """The cost of running `ops` as they are."""
    domains = ((op, geometry.whole_domain(op)) for op in ops)
    pieces = [Piece(op, domain, geometry.reads(op, domain)) for op, domain in domains]
    return StepModel(backend, {}).cost(pieces, roots, data_free)
