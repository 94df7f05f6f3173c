"""Loops as XLA's CPU backend needs them. It starts every op as early as it can."""

from __future__ import annotations

import math
import zlib
from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxtile.analysis.fusion import LATE_FILL
from jaxtile.lowering.arrays import Splat, built, varied, varying_axes
from jaxtile.lowering.narrow_floats import from_bits, to_bits


def fori_loop(
    count: Any, body: Callable[[Any, list[Any]], list[Any]], inits: list[Any], unroll: int | None
) -> list[Any]:
    if isinstance(count, np.int32) and count == 1 and unroll is None:
        # XLA would inline this loop, and run ragged tiles side by side with all their buffers live.
        count = lax.optimization_barrier(count)

    def body_on_bits(trip: Any, bits: list[Any]) -> list[Any]:
        return to_bits(body(trip, from_bits(bits, inits)))

    results = lax.fori_loop(np.int32(0), count, body_on_bits, to_bits(inits), unroll=unroll)
    return from_bits(results, inits)


def filled_late(
    starts: Sequence[Any], inits: list[Any], reads: Sequence[Any], label: str
) -> list[Any]:
    """`inits`, with each large fill made to wait for the last array that the loop `reads`.

    Otherwise the accumulators of every loop in the program are allocated at its very start.
    Each fill has a tag of its own, or XLA would merge those alike and keep an extra copy.
    """
    arrays = [x for x in reads if isinstance(x, jax.Array) and _is_real(x.dtype) and _bytes(x)]
    late = list(inits)
    for n, (start, init) in enumerate(zip(starts, inits)):
        if not isinstance(start, Splat) or not _is_real(start.dtype) or _bytes(start) < LATE_FILL:
            continue
        usable = [x for x in arrays if x.ndim and varying_axes(x) <= varying_axes(init)]
        # A small array, such as a table of bounds, may well be a constant.
        for array in ([x for x in usable if 16 * _bytes(x) >= _bytes(start)] or usable)[-1:]:
            tag = np.float32(zlib.crc32(f"{label} {n}".encode()) >> 8)
            corner = array[(0,) * array.ndim].astype(jnp.float32) + tag
            never = corner < corner  # which XLA does not fold
            number = built(Splat(start.number, (), start.dtype))
            number = lax.select(never, (number == 0).astype(start.dtype), number)
            late[n] = varied(lax.broadcast(number, start.shape), varying_axes(init))
    return late


def _bytes(array: Any) -> int:
    """0 for a symbolic shape."""
    size = math.prod(array.shape) * array.dtype.itemsize
    return size if isinstance(size, int) else 0


def _is_real(dtype: Any) -> bool:
    return any(jnp.issubdtype(dtype, kind) for kind in (jnp.floating, jnp.integer, jnp.bool_))
