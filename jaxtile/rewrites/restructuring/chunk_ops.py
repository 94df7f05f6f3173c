"""Emits the ops that compute one chunk, given what `tiling/chunks` found."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field, replace
from typing import Any

from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import Index, as_index, extent
from jaxtile.ir.builder import Builder
from jaxtile.ir.control import For, Switch, While
from jaxtile.ir.ops import Block, Op, Opaque, clone
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Empty, ExpandShape, ExtractSlice, InsertSlice, Pad
from jaxtile.ir.types import BOOL, F32, INDEX, DType, TensorType, Value
from jaxtile.tiling.chunks.axis import handed_on
from jaxtile.tiling.chunks.independence import SUM
from jaxtile.tiling.chunks.ways import Share, Way, data_operands, ways_to_cut


@dataclass(frozen=True)
class Part:
    """`size` of the `count` equal parts of an axis, from the one at `start`."""

    start: Index
    size: int
    count: int

    def along(self, length: int | None) -> tuple[Index, int]:
        """Returns the part's offset and length, along an axis of `length` elements."""
        scale = (length or 0) // self.count
        return self.start * scale, self.size * scale

    def shape(self, value: Value, axis: Share) -> list[Any]:
        return [self.along(n)[1] if k == axis else n for k, n in enumerate(value.shape)]

    def place(self, value: Value, axis: int) -> tuple[list[Index], list[Any]]:
        offsets = [self.along(n)[0] if k == axis else 0 for k, n in enumerate(value.shape)]
        return offsets, self.shape(value, axis)


@dataclass
class ChunkBuilder:
    """Knows what stands for each value of the original, in the block that `b` is building."""

    b: Builder
    uses: Uses
    part: Part
    ways: Mapping[Op, Way]
    shares: Mapping[Value, Share]
    adding: Collection[Op] = ()  # inserts that add their row to the one that is there
    wholes: dict[Value, Value] = field(default_factory=dict)
    held: dict[tuple[Value, Share], Value] = field(default_factory=dict)

    def nested(self) -> ChunkBuilder:
        return replace(self, b=self.b.nested(), wholes=dict(self.wholes), held=dict(self.held))

    def define(self, old: Value, share: Share, new: Value) -> None:
        if share is None:
            self.wholes[old] = new
        else:
            self.held[old, share] = new

    def whole(self, value: Value) -> Value:
        return self.wholes.get(value, value)

    def read(self, value: Value, share: Share) -> Value:
        if share is None:
            return self.whole(value)
        if (value, share) not in self.held:
            part = self._cut(value, share) if isinstance(share, int) else self._once(value)
            self.held[value, share] = part
        return self.held[value, share]

    def _cut(self, value: Value, axis: int) -> Value:
        """Makes a fill or a mask anew for the chunk, and slices any other value."""
        maker = self.uses.producer.get(value)
        if maker is not None and maker in self.uses.data_free and len(maker.results) == 1:
            for way in ways_to_cut(maker):
                lengths = (v.shape[n] or 1 for v, n in way.reads if isinstance(n, int))
                if way.results == (axis,) and all(n % self.part.count == 0 for n in lengths):
                    return self.apply(maker, way, [self.read(*read) for read in way.reads])[0]
        return self.b.extract_slice(self.whole(value), *self.part.place(value, axis))

    def _once(self, value: Value) -> Value:
        """Counts a term of a sum in the first chunk alone, as it is constant along the axis."""
        b, whole = self.b, self._widened(self.whole(value), value)
        if self.uses.splat(value) == 0 or isinstance(self.uses.producer.get(value), Empty):
            return whole
        is_first = b.scalar(
            "arith.cmpi", [b.index(self.part.start), b.index(0)], BOOL, predicate="eq"
        )
        zero = b.constant(0.0 if value.dtype.inexact else 0, whole.dtype)
        return b.elementwise("select_n", is_first, zero, whole)

    def _widened(self, new: Value, old: Value) -> Value:
        """Widens `new`, a term of the sum `old`. Terms may cancel, so only the total is rounded."""
        b, dtype = self.b, sum_type(new.dtype)
        if dtype == new.dtype:
            return new
        origin, b.origin = b.origin, replace(b.origin, kind="widened", label="")
        sizes, number = [extent(new, n) for n in range(len(new.shape))], self.uses.splat(old)
        if isinstance(self.uses.producer.get(old), Empty):
            new = b.empty(sizes, dtype)
        elif number is None:
            new = b.converted(new, dtype)
        elif isinstance(new.type, TensorType):
            new = b.full(sizes, number, dtype)
        else:
            new = b.constant(number, dtype)
        b.origin = origin
        return new

    def emit(self, op: Op) -> None:
        if any(handed_on(op)):
            results = self.handing_on(op, {})
        elif (way := self.ways.get(op)) is not None:
            results = self.apply(op, way, [self.read(*read) for read in way.reads])
        else:
            self.b.ops.append(clone(op, self.wholes))
            return
        for old, new in zip(op.results, results):
            self.define(old, self.shares.get(old), new)

    def apply(self, op: Op, way: Way, operands: Sequence[Value]) -> Sequence[Value]:
        """Applies `op` to `operands`, with the extent and the indices of the chunk.

        Unlike a tile's in `emit_tile`, they are whole along every other axis, so a slice or a pad
        keeps its own offsets.
        """
        types = [
            TensorType(tuple(self.part.shape(r, n)), sum_type(r.dtype) if n is SUM else r.dtype)
            for r, n in zip(op.results, way.results)
        ]
        new: Any = clone(op, {value: self.whole(value) for value in op.reads})
        if SUM in way.results and types[0].dtype != op.results[0].dtype:
            operands = list(map(self._widened, operands, data_operands(op)))
            if isinstance(op, Pad):
                new = replace(new, value=self._widened(new.value, op.value))
        before, self.b.origin = self.b.origin, op.origin
        if isinstance(op, Structured):
            inputs, outputs = operands[: len(op.inputs)], operands[len(op.inputs) :]
            new = replace(new, inputs=tuple(inputs), outputs=tuple(outputs))
            if op.reads_indices and way.loop is not None:
                starts = [as_index(start) for start in new.starts or [0] * len(op.iterators)]
                starts[way.loop] += self.part.along(op.extents[way.loop])[0]  # type: ignore[arg-type]
                new = replace(new, starts=self.b.sizes(starts))
        elif isinstance(op, Opaque):
            new = replace(new, args=tuple(operands))
        else:
            new = replace(new, **dict(zip(("source", "dest"), operands)))
            if isinstance(op, Empty | ExtractSlice | InsertSlice | ExpandShape):
                sizes = (
                    self.part.along(n)[1] if k == way.loop else n for k, n in enumerate(new.sizes)
                )
                new = replace(new, sizes=tuple(sizes))
        if op in self.adding:
            row = self.b.extract_slice(new.dest, new.offsets, new.sizes)
            new = replace(new, source=self.b.elementwise("add", row, new.source))
            types = [new.dest.type]
        results = self.b.add(new, *types).results
        self.b.origin = before
        return results

    def handing_on(self, op: Op, starts: Mapping[int, Value]) -> Sequence[Value]:
        """Adds a loop, a branch or a barrier. `starts` replaces some of a loop's initial values."""
        shares = [self.shares.get(result) for result in op.results]
        given = op.inits if isinstance(op, For | While) else () if op.regions else op.operands
        firsts = tuple(starts.get(n) or self.read(v, shares[n]) for n, v in enumerate(given))

        def region(block: Block) -> Block:
            inner = self.nested()
            counters = [Value(INDEX)] if isinstance(op, For) else []
            args = [*counters, *(Value(first.type) for first in firsts)]
            for old, new in zip(block.args, args):
                inner.define(old, self.shares.get(old), new)
            for each in block.ops:
                inner.emit(each)
            return inner.b.block(
                args, [inner.read(v, n) for v, n in zip(block.yields, wanted(block))]
            )

        def wanted(block: Block) -> Sequence[Share]:
            return [None] if isinstance(op, While) and block is op.condition else shares

        new: Any = op.with_operands(self.whole).with_regions(tuple(map(region, op.regions)))
        if not isinstance(op, Switch):
            new = replace(new, **{"inits" if op.regions else "args": firsts})
        made = new.branches[0].yields if isinstance(op, Switch) else firsts
        self.b.ops.append(new := replace(new, results=tuple(Value(value.type) for value in made)))
        return new.results


def sum_type(dtype: DType) -> DType:
    return F32 if dtype.kind == "float" and dtype.bits < 32 else dtype
