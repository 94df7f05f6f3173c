"""argmax and top_k from the plain reductions that XLA's CPU backend runs fast."""

from __future__ import annotations

from collections.abc import Callable

import jax
import jax.numpy as jnp
from jax import Array, lax

from jaxtile.lowering.payloads.selection import sort_keys

SLOW_SEARCH = 2**14  # elements, from which two plain reductions beat one argmax
_SEARCHED_LENGTHS = range(16, 2**24)  # long enough to vectorise, with places exact in float32
_BLOCK = 64  # elements that top_k passes over at once, when their maximum cannot win


def suits_first_equal(values: Array, axis: int) -> bool:
    is_large = values.size >= SLOW_SEARCH and values.dtype == jnp.float32
    return is_large and _SEARCHED_LENGTHS.start <= values.shape[axis] < _SEARCHED_LENGTHS.stop


def first_equal(values: Array, best: Array, axis: int, search: Callable[[Array], Array]) -> Array:
    """Two plain reductions are several times faster on a CPU than one that carries an index.

    The exact `search` takes over if a row has no match, or a NaN, which `best` may have missed.
    """
    length = values.shape[axis]
    places = lax.broadcasted_iota(jnp.float32, values.shape, axis)
    first = jnp.where(values == jnp.expand_dims(best, axis), places, length).min(axis)
    dtype = jax.eval_shape(search, values).dtype
    found = (first < length).all() & ~jnp.isnan(values.sum(axis)).any()
    return lax.cond(found, lambda _: first.astype(dtype), search, values)


def top_k_of_blocks(row: Array, count: int) -> tuple[Array, Array]:
    """The best `count` lie in the `count` blocks with the best maxima. Only those are searched."""
    *batch, length = row.shape
    end = length - length % _BLOCK
    if length < 4 * _BLOCK * count:
        values, indices = lax.top_k(row, count)
        return values, indices
    blocks = row[..., :end].reshape(*batch, -1, _BLOCK)
    keys = sort_keys(blocks).max(-1)
    winners = jnp.sort(lax.top_k(_from_sort_keys(keys, row.dtype), count)[1], -1)
    searched = jnp.take_along_axis(blocks, winners[..., None], -2, mode="clip").reshape(*batch, -1)
    values, places = lax.top_k(jnp.concatenate([searched, row[..., end:]], -1), count)
    block = jnp.take_along_axis(winners, places // _BLOCK, -1, mode="clip")
    tail = places - count * _BLOCK
    return values, jnp.where(tail < 0, block * _BLOCK + places % _BLOCK, end + tail)


def _from_sort_keys(keys: Array, dtype: jnp.dtype) -> Array:
    """XLA's fast top_k takes only floats. Flipping the same bits again undoes `sort_keys`."""
    if keys.dtype == dtype:
        return keys
    return lax.bitcast_convert_type(sort_keys(lax.bitcast_convert_type(keys, dtype)), dtype)
