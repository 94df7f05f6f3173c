"""Mixtures of experts are tiled, and each group is multiplied only with its own rows."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import export, lax
from jax.sharding import AxisType, NamedSharding
from jax.sharding import PartitionSpec as P

import jaxtile
from jaxtile import ir, lowering
from jaxtile.backends.cpu.workarounds import CpuWorkarounds
from tests.support import KiB, assert_same, assert_tiled, loops, normal, temporaries

X, UP, DOWN = normal((2000, 8), (5, 8, 128), (5, 128, 8))
SIZES = jnp.array([700, 0, 3, 1000, 200])  # which leaves rows over
BUDGET = 512 * KiB


def experts(x, up, down, sizes):
    return lax.ragged_dot(jax.nn.silu(lax.ragged_dot(x, up, sizes)), down, sizes)


def loss(*args):
    return (experts(*args) ** 2).mean()


@pytest.mark.slow
def test_experts_and_their_gradients_fit():
    job = lambda fun: jax.value_and_grad(fun, (0, 1, 2))
    tiled = jaxtile.tile(loss, memory=BUDGET)
    assert_tiled(job(tiled), job(loss), (X, UP, DOWN, SIZES), BUDGET)


def test_experts_fit():
    assert_tiled(jaxtile.tile(experts, memory=BUDGET), experts, (X, UP, DOWN, SIZES), BUDGET)


def test_the_copy_for_each_group_counts_where_every_value_is_small():
    x, weights = normal((256, 32), (64, 32, 4))
    tiled = jaxtile.tile(lax.ragged_dot, memory=BUDGET)
    assert_tiled(tiled, lax.ragged_dot, (x, weights, jnp.full(64, 4)), BUDGET)


def test_blocks_of_rows_agree_with_jax_for_any_sizes_and_infinite_weights():
    def both_modes(x, weights, sizes):
        y, pull_back = jax.vjp(lambda weights: lax.ragged_dot(x, weights, sizes), weights)
        return [y, *pull_back(jnp.cos(jnp.arange(600.0))[:, None] * jnp.ones_like(y))]

    x, weights = X[:600], UP[:, :, :3]
    function = jaxtile.make_ir(both_modes)(x, weights, SIZES)
    run, whole = (
        jax.jit(lambda *xs: lowering.run(function, xs, CpuWorkarounds())),
        jax.jit(both_modes),
    )
    assert "while" in run.lower(x, weights, SIZES).as_text()
    spoiled = x.at[400, 0].set(jnp.inf), weights.at[0, 1, 2].set(jnp.inf)
    for sizes in ([600, 0, 0, 0, 0], [0] * 5, [1, 256, 257, 0, 900], [300, -200, 400, -900, 950]):
        for operands in ((x, weights), spoiled):
            args = *operands, np.array(sizes, np.int32)
            assert_same(run(*args), whole(*args))


def test_its_text_reads_back():
    function = jaxtile.make_ir(jax.grad(lambda *xs: lax.ragged_dot(*xs, "highest").sum(), (0, 1)))(
        X, UP, SIZES
    )
    parsed = ir.parse(str(function))[function.name]
    assert str(parsed) == str(function)
    assert_same(*(jax.jit(jaxtile.lower(f))(X, UP, SIZES) for f in (parsed, function)))


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_an_accelerator_gets_a_ragged_product_of_each_tile(platform):
    tiled = jax.jit(jaxtile.tile(experts, memory=4 * BUDGET))
    rows = jax.ShapeDtypeStruct((8192, 8), X.dtype)
    text = export.export(tiled, platforms=[platform])(rows, UP, DOWN, SIZES).mlir_module()
    assert "stablehlo.while" in text and "ragged_dot" in text and "8192x128" not in text


@pytest.mark.skipif(len(jax.devices()) < 4, reason="needs four devices")
@pytest.mark.slow
@pytest.mark.parametrize("is_manual", [False, True], ids=["automatic", "shard_map"])
def test_rows_on_several_devices(is_manual):
    budget = BUDGET if is_manual else 4 * BUDGET  # XLA gathers the rows
    mesh = jax.make_mesh((4,), ("i",), (AxisType.Auto,))
    args = jax.device_put(jnp.tile(X, (4, 1)), NamedSharding(mesh, P("i"))), UP, DOWN, SIZES

    def spread(fun):
        def each(x, *rest):
            return fun(x, *(lax.pcast(y, "i", to="varying") for y in rest))

        specs = {"in_specs": (P("i"), P(), P(), P()), "out_specs": P("i")}
        return jax.jit(jax.shard_map(each, mesh=mesh, **specs) if is_manual else fun)

    before, after = (
        spread(f).lower(*args) for f in (experts, jaxtile.tile(experts, memory=budget))
    )
    assert loops(after) > loops(before) and temporaries(after.compile()) <= budget
    assert_same(after.compile()(*args), before.compile()(*args))
