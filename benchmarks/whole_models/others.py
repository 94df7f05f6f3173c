"""Deep stacks, long recurrences, and the heads of other models."""

import functools

import jax
import jax.numpy as jnp
import optax
from jax import lax

from benchmarks.whole_models.model import Data, Model, in_chunks, scanned
from benchmarks.workloads import MiB


def mlp_scanned(size):
    r = Data(size)
    rows, d, depth = r.pick((512, 16, 4), (4096, 256, 12), (65536, 512, 24))

    def loss(weights, x):
        return (scanned(lambda x, w: x + jax.nn.gelu(x @ w[0]) @ w[1], x, weights) ** 2).mean()

    def by_hand(weights, x):
        return in_chunks(lambda rows: loss(weights, rows), x.reshape(-1, 128, d)).mean()

    weights = r.normal(depth, d, 4 * d, scale=d**-0.5), r.normal(depth, 4 * d, d, scale=0.01)
    return Model(loss, by_hand, (weights, r.normal(rows, d)), 512 * MiB)


def selective_scan(size):
    """Mamba's recurrence: its channels are independent."""
    r = Data(size)
    t, channels = r.pick((64, 64), (4096, 1024), (8192, 1536))

    def loss(a, x, step, b, c):
        step = jax.nn.sigmoid(step)[..., None]
        items = jnp.exp(-step * a * a), step * x[..., None] * b[:, None]
        _, states = lax.scan(lambda h, item: (item[0] * h + item[1],) * 2, jnp.zeros_like(a), items)
        return (jnp.einsum("tcs,ts->tc", states, c) ** 2).mean()

    def by_hand(a, x, step, b, c):
        def part(start):
            cut = lambda y, axis: lax.dynamic_slice_in_dim(y, start, 32, axis)
            return loss(cut(a, 0), cut(x, 1), cut(step, 1), b, c)

        return in_chunks(part, jnp.arange(0, channels, 32)).mean()

    shapes = (channels, 16), (t, channels), (t, channels), (t, 16), (t, 16)
    job = functools.partial(jax.value_and_grad, argnums=range(5))
    return Model(loss, by_hand, tuple(r.normal(*shape) for shape in shapes), 256 * MiB, job)


def wave_inversion(size):
    """A long simulation with nothing independent in it: only checkpoints in time can help."""
    r = Data(size)
    side, root = r.pick((32, 8), (256, 48), (512, 64))

    def misfit(speed, start, by_hand=False):
        def step(fields, _):
            before, now = fields
            around = sum(jnp.roll(now, shift, axis) for shift in (1, -1) for axis in (0, 1))
            after = 2 * now - before + 0.2 * jax.nn.sigmoid(speed) * (around - 4 * now)
            return (now, after), now[0]

        stretch = jax.checkpoint(lambda fields, _: lax.scan(step, fields, length=root))
        body, length = (stretch, root) if by_hand else (step, root**2)
        return (lax.scan(body, (start, start), length=length)[1] ** 2).mean()

    args = r.normal(side, side), r.normal(side, side)
    return Model(misfit, functools.partial(misfit, by_hand=True), args, 448 * MiB)


def distillation_bfloat16(size):
    """On a CPU, the version by hand misses the budget, since XLA widens both heads whole."""
    r = Data(size)
    n, v, d = r.pick((256, 512, 16), (1024, 16384, 576), (8192, 49152, 576))

    def loss(student, teacher):
        logits = ((h @ head.T).astype("float32") / 2 for h, head in (student, teacher))
        return optax.losses.kl_divergence_with_log_targets(*map(jax.nn.log_softmax, logits)).mean()

    def by_hand(student, teacher):
        one = lambda h: loss((h[0], student[1]), (h[1], teacher[1]))
        return in_chunks(one, (student[0], teacher[0]), 128).mean()

    narrow = functools.partial(r.normal, dtype=jnp.bfloat16)
    args = tuple((narrow(n, k), narrow(v, k, scale=k**-0.5)) for k in (d, 2 * d))
    return Model(loss, by_hand, args, 256 * MiB)


def ragged_experts(size):
    r = Data(size)
    n, d = r.pick((1024, 8), (4096, 256), (16384, 512))
    sizes = jnp.array([n // 32, 3 * n // 32] * 8)

    def loss(w, x, sizes=sizes):
        hidden = jax.nn.silu(lax.ragged_dot(x, w[0], sizes))
        return (lax.ragged_dot(hidden, w[1], sizes) ** 2).mean()

    def by_hand(w, x):
        def part(item):
            rows, start = item
            return loss(w, rows, jnp.diff(jnp.clip(jnp.cumsum(sizes) - start, 0, 512), prepend=0))

        return in_chunks(part, (x.reshape(-1, 512, d), jnp.arange(0, n, 512))).mean()

    weights = r.normal(16, d, 2 * d, scale=0.2), r.normal(16, 2 * d, d, scale=0.2)
    return Model(loss, by_hand, (weights, r.normal(n, d)), 384 * MiB)


BUILDERS = mlp_scanned, selective_scan, wave_inversion, distillation_bfloat16, ragged_experts
