"""Small JAX programs, from every family of primitives, whose intermediates outgrow MEMORY."""

from functools import cache

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

import jaxtile

MEMORY = 24 * 2**10
_rng = np.random.default_rng(0)
X, Y = (_rng.normal(size=(rows, 4)).astype(np.float32) for rows in (131, 150))


def distances(x, y):
    return ((x[:, None] - y[None]) ** 2).sum(-1)


def causal_attention(x, y):
    visible = jnp.arange(len(x))[:, None] >= jnp.arange(len(y))
    return jax.nn.softmax(jnp.where(visible, x @ y.T, -jnp.inf)) @ y


def cross_entropy(x, y):
    targets = jnp.arange(len(x)) * 7 % len(y)
    return -jnp.take_along_axis(jax.nn.log_softmax(x @ y.T), targets[:, None], 1).mean()


def cross_entropy_grad(x, y):
    return jax.grad(cross_entropy, (0, 1))(x, y)


def kmeans_step(x, y):
    nearest = distances(x, y).argmin(1)
    return nearest, jax.ops.segment_sum(x, nearest, len(y))


def sinkhorn(x, y):
    def step(g, _):
        f = -jax.nn.logsumexp(g[None] - distances(x, y), axis=1)
        return -jax.nn.logsumexp(f[:, None] - distances(x, y), axis=0), f.sum()

    return lax.scan(step, jnp.zeros(len(y)), length=2)


def branch_and_loop(x, y):
    kernel = lambda v: jnp.exp(-distances(x, y)) @ v
    start = lax.cond(x[0, 0] > 0, kernel, lambda v: x[:, 0], y[:, 0])
    return lax.while_loop(lambda v: jnp.abs(v).max() > 1, lambda v: v / 2, start)


def convolution_and_pool(x, y):
    image = (x @ y.T)[None, :, :, None]
    layout = "NHWC", "HWIO", "NHWC"
    kernel = y[:3].reshape(3, 2, 1, 2)
    features = lax.conv_general_dilated(image, kernel, (2, 1), "SAME", None, (1, 2), layout)
    pooled = lax.reduce_window(features, -jnp.inf, lax.max, (1, 3, 3, 1), (1, 2, 2, 1), "VALID")
    return pooled.sum(2)


def rearranged(x, y):
    table = jnp.tanh(x[:, :1] * y[:, 0])
    joined = jnp.concatenate([table[::-1, 1::2], jnp.pad(table, [(0, 0), (2, 3)])], 1)
    return joined.reshape(len(x), 10, -1).max(2).T


def unsigned_hash(x, y):
    a, b = (lax.bitcast_convert_type(side[:, 0], jnp.uint32) for side in (x, y))
    mixed = (a[:, None] * np.uint32(2654435761) ^ b >> 3) % 1009
    return mixed.max(1), mixed.sum(0), (mixed < 3).any(1)


def neighbours(x, y):
    return lax.top_k(-distances(x, y), 3)


def sorted_sums(x, y):
    return jnp.cumsum(jnp.sort(x @ y.T, 1), 1)[:, 70]


def spectrum(x, y):
    return jnp.abs(jnp.fft.rfft(x @ y.T)).mean(1)


def noise(x, y):
    key = jax.random.wrap_key_data(lax.bitcast_convert_type(x[0, :2], jnp.uint32))
    return jax.random.normal(key, (len(x), len(y))) @ y


# MLIR can run these, because it has a counterpart for each of their primitives.
RUNNABLE = [
    causal_attention,
    cross_entropy,
    cross_entropy_grad,
    kmeans_step,
    sinkhorn,
    branch_and_loop,
    convolution_and_pool,
    rearranged,
    unsigned_hash,
]
TRACED = [*RUNNABLE, neighbours, sorted_sums, spectrum, noise]


def assert_same_as_jax(results, program):
    for found, wanted in zip(results, jax.tree.leaves(jax.jit(program)(X, Y)), strict=True):
        assert found.dtype == wanted.dtype
        if jnp.issubdtype(wanted.dtype, jnp.floating):  # sums are reassociated
            np.testing.assert_allclose(found, wanted, rtol=0, atol=1e-5 * np.abs(wanted).max())
        else:
            np.testing.assert_array_equal(found, wanted)


@cache
def explained(program):
    return jaxtile.explain(jaxtile.tile(program, memory=MEMORY), X, Y)
