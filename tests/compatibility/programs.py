"""The programs that the saved schedules and IR text were made for. Do not change them."""

from collections.abc import Callable
from typing import NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

KiB = 2**10


class Program(NamedTuple):
    fun: Callable
    shapes: tuple[tuple[int, ...], ...]
    memory: int
    grad: bool = False
    by_hand: str | None = None  # a schedule's source; without one, the planner's is saved

    def arguments(self):
        rng = np.random.default_rng(0)
        return [jnp.asarray(rng.standard_normal(shape), jnp.float32) for shape in self.shapes]


def attention(q, k, v):
    scores = q @ k.T / 3
    return jax.nn.softmax(jnp.where(jnp.tri(*scores.shape, dtype=bool), scores, -jnp.inf)) @ v


def attention_loss(q, k, v):
    return jnp.square(attention(q, k, v)).mean()


def cross_entropy(hidden, head):
    labels = jnp.arange(len(hidden))[:, None] * 7 % head.shape[1]
    return -jnp.take_along_axis(jax.nn.log_softmax(hidden @ head), labels, 1).mean()


def log_partition(x, y):
    return jax.nn.logsumexp(x @ y.T, 1)


def kernel_matvec(x, y, weights):
    return jnp.exp(-jnp.square(x[:, None] - y).sum(-1)) @ weights


def nearest(x, y):
    distances = jnp.square(x[:, None] - y).sum(-1)
    return lax.top_k(-distances, 3), distances.argmin(0)


def best_score(x, y):
    return (x @ y.T).max(1)


def sinkhorn(x, y):
    cost = jnp.abs(x @ y.T)

    def step(g, _):
        f = -jax.nn.logsumexp(g - cost, 1)
        return -jax.nn.logsumexp(f[:, None] - cost, 0), None

    return lax.scan(step, jnp.zeros(len(y)), length=3)[0]


def scanned(x, ws):
    def layer(x, w):
        return x + jax.nn.softmax(x @ w @ x.T / 9) @ x, None

    return lax.scan(layer, x, ws)[0]


def mlp(x, up, down):
    return x + jax.nn.gelu(x @ up) @ down


def convolutions(image, first, second):
    hidden = jax.nn.relu(lax.conv(image, first, (1, 1), "SAME"))
    return lax.conv(hidden, second, (1, 1), "SAME")


def dense(x, w, bias):
    with jax.named_scope("layer"):
        hidden = jnp.tanh(x @ w + bias)
    return jnp.sum(hidden * hidden, 1)


def cold_attention(q, k, v):
    return jax.nn.softmax(q @ k.T * 20) @ v


def cold_contrastive_loss(x, y):
    return jax.nn.logsumexp(x @ y.T / 0.05, 1).mean()


def cold_scanned(x, ws):
    def layer(x, w):
        return x + jnp.tanh(jax.nn.softmax(jnp.tanh(x @ w) @ x.T * 17) @ x) / 8, None

    return lax.scan(layer, x, ws)[0]


def stack_loss(ws, x):
    return jnp.square(lax.scan(lambda x, w: (x + jnp.tanh(x @ w / 8), None), x, ws)[0]).mean()


def coupled_layer(x, w):
    hidden = jnp.tanh(x @ w / 8)
    return x + (hidden - hidden.mean(0)) / 4


def coupled_stack(ws, x):
    return jnp.sin(lax.scan(lambda x, w: (coupled_layer(x, w), None), x, ws)[0]).mean(0)


def three_layers(x, w):
    for _ in range(3):
        x = jnp.tanh(x @ w / 4)
    return jnp.sin(x).sum()


def class_sums(x):
    return jax.nn.one_hot(jnp.arange(len(x)) * 7 % 512, 512).T @ x


def running_total(x, y):
    return jnp.sin(jnp.cumsum((x[:, None] * y).ravel()) / 64).sum()


def centred(x):
    return x - (x @ x[:8].T).sum(0) / 4096


def totals(x, y):
    return jnp.tanh(x @ y.T).sum(1)


def around_calls(x, y):
    x = jax.custom_batching.sequential_vmap(centred)(x)
    return lax.composite(totals, "my.totals")(x, y) + totals(x * 2, y / 2)


def after_batched_while(x, y):
    def shrunk(row):
        return lax.while_loop(lambda r: r @ r > 9, lambda r: r / (1 + jnp.abs(r).sum()), row)

    return totals(jax.vmap(shrunk)(x), y)


def experts(x, up, down):
    sizes = jnp.array([400, 624])
    return lax.ragged_dot(jax.nn.relu(lax.ragged_dot(x, up, sizes)), down, sizes)


def approximate_nearest(x, y):
    return lax.approx_max_k(x @ y.T, 3)


def wide_attention(q, k, v):
    return jax.vmap(attention)(q, k, v)


def either_kernel(x, y):
    def other(x, y):
        return jnp.tanh(x @ y.T / 2) * 3

    return lax.cond(x[0, 0] > 0, lambda x, y: jnp.tanh(x @ y.T / 2), other, x, y).sum(1)


HEADS = ((512, 8), (512, 8), (512, 4))
PAIRS = ((500, 8), (700, 8))
DENSE = ((300, 16), (16, 200), (200,))
MLP = ((1024, 8), (8, 256), (256, 8))
SCRIPT = """module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op {transform.readonly}) {
    %tanh = transform.structured.match ops{["linalg.tanh"]} in %root
      : (!transform.any_op) -> !transform.any_op
    %tile, %loop = transform.structured.fuse %tanh tile_sizes [32]
      : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}"""


def by_hand(steps, memory=512 * KiB):
    return Program(dense, DENSE, memory, by_hand=f"[{steps}]")


PROGRAMS = {
    "attention": Program(attention, HEADS, 128 * KiB),
    "attention_grad": Program(attention, HEADS, 256 * KiB, grad=True),
    "attention_loss_grad": Program(attention_loss, HEADS, 256 * KiB, grad=True),
    "cross_entropy": Program(cross_entropy, ((256, 8), (8, 1000)), 128 * KiB),
    "cross_entropy_grad": Program(cross_entropy, ((256, 8), (8, 1000)), 256 * KiB, grad=True),
    "log_partition_grad": Program(log_partition, PAIRS, 256 * KiB, grad=True),
    "kernel_matvec": Program(kernel_matvec, ((1024, 3), (1024, 3), (1024,)), 512 * KiB),
    "nearest": Program(nearest, PAIRS, 512 * KiB),
    "best_score_grad": Program(best_score, PAIRS, 256 * KiB, grad=True),
    "sinkhorn": Program(sinkhorn, PAIRS, 256 * KiB),
    "scanned_grad": Program(scanned, ((400, 4), (2, 4, 4)), 512 * KiB, grad=True),
    "mlp": Program(mlp, MLP, 128 * KiB),
    "mlp_grad": Program(mlp, MLP, 256 * KiB, grad=True),
    "convolutions": Program(
        convolutions, ((1, 2, 64, 64), (32, 2, 3, 3), (2, 32, 3, 3)), 256 * KiB
    ),
    "tile": by_hand('Tile("reduce_sum#0", [32, 64], order=[1, 0], fuse=True)', 64 * KiB),
    "fold_adds": by_hand('FoldAdds(), Tile("layer", [64, 32], fuse=True)'),
    "fuse": by_hand('Fuse("reduce_sum", [32], producers=["layer", "mul#0"])', 128 * KiB),
    "fuse_into_loop": by_hand('Tile("reduce_sum", [32]), FuseIntoLoop("mul#0", "scf.for")'),
    "tile_reduction": by_hand('TileReduction("reduce_sum", [0, 16], fuse=True)', 128 * KiB),
    "forall": by_hand('Forall("reduce_sum", threads=[7], fuse=True)', 128 * KiB),
    "split": by_hand('Split("layer/dot_general", 0, 100), Tile("tanh#0", [64])', 1024 * KiB),
    "keep_apart": by_hand(
        'KeepApart("dot_general#0", [2]), '
        'Nest({"a": 8}, {"reduce_sum#0": "a."}, fuse_above="4KiB")',
        256 * KiB,
    ),
    # These came with format version 2.
    "cold_attention": Program(cold_attention, HEADS, 128 * KiB),
    "cold_attention_grad": Program(cold_attention, HEADS, 256 * KiB, grad=True),
    "cold_contrastive_grad": Program(cold_contrastive_loss, PAIRS, 256 * KiB, grad=True),
    "cold_scanned_grad": Program(cold_scanned, ((400, 4), (2, 4, 4)), 512 * KiB, grad=True),
    "stack_loss_grad": Program(stack_loss, ((12, 16, 16), (2048, 16)), 1024 * KiB, grad=True),
    "coupled_stack_grad": Program(coupled_stack, ((36, 16, 16), (512, 16)), 1024 * KiB, grad=True),
    "class_sums": Program(class_sums, ((4096, 64),), 2048 * KiB),
    "running_total": Program(running_total, ((512,), (512,)), 256 * KiB),
    "rematerialize": Program(
        jax.grad(three_layers),
        ((256, 16), (16, 16)),
        256 * KiB,
        by_hand='[Rematerialize(["dot_general#0", "dot_general#1", "dot_general#2"], "cos#0"), '
        'Tile("dot_general#0", [64])]',
    ),
    "script": by_hand(f"Script({SCRIPT!r})"),
    # Version 2 numbered the ops of these in its own way.
    "around_calls": Program(around_calls, PAIRS, 256 * KiB),
    "around_calls_by_hand": Program(
        around_calls,
        PAIRS,
        256 * KiB,
        by_hand='[Tile("composite/reduce_sum#0", [16], fuse=True), '
        'Tile("reduce_sum#0", [16], fuse=True)]',
    ),
    "after_batched_while": Program(after_batched_while, PAIRS, 256 * KiB),
    "experts": Program(experts, ((1024, 8), (2, 8, 256), (2, 256, 8)), 512 * KiB),
    "approximate_nearest": Program(approximate_nearest, PAIRS, 256 * KiB),
    "two_levels": Program(wide_attention, ((3, 2100, 64),) * 3, 1024 * KiB),
    "either_kernel_grad": Program(either_kernel, PAIRS, 256 * KiB, grad=True),
}
