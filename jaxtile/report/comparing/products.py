"""Finds how coarsely the device rounds the operands of a float32 product.

By default a GPU rounds them to TensorFloat-32, and a TPU to bfloat16. That varies with the card,
the product's precision and the driver's settings, so one product is run to see.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend import core

_PRODUCTS = {"dot_general", "ragged_dot_general", "conv_general_dilated"}
_SIDE = 512  # a much smaller product may not go to the matrix units


def precisions_in(eqns: Iterable[core.JaxprEqn]) -> set[Any]:
    """Returns the precisions of the products that have an operand of 32-bit floats."""
    return {
        eqn.params["precision"]
        for eqn in eqns
        if eqn.primitive.name in _PRODUCTS
        and any(getattr(x.aval, "dtype", 0) in (jnp.float32, jnp.complex64) for x in eqn.invars)
    }


def operand_eps(precision: Any) -> float:
    """Returns the epsilon to which such a product rounds its operands, or 0 if it keeps them."""

    def through_identity(x: jax.Array, identity: jax.Array) -> list[jax.Array]:
        pairs = (x, identity), (identity, x)
        return [
            jnp.matmul(a, b, precision=precision, preferred_element_type=x.dtype) for a, b in pairs
        ]

    x = np.random.default_rng(0).uniform(1, 2, (_SIDE, _SIDE)).astype(np.float32)
    results = jax.jit(through_identity)(x, np.eye(_SIDE, dtype=np.float32))
    error = max(np.abs(np.asarray(result) - x).max() for result in results)
    return 2.0 ** round(math.log2(2 * error)) if error else 0.0
