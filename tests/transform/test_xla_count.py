"""Near the budget, XLA's own count has the last word."""

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.analysis import memory
from jaxtile.transform import xla_count
from tests.support import KiB, MiB, assert_same, assert_tiled, loops, normal, temporaries


def similarity(x, y):
    return jax.nn.softmax(jnp.tanh(x @ y.T)) @ y


@pytest.fixture
def counts(monkeypatch):
    """Each count that XLA has been asked for."""
    found, counted = [], xla_count.counted

    def recorded(*args):
        run, count = counted(*args)
        found.append(count)
        return run, count

    monkeypatch.setattr(xla_count, "counted", recorded)
    return found


def test_tiles_shrink_when_the_estimate_was_too_low(counts, monkeypatch):
    def symmetrized(x):
        square = jnp.outer(x, jnp.sin(x))
        square += square.T  # XLA makes a copy for each transpose
        return (square + square.T).sum()

    monkeypatch.setattr(memory, "_MARGIN", 0.6)
    tiled = jaxtile.tile(symmetrized, memory=24 * KiB)
    assert_tiled(tiled, symmetrized, normal((64,)), 24 * KiB)
    assert counts[0] > 24 * KiB >= counts[-1]


def test_a_count_that_stays_over_is_reported_with_a_line(monkeypatch):
    monkeypatch.setattr(xla_count, "counted", lambda run, *_: (run, 1 * MiB))
    args = normal((300, 4), (400, 4))
    with pytest.warns(jaxtile.BudgetWarning, match=r"(?s)1.0 MiB .* XLA's count.*test_xla_count"):
        result = jaxtile.tile(similarity, memory=64 * KiB)(*args)
    assert_same(result, similarity(*args))
    with pytest.raises(jaxtile.BudgetError, match="XLA's count"):
        jaxtile.tile(similarity, memory=64 * KiB, strict=True)(*args)


@pytest.mark.parametrize("budget", [None, "1GiB"])
def test_nothing_more_is_compiled_when_there_is_room(counts, budget):
    shape = jax.ShapeDtypeStruct((16384, 16), jnp.float32)
    lowered = jax.jit(jaxtile.tile(similarity, memory=budget)).lower(shape, shape)
    assert loops(lowered)
    assert not counts


def test_the_calls_of_a_gradient_do_not_overlap():
    def picks(x, y, places):
        return jnp.take_along_axis(x @ y.T, places, 0)

    def both_ways(fun, x, y, cotangent):
        value, pull_back = jax.vjp(lambda x, y: fun(x, y, jnp.arange(89)[None] % 61), x, y)
        return value, pull_back(cotangent)

    args = normal((61, 5), (89, 5), (1, 89))  # each call has one value of 21 KiB
    tiled = jaxtile.tile(picks, memory=32 * KiB)
    compiled = jax.jit(lambda *args: both_ways(tiled, *args)).lower(*args).compile()
    assert temporaries(compiled) <= 32 * KiB
    assert_same(compiled(*args), both_ways(picks, *args))
