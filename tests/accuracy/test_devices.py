"""What devices combine is as accurate as the whole, and keeps NaNs and signed zeros."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax
from jax.sharding import PartitionSpec as P

import jaxtile
from jaxtile.frontend.jaxprs.program import equations, run_untiled
from tests.accuracy.judge import assert_accurate, in_float64
from tests.accuracy.support import consumed, moderate, spanning
from tests.support import KiB, assert_same, normal, temporaries
from tests.transform.test_partitioning import partition_of

pytestmark = pytest.mark.skipif(len(jax.devices()) < 4, reason="needs four devices")

ROWS = P(("a", "b"))


def on_devices(fun, specs, args, collective):
    """Returns the results of the program of one device, which must hold `collective`."""
    mesh, own = partition_of(fun, specs, *args)
    assert collective in {eqn.primitive.name for eqn in equations(own.jaxpr)}
    with jax.set_mesh(mesh):
        run = jax.jit(lambda *xs: own.on_each_device(lambda *s: run_untiled(own.jaxpr, *s), *xs))
        return run(*map(np.asarray, args))


def assert_same_bits(got, want):
    for a, b in zip(got, jax.tree.leaves(want), strict=True):
        a, b = (np.asarray(x).astype(float) for x in (a, b))
        np.testing.assert_array_equal(a, b)
        np.testing.assert_array_equal(np.signbit(a[a == 0]), np.signbit(b[b == 0]))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16"])
def test_sums_whose_terms_span_the_range(dtype):
    fun = consumed(lambda x, y: (x.T @ y, x.sum(0)))
    args = spanning(64, 8, axis=1, dtype=dtype, share=0.5), moderate(64, 4, dtype=dtype)
    want = jax.jit(fun)(*args), in_float64(fun, *args)
    assert_accurate(on_devices(fun, [ROWS] * 2, args, "psum"), *map(jax.tree.leaves, want))


@pytest.mark.parametrize("dtype", ["bfloat16", "float16"])
def test_narrow_terms_that_cancel_between_devices(dtype):
    """Each device's term needs more bits than the type has, and is beyond float16's range."""
    half = jnp.round(100 * moderate(1024, 4, dtype=dtype))
    args = jnp.concatenate([half, -half]).at[0].add(1), jnp.full((2048, 4), 2, dtype)
    fun = consumed(lambda x, y: (x.T @ y + y.T @ x).T)
    want = jax.jit(fun)(*args), in_float64(fun, *args)
    assert_accurate(on_devices(fun, [ROWS] * 2, args, "psum"), *map(jax.tree.leaves, want))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_a_maximum_keeps_nans_and_signed_zeros(dtype):
    x = np.full((8, 7), -0.0)
    x[[0, 3, 7], [0, 1, 2]], x[[0, 7], [3, 4]], x[:, 5] = np.nan, 0.0, -np.inf
    fun, args = lambda x: (x.max(0), (-x).min(0)), [jnp.asarray(x, dtype)]
    assert_same_bits(on_devices(fun, [ROWS], args, "pmax"), fun(*args))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16"])
def test_rows_that_are_looked_up_keep_minus_zero(dtype):
    args = jnp.full((4096, 4), -0.0, dtype).at[::3].set(2), np.arange(16) * 250
    fun = lambda table, at: (table[at], table[at] + table[at + 1])
    assert_same_bits(on_devices(fun, [ROWS, P()], args, "psum"), fun(*args))


def test_rows_that_no_update_reaches_keep_minus_zero():
    def fun(table, at, rows):
        return [table.at[at].add(rows)]

    args = jnp.full((4, 2), -0.0), np.arange(256) % 2, jnp.ones((256, 2))
    assert_same_bits(on_devices(fun, [P(), ROWS, ROWS], args, "all_gather"), fun(*args))


@pytest.mark.parametrize(
    "search", [lambda s: s.argmax(1), lambda s: lax.top_k(s, 0)], ids=["a NaN", "the top none"]
)
def test_a_search_along_a_sharded_axis(search):
    def fun(x, y):
        return jnp.tanh(x @ y.T).sum(0), search(x @ y.T)

    mesh, (x, y) = jax.sharding.Mesh(jax.devices()[:4], "d"), normal((1024, 8), (1024, 8))
    shardings = tuple(jax.NamedSharding(mesh, spec) for spec in (P(), P("d")))
    args = jax.device_put((x, y.at[600, 0].set(np.nan)), shardings)
    compiled = jax.jit(jaxtile.tile(fun, memory=256 * KiB)).lower(*args).compile()
    assert temporaries(compiled) <= 256 * KiB
    assert_same(compiled(*args), fun(*args))


def test_updates_to_zeros_stay_on_their_devices():
    fun = consumed(lambda rows, at: jnp.zeros((4, 8)).at[at].add(rows))
    args = spanning(256, 8, axis=1), np.arange(256) % 3
    want = jax.jit(fun)(*args), in_float64(fun, *args)
    assert_accurate(on_devices(fun, [ROWS] * 2, args, "psum"), *map(jax.tree.leaves, want))
