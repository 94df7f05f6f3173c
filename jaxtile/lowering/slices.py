"""Slices and pads, whose offsets may be known only at run time."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxtile.lowering.arrays import Splat, built


def is_traced(*sizes: Any) -> bool:
    return any(isinstance(size, jax.Array) for size in sizes)


def _starts(offsets: Sequence[Any]) -> list[Any]:
    return [np.int32(at) if isinstance(at, int) else jnp.asarray(at, jnp.int32) for at in offsets]


def _spans(sizes: Sequence[Any], strides: Sequence[Any]) -> list[Any]:
    return [n if step == 1 or n == 0 else (n - 1) * step + 1 for n, step in zip(sizes, strides)]


def extract(
    source: Any, offsets: Sequence[Any], sizes: Sequence[Any], strides: Sequence[Any]
) -> Any:
    if isinstance(source, Splat):
        return Splat(source.number, tuple(sizes), source.dtype)
    spans = _spans(sizes, strides)
    if is_traced(*offsets):
        source = lax.dynamic_slice(source, _starts(offsets), spans, allow_negative_indices=False)
        offsets = [0] * len(spans)
    if list(source.shape) == list(sizes):
        return source
    return lax.slice(source, offsets, [at + span for at, span in zip(offsets, spans)], strides)


def insert(source: Array, dest: Any, offsets: Sequence[Any], strides: Sequence[Any]) -> Array:
    if any(step != 1 for step in strides):
        gaps = [(0, 0, step - 1) for step in strides]
        if isinstance(dest, Splat):
            source = lax.pad(source, built(Splat(dest.number, (), dest.dtype)), gaps)
        else:
            written = lax.pad(jnp.ones(source.shape, bool), False, gaps)
            source = lax.pad(source, jnp.zeros((), source.dtype), gaps)
            between = extract(dest, offsets, source.shape, [1] * len(strides))
            source = lax.select(written, source, between)
    if isinstance(dest, Splat) and not is_traced(*offsets) and dest.number is not None:
        high = [n - at - size for n, at, size in zip(dest.shape, offsets, source.shape)]
        return pad(source, offsets, high, built(Splat(dest.number, (), dest.dtype)))
    return lax.dynamic_update_slice(
        built(dest), source, _starts(offsets), allow_negative_indices=False
    )


def pad(source: Array, low: Sequence[Any], high: Sequence[Any], value: Array) -> Array:
    return lax.pad(source, value, [(before, after, 0) for before, after in zip(low, high)])
