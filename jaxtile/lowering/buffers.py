"""Reads and writes the IR's buffers, each of which is a `jax.Ref` or a view of one."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import jax
import jax.numpy as jnp

from jaxtile.lowering import slices


@dataclass(frozen=True, slots=True)
class Subview:
    """A slice of `ref`. Of the axes of `ref`, it shows those in `axes`; the others have size 1."""

    ref: Any
    offsets: Sequence[Any]
    sizes: Sequence[Any]
    strides: Sequence[Any]
    axes: Sequence[int]

    @property
    def shape(self) -> tuple[Any, ...]:
        return tuple(self.sizes[axis] for axis in self.axes)

    @property
    def hull(self) -> tuple[Any, ...]:
        """The index into `ref` that reaches every element of the view, and those between them."""
        return tuple(map(jax.ds, self.offsets, slices.spans(self.sizes, self.strides)))


def subview(
    buffer: Any,
    offsets: Sequence[Any],
    sizes: Sequence[Any],
    strides: Sequence[Any],
    kept: Sequence[int],
) -> Subview:
    rank = len(buffer.shape)
    if not isinstance(buffer, Subview):
        buffer = Subview(buffer, [0] * rank, buffer.shape, [1] * rank, range(rank))
    starts, lengths, steps = list(buffer.offsets), list(buffer.sizes), list(buffer.strides)
    for axis, offset, size, stride in zip(buffer.axes, offsets, sizes, strides):
        starts[axis] = starts[axis] + offset * steps[axis]
        lengths[axis], steps[axis] = size, steps[axis] * stride
    return Subview(buffer.ref, starts, lengths, steps, [buffer.axes[n] for n in kept])


def read(buffer: Any) -> Any:
    if not isinstance(buffer, Subview):
        return buffer[...]
    if 0 in buffer.sizes:  # JAX refuses an empty slice that starts at the end
        return jnp.zeros(buffer.shape, buffer.ref.dtype)
    corner = [0] * len(buffer.sizes)
    part = slices.extract(buffer.ref[buffer.hull], corner, buffer.sizes, buffer.strides)
    return part.reshape(buffer.shape)


def write(buffer: Any, array: Any) -> None:
    if not isinstance(buffer, Subview):
        buffer[...] = array
        return
    array = array.reshape(buffer.sizes)
    if any(stride != 1 for stride in buffer.strides):
        array = slices.insert(array, buffer.ref[buffer.hull], [0] * array.ndim, buffer.strides)
    buffer.ref[buffer.hull] = array
