"""Programs as JAX users write them, at sizes where the intermediates hurt.

`WORKLOADS[name](scale, dtype)` builds a `Workload`. `scale` multiplies the axes that make the
intermediates large, so the work grows as its square. At scale 1, `jax.jit` needs 1.5 GiB at most.
"""

import math
from collections.abc import Callable
from dataclasses import dataclass, replace

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.typing import DTypeLike

MiB = 2**20


@dataclass(frozen=True)
class Workload:
    fun: Callable
    args: tuple
    memory: int  # the budget for temporaries, in bytes
    wrt: tuple[int, ...] = ()  # if set, the job is value_and_grad in these arguments
    matmul_flops: int = 0  # the fewest that the job needs, where matmuls are most of its work

    def job(self, fun: Callable) -> Callable:
        """What is timed, given `self.fun` or a replacement for it."""
        return jax.value_and_grad(fun, self.wrt) if self.wrt else fun

    def astype(self, dtype: DTypeLike) -> "Workload":
        cast = (x.astype(dtype) if jnp.issubdtype(x.dtype, jnp.floating) else x for x in self.args)
        return replace(self, args=tuple(cast))


def by_name(*builders: Callable[[float], Workload]) -> dict[str, Callable[..., Workload]]:
    """A table of builders that take a dtype as well as a scale."""

    def with_dtype(build):
        return lambda scale=1.0, dtype="float32": build(scale).astype(dtype)

    return {build.__name__: with_dtype(build) for build in builders}


def gradient(work: Workload, wrt: tuple[int, ...], memory: int) -> Workload:
    """Each matmul of the forward pass has two in the backward pass."""
    return replace(work, wrt=wrt, memory=memory, matmul_flops=3 * work.matmul_flops)


def squared(work: Workload) -> Workload:
    """The workload with a scalar loss on its result."""

    def loss(*args):
        return jnp.square(work.fun(*args)).sum()

    return replace(work, fun=loss)


def normal(seed: int, *shape: int, std: float = 1.0) -> jax.Array:
    return jnp.asarray(std * np.random.default_rng(seed).standard_normal(shape, dtype=np.float32))


def integers(seed: int, stop: int, *shape: int) -> jax.Array:
    return jnp.asarray(np.random.default_rng(seed).integers(0, stop, shape), jnp.int32)


def causal_attention(q, k, v):
    scores = jnp.einsum("hqd,hkd->hqk", q, k) / math.sqrt(q.shape[-1])
    visible = jnp.tril(jnp.ones(scores.shape[-2:], bool))
    return jax.nn.softmax(jnp.where(visible, scores, -jnp.inf)) @ v


def squared_distances(x, y):
    return jnp.square(x).sum(1)[:, None] - 2 * x @ y.T + jnp.square(y).sum(1)


def conv(x, kernel, padding="SAME"):
    layouts = "NHWC", "HWIO", "NHWC"
    return lax.conv_general_dilated(x, kernel, (1, 1), padding, dimension_numbers=layouts)


def attention(scale: float) -> Workload:
    n = int(4096 * scale)
    qkv = tuple(normal(i, 8, n, 64) for i in range(3))
    # Two matmuls, of which the mask hides half.
    return Workload(causal_attention, qkv, 16 * MiB, matmul_flops=2 * 8 * n * n * 64)


def attention_grad(scale: float) -> Workload:
    return gradient(squared(attention(scale)), (0, 1, 2), 64 * MiB)


def lm_loss(scale: float) -> Workload:
    tokens, vocab = int(4096 * scale), int(32768 * scale)

    def loss(hidden, head, labels):
        logp = jax.nn.log_softmax(hidden @ head)
        return -jnp.take_along_axis(logp, labels[:, None], axis=1).mean()

    args = normal(0, tokens, 256), normal(1, 256, vocab, std=0.05), integers(2, vocab, tokens)
    return Workload(loss, args, 32 * MiB, matmul_flops=2 * tokens * 256 * vocab)


def lm_loss_grad(scale: float) -> Workload:
    return gradient(lm_loss(scale), (0, 1), 96 * MiB)


def contrastive_grad(scale: float) -> Workload:
    n = int(8192 * scale)

    def loss(images, texts):
        logits = images @ texts.T
        both = jax.nn.log_softmax(logits, 0) + jax.nn.log_softmax(logits, 1)
        return -jnp.diagonal(both).mean() / 2

    args = normal(0, n, 128, std=0.3), normal(1, n, 128, std=0.3)
    return Workload(loss, args, 48 * MiB, wrt=(0, 1), matmul_flops=3 * 2 * n * n * 128)


def kernel_matvec(scale: float) -> Workload:
    n = int(8192 * scale)

    def matvec(x, y, weights):
        return jnp.exp(-jnp.square(x[:, None] - y[None]).sum(-1) / 2) @ weights

    return Workload(matvec, (normal(0, n, 3), normal(1, n, 3), normal(2, n)), 16 * MiB)


def nbody(scale: float) -> Workload:
    n = int(8192 * scale)

    def acceleration(x, mass):
        offset = x[None] - x[:, None]
        inverse = lax.rsqrt(jnp.square(offset).sum(-1, keepdims=True) + 1e-2)
        return (mass[:, None] * offset * inverse**3).sum(1)

    return Workload(acceleration, (normal(0, n, 3), jnp.abs(normal(1, n))), 16 * MiB)


def knn(scale: float) -> Workload:
    m, n = int(2048 * scale), int(65536 * scale)

    def nearest(queries, points):
        return lax.top_k(-squared_distances(queries, points), 10)

    args = normal(0, m, 64), normal(1, n, 64)
    return Workload(nearest, args, 32 * MiB, matmul_flops=2 * m * n * 64)


def kmeans(scale: float) -> Workload:
    n, clusters = int(131072 * scale), int(1024 * scale)

    def step(points, centres):
        nearest = squared_distances(points, centres).argmin(1)
        member = jax.nn.one_hot(nearest, len(centres), dtype=points.dtype)
        return member.T @ points / jnp.maximum(member.sum(0), 1)[:, None]

    # Whole numbers have exact distances, so that every contender breaks ties alike.
    args = jnp.round(4 * normal(0, n, 32)), jnp.round(4 * normal(1, clusters, 32))
    return Workload(step, args, 16 * MiB, matmul_flops=2 * 2 * n * clusters * 32)


def sinkhorn(scale: float) -> Workload:
    n = int(4096 * scale)

    def potentials(x, y):
        cost = squared_distances(x, y)

        def step(carry, _):
            f = -jax.nn.logsumexp(carry[1][None] - cost, axis=1)
            return (f, -jax.nn.logsumexp(f[:, None] - cost, axis=0)), None

        start = jnp.zeros(len(x), x.dtype), jnp.zeros(len(y), y.dtype)
        return lax.scan(step, start, length=8)[0]

    return Workload(potentials, (normal(0, n, 3), normal(1, n, 3)), 16 * MiB)


def mlp(scale: float) -> Workload:
    rows, width = int(16384 * scale), int(4096 * scale)

    def block(x, up, down):
        return x + jax.nn.gelu(x @ up) @ down

    args = normal(0, rows, 256), normal(1, 256, width, std=0.05), normal(2, width, 256, std=0.02)
    return Workload(block, args, 32 * MiB, matmul_flops=2 * 2 * rows * 256 * width)


def conv_stack(scale: float) -> Workload:
    side = int(1024 * scale)

    def denoise(image, first, second):
        return conv(jax.nn.relu(conv(image, first)), second)

    kernels = normal(1, 3, 3, 4, 64, std=0.2), normal(2, 3, 3, 64, 4, std=0.05)
    return Workload(denoise, (normal(0, 1, side, side, 4), *kernels), 48 * MiB)


WORKLOADS = by_name(
    attention,
    lm_loss,
    kernel_matvec,
    nbody,
    knn,
    kmeans,
    sinkhorn,
    mlp,
    conv_stack,
    attention_grad,
    lm_loss_grad,
    contrastive_grad,
)

_IN_BFLOAT16 = attention, attention_grad, lm_loss, lm_loss_grad, contrastive_grad, mlp


def gpu_dtype(name: str) -> str:
    """The type that such a job usually has on a GPU."""
    return "bfloat16" if name in (build.__name__ for build in _IN_BFLOAT16) else "float32"
