"""The workloads that `lax.map(batch_size=...)` can express, which is JAX's own way to chunk.

Each function replaces its workload's `fun`, so JAX differentiates the loop.
"""

import math

import jax
import jax.numpy as jnp
from jax import lax


def map_rows(fun, rows, batch_size):
    # Without the checkpoint, a gradient would store every batch's intermediates.
    return lax.map(jax.checkpoint(fun), rows, batch_size=batch_size)


def _distances(row, points):
    return jnp.square(row).sum() - 2 * points @ row + jnp.square(points).sum(1)


def attention(q, k, v):
    positions = jnp.arange(q.shape[1])

    def head(qkv):
        q, k, v = qkv

        def row(item):
            position, query = item
            scores = jnp.where(positions <= position, query @ k.T / math.sqrt(len(query)), -jnp.inf)
            return jax.nn.softmax(scores) @ v

        return map_rows(row, (positions, q), 256)

    return lax.map(head, (q, k, v))


def attention_grad(q, k, v):
    return jnp.square(attention(q, k, v)).sum()


def lm_loss(hidden, head, labels):
    def row(item):
        state, label = item
        return -jax.nn.log_softmax(state @ head)[label]

    return map_rows(row, (hidden, labels), 128).mean()


lm_loss_grad = lm_loss


def contrastive_grad(images, texts):
    def normalisers(a, b):
        return map_rows(lambda row: jax.nn.logsumexp(row @ b.T), a, 256)

    both = normalisers(images, texts) + normalisers(texts, images)
    return (both / 2 - (images * texts).sum(1)).mean()


def kernel_matvec(x, y, weights):
    return map_rows(lambda row: jnp.exp(-jnp.square(row - y).sum(-1) / 2) @ weights, x, 128)


def nbody(x, mass):
    def row(position):
        offset = x - position
        inverse = lax.rsqrt(jnp.square(offset).sum(-1, keepdims=True) + 1e-2)
        return (mass[:, None] * offset * inverse**3).sum(0)

    return map_rows(row, x, 128)


def knn(queries, points):
    return map_rows(lambda query: lax.top_k(-_distances(query, points), 10), queries, 64)


def sinkhorn(x, y):
    def half(a, b, dual):
        return map_rows(lambda row: -jax.nn.logsumexp(dual - _distances(row, b)), a, 256)

    def step(carry, _):
        f = half(x, y, carry[1])
        return (f, half(y, x, f)), None

    return lax.scan(step, (jnp.zeros(len(x), x.dtype), jnp.zeros(len(y), y.dtype)), length=8)[0]


def mlp(x, up, down):
    return map_rows(lambda row: row + jax.nn.gelu(row @ up) @ down, x, 512)
