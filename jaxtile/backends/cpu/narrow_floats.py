"""Moves 16-bit floats as their bits.

XLA's CPU backend widens a whole array of them to take one slice, and again to update one.
"""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax.numpy as jnp
from jax import lax

from jaxtile.lowering.arrays import Splat, built


def is_narrow(array: Any) -> bool:
    return getattr(array, "dtype", None) in (jnp.bfloat16, jnp.float16)


def to_bits(arrays: Sequence[Any]) -> list[Any]:
    return [lax.bitcast_convert_type(built(x), jnp.uint16) if is_narrow(x) else x for x in arrays]


def from_bits(arrays: Sequence[Any], models: Sequence[Any]) -> list[Any]:
    pairs = zip(arrays, models)
    return [lax.bitcast_convert_type(x, like.dtype) if is_narrow(like) else x for x, like in pairs]


def on_bits(move: Callable[..., Any], *arrays: Any) -> Any:
    """`move(*arrays)`, for a function that only moves elements."""
    if isinstance(arrays[-1], Splat):
        return move(*arrays)
    return from_bits([move(*to_bits(arrays))], arrays)[0]
