"""Calls with a rule or a name are tiled through, and keep their rules."""

from functools import partial

import jax
import jax.numpy as jnp
import pytest
from jax import lax
from jax.experimental.xla_metadata import set_xla_metadata

import jaxtile
from jaxtile.ir.ops import Opaque
from tests.support import KiB, assert_tiled, normal

X, Y = normal((512, 4), (384, 4))
BUDGET = 256 * KiB


def kernel(x, y):
    return jnp.tanh(x @ y.T)


@jax.custom_batching.custom_vmap
def doubled_under_vmap(x, y):
    return kernel(x, y)


@doubled_under_vmap.def_vmap
def _(size, batched, x, y):
    return 2 * jax.vmap(kernel, [0 if b else None for b in batched])(x, y), True


def tripled_in_reverse(x, y, v):
    product, transposed = (lambda r, v: kernel(*r) @ v), (lambda r, t: 3 * t @ kernel(*r))
    return jax.custom_derivatives.linear_call(product, transposed, (x, y), v)


def check(fun, *args, job=lambda fun: fun):
    assert_tiled(job(jaxtile.tile(fun, memory=BUDGET)), job(fun), args, BUDGET)


def test_a_custom_vmap_keeps_its_rule():
    def fun(x, y):
        return doubled_under_vmap(x, y).sum(1)

    check(fun, X, Y)
    check(fun, jnp.stack([X, -X]), Y, job=partial(jax.vmap, in_axes=(0, None)))


@pytest.mark.slow
def test_a_custom_vmap_keeps_its_rule_in_a_gradient():
    def loss(v, x, y):
        return jnp.sin(doubled_under_vmap(x, y) @ v).sum()

    job = lambda fun: jax.vmap(jax.grad(fun), (None, 0, None))
    check(loss, Y[:, 0], jnp.stack([X, -X]), Y, job=job)


def test_a_linear_call_keeps_its_transpose():
    def loss(v, x, y):
        return jnp.sin(tripled_in_reverse(x, y, v)).sum()

    check(loss, Y[:, 0], X, Y, job=jax.value_and_grad)


def test_a_composite_is_tiled_where_that_is_needed_and_otherwise_kept():
    def fun(x, y):
        return lax.composite(kernel, "my.kernel")(x, y).max(1)

    check(fun, X, Y)
    small = jax.jit(jaxtile.tile(fun, memory=BUDGET)).lower(X[:8], Y[:8])
    assert 'stablehlo.composite "my.kernel"' in small.as_text()


def test_a_composite_that_xla_may_know_passes_through():
    ops = jaxtile.make_ir(lax.composite(kernel, "xla.kernel"))(X, Y).walk()
    assert [op.name for op in ops if isinstance(op, Opaque)] == ["jax.composite"]


def test_the_ops_of_a_call_have_its_scope_and_its_metadata():
    def fun(x, y):
        with set_xla_metadata(mark="here"):
            inside = lax.composite(kernel, "my.kernel")(x, y)
        return jnp.tanh(inside)

    origins = {op.origin.label: op.origin for op in jaxtile.make_ir(fun)(X, Y).walk()}
    assert dict(origins["tanh#0"].metadata) == {"mark": "here"}
    assert not origins["tanh#1"].metadata
    assert origins["tanh#0"].scope == "my.kernel/composite"


@pytest.mark.parametrize("search", [lax.approx_max_k, lax.approx_min_k])
def test_an_approximate_search_has_the_ties_of_the_original(search):
    check(lambda x, y: search(x @ y.T, 5), jnp.round(X), jnp.round(Y))
