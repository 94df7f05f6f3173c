"""A tiled function among JAX's settings, caches and threads."""

import gc
import os
import subprocess
import sys
import weakref
from concurrent.futures import ThreadPoolExecutor

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from tests.support import assert_same, loops, normal
from tests.transform.programs import BUDGET, X, Y, attend, called, check, gradient, loss, rows, tile


def test_disable_jit_runs_the_python():
    def fun(x):
        return x if x[0, 0] > 0 else -x

    with jax.disable_jit():
        assert_same(tile(fun)(X), fun(X))
        assert_same(gradient(tile(attend))(X[:3], Y[:4]), gradient(attend)(X[:3], Y[:4]))


def test_debug_nans_finds_a_nan_and_invents_none():
    def causal(x, y):
        hidden = jnp.arange(len(y)) < jnp.arange(len(x))[:, None]
        return jax.nn.softmax(jnp.where(hidden, -jnp.inf, x @ y.T)) @ y

    with jax.debug_nans():
        assert_same(tile(causal)(X, Y), jax.jit(causal)(X, Y))
        untiled = pytest.warns(jaxtile.BudgetWarning, match="runs untiled to find a NaN")
        with untiled, pytest.raises(FloatingPointError, match=r"encountered in log"):
            tile(lambda x, y: jnp.log(x @ y.T).sum(1))(X, Y)


@pytest.mark.parametrize("dtype", ["float32", "float64"])
def test_x64(dtype):
    with jax.enable_x64():
        check(gradient, attend, *normal((256, 4), (512, 4), dtype=dtype), budget=2 * BUDGET)


def many_kinds(x, y):
    s = (x @ y.T).astype(jnp.bfloat16).astype(jnp.float32)
    labels = jnp.arange(len(x))[:, None]
    kept = jax.random.bernoulli(jax.random.key(0), 0.5, s.shape)
    picks = jnp.take_along_axis(s, labels, 1), jax.lax.top_k(s, 2), s.argmax(0)
    return jax.nn.logsumexp(jnp.where(kept, jnp.roll(s, 1, 1), 0.0), 1), picks


@pytest.mark.parametrize("x64", [False, True])
def test_strict_promotion(x64):
    strict = jax.numpy_rank_promotion("raise"), jax.numpy_dtype_promotion("strict")
    with strict[0], strict[1], jax.enable_x64(x64):
        check(called, many_kinds, jnp.round(X), jnp.round(Y), budget=2 * BUDGET)


@pytest.mark.parametrize("fun", [attend, loss])
@pytest.mark.slow
def test_no_tracer_leaks(fun):
    with jax.checking_leaks():
        assert loops(jax.jit(jax.vmap(gradient(tile(fun)))).lower(X[None], Y[None]))
        assert loops(jax.jit(lambda y: tile(lambda x: fun(x, y))(X)).lower(Y))


def test_donation():
    x = X + 0
    got = jax.jit(tile(attend), donate_argnums=0)(x, Y)
    assert x.is_deleted()
    assert_same(got, attend(X, Y))


def test_threads():
    tiled, sizes = tile(rows), [128, 256, 128, 256]
    with ThreadPoolExecutor(len(sizes)) as pool:
        results = list(pool.map(lambda n: tiled(X[:n], Y), sizes))
    assert_same(results, [rows(X[:n], Y) for n in sizes])


def test_no_argument_or_result_stays_alive():
    tiled, x = tile(rows), X + 0
    arrays = [x, tiled(x, Y), gradient(tiled)(x, Y)[0]]
    references = list(map(weakref.ref, arrays))
    del x, arrays
    gc.collect()
    assert [reference() for reference in references] == [None] * 3


def test_a_closed_over_array_goes_with_its_function():
    def use_once():
        y = Y + 0
        tile(lambda x: rows(x, y))(X)
        return weakref.ref(y)

    reference = use_once()
    gc.collect()
    gc.collect()  # JAX drops a cache entry only when its function has gone
    assert reference() is None


def test_no_plan_is_reused_when_threefry_changes():
    def fun(key):
        return jax.random.uniform(key, (256, 512)).sum(1)

    tiled, key = tile(fun), jax.random.key(0)
    assert_same(tiled(key), fun(key))
    with jax.threefry_partitionable(False):
        with pytest.warns(jaxtile.BudgetWarning, match="whole for jax.random.uniform"):
            got = tiled(key)
        assert_same(got, fun(key))


def test_no_plan_is_reused_when_the_default_precision_changes():
    tiled = tile(rows)
    assert "HIGHEST" not in jax.jit(tiled).lower(X, Y).as_text()
    with jax.default_matmul_precision("highest"):
        assert "HIGHEST" in jax.jit(tiled).lower(X, Y).as_text()


@pytest.mark.slow
def test_a_second_process_finds_the_persistent_cache(tmp_path):
    script = "from tests.transform.programs import *; gradient(tile(attend))(X, Y)"
    settings = {
        "JAX_COMPILATION_CACHE_DIR": str(tmp_path),
        "JAX_PERSISTENT_CACHE_MIN_COMPILE_TIME_SECS": "0",
        "PYTHONPATH": os.pathsep.join(sys.path),
    }
    entries = []
    for seed in "12":
        environment = os.environ | settings | {"PYTHONHASHSEED": seed}
        subprocess.run([sys.executable, "-c", script], env=environment, check=True)
        entries.append(sorted(path.name for path in tmp_path.iterdir()))
    assert any("attend" in name for name in entries[0])
    assert entries[0] == entries[1]


def test_a_long_chain_does_not_overflow_the_stack():
    def fun(x, y):
        for _ in range(sys.getrecursionlimit()):
            x = jax.lax.sin(x)
        s = x @ y.T
        for _ in range(sys.getrecursionlimit()):
            s = jax.lax.sin(s)
        return s.sum(1)

    assert loops(jax.jit(tile(fun)).lower(X, Y))
