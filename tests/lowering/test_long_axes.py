"""Axes that int32 cannot count. Each test reads a few tiles from far along one."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.extend.random import threefry2x32_p

import jaxtile
from jaxtile.schedule import Tile
from tests.support import MiB, loops

LONG, COUNT = 5 * 10**9, 64


def in_tiles(fun, *args):
    """`fun(*args)`, with 16 elements of everything that it makes at a time."""

    def negated(*args):
        return ~fun(*args)

    schedule = [Tile("not#0", [16], fuse=True)]
    compiled = jax.jit(jaxtile.tile(negated, schedule=schedule)).lower(*args).compile()
    assert compiled.memory_analysis().temp_size_in_bytes < MiB
    return ~np.asarray(compiled(*args))


@pytest.mark.parametrize("start", [2**31 - 24, 2**32 - 24, LONG - COUNT])
def test_counting(start):
    want = np.arange(start, start + COUNT)
    with jax.enable_x64(True):
        static = in_tiles(lambda: jnp.arange(LONG)[start : start + COUNT])
        dynamic = in_tiles(lambda i: lax.dynamic_slice(jnp.arange(LONG), [i], [COUNT]), start)
    assert (static == want).all() and (dynamic == want).all()


def test_short_axes_of_a_long_one():
    with jax.enable_x64(True):
        got = in_tiles(lambda i: jnp.arange(2**32).reshape(2**16, -1)[i][:COUNT], np.int32(60_000))
    assert (got == 60_000 * 2**16 + np.arange(COUNT)).all()


def test_the_edge_of_a_pad():
    def fun(i):
        return lax.dynamic_slice(jnp.pad(jnp.arange(LONG), (3, 99)), [i], [COUNT])

    with jax.enable_x64(True):
        for start in 0, LONG - 2**32 - 20, LONG - 20:
            want = np.arange(start, start + COUNT) - 3
            assert (in_tiles(fun, start) == want * (want >= 0) * (want < LONG)).all()


def test_random_bits_without_x64():
    start, key = 2**32 - 24, jax.random.key(7)
    got = in_tiles(
        lambda key: lax.slice(jax.random.bits(key, (LONG,)), [start], [start + COUNT]), key
    )
    places = np.arange(start, start + COUNT)
    words = (jnp.full(COUNT, word) for word in jax.random.key_data(key))
    first, second = threefry2x32_p.bind(*words, *np.uint32([places >> 32, places % 2**32]))
    assert (got == first ^ second).all()


def test_a_loop_over_all_of_one():
    def fun():
        return (lax.iota(jnp.uint32, 2**31 + 2**20 + 5) >> 20).max()

    lowered = jax.jit(jaxtile.tile(fun, memory=4 * MiB)).lower()
    assert loops(lowered) and lowered.compile().memory_analysis().temp_size_in_bytes <= 4 * MiB
    assert lowered.compile()() == 2**11 + 1


def test_short_axes_keep_narrow_indices():
    tiled = jaxtile.tile(lambda x: jnp.tanh(x[:, None] * x).sum(1), memory=64 * MiB)
    lowered = jax.jit(tiled).lower(jax.ShapeDtypeStruct((2**17,), jnp.float32))
    assert loops(lowered) and "tensor<i64>" not in lowered.as_text()
