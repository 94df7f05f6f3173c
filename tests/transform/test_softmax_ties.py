"""Where scores nearly tie, a softmax's weights hang on last bits. They still add up to one."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import ForGrad
from tests.nudging import nudged
from tests.support import KiB, assert_same, loops, normal, temporaries

BUDGET = 48 * KiB
OFFSETS, Q, K = normal((256, 1), (256, 3), (300, 3))
K = jnp.concatenate([K[:150], K[:150] * (1 + 2e-7)])  # so every row has a near tie

SCORES = {
    "product": lambda q, k, t: q @ k.T * t,
    "scaled_queries": lambda q, k, t: q * t @ k.T,
    "distances": lambda q, k, t: -((q[:, None] - k) ** 2).sum(-1) * t,
}
CALLS = {
    "two_calls": lambda f, tile: summed_gradient(tile(f)),
    "a_scalar_loss": lambda f, tile: jax.grad(tile(lambda *args: f(*args).sum())),
    "around": lambda f, tile: tile(summed_gradient(f)),
}


def summed_gradient(fun):
    return jax.grad(lambda *args: fun(*args).sum())


def run_nudged(fun, *args):
    with nudged():
        lowered = jax.jit(fun).lower(*args)
    assert loops(lowered)
    return lowered.compile()(*args)


def soft_maximum(scores):
    """Its slope along each row's offset is the sum of that row's weights."""
    return lambda offsets, q, k, t: jax.nn.logsumexp(scores(q, k, t) + offsets, 1)


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.parametrize(
    "scores", ["product", *(pytest.param(s, marks=pytest.mark.slow) for s in list(SCORES)[1:])]
)
def test_the_weights_of_a_row_add_up_to_one(scores, call):
    fun = CALLS[call](soft_maximum(SCORES[scores]), jaxtile.tile(memory=BUDGET))
    assert_same(run_nudged(fun, OFFSETS, Q, K, jnp.float32(1e6)), jnp.ones_like(OFFSETS))


def weight_of_each_key(v, q, k):
    return jax.nn.softmax(q @ k.T * 1e6) @ v


@pytest.mark.parametrize("call", CALLS)
@pytest.mark.medium
def test_rows_that_are_too_long_for_a_tile(call):
    """Two keys that nearly tie share a row's weight in any way, but never get more or less."""
    q, k = Q[:32], jnp.concatenate([K[:150], *normal((8000, 3), seed=1)]) / 4
    k = jnp.concatenate([k, k * (1 + 2e-7)])
    v = jnp.ones((len(k), 1))
    fun = CALLS[call](weight_of_each_key, jaxtile.tile(memory=BUDGET * 3))
    got, want = run_nudged(fun, v, q, k), summed_gradient(weight_of_each_key)(v, q, k)
    assert_same(got.reshape(2, -1).sum(0), want.reshape(2, -1).sum(0))


def transport_cost(x, y):
    """Sinkhorn's iterations bring scores to a tie, by cancelling large terms."""
    cost, g = ((x[:, None] - y) ** 2).sum(-1), jnp.zeros(len(y))
    for _ in range(2):
        f = -1e-6 * jax.nn.logsumexp((g - cost) / 1e-6, 1)
        g = -1e-6 * jax.nn.logsumexp((f[:, None] - cost) / 1e-6, 0)
    return f.sum() + g.sum()


@pytest.mark.medium
def test_a_loss_whose_softmaxes_follow_one_another():
    args, budget = normal((512, 3), (512, 3)), 256 * KiB
    gradient = jax.grad(jaxtile.tile(transport_cost, memory=budget))
    assert_same(run_nudged(gradient, *args), jax.grad(transport_cost)(*args))
    assert temporaries(jax.jit(gradient).lower(*args).compile()) <= budget


@pytest.mark.medium
def test_the_greatest_weight_is_exact_at_a_temperature_that_cannot_be_seen():
    def attend(v, q, k):
        return jax.nn.softmax(q @ k.T) @ v

    k = jnp.concatenate([jnp.eye(3), K[:297] / 100])
    q = 2e4 * (jnp.eye(3)[np.arange(256) % 3] + Q / 100)
    args = jnp.ones((len(k), 1)), q.at[:, 1].set(q[:, 0] - 12), k  # so few totals are exactly 1
    got = run_nudged(summed_gradient(jaxtile.tile(attend, memory=BUDGET)), *args)
    assert_same(got, summed_gradient(attend)(*args))


def test_a_schedule_that_asks_to_renormalize_is_right_at_a_large_scale():
    fun, args = soft_maximum(SCORES["product"]), (OFFSETS, Q, K, jnp.float32(1e6))
    tiled = jaxtile.tile(fun, memory=BUDGET, schedule=[ForGrad(memory=BUDGET, renormalizes=True)])
    (planned,) = jaxtile.explain(tiled, *args, grad=True, argnums=0).schedule
    assert planned.forward
    assert_same(run_nudged(summed_gradient(tiled), *args), jnp.ones_like(OFFSETS))
