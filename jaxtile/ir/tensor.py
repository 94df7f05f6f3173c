"""Ops that make, measure, slice and reshape tensors and buffers."""

from __future__ import annotations

from dataclasses import dataclass

from jaxtile.ir.ops import Op, Size
from jaxtile.ir.types import BufferType, Value

Groups = tuple[tuple[int, ...], ...]  # for each axis of the lower rank, its axes in the higher


def _dialect(value: Value) -> str:
    return "memref" if isinstance(value.type, BufferType) else "tensor"


@dataclass(frozen=True, slots=True, eq=False)
class Empty(Op):
    """A tensor with a shape and no defined contents. `sizes` has an entry for every axis."""

    sizes: tuple[Size, ...]

    NAME = "tensor.empty"
    OPERANDS = ("sizes",)


@dataclass(frozen=True, slots=True, eq=False)
class Dim(Op):
    source: Value
    axis: Value

    OPERANDS = ("source", "axis")

    @property
    def name(self) -> str:
        return f"{_dialect(self.source)}.dim"


@dataclass(frozen=True, slots=True, eq=False)
class Cast(Op):
    """The same elements, under a type whose extents are more or less static."""

    source: Value

    OPERANDS = ("source",)

    @property
    def name(self) -> str:
        return f"{_dialect(self.source)}.cast"


@dataclass(frozen=True, slots=True, eq=False)
class Extract(Op):
    """One element, as a scalar."""

    source: Value
    indices: tuple[Value, ...]

    NAME = "tensor.extract"
    OPERANDS = ("source", "indices")


@dataclass(frozen=True, slots=True, eq=False)
class ExtractSlice(Op):
    """A slice of a tensor, or a view of a buffer. The result may leave out axes of size 1."""

    source: Value
    offsets: tuple[Size, ...]
    sizes: tuple[Size, ...]
    strides: tuple[Size, ...]

    OPERANDS = ("source", "offsets", "sizes", "strides")

    @property
    def name(self) -> str:
        return "memref.subview" if _dialect(self.source) == "memref" else "tensor.extract_slice"


@dataclass(frozen=True, slots=True, eq=False)
class InsertSlice(Op):
    """`dest` with a slice replaced by `source`, which may leave out axes of size 1.

    With no result, it is one of the writes that end the body of a `forall`.
    """

    source: Value
    dest: Value
    offsets: tuple[Size, ...]
    sizes: tuple[Size, ...]
    strides: tuple[Size, ...]

    OPERANDS = ("source", "dest", "offsets", "sizes", "strides")

    @property
    def name(self) -> str:
        return "tensor.insert_slice" if self.results else "tensor.parallel_insert_slice"


@dataclass(frozen=True, slots=True, eq=False)
class Pad(Op):
    """`source` with a border of the scalar `value`."""

    source: Value
    low: tuple[Size, ...]
    high: tuple[Size, ...]
    value: Value

    NAME = "tensor.pad"
    OPERANDS = ("source", "low", "high", "value")


@dataclass(frozen=True, slots=True, eq=False)
class ExpandShape(Op):
    source: Value
    groups: Groups
    sizes: tuple[Size, ...]

    NAME = "tensor.expand_shape"
    OPERANDS = ("source", "sizes")


@dataclass(frozen=True, slots=True, eq=False)
class CollapseShape(Op):
    source: Value
    groups: Groups

    NAME = "tensor.collapse_shape"
    OPERANDS = ("source",)


def kept_axes(sizes: tuple[Size, ...], shape: tuple[int | None, ...]) -> list[int]:
    """The axes of a slice that remain in its tensor of the given `shape`."""
    kept: list[int] = []
    for axis, size in enumerate(sizes):
        if len(kept) < len(shape) and (size != 1 or shape[len(kept)] == 1):
            kept.append(axis)
    return kept
