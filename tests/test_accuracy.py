"""Against float64, a sum over thousands of tiles is about as accurate as the original's."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import Nest
from tests.support import loops

ROWS, TILE = 32, 8
LENGTH = 4096 * TILE + 3
FACTOR = 3


def row_sums(np, x, y, v):
    return (x[:, None] * y).sum(1)


def product(np, x, y, v):
    return (x[:, None] * y) @ v


def softmax_average(np, x, y, v):
    scores = x[:, None] * y * 4
    weights = np.exp(scores - scores.max(1, keepdims=True))
    return weights / weights.sum(1, keepdims=True) @ v


# Each nest cuts only the axis that is summed.
NESTS = {
    row_sums: {"reduce_sum": ".a"},
    product: {"dot_general": "..a"},
    softmax_average: {"reduce_max": ".a", "reduce_sum": ".a", "dot_general": "..a"},
}


def arguments(dtype, rising):
    """Positive, so that rounding errors add up. With `rising`, the maximum moves in every tile."""
    rng = np.random.default_rng(0)
    x, y, v = (rng.uniform(0.1, 1, shape) for shape in (ROWS, LENGTH, (LENGTH, 4)))
    return [jnp.asarray(a, dtype) for a in (x, np.sort(y) if rising else y, v)]


def assert_as_accurate(formula, args, **options):
    def function(*args):
        return formula(jnp, *args)

    truth = formula(np, *(np.asarray(a, np.float64) for a in args))

    def error(result):
        return np.sqrt(np.mean((np.asarray(result, np.float64) / truth - 1) ** 2))

    lowered = jax.jit(jaxtile.tile(function, **options)).lower(*args)
    assert loops(lowered)
    assert f"{ROWS}x{LENGTH}x" not in lowered.as_text()
    assert error(lowered.compile()(*args)) <= FACTOR * error(jax.jit(function)(*args))


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16"])
@pytest.mark.parametrize(
    ("formula", "rising"),
    [(row_sums, False), (product, False), (softmax_average, False), (softmax_average, True)],
)
def test_four_thousand_tiles_of_one_sum(formula, rising, dtype):
    schedule = [Nest({"a": TILE}, NESTS[formula], fuse_above=ROWS * LENGTH)]
    assert_as_accurate(formula, arguments(dtype, rising), schedule=schedule)


@pytest.mark.parametrize("formula", NESTS)
def test_a_budget_of_a_thousandth(formula):
    assert_as_accurate(formula, arguments("float32", False), memory=4 * ROWS * LENGTH // 1000)


def test_a_sum_over_both_axes_of_small_tiles_is_within_a_few_units_in_the_last_place():
    def total(x, y):
        return (x[:, None] * y).reshape(-1).sum()

    draws = np.random.default_rng(0).uniform(0.1, 1, (32, 2, 257)).astype("float32")
    lowered = jax.jit(jaxtile.tile(total, memory="16KiB")).lower(*draws[0])
    assert loops(lowered)
    tiled = lowered.compile()
    errors = [float(tiled(*draw)) / total(*draw.astype("float64")) - 1 for draw in draws]
    assert np.sqrt(np.mean(np.square(errors))) <= FACTOR * np.finfo("float32").eps
