"""Programs whose long axis is that of a cumulative op, and tiles that must suit a reshape."""

import jax
import jax.numpy as jnp
import pytest
from jax import lax

import jaxtile
from jaxtile import schedule
from jaxtile.schedule import InBlocks, Nest
from tests.nudging import nudged
from tests.support import KiB, MiB, assert_tiled, normal


def linear_attention(q, k, v):
    return jnp.einsum("td,tde->te", q, jnp.cumsum(k[:, :, None] * v[:, None], 0))


def state_space(x, rate, inward, outward):
    decay = jnp.cumsum(-jax.nn.sigmoid(rate) / len(x), 0)[:, :, None]
    state = jnp.exp(decay) * jnp.cumsum(jnp.exp(-decay) * x[:, :, None] * inward[:, None], 0)
    return jnp.einsum("tdn,tn->td", state, outward)


def neighbours(x):
    distances = jnp.sqrt(((x[:, None] - x[None]) ** 2).sum(-1))
    return jnp.nonzero(distances < 0.3, size=4 * len(x))


def in_blocks(tiled, *args):
    steps = jaxtile.explain(tiled, *args).schedule
    return any(isinstance(step, InBlocks) for step in steps)


@pytest.mark.parametrize("length", [16384, 16381])
def test_linear_attention_fits_where_one_column_does_not(length):
    args, budget = normal(*[(length, 4)] * 3), 60 * KiB
    tiled = jaxtile.tile(linear_attention, memory=budget)
    assert_tiled(tiled, linear_attention, args, budget)


@pytest.mark.slow
@pytest.mark.parametrize(("fun", "count"), [(linear_attention, 3), (state_space, 4)])
def test_gradients_run_through_the_blocks_in_both_directions(fun, count):
    def loss(*args):
        return jnp.sin(fun(*args) / 256).sum()

    args, budget = normal(*[(65536, 4)] * count), 240 * KiB
    gradient = jax.grad(loss, range(count))
    assert_tiled(jaxtile.tile(gradient, memory=budget), gradient, args, budget)


def test_an_axis_stays_whole_if_that_fits():
    args = normal(*[(512, 32)] * 3)
    assert not in_blocks(jaxtile.tile(linear_attention, memory=256 * KiB), *args)


@pytest.mark.slow
def test_an_edge_list_fits_and_its_schedule_replays():
    args, budget = normal((509, 3)), 200 * KiB
    tiled = jaxtile.tile(neighbours, memory=budget)
    assert_tiled(tiled, neighbours, args, budget)
    printed = str(jaxtile.explain(tiled, *args).schedule)
    assert 'InBlocks("cumsum#0", 509)' in printed
    replayed = jaxtile.tile(neighbours, schedule=eval(printed, vars(schedule).copy()))
    assert_tiled(replayed, neighbours, args, budget)


def test_both_passes_count_the_same_elements():
    """Every 100th column is a near tie, which may fall either way. The others are clear misses."""

    def hits(x, y, cutoffs):
        return jnp.nonzero(jnp.exp(x * y) < cutoffs, size=3600)[1]

    x, y = jnp.linspace(1, 2, 600)[:, None], jnp.linspace(1, 2, 600)
    args = x, y, jnp.where(jnp.arange(600) % 100 - 37, 0, jnp.exp(x * y))
    with nudged():
        tiled = jaxtile.tile(hits, memory=240 * KiB)
        assert in_blocks(tiled, *args)
        found = jax.jit(tiled)(*args)
    assert found.any() and ((found % 100 == 37) | (found == 0)).all()


@pytest.mark.medium
def test_records_are_found_in_one_copy():
    def records(x, y):
        scores = jnp.sin(x[:, None] * y).ravel() * jnp.arange(x.size * y.size)
        return (scores == lax.cummax(scores)).sum()

    args = normal((300,), (300,))
    with nudged():
        tiled = jaxtile.tile(records, memory=200 * KiB)
        assert in_blocks(tiled, *args)
        assert_tiled(tiled, records, args, 200 * KiB)


def pooled_lookup(a, b, at):
    """The gather sees two axes of `a`, and the pooling sees them as one."""
    volume = jnp.einsum("pc,yxc->pyx", a.reshape(-1, 4), b)
    pooled = lax.reduce_window(volume, 0.0, lax.add, (1, 2, 2), (1, 2, 2), "VALID")
    return [jax.vmap(lambda image, i: image[i, i])(v, at) for v in (volume, pooled)]


@pytest.mark.parametrize("side", [161, 162])
def test_tiles_suit_a_reshape(side):
    image = jax.ShapeDtypeStruct((side, side, 4), jnp.float32)
    at = jax.ShapeDtypeStruct((side * side,), jnp.int32)
    (call,) = jaxtile.explain(jaxtile.tile(pooled_lookup, memory=64 * MiB), image, image, at).calls
    assert any(isinstance(step, Nest) for step in call.plan.schedule)
    assert call.plan.peak_bytes <= 64 * MiB


def test_tiles_on_both_sides_of_a_reshape_are_right():
    args = *normal((18, 18, 4), (18, 18, 4)), jnp.arange(324) % 9
    tiled = jaxtile.tile(pooled_lookup, memory=96 * KiB)
    assert_tiled(tiled, pooled_lookup, args, 96 * KiB)


def test_a_tile_that_straddles_rows_is_cut_from_them():
    def neighbouring(x, y):
        flat = jnp.sin(x[:, None] * y).ravel()
        return (flat[1:] * flat[:-1]).sum()

    args = normal((301,), (299,))
    assert_tiled(jaxtile.tile(neighbouring, memory=64 * KiB), neighbouring, args, 64 * KiB)
