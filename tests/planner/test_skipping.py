"""Tiles that a mask hides are left out, unless that could change the result."""

from unittest import mock

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.analysis.uses import Uses
from jaxtile.ir.control import For
from jaxtile.ir.structured import Structured
from jaxtile.lowering.interpreter import Interpreter
from jaxtile.schedule import ForGrad, Nest
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.masking import find_masking
from jaxtile.tiling.virtual import virtual_ops
from tests.support import assert_same, with_gradient

LENGTH, TILE = 150, 32
ROOTS = {"reduce_max#0": "ab", "reduce_sum#0": "ab", "dot_general#1": "a.b"}
SCHEDULE = [Nest({"a": TILE, "b": TILE}, ROOTS, fuse_above=8192, skip=True)]
STATIC = [Nest({"a": TILE, "b": TILE}, ROOTS, fuse_above=8192, skip="static")]
TRIPS = 2  # for a sum that is not finite, since it may have overflowed
MASKS = {
    "causal": lambda i, j: j <= i,
    "anticausal": lambda i, j: j >= i,
    "window": lambda i, j: jnp.abs(i - j) < 20,
    "blocks": lambda i, j: i // 64 == j // 64,
}


def attention(mask, fill, added=False):
    def fun(q, k, v):
        visible, scores = mask(jnp.arange(LENGTH)[:, None], jnp.arange(LENGTH)), q @ k.T
        masked = scores + jnp.where(visible, 0, fill) if added else jnp.where(visible, scores, fill)
        return jax.nn.softmax(masked) @ v

    return fun


@pytest.fixture
def args():
    return np.random.default_rng(0).normal(size=(3, LENGTH, 4)).astype(np.float32)


def live_tiles(fun, args):
    uses = Uses(jaxtile.make_ir(fun)(*args))
    ops = {op.origin.label: op for op in uses.ops}
    roots = {ops[label]: (loops.index("a"), loops.index("b")) for label, loops in ROOTS.items()}
    fused = virtual_ops(uses, 8192) | uses.data_free
    masking = find_masking(uses, Cuts((TILE, TILE), roots), lambda op, _: op in fused)
    return None if masking is None else masking.live


def tiles_run(fun, args, schedule=SCHEDULE):
    """How many tiles of scores the emitted loops compute."""
    apply, runs = Interpreter.apply, []

    def counting(scope, op):
        if op.origin.own_label == "dot_general#0" and isinstance(op, Structured):
            jax.debug.callback(lambda: runs.append(op))
        return apply(scope, op)

    after = jaxtile.explain(jaxtile.tile(fun, schedule=schedule), *args).after
    with mock.patch.object(Interpreter, "apply", counting):
        result = jax.jit(jaxtile.lower(after))(*args)
    np.testing.assert_allclose(result, fun(*args), atol=1e-5)
    jax.effects_barrier()
    return len(runs)


def assert_unchanged(fun, args):
    for schedule in (SCHEDULE, STATIC):
        found = jaxtile.tile(fun, schedule=schedule)(*args)
        np.testing.assert_allclose(found, fun(*args), atol=1e-5)


@pytest.mark.parametrize(("fill", "added"), [(-np.inf, False), (-1e30, False), (-1e9, True)])
@pytest.mark.parametrize("name", MASKS)
@pytest.mark.slow
def test_just_the_hidden_tiles_are_skipped(name, fill, added, args):
    fun, places = attention(MASKS[name], fill, added), np.arange(5 * TILE)
    visible = np.asarray(MASKS[name](places[:, None], places))
    np.testing.assert_array_equal(
        live_tiles(fun, args), visible.reshape(5, TILE, 5, TILE).any((1, 3))
    )
    assert_unchanged(fun, args)


@pytest.mark.parametrize(("name", "count"), [("causal", 15), ("anticausal", 15), ("window", 13)])
@pytest.mark.medium
def test_the_emitted_loop_skips(name, count, args):
    fun = attention(MASKS[name], -np.inf)
    assert tiles_run(fun, args) == count
    args[2, -1, 0] = np.nan
    assert tiles_run(fun, args) == 25 * TRIPS


@pytest.mark.parametrize(("name", "count"), [("causal", 15), ("anticausal", 15), ("window", 13)])
@pytest.mark.medium
def test_an_inner_nest_skips_by_its_place_in_the_outer_one(name, count, args):
    inner = {f"div#0/{label}": loops for label, loops in ROOTS.items()}
    schedule = [
        Nest({"a": 60}, {"div#0": "a."}, fuse_above=256),
        Nest({"a": 30, "b": 30}, inner, fuse_above=4096, skip=True),
        Nest(
            {"b": 30},
            {f"{op}.1": loops.replace("a", ".") for op, loops in inner.items()},
            4096,
            True,
        ),
    ]
    assert tiles_run(attention(MASKS[name], -np.inf), args, schedule) == count


@pytest.mark.parametrize("number", [np.nan, np.inf])
def test_a_hidden_nan_or_infinity_still_reaches_the_result(number, args):
    args[2, -1, 0] = number
    fun = attention(MASKS["causal"], -np.inf)
    assert np.isnan(fun(*args)[0, 0])
    assert_unchanged(fun, args)


def test_a_hidden_nan_is_seen_in_an_array_large_enough_for_xlas_fast_maximum():
    args = np.random.default_rng(0).normal(size=(3, LENGTH, 48)).astype(np.float32) / 4
    args[2, -1, 0] = np.nan
    fun = attention(MASKS["causal"], -np.inf)
    schedule = [Nest({"a": TILE, "b": TILE}, ROOTS, fuse_above=32768, skip=True)]
    assert np.isnan(jaxtile.tile(fun, schedule=schedule)(*args)[:, 0]).all()


def test_scores_that_could_outweigh_a_finite_fill_turn_skipping_off(args):
    args[1, -1] = 1e12
    fun = attention(MASKS["causal"], -1e9, added=True)
    assert live_tiles(fun, args) is not None
    assert_unchanged(fun, args)


@pytest.mark.medium
def test_a_wholly_masked_row_is_as_in_the_original(args):
    strictly_before = lambda i, j: j < i
    assert live_tiles(attention(strictly_before, -1e30), args) is None  # row 0 is the mean of v
    for fill in (-1e30, -np.inf):
        assert_unchanged(attention(strictly_before, fill), args)


@pytest.mark.parametrize(("name", "count"), [("causal", 15), ("window", 13), ("blocks", 9)])
@pytest.mark.medium
def test_static_skipping_runs_just_the_live_tiles_whatever_the_data(name, count, args):
    fun = attention(MASKS[name], -np.inf)
    args[2, -1, 0] = np.nan
    assert tiles_run(fun, args, STATIC) == count * TRIPS
    report = jaxtile.explain(jaxtile.tile(fun, schedule=STATIC), *args)
    uses = Uses(report.after)
    assert None not in [uses.trips(op) for op in uses.ops if isinstance(op, For)]
    assert [nest.skipped for nest in report.nests] == [25 - count]
    assert 'skip="static"' in str(report.schedule)


def test_static_skipping_is_exact_where_the_fill_outweighs_the_scores(args):
    args[0], args[1] = np.abs(args[0]) + 1, -1e12 * (np.abs(args[1]) + 1)
    fun = attention(MASKS["causal"], -1e9)
    np.testing.assert_allclose(fun(*args)[0], args[2, 1:].mean(0), atol=1e-5)  # all of it hidden
    assert tiles_run(fun, args, STATIC) == 15


def test_hidden_values_whose_sum_overflows_still_add_nothing(args):
    args[2, 128:] = np.finfo(np.float32).max
    fun = attention(MASKS["causal"], -np.inf)
    found = jaxtile.tile(fun, schedule=STATIC)(*args)
    np.testing.assert_allclose(found[:128], fun(*args)[:128], atol=1e-5)


def test_static_skipping_declines_a_mask_that_is_added(args):
    assert tiles_run(attention(MASKS["causal"], -1e9, added=True), args, STATIC) == 25


@pytest.mark.slow
def test_a_gradient_with_static_skipping(args):
    fun = attention(MASKS["causal"], -np.inf)
    backward = [
        Nest({"a": TILE, "b": TILE}, roots, fuse_above=8192, skip="static")
        for roots in (
            {"reduce_sum#0": "ab"},  # its terms need a product, so no tile is skipped
            {"dot_general#1": ".ba", "dot_general#3": "b.a", "dot_general#4": "a.b"},  # nor here
        )
    ]
    tiled = jaxtile.tile(fun, schedule=[ForGrad(forward=STATIC, backward=backward, memory="32KiB")])
    report = jaxtile.explain(tiled, *args, grad=True)
    assert [nest.skipped for nest in report.nests] == [10, 0, 0]
    found, wanted = (jax.jit(with_gradient(each)) for each in (tiled, fun))
    assert_same(found(*args), wanted(*args))
    for operand in range(3):
        poisoned = args.copy()
        poisoned[operand, 100, 0] = np.nan
        assert_same(found(*poisoned), wanted(*poisoned))
