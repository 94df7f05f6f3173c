"""The workloads' mathematics written in other ways, at sizes that no tile divides.

They show whether a gain comes from the structure of a program or from one spelling of it.
"""

import itertools
import math

import jax
import jax.numpy as jnp
from jax import lax

from benchmarks.workloads import MiB, Workload, by_name, gradient, integers, normal, squared

HEADS, DEPTH = 4, 64


def prime_from(size: float) -> int:
    candidates = itertools.count(max(int(size), 2))
    return next(n for n in candidates if all(n % d for d in range(2, math.isqrt(n) + 1)))


def _heads_first(n: int) -> tuple[jax.Array, ...]:
    return tuple(normal(i, HEADS, n, DEPTH) for i in range(3))


def attention_library(scale: float) -> Workload:
    n = prime_from(4000 * scale)

    def attend(q, k, v):
        return jax.nn.dot_product_attention(q, k, v, is_causal=True)

    return Workload(attend, tuple(normal(i, 1, n, HEADS, DEPTH) for i in range(3)), 16 * MiB)


def attention_vmap(scale: float) -> Workload:
    """Written for one query of one head, with its own softmax."""
    n = prime_from(4000 * scale)

    def one_query(position, q, k, v):
        scores = jnp.where(jnp.arange(n) <= position, k @ q / math.sqrt(DEPTH), -jnp.inf)
        weights = jnp.exp(scores - scores.max())
        return weights @ v / weights.sum()

    def attend(q, k, v):
        one_head = jax.vmap(one_query, (0, 0, None, None))
        return jax.vmap(one_head, (None, 0, 0, 0))(jnp.arange(n), q, k, v)

    return Workload(attend, _heads_first(n), 16 * MiB)


def attention_soft_cap(scale: float) -> Workload:
    """Capped scores and a finite fill value, as in Gemma 2."""
    n = prime_from(4000 * scale)

    def attend(q, k, v):
        scores = 30 * jnp.tanh(q @ k.mT / (30 * math.sqrt(DEPTH)))
        visible = jnp.arange(n)[:, None] >= jnp.arange(n)
        return jax.nn.softmax(jnp.where(visible, scores, jnp.finfo(q.dtype).min)) @ v

    return Workload(attend, _heads_first(n), 16 * MiB)


def attention_bias(scale: float) -> Workload:
    """A bias that grows with distance, as in ALiBi."""
    n = prime_from(4000 * scale)

    def attend(q, k, v, slopes):
        distance = jnp.arange(n)[:, None] - jnp.arange(n)
        scores = jnp.einsum("hqd,hkd->hqk", q, k) / math.sqrt(DEPTH)
        scores -= slopes[:, None, None] * distance
        weights = jax.nn.softmax(jnp.where(distance >= 0, scores, -jnp.inf))
        return jnp.einsum("hqk,hkd->hqd", weights, v)

    return Workload(attend, (*_heads_first(n), 0.25 ** jnp.arange(1.0, HEADS + 1)), 16 * MiB)


def attention_window(scale: float) -> Workload:
    n = prime_from(4000 * scale)

    def attend(q, k, v):
        distance = jnp.arange(n)[:, None] - jnp.arange(n)
        visible = (distance >= 0) & (distance < 500)
        return jax.nn.softmax(jnp.where(visible, q @ k.mT / math.sqrt(DEPTH), -jnp.inf)) @ v

    return Workload(attend, _heads_first(n), 16 * MiB)


def _points(scale: float) -> tuple[jax.Array, ...]:
    m, n = prime_from(7000 * scale), prime_from(8000 * scale)
    return normal(0, m, 3), normal(1, n, 3), normal(2, n)


def kernel_vmap(scale: float) -> Workload:
    def kernel(a, b):
        return jnp.exp(-jnp.sum((a - b) ** 2) / 2)

    def matvec(x, y, weights):
        return jax.vmap(jax.vmap(kernel, (None, 0)), (0, None))(x, y) @ weights

    return Workload(matvec, _points(scale), 16 * MiB)


def kernel_norm(scale: float) -> Workload:
    """A Matérn 3/2 kernel."""

    def matvec(x, y, weights):
        r = math.sqrt(3) * jnp.linalg.norm(x[:, None] - y[None], axis=-1)
        return (1 + r) * jnp.exp(-r) @ weights

    return Workload(matvec, _points(scale), 16 * MiB)


def nbody_einsum(scale: float) -> Workload:
    n = prime_from(6000 * scale)

    def acceleration(x, mass):
        offset = x[None] - x[:, None]
        inverse = lax.rsqrt(jnp.einsum("ijc,ijc->ij", offset, offset) + 1e-2)
        return jnp.einsum("ij,ijc->ic", mass * inverse**3, offset)

    return Workload(acceleration, (normal(0, n, 3), jnp.abs(normal(1, n))), 16 * MiB)


def knn_cosine(scale: float) -> Workload:
    def nearest(queries, points):
        a, b = (x / jnp.linalg.norm(x, axis=1, keepdims=True) for x in (queries, points))
        return lax.top_k(jnp.einsum("qd,pd->qp", a, b), 10)

    args = normal(0, prime_from(2000 * scale), 64), normal(1, prime_from(50000 * scale), 64)
    return Workload(nearest, args, 32 * MiB)


def lm_loss_logsumexp(scale: float) -> Workload:
    """Cross-entropy with integer labels, on a batch of sequences."""
    length, vocab = prime_from(1500 * scale), prime_from(30000 * scale)

    def loss(hidden, head, labels):
        logits = jnp.einsum("btd,vd->btv", hidden, head)
        chosen = jnp.take_along_axis(logits, labels[..., None], axis=-1)[..., 0]
        return (jax.nn.logsumexp(logits, axis=-1) - chosen).mean()

    head, labels = normal(1, vocab, 192, std=0.05), integers(2, vocab, 2, length)
    return Workload(loss, (normal(0, 2, length, 192), head, labels), 32 * MiB)


def attention_library_grad(scale: float) -> Workload:
    return gradient(squared(attention_library(scale)), (0, 1, 2), 64 * MiB)


def attention_window_grad(scale: float) -> Workload:
    return gradient(squared(attention_window(scale)), (0, 1, 2), 64 * MiB)


def kernel_vmap_grad(scale: float) -> Workload:
    return gradient(squared(kernel_vmap(0.75 * scale)), (0, 1, 2), 32 * MiB)


def lm_loss_logsumexp_grad(scale: float) -> Workload:
    return gradient(lm_loss_logsumexp(scale), (0, 1), 96 * MiB)


VARIANTS = by_name(
    attention_library,
    attention_vmap,
    attention_soft_cap,
    attention_bias,
    attention_window,
    kernel_vmap,
    kernel_norm,
    nbody_einsum,
    knn_cosine,
    lm_loss_logsumexp,
    attention_library_grad,
    attention_window_grad,
    kernel_vmap_grad,
    lm_loss_logsumexp_grad,
)
