"""The time and memory of one step of a nest, against sums by hand."""

import jax.numpy as jnp
import numpy as np
import pytest

from jaxtile.backends import backend_for
from jaxtile.ir.affine import leaves
from jaxtile.planner.cost import StepModel, whole_cost
from jaxtile.tiling.bounds_inference import infer_bounds
from jaxtile.tiling.cuts import Cuts
from tests.planner.costing import charging, rows, traced

POINTS = (256, 8), (512, 8)
TILE = 32 * 64 * 4  # bytes, of the scores in a step


def step_cost(backend, fun=rows, shapes=POINTS, sizes=(32, 64), scaled_to=None, inner=()):
    """Costs a step that cuts the last op's first loops, and has all other ops fused into it.

    `inner` names the primitives that are left to nests inside.
    """
    uses = traced(fun, *shapes)
    cuts = Cuts(sizes, {uses.ops[-1]: tuple(range(len(sizes)))})
    spans = cuts.typical_spans()
    step = infer_bounds(uses, cuts.domains(spans), lambda *_: True)
    trips = (next(leaves(span.offset)) for span in spans)
    model = StepModel(backend, dict(zip(trips, scaled_to or sizes)))
    inner = [op for op in uses.ops if op.origin.kind in inner]
    return model.cost(step.pieces, step.roots, uses.data_free, inner)


def test_a_product_costs_two_flops_for_each_term_and_packs_its_operands():
    assert step_cost(charging(flop=1)).seconds == 2 * 32 * 64 * 8
    assert step_cost(charging(packing=1)).seconds == (32 + 64) * 8


@pytest.mark.parametrize(("batch", "factor"), [(1, 1), (2, 1.5)])
def test_a_batch_of_products_is_slower_than_each_by_itself(batch, factor):
    found = step_cost(charging(flop=1, batching=0.5), jnp.matmul, [(4, 16, 16)] * 2, (batch,))
    assert found.seconds == factor * batch * 2 * 16**3


def test_a_cheap_op_costs_one_unit_for_each_element_and_a_transcendental_more():
    def seconds(fun):
        return step_cost(charging(element=1), fun, [(256, 512)]).seconds

    assert seconds(lambda x: -x) == 32 * 64
    assert seconds(lambda x: -abs(x)) == 2 * 32 * 64
    assert seconds(jnp.tanh) > 2 * 32 * 64


def test_fused_ops_add_no_traffic():
    def traffic(fun):
        return step_cost(charging(cached_byte=1, memory_byte=1), fun, [(256, 512)]).seconds

    # A step reads its operand, and both reads and writes its part of the result.
    assert traffic(jnp.tanh) == traffic(lambda x: jnp.tanh(jnp.sin(jnp.exp(x)))) == 3 * TILE


def test_a_step_holds_the_tiles_that_are_live_together():
    def read_again(x, y):
        scores = x @ y.T
        return jnp.maximum(jnp.tanh(scores) @ y @ y.T, scores).sum(1)

    assert step_cost(charging()).bytes == 2 * TILE  # the scores and their tanh
    assert step_cost(charging(), read_again, sizes=(4,)).bytes == 3 * 4 * 512 * 4


def test_a_slice_of_a_stored_operand_is_a_copy():
    wide = (256, 128), (512, 128)
    assert step_cost(charging(), shapes=wide).bytes == TILE + (32 + 64) * 128 * 4
    # With only rows cut, the second operand is read where it is.
    assert step_cost(charging(), shapes=wide, sizes=(4,)).bytes == 2 * 4 * 512 * 4


def test_only_tiles_that_overflow_the_cache_pay_for_memory():
    def seconds(cache):
        return step_cost(charging(memory_byte=1, cache=cache), sizes=(128, 256)).seconds

    held = 2 * 128 * 256 * 4
    traffic = step_cost(charging(cached_byte=1, memory_byte=1), sizes=(128, 256)).seconds
    assert [seconds(held // n) for n in (1, 2, 4)] == [0, traffic / 2, traffic * 3 / 4]


def test_a_small_op_runs_on_one_core_and_a_large_one_starts_the_others():
    def seconds(launch):
        return step_cost(charging(flop=1 / 4, cores=4, launch=launch)).seconds

    flops = 2 * 32 * 64 * 8
    assert (seconds(launch=1e9), seconds(launch=100)) == (flops, flops / 4 + 100)


def test_the_cost_of_starting_a_step_does_not_depend_on_its_size():
    small, large = (step_cost(charging(step=1), sizes=(n, n)).seconds for n in (2, 128))
    assert small == large >= 1


def test_what_inner_nests_compute_takes_no_buffer_but_its_time_is_known():
    found = step_cost(charging(flop=1), inner=("dot_general", "tanh"))
    assert found.bytes < TILE / 8
    assert found.inner_seconds == found.seconds == 2 * 32 * 64 * 8
    assert step_cost(charging(flop=1)).inner_seconds == 0


def test_a_stencil_computes_its_halo_again_in_each_step():
    def differences(x):
        y = -x
        return y[2:] - y[:-2]

    def seconds(size):
        return step_cost(charging(element=1), differences, [(258, 10)], (size,)).seconds

    assert (seconds(16), seconds(64)) == ((18 + 16) * 10, (66 + 64) * 10)


def smoothed(x, y):
    scores = jnp.tanh(x @ y.T)
    return (scores[2:] - scores[:-2]).sum(1)


def strided(x, y):
    return jnp.tanh(x @ y.T)[::2].max(1)


@pytest.mark.parametrize("platform", ["cpu", "cuda"])
@pytest.mark.parametrize("fun", [rows, smoothed, strided])
def test_a_grid_of_sizes_costs_what_each_size_does_by_itself(fun, platform):
    backend, ladders = backend_for(platform), ([8, 100], [16, 48, 256])
    grid = step_cost(backend, fun, scaled_to=np.meshgrid(*ladders, indexing="ij", sparse=True))
    each = [[step_cost(backend, fun, sizes=(m, n)) for n in ladders[1]] for m in ladders[0]]
    np.testing.assert_allclose(np.stack(grid[:2], -1), np.array(each)[..., :2], rtol=1e-12)


def test_the_untiled_cost_is_that_of_whole_arrays():
    uses = traced(rows, *POINTS)
    found = whole_cost(charging(flop=1), uses.ops, [uses.ops[-1]], uses.data_free)
    assert found.seconds == 2 * 256 * 512 * 8
    assert found.bytes == pytest.approx(2 * 256 * 512 * 4, abs=64)  # beside its constants
