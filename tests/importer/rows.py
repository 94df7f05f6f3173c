"""What the rows of the table are made of."""

from typing import Any, NamedTuple

import jax
import numpy as np
from jax import lax


class Row(NamedTuple):
    fun: Any
    args: tuple
    x64: bool


def row(fun, *args, x64=False):
    return Row(fun, args, x64)


def reals(*shape, seed=0):
    return np.random.default_rng(seed).standard_normal(shape).astype(np.float32)


def fractions(*shape):
    return np.random.default_rng(2).uniform(0.1, 0.9, shape).astype(np.float32)


def ints(low, high, *shape):
    return np.random.default_rng(3).integers(low, high, shape, np.int32)


def awkward(*shape):
    """Many ties, zeros of both signs, both infinities, and two NaNs in the first row."""
    values = np.round(reals(*shape))
    values[0, [1, -2]], values[1, 2], values[2, -1] = np.nan, np.inf, -np.inf
    return values


def positive_definite(batch, size):
    roots = reals(batch, size, size)
    return roots @ roots.mT + np.eye(size, dtype=np.float32)


def mesh(kind="Auto"):
    return jax.make_mesh((1,), ("i",), (jax.sharding.AxisType[kind],), devices=jax.devices()[:1])


def bits(dtype, *shape):
    return lambda words: jax.random.bits(jax.random.wrap_key_data(words), shape, dtype)


def gather(offset_dims, collapsed, indexed, sizes, **options):
    numbers = lax.GatherDimensionNumbers(offset_dims, collapsed, indexed)
    return lambda x, indices: lax.gather(-x, indices, numbers, sizes, **options)


def scatter(name, window_dims, inserted, indexed, **options):
    numbers = lax.ScatterDimensionNumbers(window_dims, inserted, indexed)
    return lambda x, indices, updates: getattr(lax, name)(-x, indices, -updates, numbers, **options)


def conv(strides, padding, **options):
    return lambda x, kernel: lax.conv_general_dilated(-x, kernel, strides, padding, **options)


def ragged(summed, batch, axis, groups):
    numbers = lax.RaggedDotDimensionNumbers((summed, batch), [axis], groups)
    return lambda x, y, sizes: lax.ragged_dot_general(-x, -y, sizes, numbers)


def pool(combiner, start, *geometry):
    return lambda x: lax.reduce_window(-x, start, combiner, *geometry)


def tangent_of(fun):
    return lambda x, tangent: jax.jvp(fun, (x,), (tangent,))[1]


def gradient_row(fun, x):
    def gradient(x, noise):
        out, pull_back = jax.vjp(fun, x)
        return pull_back(noise[: out.size].reshape(out.shape))

    return row(gradient, x, reals(256))
