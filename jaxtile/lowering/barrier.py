"""Keeps XLA from copying an op into each of its users, where it might round differently."""

from __future__ import annotations

import jax.numpy as jnp
from jax import Array, lax

from jaxtile import compat
from jaxtile.lowering.call import Hints


def in_one_buffer(array: Array, hints: Hints) -> Array:
    if compat.BARRIER_STOPS_FUSION or not hints.for_cpu:
        return lax.optimization_barrier(array)
    # Nothing is fused across a branch, even one that is always taken.
    return lax.cond(lax.optimization_barrier(True), lambda x: x, jnp.zeros_like, array)
