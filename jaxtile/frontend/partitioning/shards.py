"""Holds one device's part of a value, and changes its layout with collectives."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

from jax import lax
from jax.sharding import PartitionSpec

from jaxtile.frontend.partitioning.collectives import own_bits
from jaxtile.frontend.partitioning.graph import Layout


class Shard(NamedTuple):
    array: Any
    layout: Layout
    unsummed: tuple[str, ...] = ()  # the mesh axes along which each device has only a term
    is_own: Any = None  # in place of terms: whether this device is the one that has each element
    dtype: Any = None  # that the terms' sum is rounded to, if they are wider


@dataclass(frozen=True)
class Devices:
    sizes: dict[str, int]  # of the mesh axes. Of two on one dim, the first cuts the larger blocks.
    scatters_sums: bool

    def along(self, layout: Layout, dim: int) -> tuple[str, ...]:
        return tuple(axis for axis in self.sizes if layout.get(axis) == dim)

    def count(self, axes: Sequence[str]) -> int:
        return math.prod(self.sizes[axis] for axis in axes)

    def spec(self, layout: Layout, rank: int) -> PartitionSpec:
        return PartitionSpec(*(self.along(layout, dim) or None for dim in range(rank)))

    def shape(self, whole: Sequence[int], layout: Layout) -> tuple[int, ...]:
        return tuple(n // self.count(self.along(layout, dim)) for dim, n in enumerate(whole))

    def moved(self, shard: Shard, wanted: Layout) -> Any:
        """Returns this device's part of the same value, laid out as `wanted`."""
        array, unsummed = shard.array, shard.unsummed
        if shard.is_own is not None:
            terms = Shard(own_bits(array, shard.is_own), shard.layout, unsummed)
            return lax.bitcast_convert_type(self.moved(terms, wanted), array.dtype)
        extra, missing = {}, {}
        for dim in {*shard.layout.values(), *wanted.values()} - {None}:
            assert dim is not None
            has, wants = self.along(shard.layout, dim), self.along(wanted, dim)
            while has and wants and has[0] == wants[0]:
                has, wants = has[1:], wants[1:]
            extra[dim], missing[dim] = has, wants
        for dim, axes in missing.items():
            if self.scatters_sums and axes and not extra[dim] and set(axes) <= set(unsummed):
                array = lax.psum_scatter(array, axes, scatter_dimension=dim, tiled=True)
                missing[dim], unsummed = (), tuple(a for a in unsummed if a not in axes)
        if unsummed:
            array = lax.psum(array, unsummed)
        if shard.dtype is not None:
            array = lax.convert_element_type(array, shard.dtype)
        for dim, axes in extra.items():
            to = next((d for d in missing if missing[d] == axes and not extra[d]), None)
            if axes and to is not None:
                array, missing[to] = lax.all_to_all(array, axes, to, dim, tiled=True), ()
            elif axes:
                array = lax.all_gather(array, axes, axis=dim, tiled=True)
        for dim, axes in missing.items():
            if axes:
                length = array.shape[dim] // self.count(axes)
                start = lax.axis_index(axes) * length
                array = lax.dynamic_slice_in_dim(
                    array, start, length, dim, allow_negative_indices=False
                )
        return array
