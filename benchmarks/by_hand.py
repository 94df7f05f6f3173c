"""The workloads as an expert would rewrite them by hand: the figures to beat.

Each function does its workload's whole job, gradients included. Unlike jaxtile, they need a tile
that divides the axis.
"""

import math

import jax
import jax.numpy as jnp
from jax import lax

from benchmarks.workloads import conv, squared_distances


class RaggedTile(ValueError):
    def __init__(self, tile: int, length: int):
        super().__init__(f"a tile of {tile} does not divide {length}")


def blocks(x, size):
    if len(x) % size:
        raise RaggedTile(size, len(x))
    return x.reshape(-1, size, *x.shape[1:])


def joined(tree):
    return jax.tree.map(lambda x: x.reshape(-1, *x.shape[2:]), tree)


def by_rows(fun, size, x):
    return joined(lax.map(fun, blocks(x, size)))


def _scores(q, k, i, j, tile):
    visible = (i * tile + jnp.arange(tile))[:, None] >= j * tile + jnp.arange(tile)
    return jnp.where(visible, q @ k.T / math.sqrt(q.shape[-1]), -jnp.inf)


def _flash(q, k, v, tile):
    """One head: online softmax over the key tiles that the mask leaves visible."""
    k, v = blocks(k, tile), blocks(v, tile)

    def row(item):
        i, q = item

        def step(j, carry):
            top, total, out = carry
            scores = _scores(q, k[j], i, j, tile)
            new_top = jnp.maximum(top, scores.max(1, keepdims=True))
            p, decay = jnp.exp(scores - new_top), jnp.exp(top - new_top)
            return new_top, total * decay + p.sum(1, keepdims=True), out * decay + p @ v[j]

        zeros = jnp.zeros((tile, 1), q.dtype)
        start = jnp.full_like(zeros, -jnp.inf), zeros, jnp.zeros_like(q)
        top, total, out = lax.fori_loop(0, i + 1, step, start)
        return out / total, top + jnp.log(total)

    return joined(lax.map(row, (jnp.arange(len(k)), blocks(q, tile))))


def attention(q, k, v, tile=512):
    return lax.map(lambda head: _flash(*head, tile)[0], (q, k, v))


def attention_grad(q, k, v, tile=512):
    def head(qkv):
        out, lse = _flash(*qkv, tile)
        delta = 2 * jnp.square(out).sum(1, keepdims=True)
        q, k, v, g, lse, delta = (blocks(x, tile) for x in (*qkv, 2 * out, lse, delta))

        def row(carry, i):
            def step(j, carry):
                dq, dk, dv = carry
                p = jnp.exp(_scores(q[i], k[j], i, j, tile) - lse[i])
                ds = p * (g[i] @ v[j].T - delta[i]) / math.sqrt(q.shape[-1])
                return dq + ds @ k[j], dk.at[j].add(q[i].T @ ds), dv.at[j].add(g[i].T @ p)

            dq, *carry = lax.fori_loop(0, i + 1, step, (jnp.zeros_like(q[0]), *carry))
            return tuple(carry), dq

        zeros = jnp.zeros_like(k.mT)
        (dk, dv), dq = lax.scan(row, (zeros, zeros), jnp.arange(len(q)))
        return jnp.square(out).sum(), joined((dq, dk.mT, dv.mT))

    values, grads = lax.map(head, (q, k, v))
    return values.sum(), grads


def lm_loss(hidden, head, labels, tile=128):
    def rows(item):
        logits = item[0] @ head
        return jax.nn.logsumexp(logits, 1) - jnp.take_along_axis(logits, item[1][:, None], 1)[:, 0]

    return lax.map(rows, (blocks(hidden, tile), blocks(labels, tile))).mean()


def lm_loss_grad(hidden, head, labels, tile=256):
    def rows(carry, item):
        h, y = item
        logits = h @ head
        lse = jax.nn.logsumexp(logits, 1, keepdims=True)
        loss = (lse - jnp.take_along_axis(logits, y[:, None], 1)).sum()
        g = (jnp.exp(logits - lse) - jax.nn.one_hot(y, head.shape[1], dtype=h.dtype)) / len(hidden)
        return (carry[0] + loss, carry[1] + h.T @ g), g @ head.T

    items = blocks(hidden, tile), blocks(labels, tile)
    (loss, d_head), d_hidden = lax.scan(rows, (0.0, jnp.zeros_like(head)), items)
    return loss / len(hidden), (joined(d_hidden), d_head)


def contrastive_grad(images, texts, tile=256):
    n = len(images)

    def normalisers(columns, x):
        logits = x @ texts.T
        return jnp.logaddexp(columns, jax.nn.logsumexp(logits, 0)), jax.nn.logsumexp(logits, 1)

    columns, rows = lax.scan(normalisers, jnp.full(n, -jnp.inf, texts.dtype), blocks(images, tile))

    def backward(d_texts, item):
        logits = item[0] @ texts.T
        g = (jnp.exp(logits - item[1][:, None]) + jnp.exp(logits - columns)) / (2 * n)
        return d_texts + item[0].T @ g, g @ texts

    d_texts, d_images = lax.scan(backward, jnp.zeros_like(texts.T), (blocks(images, tile), rows))
    loss = (rows.mean() + columns.mean()) / 2 - (images * texts).sum(1).mean()
    return loss, (joined(d_images) - texts / n, d_texts.T - images / n)


def _offsets(x, y):
    """The short coordinate axis unrolled, so that the long axis is the one vectorised."""
    return [y.T[c][None] - x[:, c, None] for c in range(x.shape[1])]


def kernel_matvec(x, y, weights):
    return (jnp.exp(-sum(d * d for d in _offsets(x, y)) / 2) * weights).sum(1)


def nbody(x, mass, tile=128):
    def rows(xi):
        offsets = _offsets(xi, x)
        pull = mass * lax.rsqrt(sum(d * d for d in offsets) + 1e-2) ** 3
        return jnp.stack([(d * pull).sum(1) for d in offsets], 1)

    return by_rows(rows, tile, x)


def knn(queries, points, tile=64):
    return by_rows(lambda q: lax.top_k(-squared_distances(q, points), 10), tile, queries)


def kmeans(points, centres, tile=1024):
    def rows(carry, x):
        member = jax.nn.one_hot(
            squared_distances(x, centres).argmin(1), len(centres), dtype=x.dtype
        )
        return (carry[0] + x.T @ member, carry[1] + member.sum(0)), None

    start = jnp.zeros_like(centres.T), jnp.zeros(len(centres), centres.dtype)
    sums, counts = lax.scan(rows, start, blocks(points, tile))[0]
    return (sums / jnp.maximum(counts, 1)).T


def sinkhorn(x, y, tile=256):
    def half(a, b, dual):
        return by_rows(lambda r: -jax.nn.logsumexp(dual - squared_distances(r, b), 1), tile, a)

    def step(carry, _):
        f = half(x, y, carry[1])
        return (f, half(y, x, f)), None

    return lax.scan(step, (jnp.zeros(len(x), x.dtype), jnp.zeros(len(y), y.dtype)), length=8)[0]


def mlp(x, up, down, tile=512):
    return by_rows(lambda r: r + jax.nn.gelu(r @ up) @ down, tile, x)


def conv_stack(image, first, second, tile=32):
    height = image.shape[1]
    if height % tile:
        raise RaggedTile(tile, height)
    padded = jnp.pad(image, ((0, 0), (2, 2), (0, 0), (0, 0)))
    sides = (0, 0), (1, 1)

    def strip(top):
        hidden = jax.nn.relu(conv(lax.dynamic_slice_in_dim(padded, top, tile + 4, 1), first, sides))
        row = top - 1 + jnp.arange(tile + 2)[:, None, None]
        return conv(jnp.where((row >= 0) & (row < height), hidden, 0), second, sides)[0]

    return joined(lax.map(strip, jnp.arange(0, height, tile)))[None]
