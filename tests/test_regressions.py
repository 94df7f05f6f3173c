"""Small programs that once gave a wrong result, or overran their budget without a warning."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import jaxtile
from jaxtile.schedule import Checkpoint, Nest
from tests.fuzz.programs.case import Argument, Case
from tests.fuzz.programs.check import check, largest_value
from tests.support import (
    KiB,
    assert_same,
    assert_tiled,
    loops,
    normal,
    with_gradient,
)

pytestmark = pytest.mark.slow


def assert_fits(function, args, budget):
    assert_tiled(jaxtile.tile(function, memory=budget), function, args, budget)


def assert_values_fit(function, args, budget):
    lowered = jax.jit(jaxtile.tile(function, memory=budget)).lower(*args)
    assert largest_value(lowered.as_text()) <= budget
    assert_same(lowered.compile()(*args), function(*args))


def test_a_batched_scatter():
    def function(x, y, places):
        return jnp.outer(x, y).at[:, places].set(1).sum(1)

    args = *normal((2, 200), (2, 300)), jnp.array([[1, 5], [7, 299]])
    tiled = jaxtile.tile(function, memory=64 * KiB)
    assert_tiled(jax.vmap(tiled), jax.vmap(function), args, 64 * KiB)


def test_large_results_of_one_shape_share_no_fill():
    def function(x, y):
        return jnp.tanh(x @ y.T), jnp.sin(y @ x.T)

    schedule = [Nest({"a": 8}, {op: "a."}, fuse_above=4 * KiB) for op in ("tanh", "sin")]
    tiled = jaxtile.tile(function, schedule=schedule)
    assert_tiled(tiled, function, normal((200, 4), (200, 4)), 64 * KiB)


def test_a_stored_sum_that_its_own_step_reads_is_not_copied():
    def function(x, y):
        s = x[:, :, None] * y[:, None]
        total = s.sum(0)
        return total, jnp.exp(s - total).sum(2), jnp.sin(s * total).max(2)

    ops = {"reduce_sum#0": ".a.", "reduce_sum#1": ".a.", "reduce_max#0": ".a."}
    tiled = jaxtile.tile(function, schedule=[Nest({"a": 1}, ops, fuse_above=160_000)])
    assert_tiled(tiled, function, normal((2, 200), (2, 200)), 32 * KiB)


def test_a_fused_value_fits_by_itself():
    def function(x, y):
        return jnp.cos((x[:, None] * y).real).sum(1)

    assert_values_fit(function, normal((72,), (61,), dtype=np.complex64), 12 * KiB)


def test_the_updates_of_a_scatter_are_a_broadcast():
    def function(ids):
        return jax.ops.segment_sum(jnp.ones((500, 400)), ids, 3)

    assert_fits(function, [jnp.arange(500) % 3], 64 * KiB)


def test_a_gather_whose_indices_broadcast_together():
    def function(table, rows, columns):
        return table[rows[:, None], columns].max(1)

    args = jnp.arange(81, dtype=jnp.int8).reshape(9, 9), jnp.arange(300) % 9, jnp.arange(400) % 7
    assert_values_fit(function, args, 512 * KiB)


def test_sibling_loops_hold_their_narrow_arguments_together():
    def function(*xs):
        return [jnp.tanh(x @ x.T).sum(1) for x in xs]

    assert_fits(function, normal(*[(256, 16)] * 8, dtype=jnp.bfloat16), 64 * KiB)


def test_a_wholly_masked_row_under_a_finite_shift():
    def function(x, y):
        s = jnp.where(jnp.tri(len(x), len(y), -4, bool), x @ y.T, -jnp.inf)
        return jnp.exp(s - jnp.maximum(s.max(1, keepdims=True), -1e30)).sum(1)

    schedule = [Nest({"a": 16}, {"reduce_max": ".a", "reduce_sum": ".a"}, fuse_above=4 * KiB)]
    tiled = jaxtile.tile(function, schedule=schedule)
    assert_tiled(tiled, function, normal((100, 4), (200, 4)), 32 * KiB)


def test_a_column_equals_itself():
    def function(x, y, n):
        s = x @ y.T
        return (s == s[:, 7:8]).sum(1), (s != lax.dynamic_slice_in_dim(s, n, 1)).sum(0)

    assert_fits(function, [*normal((301, 24), (403, 24)), 5], 100 * KiB)


def test_top_k_of_integers_is_a_sort():
    def function(x, y, v):
        s = x[:, None] + y
        return lax.top_k(s, 1, axis=0)[1], jax.nn.softmax((s % 5).astype(v.dtype), 1) @ v

    assert_fits(function, [jnp.arange(100), jnp.arange(100), *normal((100,))], 24 * KiB)


def test_a_complex_product_copies_its_operand():
    def function(x, y, v):
        return jnp.fft.rfft(x @ y.mT, axis=1, norm="ortho") / 8 @ v

    args = *normal((2, 2, 97, 5), (2, 2, 97, 5)), *normal((2, 2, 97, 3), dtype=np.complex64)
    assert_fits(function, args, 16 * KiB)


def test_an_infinite_score_in_a_sum_of_many_tiles():
    def function(x, y):
        return jax.nn.logsumexp(x[:, None] + y, 1)

    x, y = normal((50,), (1000,))
    schedule = [Nest({"a": 4}, {"reduce_max": ".a", "reduce_sum": ".a"}, fuse_above=4 * KiB)]
    tiled = jaxtile.tile(function, schedule=schedule)
    assert_tiled(tiled, function, (x, y.at[300].set(jnp.inf)), 32 * KiB)


def test_a_batched_scatter_transposes_its_tile():
    def function(x, y, places):
        return jnp.take_along_axis(x @ y.T, places, 0)

    args = *normal((127, 5), (128, 5)), jnp.arange(256).reshape(2, 128) % 127
    tiled = jaxtile.tile(function, memory=32 * KiB)
    assert_tiled(with_gradient(tiled), with_gradient(function), args, 32 * KiB)


def test_a_stored_slice_and_the_join_that_it_goes_into_share_a_nest():
    def function(x):
        rolled = jnp.roll(x @ x.T, 20, 1)
        return rolled, rolled.sum(0)

    both = {"extract_slice#0": "a.", "insert_slice#1": "a."}
    tiled = jaxtile.tile(function, schedule=[Nest({"a": 16}, both, fuse_above=8000)])
    assert_tiled(tiled, function, normal((100, 5)), 32 * KiB)


def test_the_gradient_through_an_overwritten_diagonal():
    def function(x):
        scores = (x @ x.T).at[jnp.diag_indices(len(x))].set(-1e9)
        return jax.nn.logsumexp(scores, 1).mean()

    tiled = jaxtile.tile(function, memory=128 * KiB)
    assert_tiled(jax.grad(tiled), jax.grad(function), normal((300, 4)), 128 * KiB)


def test_a_stored_mask_of_one_overwritten_element_has_no_wide_indices():
    def function(x, place):
        return (x @ x.T).at[place, place].set(1).sum(1)

    assert_values_fit(function, (*normal((100, 2)), jnp.array([7])), 16 * KiB)


def test_narrow_random_bits_are_made_from_wide_words():
    def function(x, y, key):
        return x.T @ (x @ y.T * (jax.random.bits(key, (89, 72), "uint8") % 2 == 0))

    assert_values_fit(function, (*normal((89, 2), (72, 2)), jax.random.key(0)), 16 * KiB)


def test_rows_shifted_onto_themselves_are_read_before_they_are_written():
    def function(x):
        distances = jnp.square(x[:, None] - x)
        for _ in range(2):
            distances = distances.at[1:].set(distances[:-1])
        return distances.mean(0)

    (x,) = normal((89,))
    tiled = jax.jit(jaxtile.tile(function, memory=16 * KiB))
    assert loops(tiled.lower(x))
    assert_same(tiled(x), function(x))  # not jitted, since JAX 0.10.2 can miscompile this


def test_a_bfloat16_product_in_a_layout_that_a_cpu_cannot_widen():
    def function(table, rows, picks, a, b):
        values = jnp.take(jnp.tanh(jnp.take(table, rows, 0, fill_value=1)), picks, 0, mode="wrap")
        inner = lax.dot_general(a, values, (([0], [2]), ([], []))) / 64.0
        return lax.dot_general(b, inner, (([0], [2]), ([], [])))

    table, a, b = (x.astype("bfloat16") for x in normal((3, 131), (131, 3), (127,)))
    args = table, jnp.arange(2 * 127).reshape(2, 127) % 3, jnp.arange(2), a, b
    assert_tiled(jaxtile.tile(function, memory=8 * KiB), function, args, 8 * KiB)


def test_a_key_made_in_one_branch_is_handed_to_the_rebuilt_value():
    def function(x, y, seed):
        noisy = lambda s: jnp.tanh(s) * jax.random.bernoulli(jax.random.key(seed), 0.75, s.shape)
        return jnp.square(lax.cond(seed > 0, noisy, jnp.sin, x @ y)).sum()

    args = *normal((601, 3), (3, 12)), jnp.uint32(7)
    tiled = jaxtile.tile(function, memory=28 * KiB)
    assert_tiled(jax.grad(tiled), jax.grad(function), args, 28 * KiB)


@pytest.mark.parametrize("spread", [jnp.var, jnp.std])
def test_a_stack_of_divisors_is_no_comparison(spread):
    def loss(weights, x):
        layer = lambda h, w: (h + jnp.tanh(h / spread(h, 0) @ w), None)
        return jnp.square(jax.lax.scan(layer, x, weights)[0]).mean()

    weights, x = normal((12, 16, 16), (1024, 16))
    slope, args = jax.grad(loss), (weights / 8, x)
    tiled = jaxtile.tile(slope, memory="1536KiB", strict=True)
    assert any(isinstance(step, Checkpoint) for step in jaxtile.explain(tiled, *args).schedule)
    assert_same(tiled(*args), slope(*args))


def test_a_product_of_arguments_transposes_neither():
    def gradient_and_energy(a, b, x):
        return a.T @ b, jnp.tanh(x @ x.T).sum()

    args = normal((8192, 32), (8192, 256), (1024, 4))
    tiled = jaxtile.tile(gradient_and_energy, memory=2**19, strict=True)
    assert_tiled(tiled, gradient_and_energy, args, 2**19)


def test_both_factors_of_a_reciprocals_derivative_come_from_one_copy_of_the_scores():
    source = """
def program(offsets, keys, queries, is_kept):
    def step(carry, slices):
        scores = slices[1] @ slices[0].T + carry[None]
        masked = scores + (1.0 - (is_kept[None] > 0)) * jnp.finfo(scores.dtype).min
        votes = jnp.exp(jax.nn.log_softmax(masked, 1)) @ jax.nn.one_hot(jnp.arange(256) % 4, 4)
        return -jnp.roll(carry, 1), [1 / (votes + 0.0001), votes.sum(1)]
    return lax.scan(step, offsets, [keys, queries])[1]
"""
    points = Argument((2, 256, 2), "float32", -32, 32)
    arguments = Argument((256,), "float32", -1, 1, "rough"), points, points
    arguments += (Argument((256,), "int32", 0, 3),)
    case = Case(source, arguments, 174762, "around", seed=720, nudged=True, is_sensitive=True)
    assert check(case, values_only=True).tiled


@pytest.mark.parametrize("nudged", [False, True])
def test_a_mean_is_checked_in_each_row_when_the_totals_are_far_apart(nudged):
    source = """
def program(x, values):
    scores = jnp.where(jnp.arange(128) < 113, x @ x.T * 80.5, -jnp.inf)
    shifted = scores - lax.stop_gradient(scores.max(1, keepdims=True))
    weights = jnp.where(jnp.arange(128)[:, None] != jnp.arange(128), jnp.exp(shifted), 0)
    weights = weights / weights.sum(1, keepdims=True)
    return [weights @ values, weights.sum(1)]
"""
    arguments = Argument((128, 8), "float32", -1, 1, "unit"), Argument((128, 3), "float32", -1, 1)
    case = Case(source, arguments, 32 * KiB, "grad", seed=912, nudged=nudged, is_sensitive=True)
    assert check(case, values_only=True).tiled


def test_the_planner_goes_on_when_a_rewrite_declines_its_steps():
    def function(x, y, start, steps, values):
        products = x @ y.T

        def step(state, size):
            is_kept = lax.broadcasted_iota("int32", (61, 89), 0) > 0
            weights = jax.nn.softmax(jnp.where(is_kept, products + state, -jnp.inf), 0)
            again = jnp.exp(weights - lax.stop_gradient(weights.max(1, keepdims=True)))
            again = again / (again.sum(1, keepdims=True) + 0)
            votes = lax.dot_general(values, again, (([0], [1]), ([], [])))
            return jnp.tanh(weights.mean(0)) * size, votes

        return lax.scan(step, start, steps)

    assert_fits(function, normal((61, 1), (89, 1), (89,), (2,), (89, 1)), 6 * KiB)


def test_a_padded_rows_mean_excuses_no_error_in_the_others():
    source = """
def program(keys, queries, unused):
    is_kept = (jnp.arange(128)[:, None] < 111) & (jnp.arange(128)[None] < 75)
    scores = queries @ keys.T * 29.5
    masked = scores + (1.0 - is_kept) * jnp.finfo(scores.dtype).min
    weights = jnp.exp(masked - jax.nn.logsumexp(masked, 1, keepdims=True))
    votes = weights @ jax.nn.one_hot(jnp.arange(128) % 4, 4)
    return [as_float16(votes * 1000), votes.sum(1)]
"""
    points = Argument((128, 2), "float32", -1, 1, "rough")
    arguments = points, points, Argument((128,), "int32", 0, 3)
    case = Case(source, arguments, 43690, "around", seed=90, nudged=True, is_sensitive=True)
    assert check(case, values_only=True).tiled
