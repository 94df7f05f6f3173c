"""The estimate of a function's temporaries, against sums by hand and against XLA's count."""

import math

import jax
import jax.numpy as jnp
import pytest
from jax import lax

import jaxtile
from jaxtile.backends import backend_for
from jaxtile.backends.cpu.buffers import CpuBuffers
from jaxtile.backends.gpu.buffers import GpuBuffers
from jaxtile.ir.types import byte_size
from jaxtile.memory.estimate import estimate_memory
from jaxtile.memory.model import BufferModel
from jaxtile.schedule import Nest
from tests.support import KiB

SQUARE = jax.ShapeDtypeStruct((256, 256), "float32")
MATRIX = 256 * KiB  # one of those
ANY_PLATFORM, CPU, GPU = BufferModel(), CpuBuffers(), GpuBuffers()


def shapes(*each, dtype="float32"):
    return [jax.ShapeDtypeStruct(shape, dtype) for shape in each]


def estimated(fun, *args, model=ANY_PLATFORM):
    return estimate_memory(jaxtile.make_ir(fun)(*(args or [SQUARE])), model)


def held(fun, *args, model=ANY_PLATFORM):
    """Returns the bytes at the peak, without the margin for gaps."""
    return estimated(fun, *args, model=model).path[0].total


def kept_for_the_end(x):
    first = x @ x
    return first @ x @ x @ first


def written_into(x):
    return lax.dynamic_update_slice(x @ x, x[:8], (16, 0)) @ x


def written_into_a_copy(x):
    product = x @ x
    return lax.dynamic_update_slice(product, x[:8], (16, 0)) @ product


MATRICES_HELD = {
    "arguments and results are free": (lambda x: x @ x, 0),
    "a value between two ops": (lambda x: x @ x @ x, 1),
    "a result is free before it is returned": (lambda x: ((y := x @ x), y @ x), 0),
    "a value is freed after its last use": (lambda x: x @ x @ x @ x @ x @ x, 2),
    "a value is held until its last use": (kept_for_the_end, 3),
    "a chain of elementwise ops has one buffer": (lambda x: jnp.sin(jnp.exp(x) * 2) @ x, 1),
    "a value with two users is not fused": (lambda x: (jnp.sin(y := jnp.exp(x)) @ x, y @ x), 2),
    "a fused op keeps its operands alive": (lambda x: (jnp.sin(x @ x) + x.T @ x) @ x, 3),
    "a mask of indices is fused": (lambda x: jnp.tril(x), 0),
    "a reshape shares its source's buffer": (lambda x: (x @ x).reshape(-1).max(), 1),
    "a slice is written in place": (written_into, 1),
    "a destination that is still needed is copied": (written_into_a_copy, 2),
    "only the larger branch counts": (
        lambda x: lax.cond(x[0, 0] > 0, lambda: x @ x @ x, lambda: x @ x.T @ x @ x),
        2,
    ),
}


@pytest.mark.parametrize("case", MATRICES_HELD)
def test_the_matrices_held_at_the_peak(case):
    fun, count = MATRICES_HELD[case]
    assert held(fun) == pytest.approx(count * MATRIX, abs=0.06 * MATRIX)  # scalars, and margins


def test_the_peak_allows_five_percent_for_gaps():
    assert estimated(lambda x: x @ x @ x).peak == math.ceil(1.05 * MATRIX)
    assert estimated(lambda x: x).peak == 0


def test_a_buffer_is_rounded_up_to_its_alignment():
    assert held(lambda x: x @ x @ x, *shapes((5, 5))) == 128


def test_the_peak_names_its_op_and_its_live_values():
    def fun(x, y, z):
        return jnp.exp(x @ y) @ z

    memory = estimated(fun, *shapes((64, 8), (8, 128), (128, 8)))
    assert [moment.op.origin.kind for moment in memory.path] == ["exp"]
    assert [value.shape for value in memory.live] == [(64, 128)] * 2
    assert memory.largest_live == 64 * 128 * 4
    assert max(moment.total for moment in memory.moments) == 2 * 64 * 128 * 4


@pytest.mark.parametrize("trips", [3, 1000])
def test_a_loop_holds_one_step_beside_what_outlives_it(trips):
    def fun(x):
        weights = x @ x
        return lax.fori_loop(0, trips, lambda _, y: (y @ weights @ x) * 2, x)

    loop, step = estimated(fun).path
    assert loop.op.regions and step.op.origin.kind == "dot_general"
    assert (loop.held, step.total) == pytest.approx((MATRIX, 2 * MATRIX), abs=256)
    assert step.total <= loop.inside <= 1.05 * step.total


def test_a_virtual_value_takes_no_memory():
    def fun(x, y, w):
        return jnp.exp(x @ w @ y.T).sum(1)

    function = jaxtile.make_ir(fun)(*shapes((256, 8), (256, 8), (8, 8)))
    large = [op for op in function.walk() if byte_size(op.results[0].type) == MATRIX]
    assert estimate_memory(function, ANY_PLATFORM).path[0].total == 2 * MATRIX
    assert estimate_memory(function, ANY_PLATFORM, large).path[0].total == 256 * 8 * 4


def test_a_product_copies_an_operand_that_is_not_laid_out_as_a_matrix():
    def product(letters):
        return held(lambda x, w: jnp.einsum(letters, x, w), *shapes((32, 32, 64), (64, 8)))

    assert product("abk,kn->abn") == 0
    args = shapes((32, 64, 32), (64, 8))
    assert held(lambda x, w: jnp.einsum("akb,kn->abn", x, w), *args) == MATRIX


def test_a_cpu_computes_narrow_floats_in_32_bits():
    def fun(x):
        return jnp.exp(x).max(1)

    args = shapes((256, 256), dtype="bfloat16")
    assert (held(fun, *args), held(fun, *args, model=CPU)) == (MATRIX / 2, MATRIX)


def test_a_cpu_may_start_independent_ops_together():
    def fun(x):
        return [((x * scale) @ x).max(1) for scale in (2, 3, 4)]

    assert held(fun) == 2 * MATRIX
    assert held(fun, model=CPU) >= 4 * MATRIX


def test_a_gpu_fuses_into_a_reduction_and_overwrites_a_spent_operand():
    def reduced(x):
        return jnp.exp(x).sum(1)

    def overwritten(x):
        return jnp.exp(x @ x) @ x

    assert (held(reduced), held(reduced, model=GPU)) == (MATRIX, 0)
    assert (held(overwritten), held(overwritten, model=GPU)) == (2 * MATRIX, MATRIX)


def products(x, w, v):
    return x @ w.T @ v


def mlp(x, w, v):
    return jnp.tanh(x @ w.T) @ v


def attention(q, k, v):
    return jax.nn.softmax(q @ k.T) @ v


def layers(x, w, v):
    return lax.scan(lambda x, _: (mlp(x, w, v), None), x, length=5)[0]


def nearest(x, y, v):
    return v[(x @ y.T).argmin(1)]


def nest(sizes, ops):
    return [Nest(dict(zip("ab", sizes)), ops, fuse_above="64KiB")]


ONLINE = {"reduce_max#0": "ab", "reduce_sum#0": "ab", "dot_general#1": "a.b"}
# XLA may write an elementwise op over its operand, where the estimate counts a buffer for each.
TIGHT, TWICE = 1.25, 2.5
COUNTED = {
    "products": (products, [], TIGHT),
    "products by rows": (products, nest([128], {"dot_general#1": "a.."}), TIGHT),
    "products in tiles": (products, nest([256, 512], {"dot_general#1": "a.b"}), TIGHT),
    "mlp": (mlp, [], TWICE),
    "mlp in ragged tiles": (mlp, nest([200, 300], {"dot_general#1": "a.b"}), TWICE),
    "attention": (attention, [], TWICE),
    "online attention": (attention, nest([128, 256], ONLINE), TWICE),
    "a gradient": (jax.grad(lambda *args: jnp.square(mlp(*args)).sum(), (0, 1, 2)), [], TWICE),
    "a scan": (layers, [], TWICE),
    "a selection": (nearest, [], TWICE),
}


@pytest.mark.parametrize("case", COUNTED)
def test_the_estimate_is_at_least_xlas_count_and_not_far_above_it(case):
    (fun, schedule, most), args = COUNTED[case], shapes((512, 16), (1024, 16), (1024, 16))
    tiled, backend = jaxtile.tile(fun, schedule=schedule), backend_for("cpu")
    report = jaxtile.explain(tiled, *args)
    assert len(report.nests) == len(schedule)
    count = backend.counted_bytes(jax.jit(tiled).lower(*args))
    assert count <= estimate_memory(report.after, backend.buffers).peak <= most * count
