"""Attention's backward call makes one pass over the scores, where the result can be saved."""

import jax
import jax.numpy as jnp
import pytest

import jaxtile
from jaxtile.schedule import ForGrad, Nest
from tests.support import assert_same, assert_tiled, normal, with_gradient

BUDGET = 2**18


def by_hand(q, k, v):
    scores = q @ k.T
    e = jnp.exp(scores - jax.lax.stop_gradient(scores.max(1, keepdims=True)))
    return (e / e.sum(1, keepdims=True)) @ v


SPELLINGS = {
    "softmax": lambda q, k, v: jax.nn.softmax(q @ k.T) @ v,
    "by hand": by_hand,
    "transposed": lambda q, k, v: v.T @ jax.nn.softmax(k @ q.T, axis=0),
    "library": lambda *qkv: jax.nn.dot_product_attention(
        *(x.reshape(1, -1, 2, 4) for x in qkv), is_causal=True
    ),
}


def backward_roots(fun, *args, **options):
    """The kinds of op that the nests of the backward call compute."""
    report = jaxtile.explain(jaxtile.tile(fun, memory=BUDGET, **options), *args, grad=True)
    nests = [step for step in report.schedule[0].backward if isinstance(step, Nest)]
    return [op.partition("#")[0] for nest in nests for op in nest.ops]


@pytest.mark.parametrize("name", SPELLINGS)
@pytest.mark.medium
def test_no_sum_is_taken_over_the_scores(name):
    fun, args = SPELLINGS[name], normal((512, 8), (512, 8), (512, 8))
    assert backward_roots(fun, *args) == ["dot_general"] * 3
    assert_tiled(with_gradient(jaxtile.tile(fun, memory=BUDGET)), with_gradient(fun), args, BUDGET)


def test_a_schedule_with_no_steps_for_the_gradient_saves_the_result_too():
    args, schedule = normal((512, 8), (512, 8), (512, 8)), [ForGrad(memory=BUDGET)]
    assert backward_roots(SPELLINGS["softmax"], *args, schedule=schedule) == ["dot_general"] * 3


def test_weights_that_do_not_sum_to_one_along_the_product():
    def fun(q, k, v):
        return jax.nn.softmax(q @ k.T, axis=0) @ v

    args = normal((512, 8), (512, 8), (512, 8))
    assert_tiled(with_gradient(jaxtile.tile(fun, memory=BUDGET)), with_gradient(fun), args, BUDGET)


@pytest.mark.parametrize("name", ["softmax", "by hand"])
@pytest.mark.medium
def test_second_derivatives(name):
    def curvature(attend):
        def slope(*qkv):
            return jax.grad(lambda *qkv: jnp.sin(attend(*qkv)).sum(), (0, 1, 2))(*qkv)

        return jax.jit(lambda *qkv: jax.jvp(slope, qkv, qkv[::-1]))

    fun, args = SPELLINGS[name], normal((256, 8), (256, 8), (256, 8))
    tiled = jaxtile.tile(fun, memory=BUDGET)
    assert backward_roots(fun, *args) == ["dot_general"] * 3
    assert_same(curvature(tiled)(*args), curvature(fun)(*args))


def test_a_product_that_changes_its_sharding():
    def fun(q, k, v):
        return jnp.matmul(jax.nn.softmax(q @ k.T), v, out_sharding=jax.P(None, "x"))

    def slope(fun):
        return jax.jit(jax.grad(lambda *qkv: jnp.sin(fun(*qkv)).sum()))

    q, k, v = normal((256, 8), (256, 8), (256, 8))
    with jax.set_mesh(jax.make_mesh((4,), ("x",), (jax.sharding.AxisType.Explicit,))):
        q = jax.device_put(q, jax.P("x"))
        assert_same(slope(jaxtile.tile(fun))(q, k, v), slope(fun)(q, k, v))
