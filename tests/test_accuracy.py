"""Against float64, a sum over thousands of tiles is about as accurate as the original's."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import Nest
from tests.support import KiB, assert_tiled, loops, normal, with_gradient

pytestmark = pytest.mark.slow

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


def test_terms_that_cancel_over_both_axes_of_small_tiles():
    def total(labels):
        hot = jax.nn.one_hot(labels, 97) ** 2
        return (hot - hot.mean(1, keepdims=True)).sum((1, 2))

    labels = np.random.default_rng(0).integers(0, 97, (3, 97))
    lowered = jax.jit(jaxtile.tile(total, memory="12KiB")).lower(labels)
    assert loops(lowered)
    tiled, original = lowered.compile()(labels), jax.jit(total)(labels)
    assert np.linalg.norm(tiled) <= FACTOR * np.linalg.norm(original)


def test_large_exact_scores_keep_their_small_gaps():
    def attend(x, y):
        return jax.nn.softmax(x @ y.T + 2.0**21) @ y

    args = [jnp.round(points) for points in normal((301, 3), (253, 3))]
    tiled = jaxtile.tile(attend, memory=192 * KiB)
    assert_tiled(with_gradient(tiled), with_gradient(attend), args, 192 * KiB)


def late_division(q, k, v):
    return (jax.nn.softmax(q @ k.T) * v * v).sum(1)


def early_terms(q, k, v):
    """The first columns are far below the maximum, and only so are their terms in range."""
    s = q @ k.T + jnp.linspace(0, 16, len(k), dtype=q.dtype)
    return (jnp.exp(s - s.max(1, keepdims=True)) * v * v).sum(1)


@pytest.mark.parametrize("fun", [late_division, early_terms])
def test_no_term_leaves_the_range_of_float16(fun):
    q, k = normal((64, 2), (2000, 2), dtype=np.float16)
    args = q / 8, k, jnp.where(jnp.arange(2000) < 100, 300, 1).astype("float16")
    assert jnp.isfinite(fun(*args)).all()
    assert_tiled(jaxtile.tile(fun, memory=64 * KiB), fun, args, 64 * KiB)


def huge_average(q, k, v):
    return jax.nn.softmax(q @ k.T / 8) @ (v * 2.0**124) / 2.0**124


def expected_score_behind_a_fill(q, k, v):
    """A row's first tiles are all fill, and so have the weight 1 under the running maximum."""
    s = jnp.where(jnp.arange(len(k)) >= 1500, q @ k.T, jnp.finfo(q.dtype).min)
    return (jax.nn.softmax(s) * s).sum(1)


@pytest.mark.parametrize(
    ("fun", "sums"),
    [
        (huge_average, {"reduce_sum#0": ".a", "dot_general#1": "..a"}),
        (expected_score_behind_a_fill, {"reduce_sum#0": ".a", "reduce_sum#1": ".a"}),
    ],
)
def test_an_average_of_the_largest_floats_stays_in_range(fun, sums):
    q, k, v = normal((64, 2), (2000, 2), (2000, 2))
    args, steps = (q, k, abs(v)), [Nest({"a": 50}, {"reduce_max#0": ".a", **sums}, "32KiB")]
    assert jnp.isfinite(fun(*args)).all()
    assert_tiled(jaxtile.tile(fun, schedule=steps), fun, args, 128 * KiB)
