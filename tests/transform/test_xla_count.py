"""Near the budget, XLA's own count has the last word."""

import warnings

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.backends.cpu.library_scratch import library_scratch
from jaxtile.memory import estimate
from jaxtile.transform.compilation import budget, xla_count
from tests.support import KiB, MiB, assert_same, assert_tiled, loops, normal, temporaries


def similarity(x, y):
    return jax.nn.softmax(jnp.tanh(x @ y.T)) @ y


def test_tiles_shrink_when_the_estimate_was_too_low(counts, monkeypatch):
    def symmetrized(x):
        square = jnp.outer(x, jnp.sin(x))
        square += square.T  # XLA makes a copy for each transpose
        return (square + square.T).sum()

    monkeypatch.setattr(estimate, "_MARGIN", 0.6)
    tiled = jaxtile.tile(symmetrized, memory=24 * KiB)
    assert_tiled(tiled, symmetrized, normal((64,)), 24 * KiB)
    assert counts[0] > 24 * KiB >= counts[-1]


def test_a_count_that_stays_over_is_reported_with_a_line(monkeypatch):
    monkeypatch.setattr(xla_count, "counted", lambda *_: 1 * MiB)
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


def test_the_count_includes_a_product_inside_a_library_call(counts):
    def attention(x, y):
        return jax.nn.softmax(x @ y.T) @ y

    shape = jax.ShapeDtypeStruct((4096, 16), jnp.float32)  # the scores take 64 MiB
    assert temporaries(jax.jit(attention).lower(shape, shape).compile()) < MiB
    untiled = jaxtile.tile(attention, memory=32 * MiB, schedule=[], strict=True)
    with pytest.raises(jaxtile.BudgetError):
        jax.jit(untiled).lower(shape, shape)
    assert 64 * MiB <= counts[0] < 66 * MiB


def test_a_library_holds_each_product_until_its_last_use():
    hlo = """
%fused (a: f32[8,2]) -> f32[8] {
  %a = f32[8,2]{1,0} parameter(0)
  %first = f32[8,8]{1,0} dot(%a, %a), lhs_contracting_dims={1}, rhs_contracting_dims={1}
  %streamed = f32[8,8]{1,0} exponential(%first)
  %thin = f32[8,2]{1,0} dot(%streamed, %a), lhs_contracting_dims={1}, rhs_contracting_dims={0}
  %second = f32[8,8]{1,0} dot(%thin, %a), lhs_contracting_dims={1}, rhs_contracting_dims={1}
  %both = f32[8,8]{1,0} multiply(%second, OTHER)
  ROOT %sums = f32[8]{0} reduce(%both, %zero), dimensions={1}, to_apply=%add
}

ENTRY %main (x: f32[8,2]) -> f32[8] {
  ROOT %call = f32[8]{0} fusion(%x), kind=kCustom, calls=%fused
}
"""
    assert library_scratch(hlo.replace("OTHER", "%second")) == 4 * (64 + 16)
    assert library_scratch(hlo.replace("OTHER", "%streamed")) == 4 * (64 + 16 + 64)
    assert library_scratch(hlo.replace("kCustom", "kLoop")) == 0


@pytest.mark.parametrize(("share", "is_counted"), [(0.9, True), (0.5, False)])
def test_a_long_program_is_counted_only_near_its_budget(share, is_counted, counts, monkeypatch):
    monkeypatch.setattr(budget, "_MOST_OPS", 0)
    args = normal((300, 4), (400, 4))
    found = jaxtile.explain(jaxtile.tile(similarity, memory=64 * KiB), *args)
    tiled = jaxtile.tile(similarity, memory=int(found.peak_bytes / share), schedule=found.schedule)
    assert loops(jax.jit(tiled).lower(*args))
    assert bool(counts) == is_counted


def test_the_program_that_is_counted_is_the_one_emitted():
    """Its loops carry masks that nothing reads in the end."""

    def fun(x, y):
        d = jnp.square(x[:, None] - y).sum(-1)
        wins = (d >= -(-d).max(keepdims=True)).reshape(100, 64).sum(1)
        return wins, jax.lax.top_k(jnp.where((d == 0) | jnp.isnan(d), 0, d), 5)[1]

    args = normal((64, 3), (100, 3))
    with warnings.catch_warnings(record=True) as caught:
        warnings.simplefilter("always", jaxtile.BudgetWarning)
        lowered = jax.jit(jaxtile.tile(fun, memory=24 * KiB)).lower(*args)
    warned = any(warning.category is jaxtile.BudgetWarning for warning in caught)
    assert loops(lowered) and (warned or temporaries(lowered.compile()) <= 24 * KiB)
