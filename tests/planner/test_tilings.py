"""The ways to tile a family of large values, and how the cost model ranks them."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import lax

import jaxtile
from jaxtile.backends import backend_for
from jaxtile.planner.nest_plans import VirtualSet
from jaxtile.planner.tilings import find_tilings, least_step_bytes, untiled_seconds
from jaxtile.schedule import Nest
from tests.planner.costing import charging, rows, traced
from tests.support import KiB

POINTS = (512, 8), (1024, 8)


def family_of(fun, shapes, above=64 * KiB):
    virtual = VirtualSet(traced(fun, *shapes), above, devices=1)
    (family,) = virtual.families
    return virtual, family


def costs(backend, fun=rows, shapes=POINTS, **options):
    """Maps the sizes of each tiling that cuts both axes to its seconds and its bytes."""
    tilings = find_tilings(*family_of(fun, shapes, **options), backend)
    (both,) = (t for t in tilings if [len(sizes) > 1 for sizes in t.ladders.values()] == [True] * 2)
    places = np.ndindex(both.seconds.shape)
    return {tuple(both.sizes(at).values()): (both.seconds[at], both.bytes[at]) for at in places}


def fastest(found, room=np.inf):
    return min((sizes for sizes in found if found[sizes][1] <= room), key=found.get)


def test_either_axis_or_both_may_be_cut():
    tilings = find_tilings(*family_of(rows, POINTS), charging())
    largest = {tuple(max(sizes) for sizes in tiling.ladders.values()) for tiling in tilings}
    assert {(256,), (512,), (256, 512)} <= largest


def test_sizes_divide_their_axis_where_they_can_and_are_aligned_where_they_cannot():
    heights, widths = map(set, zip(*costs(charging(), shapes=[(960, 8), (1021, 8)])))
    assert all(960 % size == 0 for size in heights) and len(heights) >= 9
    assert all(size % 16 == 0 for size in widths if size > 16) and len(widths) >= 9


def test_tiling_that_repeats_nothing_costs_the_untiled_flops():
    backend, flops = charging(flop=1), 2 * 512 * 1024 * 8
    assert untiled_seconds(*family_of(rows, POINTS), backend) == flops
    assert {seconds for seconds, _ in costs(backend).values()} == {flops}


def test_each_step_is_charged_and_a_ragged_end_a_little_more():
    even = costs(charging(step=1))
    assert even[32, 64][0] == 8 * even[64, 256][0]
    ragged = costs(charging(step=1), shapes=[(512, 8), (1021, 8)])
    assert even[32, 64][0] < ragged[32, 64][0] < 1.05 * even[32, 64][0]


def test_work_that_a_cut_repeats_is_charged_each_time():
    def projected(x, w, y):
        return rows(x @ w, y)

    found = costs(charging(flop=1), projected, [(512, 8), (8, 64), (1024, 64)])
    scores, projection = 2 * 512 * 1024 * 64, 2 * 512 * 8 * 64
    assert found[32, 256][0] == scores + 4 * projection
    assert found[32, 64][0] == found[256, 64][0] == scores + 16 * projection


def test_a_family_in_a_loop_is_charged_for_each_trip():
    def looped(x, y):
        return lax.scan(lambda x, _: (x * rows(x, y)[:, None], None), x, length=7)[0]

    assert costs(charging(flop=1), looped)[32, 64][0] == 7 * 2 * 512 * 1024 * 8


def test_tiles_that_a_mask_hides_are_not_charged():
    def causal(x, y):
        return jnp.tril(jnp.tanh(x @ y.T)).sum(1)

    found, flops = costs(charging(flop=1), causal, [(1024, 8)] * 2), 2 * 1024 * 1024 * 8
    assert found[256, 256][0] == pytest.approx(flops * 10 / 16, rel=0.05)
    assert found[64, 64][0] == pytest.approx(flops * 136 / 256, rel=0.05)


def attend(x, y):
    return jax.nn.softmax(x @ y.T) @ y


@pytest.mark.parametrize("platform", ["cpu", "cuda"])
@pytest.mark.parametrize("fun", [rows, attend])
def test_bytes_grow_with_the_tiles_from_the_lower_bound(fun, platform):
    arguments = *family_of(fun, POINTS), backend_for(platform)
    tilings = find_tilings(*arguments)
    assert 0 < least_step_bytes(*arguments) <= min(tiling.bytes.min() for tiling in tilings)
    for tiling in tilings:
        assert all((np.diff(tiling.bytes, axis=n) >= 0).all() for n in range(tiling.bytes.ndim))


@pytest.mark.parametrize("sizes", [(64, 128), (256, 512)])
def test_the_bytes_of_a_step_are_near_the_estimate_for_its_nest(sizes):
    schedule = [Nest(dict(zip("ab", sizes)), {"reduce_sum#0": "ab"}, fuse_above="64KiB")]
    args = [jax.ShapeDtypeStruct(shape, "float32") for shape in POINTS]
    estimate = jaxtile.explain(jaxtile.tile(rows, schedule=schedule), *args).peak_bytes
    assert costs(backend_for("cpu"))[sizes][1] == pytest.approx(estimate, rel=0.15)


LARGE = (16384, 64), (16384, 64)


def test_on_a_cpu_the_fastest_tiles_are_large_but_fit_the_cache():
    backend = backend_for("cpu")
    found = costs(backend, shapes=LARGE, above=2**23)
    seconds, size = found[fastest(found)]
    assert backend.cache / 16 < size <= backend.cache
    assert seconds < untiled_seconds(*family_of(rows, LARGE, 2**23), backend) / 1.5


def test_on_a_gpu_the_fastest_tiles_fill_their_room():
    found = costs(backend_for("cuda"), shapes=LARGE, above=2**23)
    for room in (2**22, 2**25, 2**28):
        assert room / 2 <= found[fastest(found, room)][1]


def test_for_the_same_memory_a_square_tile_beats_a_thin_one():
    found = costs(backend_for("cpu"), shapes=LARGE, above=2**23)
    assert found[256, 256][0] < min(found[8, 8192][0], found[8192, 8][0])
