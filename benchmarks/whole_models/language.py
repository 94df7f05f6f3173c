"""A Llama with SmolLM2-135M's shapes: grouped queries, rotary positions, SwiGLU and a tied head."""

import functools

import jax
import jax.numpy as jnp
import optax
from jax import lax

from benchmarks.whole_models.model import Data, Model, in_chunks, scanned
from benchmarks.workloads import MiB


def llama_weights(r, depth, dtype=jnp.float32, stacked=True):
    d, kv, f, v = r.pick((48, 16, 64, 256), (576, 192, 1536, 8192), (576, 192, 1536, 49152))
    shapes = {"q": (d, d), "k": (d, kv), "v": (d, kv), "o": (d, d)}
    shapes |= {"gate": (d, f), "up": (d, f), "down": (f, d)}

    def layer(*lead):
        return {k: r.normal(*lead, *shape, scale=0.02, dtype=dtype) for k, shape in shapes.items()}

    layers = layer(depth) if stacked else [layer() for _ in range(depth)]
    return {"embed": r.normal(v, d, scale=0.05, dtype=dtype), "layers": layers}


def rms(x):
    wide = x.astype("float32")
    return (wide * lax.rsqrt((wide * wide).mean(-1, keepdims=True) + 1e-5)).astype(x.dtype)


def rotate(x):
    half = x.shape[-1] // 2
    angle = jnp.arange(len(x))[:, None, None] * 1e5 ** (-jnp.arange(half) / half)
    (a, b), cos, sin = jnp.split(x.astype("float32"), 2, -1), jnp.cos(angle), jnp.sin(angle)
    return jnp.concatenate([a * cos - b * sin, b * cos + a * sin], -1).astype(x.dtype)


def llama_loss(weights, tokens, by_hand=False):
    """One sequence. Token 0 starts a new document."""
    n, document = len(tokens), jnp.cumsum(tokens == 0)

    def over_tokens(fun, xs):
        return in_chunks(fun, xs, 128) if by_hand else jax.vmap(fun)(xs)

    def layer(x, w):
        h = rms(x)
        q, k, v = (h @ w[name] for name in "qkv")
        groups = max(k.shape[1] // 64, 1)
        k, v = rotate(k.reshape(n, groups, -1)), v.reshape(n, groups, -1)
        q = rotate(q.reshape(n, -1, k.shape[-1])).reshape(n, groups, 3, -1)

        def attend(item):
            query, at, own = item
            scores = jnp.einsum("kgd,skd->kgs", query, k, preferred_element_type="float32") / 8
            visible = (jnp.arange(n) <= at) & (document == own)
            shares = jax.nn.softmax(jnp.where(visible, scores, -1e30))
            return jnp.einsum("kgs,skd->kgd", shares.astype(v.dtype), v)

        x = x + over_tokens(attend, (q, jnp.arange(n), document)).reshape(x.shape) @ w["o"]
        return x + (jax.nn.silu(rms(x) @ w["gate"]) * (rms(x) @ w["up"])) @ w["down"]

    def predict(item):
        logits = (weights["embed"] @ item[0]).astype("float32")
        surprise = optax.softmax_cross_entropy_with_integer_labels(logits, item[1])
        return surprise + 1e-4 * jax.nn.logsumexp(logits) ** 2

    layer = jax.checkpoint(layer) if by_hand else layer
    x, layers = weights["embed"][tokens], weights["layers"]
    is_stacked = isinstance(layers, dict)
    x = scanned(layer, x, layers) if is_stacked else functools.reduce(layer, layers, x)
    return over_tokens(predict, (rms(x), jnp.roll(tokens, -1))).mean()


llama_by_hand = functools.partial(llama_loss, by_hand=True)


def llama_scanned(size):
    r = Data(size)
    weights = llama_weights(r, r.pick(2, 6, 30), jnp.bfloat16)
    args = weights, r.tokens(r.pick(256, 1024, 8192))
    return Model(llama_loss, llama_by_hand, args, 1024 * MiB)


def llama_unrolled(size):
    r = Data(size)
    args = llama_weights(r, r.pick(2, 6, 12), stacked=False), r.tokens(r.pick(256, 1024, 4096))
    return Model(llama_loss, llama_by_hand, args, 768 * MiB)


def llama_batch(size):
    """Gradient accumulation: the batch axis runs through a scan over layers."""

    def loss(weights, batch):
        return jax.vmap(llama_loss, (None, 0))(weights, batch).mean()

    def by_hand(weights, batch):
        return in_chunks(lambda tokens: llama_by_hand(weights, tokens), batch).mean()

    r = Data(size)
    args = llama_weights(r, r.pick(2, 4, 30)), r.tokens(*r.pick((2, 32), (4, 384), (32, 2048)))
    return Model(loss, by_hand, args, 1536 * MiB)


def private_gradients(size):
    """DP-SGD: each example's gradient is clipped, and then they are summed."""

    def clipped(weights, batch):
        each = jax.vmap(jax.grad(llama_loss), (None, 0))(weights, batch)
        return optax.per_example_global_norm_clip(jax.tree.leaves(each), 1.0)[0]

    def by_hand(weights, batch):
        def add(total, tokens):
            return jax.tree.map(jnp.add, total, clipped(weights, tokens[None])), None

        return lax.scan(add, [jnp.zeros_like(w) for w in jax.tree.leaves(weights)], batch)[0]

    r = Data(size)
    args = llama_weights(r, r.pick(2, 4, 4)), r.tokens(*r.pick((4, 16), (8, 128), (64, 128)))
    return Model(clipped, by_hand, args, 512 * MiB, job=lambda fun: fun)


BUILDERS = llama_scanned, llama_unrolled, llama_batch, private_gradients
