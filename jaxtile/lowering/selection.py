"""argmax, argmin and top_k of a tile, merged with the best so far. Ties go to the lowest index."""

from __future__ import annotations

import math
from collections.abc import Callable
from functools import partial

import jax
import jax.numpy as jnp
from jax import Array, lax

from jaxtile.analysis.fusion import SLOW_SEARCH
from jaxtile.ir.payloads import ArgReduce, identity_of
from jaxtile.lowering.arrays import built, jax_dtype
from jaxtile.lowering.call import Call, Hints

_BLOCK = 64  # elements that top_k passes over at once, when their maximum cannot win


def arg_reduce(call: Call, payload: ArgReduce) -> list[Array]:
    reduced = sorted(call.op.reduced_loops, key=lambda n: -payload.strides[n])
    loops = list(call.loops(0))
    if len(reduced) > 1:
        loops = [n for n in loops if n not in reduced] + reduced
    axis, lengths = loops.index(reduced[0]), [call.extents[n] for n in reduced]
    values = lax.collapse(call.input(0, loops), axis, axis + len(reduced))
    index_type = jax_dtype(call.op.outputs[1].dtype)
    find, extreme = (lax.argmax, jnp.max) if payload.combiner == "max" else (lax.argmin, jnp.min)
    search = partial(find, axis=axis, index_dtype=index_type)
    is_slow = call.hints == Hints(for_cpu=True) and values.size >= SLOW_SEARCH
    if is_slow and values.dtype == jnp.float32 and 16 <= values.shape[axis] < 2**24:
        flat = _first_equal(values, extreme(values, axis), axis, search)
    else:
        flat = search(values)
    places = jnp.expand_dims(flat, axis)
    best = jnp.take_along_axis(values, places, axis, mode="clip").squeeze(axis)
    index = jnp.zeros_like(flat)
    for k, n in enumerate(reduced):
        place = flat // math.prod(lengths[k + 1 :]) % lengths[k] if len(reduced) > 1 else flat
        index += (place + jnp.asarray(call.starts[n], index_type)) * payload.strides[n]
    rest = [n for n in loops if n not in reduced]
    best, index = call.result(best, rest), call.result(index, rest, 1)
    if call.starts_from(identity_of("min", call.op.outputs[1].dtype), 1):
        return [best, index]
    old, old_index = map(built, call.dests)
    is_nan, was_nan = best != best, old != old
    better = (best > old if payload.combiner == "max" else best < old) | (is_nan & ~was_nan)
    wins = better | (((best == old) | (is_nan & was_nan)) & (index < old_index))
    return [lax.select(wins, best, old), lax.select(wins, index, old_index)]


def _first_equal(values: Array, best: Array, axis: int, search: Callable[[Array], Array]) -> Array:
    """Two plain reductions are several times faster on a CPU than one that carries an index.

    The exact `search` takes over if a row has no match, or a NaN, which `best` may have missed.
    """
    length = values.shape[axis]
    places = lax.broadcasted_iota(jnp.float32, values.shape, axis)
    first = jnp.where(values == jnp.expand_dims(best, axis), places, length).min(axis)
    dtype = jax.eval_shape(search, values).dtype
    found = (first < length).all() & ~jnp.isnan(values.sum(axis)).any()
    return lax.cond(found, lambda _: first.astype(dtype), search, values)


def top_k(call: Call) -> list[Array]:
    *batch, rank, candidate = range(len(call.extents))
    count = call.extents[rank]
    row = call.input(0, [*batch, candidate])
    values, indices = _top_k_of_blocks(row, min(count, row.shape[-1]))
    indices += jnp.asarray(call.starts[candidate], indices.dtype)
    if not call.starts_from(-1, 1) or row.shape[-1] < count:
        order = [*batch, rank]
        old = [
            lax.transpose(built(dest), [indexing.used_loops.index(n) for n in order])
            for dest, indexing in zip(call.dests, call.op.output_maps)
        ]
        values, indices = (jnp.concatenate(pair, -1) for pair in zip(old, (values, indices)))
        ranked = lax.sort((indices < 0, ~_sort_keys(values), indices, values), num_keys=3)
        values, indices = ranked[3][..., :count], ranked[2][..., :count]
    return [call.result(array, [*batch, rank], n) for n, array in enumerate((values, indices))]


def _sort_keys(values: Array) -> Array:
    """Integers in the total order that top_k uses: -NaN < -inf < -0.0 < 0.0 < inf < NaN."""
    if not jnp.issubdtype(values.dtype, jnp.floating):
        return values
    bits = lax.bitcast_convert_type(values, jnp.dtype(f"int{8 * values.dtype.itemsize}"))
    return bits ^ ((bits >> (8 * values.dtype.itemsize - 1)) & jnp.iinfo(bits.dtype).max)


def _top_k_of_blocks(row: Array, count: int) -> tuple[Array, Array]:
    """The best `count` lie in the `count` blocks with the best maxima. Only those are searched."""
    *batch, length = row.shape
    end = length - length % _BLOCK
    if length < 4 * _BLOCK * count:
        values, indices = lax.top_k(row, count)
        return values, indices
    blocks = row[..., :end].reshape(*batch, -1, _BLOCK)
    keys = _sort_keys(blocks).max(-1)
    winners = jnp.sort(lax.top_k(_from_sort_keys(keys, row.dtype), count)[1], -1)
    searched = jnp.take_along_axis(blocks, winners[..., None], -2, mode="clip").reshape(*batch, -1)
    values, places = lax.top_k(jnp.concatenate([searched, row[..., end:]], -1), count)
    block = jnp.take_along_axis(winners, places // _BLOCK, -1, mode="clip")
    tail = places - count * _BLOCK
    return values, jnp.where(tail < 0, block * _BLOCK + places % _BLOCK, end + tail)


def _from_sort_keys(keys: Array, dtype: jnp.dtype) -> Array:
    """XLA's fast top_k takes only floats. Flipping the same bits again undoes `_sort_keys`."""
    if keys.dtype == dtype:
        return keys
    return lax.bitcast_convert_type(_sort_keys(lax.bitcast_convert_type(keys, dtype)), dtype)
