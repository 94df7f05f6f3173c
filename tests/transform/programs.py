"""Small functions whose one large value, a matrix of scores, is several times the budget."""

import jax
import jax.numpy as jnp

import jaxtile
from tests.support import KiB, assert_tiled, normal

BUDGET = 128 * KiB
X, Y = normal((256, 4), (512, 4))  # their scores take 512 KiB

tile = jaxtile.tile(memory=BUDGET)


def rows(x, y):
    return jnp.tanh(x @ y.T).sum(1)


def attend(x, y):
    return jax.nn.softmax(x @ y.T) @ y


def loss(x, y):
    return jnp.sin(jax.nn.logsumexp(x @ y.T, axis=1)).sum()


def check(use, fun, *args, budget=BUDGET):
    """`use` of the decorated `fun` is tiled, fits the budget, and equals `use(fun)`."""
    assert_tiled(use(jaxtile.tile(fun, memory=budget)), use(fun), args or (X, Y), budget)


def called(fun):
    return fun


def gradient(fun):
    """Of a sum that is not linear, so that the cotangent is uneven."""
    return jax.grad(lambda *args: jnp.sin(fun(*args)).sum(), (0, 1))
