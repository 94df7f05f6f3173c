"""The ways to cut one op that has no regions, so that a chunk of it reads only that chunk."""

from __future__ import annotations

from collections.abc import Iterator
from enum import Enum, auto
from typing import NamedTuple

from jaxtile.ir.affine import loops_in
from jaxtile.ir.ops import Op, Opaque
from jaxtile.ir.payloads import Body
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import (
    CollapseShape,
    Empty,
    ExpandShape,
    ExtractSlice,
    InsertSlice,
    Pad,
    kept_axes,
)
from jaxtile.ir.types import THREEFRY_KEY, TensorType, Value, is_static
from jaxtile.tiling import geometry


class Pending(Enum):
    """A value that is not complete until the last chunk has run."""

    SUM = auto()  # each chunk has one term of it
    CARRIED = auto()  # each chunk hands it on to the next


# What a chunk has of a value: its part along this axis, all of it (None), or something pending.
Share = int | Pending | None

# These treat each index of their operand's axes alone, and keep those axes first. Threefry gives
# the same bits however the keys are batched, which other generators do not.
_ON_KEYS = {f"jax.random_{name}" for name in ("wrap", "unwrap", "split", "fold_in", "seed")}


class Way(NamedTuple):
    reads: tuple[tuple[Value, Share], ...]  # for each of `data_operands`
    results: tuple[Share, ...]
    loop: int | None = None  # that is cut: a structured op's own, or an axis of a slice's place

    def shares(self, op: Op) -> list[tuple[Value, Share]]:
        """Returns the share of each value that `op` reads or gives."""
        return [*self.reads, *zip(op.results, self.results)]


def data_operands(op: Op) -> tuple[Value, ...]:
    match op:
        case Structured():
            return op.inputs + op.outputs
        case InsertSlice():
            return op.source, op.dest
        case ExtractSlice() | Pad() | ExpandShape() | CollapseShape():
            return (op.source,)
        case Opaque():
            return op.args
    return ()


def ways_to_cut(op: Op) -> Iterator[Way]:
    values = (*data_operands(op), *op.results)
    if not op.results or not all(is_static(v.type) for v in values) or op.has_effects:
        return
    if not all(isinstance(result.type, TensorType) for result in op.results):
        return
    match op:
        case Structured():
            yield from _structured(op)
        case Empty():
            yield from (Way((), (axis,), axis) for axis in range(len(op.result.shape)))
        case ExtractSlice():
            for own, axis in _whole_axes(op, op.result, op.source):
                yield Way(((op.source, axis),), (own,), axis)
        case InsertSlice():
            for own, axis in _whole_axes(op, op.source, op.dest):
                yield Way(((op.source, own), (op.dest, axis)), (axis,), axis)
        case Pad():
            for axis, border in enumerate(zip(op.low, op.high)):
                if border == (0, 0):
                    yield Way(((op.source, axis),), (axis,))
        case ExpandShape():
            for axis, outer in _outermost(op, op.result):
                yield Way(((op.source, axis),), (outer,), outer)
        case CollapseShape():
            for axis, outer in _outermost(op, op.source):
                yield Way(((op.source, outer),), (axis,))
        case Opaque() if op.name in _ON_KEYS and any(v.dtype.name == THREEFRY_KEY for v in values):
            yield from _on_keys(op)


def _structured(op: Structured) -> Iterator[Way]:
    fixed = set(geometry.uncuttable_loops(op))
    if isinstance(op.payload, Body):  # its terms may not be free to change order
        fixed.update(op.reduced_loops)
    for indexing in op.maps:
        plain = [n for n in indexing.plain if n is not None]
        fixed.update(n for n in plain if plain.count(n) > 1)
        for result, position in zip(indexing.results, indexing.plain):
            if position is None:
                fixed.update(loops_in(result))
    for loop in (n for n in range(len(op.iterators)) if n not in fixed):
        axes = [m.plain.index(loop) if loop in m.plain else None for m in op.maps]
        results = (Pending.CARRIED if axis is None else axis for axis in axes[len(op.inputs) :])
        yield Way(tuple(zip(data_operands(op), axes)), tuple(results), loop)


def _whole_axes(
    op: ExtractSlice | InsertSlice, part: Value, whole: Value
) -> Iterator[tuple[int, int]]:
    """Yields each axis of `part` that spans all of an axis of `whole`, with that axis."""
    for own, axis in enumerate(kept_axes(op.sizes, part.shape)):
        if (op.offsets[axis], op.sizes[axis], op.strides[axis]) == (0, whole.shape[axis], 1):
            yield own, axis


def _outermost(op: ExpandShape | CollapseShape, expanded: Value) -> Iterator[tuple[int, int]]:
    """Yields each merged axis with its first long part, which alone a chunk cuts."""
    for axis, group in enumerate(op.groups):
        if long := [part for part in group if expanded.shape[part] != 1]:
            yield axis, long[0]


def _on_keys(op: Opaque) -> Iterator[Way]:
    shaped = [arg for arg in op.args if arg.shape]
    for axis, lengths in enumerate(zip(*(value.shape for value in (*shaped, op.result)))):
        if shaped and len(set(lengths)) == 1:
            yield Way(tuple((arg, axis if arg.shape else None) for arg in op.args), (axis,))
