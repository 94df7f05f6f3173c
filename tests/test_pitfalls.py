"""Programs that tilers and hand-written chunking get wrong. A docstring names the fault."""

import jax
import jax.numpy as jnp
import pytest
from jax import lax

import jaxtile
from tests.support import MiB, assert_same, assert_tiled, normal, with_gradient

PITFALLS = []


def pitfall(build):
    PITFALLS.append(build)
    return build


@pitfall
def prime_sizes():
    """The last tile dropped, padded with zeros, or counted twice by a clamped slice."""

    def fun(x, y):
        s = x @ y.T
        return jnp.log(s).mean(1), (-s).max(1), (1 / s).sum(0)

    return fun, tuple(jnp.abs(a) + 0.1 for a in normal((1009, 4), (1013, 4)))


@pitfall
def argmin_ties():
    """Equal minima in different tiles: the first index wins."""

    def fun(x, y):
        d = jnp.abs(x[:, None] - y[None]).sum(-1)
        return d.argmin(1), d.argmin(0)

    return fun, tuple(jnp.round(a) for a in normal((1201, 5), (1999, 5)))


@pitfall
def broadcast_bias():
    """A size-1 axis sliced like a full one; its gradient not summed over tiles."""

    def fun(q, k, v, per_key, per_query):
        return jax.nn.softmax(q @ k.T + per_key) * per_query @ v

    return fun, normal((1031, 8), (1543, 8), (1543, 8), (1, 1543), (1031, 1))


@pitfall
def iota_offset():
    """An iota that restarts from 0 in each tile."""

    def fun(x, y):
        s = x @ y.T
        i, j = (lax.broadcasted_iota(jnp.int32, s.shape, d) for d in (0, 1))
        masked = jnp.where(j <= i + 256, s - 0.01 * (i - j), 0)
        return masked.sum(1), masked.sum(0)

    return fun, normal((1031, 8), (1543, 8))


@pitfall
def reversed_and_rolled():
    """Reverse, roll and repeat sliced as if their index were the identity."""

    def fun(x, y):
        s = x @ y.T
        return (s[:, ::-1] * jnp.roll(s, 3, 1) + jnp.repeat(s[:, 5:775], 2, 1)).sum(1)

    return fun, normal((1031, 8), (1540, 8))


@pitfall
def initial_value_once():
    """An accumulator's start value added, or reset, in every tile of a reduction."""

    def fun(x, y, v, c):
        k = jnp.tanh(x @ y.T)
        return c + k @ v, lax.reduce(k, 0.0, lax.add, (1,)) + 7

    return fun, normal((5, 2), (400009, 2), (400009, 1), (5, 1))


@pitfall
def masked_first_tiles():
    """exp(-inf - -inf) when a row's first tiles are wholly masked."""

    def fun(q, k, v):
        i = jnp.arange(len(q))
        near = (i[None] <= i[:, None]) & (i[None] > i[:, None] - 32)
        return jax.nn.softmax(jnp.where(near, q @ k.T, -jnp.inf)) @ v

    return fun, normal((2053, 8), (2053, 8), (2053, 8))


@pitfall
def per_token_cotangents():
    """Gradients that assume one scalar cotangent; label -1 wraps around."""

    def fun(h, w, labels):
        z = h @ w
        return jax.nn.logsumexp(z, 1) - jnp.take_along_axis(z, labels[:, None], 1)[:, 0]

    return fun, (*normal((515, 8), (8, 5003)), jnp.arange(515) * 9 - 1)


@pitfall
def bf16_accumulator():
    """A bfloat16 carry, rounded after every tile, drifts or stalls."""

    def fun(x, w):
        return x.T @ jnp.tanh(x @ w)

    return fun, (jnp.ones((65536, 2), jnp.bfloat16), jnp.full((2, 512), 0.5, jnp.bfloat16))


@pitfall
def distant_cloud():
    """Distances rewritten as x*x + y*y - 2*x*y cancel; x is sliced along both axes."""

    def fun(x):
        return jnp.sqrt(jnp.square(x[:, None] - x[None]).sum(-1) + 1e-12).sum(1)

    return fun, (1000 + 0.01 * normal((1009, 3))[0],)


@pitfall
def custom_derivative():
    """A custom derivative rule, or stop_gradient, lost by inlining."""

    @jax.custom_jvp
    def snap(z):
        return jnp.round(z)

    snap.defjvp(lambda primal, tangent: (snap(primal[0]), tangent[0]))

    def fun(x, y):
        s = x @ y.T
        return (snap(s) * lax.stop_gradient(s)).sum(1)

    return fun, tuple(jnp.round(4 * a) / 4 for a in normal((1031, 8), (1543, 8)))


@pitfall
def max_recomputed():
    """max's derivative tests `s == max`; recomputed in another tile shape, s has other bits."""

    def fun(x, y):
        s = x @ y.T
        return s.max(1), s.min(0)

    return fun, normal((1073, 24), (1400, 24))


@pitfall
def hidden_nan():
    """A NaN in V reaches every row, even those whose mask hides it, unless tiles are skipped."""

    def fun(q, k, v):
        i = jnp.arange(len(q))
        return jax.nn.softmax(jnp.where(i[:, None] >= i, q @ k.T, -jnp.inf)) @ v

    q, k, v = normal((2053, 8), (2053, 8), (2053, 8))
    return fun, (q, k, v.at[-1, 0].set(jnp.nan))


@pitfall
def dropout_bits():
    """Random bits that depend on the tile size, or differ when recomputed."""

    def fun(key, x, y):
        s = x @ y.T
        return (s * jax.random.bernoulli(key, 0.9, s.shape)).sum(1)

    return fun, (jax.random.key(0), *normal((1031, 8), (1543, 8)))


@pytest.mark.parametrize("build", PITFALLS)
def test_values(build):
    fun, args = build()
    assert_tiled(jaxtile.tile(fun, memory=MiB), fun, args, MiB)


@pytest.mark.parametrize("build", [build for build in PITFALLS if build is not argmin_ties])
@pytest.mark.slow
def test_gradients(build):
    fun, args = build()
    assert_tiled(with_gradient(jaxtile.tile(fun, memory=MiB)), with_gradient(fun), args, MiB)


def test_an_empty_axis_in_a_pytree_that_holds_none():
    def fun(tree):
        s = jnp.exp(tree["x"] @ tree["y"].T)
        return {"rows": s.sum(1), "columns": s.sum(0), "skip": None}

    tree = dict(zip("xy", normal((999, 4), (0, 4))), skip=None)
    assert_same(with_gradient(jaxtile.tile(fun, memory=MiB))(tree), with_gradient(fun)(tree))
