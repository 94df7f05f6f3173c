"""Measures how far rounding alone moves each element of a program's results."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend import core

from jaxtile.compat import open_jaxpr
from jaxtile.report.untiling import with_edited_jaxpr

STEPS = (-4, -3, -2, -1, 0, 1, 2, 3, 4)
_DEGREE = 3  # of the curve that stands for the true change
_LARGEST_STEP = 2.0**-7  # bfloat16's last place. Beyond it, the true change is not that smooth.
# Of a narrower float's last place: a cast to it rounds anew, and little else moves.
_OFF_GRID = 0.27


def with_every_rounding(fun: Callable[..., Any]) -> Callable[..., Any]:
    """Makes `fun` round to each narrow float, which XLA may skip in places that tiling changes."""
    return with_edited_jaxpr(fun, _rounding)


def _rounding(param: Any) -> Any:
    """Adds rounding to a jaxpr, or to a tuple of them. Any other parameter is left as it is."""
    if type(param) is tuple:
        return tuple(map(_rounding, param))
    if not isinstance(param, core.Jaxpr | core.ClosedJaxpr):
        return param
    jaxpr, eqns = open_jaxpr(param)[0], []
    for eqn in jaxpr.eqns:
        params = {name: _rounding(value) for name, value in eqn.params.items()}
        outvars = [core.Var(var.aval) if _is_narrow(var) else var for var in eqn.outvars]
        eqns.append(eqn.replace(params=params, outvars=outvars))
        eqns += [_rounded(eqn, *pair) for pair in zip(outvars, eqn.outvars) if _is_narrow(pair[1])]
    edited = jaxpr.replace(eqns=eqns)
    return edited if jaxpr is param else param.replace(jaxpr=edited)


def _is_narrow(var: Any) -> bool:
    is_array = isinstance(var.aval, jax.core.ShapedArray)
    return is_array and var.aval.dtype in (jnp.bfloat16, jnp.float16)


def _rounded(like: core.JaxprEqn, source: Any, result: core.Var) -> core.JaxprEqn:
    return like.replace(
        primitive=jax.lax.reduce_precision_p,
        params={"exponent_bits": 8, "mantissa_bits": jnp.finfo(source.aval.dtype).nmant},
        invars=[source],
        outvars=[result],
        effects=set(),
    )


def nudged(array: Any, steps: int, eps: float) -> Any:
    """Moves `array` along a straight line, by last places of a float that has this `eps`.

    Every later rounding then comes out anew. A step of its own last place is exact, so a narrow
    array adds no noise of its own.
    """
    is_float = isinstance(array, jax.Array) and jnp.issubdtype(array.dtype, jnp.inexact)
    if not is_float or array.weak_type:
        return array
    unit = max(_OFF_GRID * min(eps, _LARGEST_STEP), float(jnp.finfo(array.dtype).eps)) / 2

    def moved(part: np.ndarray) -> np.ndarray:
        fraction, exponent = np.frexp(part.astype(float))
        has_room = np.abs(fraction) + max(STEPS) * unit < 1  # the next power of two has wider units
        return np.ldexp(fraction + has_room * np.sign(fraction) * steps * unit, exponent)

    numbers = np.asarray(array)
    if jnp.iscomplexobj(array):
        numbers = moved(numbers.real) + 1j * moved(numbers.imag)
    else:
        numbers = moved(numbers)
    return jax.device_put(np.asarray(numbers).astype(array.dtype), array.sharding)


def deviation(values: Sequence[np.ndarray]) -> np.ndarray:
    """Returns the standard deviation of each element, from its values at each of `STEPS`."""
    curves = np.linalg.svd(np.vander(STEPS, _DEGREE + 1))[0]
    rough = curves[:, _DEGREE + 1 :].T  # the directions that no smooth curve has any part in
    with np.errstate(all="ignore"):
        parts = (sum(w * (x - values[0]) for w, x in zip(weights, values)) for weights in rough)
        own = np.sqrt(sum(np.abs(part) ** 2 for part in parts) / len(rough))
    return _steadied(np.where(np.isfinite(own), own, 0), values[0] != 0)


def _steadied(own: np.ndarray, is_nonzero: np.ndarray) -> np.ndarray:
    """Raises deviations that are low by chance, since a few samples may happen to agree.

    Any element but a steady zero is given at least the median, and what its row and its column
    suggest.
    """
    if not (moves := own > 0).any():
        return own
    least = np.median(own[moves])
    if own.ndim > 1:
        squares = (own / least).reshape(-1, own.shape[-1]) ** 2
        suggested = np.outer(squares.mean(1), squares.mean(0)) / squares.mean()
        least = least * np.sqrt(np.maximum(suggested, 1)).reshape(own.shape)
    return np.where(moves | is_nonzero, np.maximum(own, least), 0)
