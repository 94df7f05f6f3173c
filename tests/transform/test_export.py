"""Plans for platforms that are not here, checked in the exported text."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax import export

import jaxtile
from jaxtile.schedule import Tile


def attention(q, k, v):
    scores = jnp.einsum("qd,kd->qk", q, k, precision="highest")
    causal = jnp.tril(jnp.ones(scores.shape, bool))
    return jax.nn.softmax(jnp.where(causal, scores, -jnp.inf)) @ v


def exported(fun, length, platforms):
    shape = jax.ShapeDtypeStruct((length, 64), jnp.float32)
    return export.export(jax.jit(fun), platforms=platforms)(shape, shape, shape)


@pytest.mark.parametrize("platform", ["cpu", "cuda", "tpu"])
def test_a_budget_gives_loops_and_keeps_the_precision(platform):
    text = exported(jaxtile.tile(attention, memory="64MiB"), 16000, [platform]).mlir_module()
    assert "stablehlo.while" in text
    assert "16000x16000" not in text
    assert "HIGHEST" in text


@pytest.mark.parametrize("platform", ["cuda", "tpu"])
def test_an_accelerator_is_left_alone_until_its_memory_is_short(platform):
    tiled = jaxtile.tile(attention)
    assert "stablehlo.while" not in exported(tiled, 8192, [platform]).mlir_module()
    assert "stablehlo.while" in exported(tiled, 2**18, [platform]).mlir_module()


@pytest.mark.parametrize(("platform", "alignment"), [("cuda", 128), ("tpu", 256)])
def test_accelerator_tiles_are_large_aligned_and_counted_statically(platform, alignment):
    shapes = [jax.ShapeDtypeStruct((16000, 64), jnp.float32)] * 3
    report = jaxtile.explain(jaxtile.tile(attention, memory="256MiB"), *shapes, platform=platform)
    nests = [step for step in report.schedule if isinstance(step, jaxtile.schedule.Nest)]
    assert nests
    assert all(size % alignment == 0 for nest in nests for size in nest.sizes.values())
    assert {nest.skip for nest in nests} == {"static"}
    assert 64 * 2**20 < report.peak_bytes <= 256 * 2**20


def test_residuals_are_chosen_for_the_platform():
    def saved(platform=None):
        """A CPU rebuilds a cheap value that outgrows its cache. An accelerator stores it."""
        tiled = jaxtile.tile(lambda x, w: jnp.sin(x @ w) @ w.T)
        shapes = [jax.ShapeDtypeStruct(shape, jnp.float32) for shape in [(4096, 8), (8, 4096)]]
        if platform:
            return jaxtile.explain(tiled, *shapes, grad=True, platform=platform).calls[0].plan.saved
        residuals = jax.eval_shape(lambda *args: jax.vjp(tiled, *args)[1], *shapes)
        return max(4 * leaf.size for leaf in jax.tree.leaves(residuals))

    assert saved("cpu") < 2**20 < saved("tpu")
    device = jax.sharding.AbstractDevice("TPU v4", 1, "tpu")
    with jax.sharding.use_abstract_mesh(jax.sharding.AbstractMesh((), (), abstract_device=device)):
        assert saved() > 2**20


@pytest.mark.medium
def test_one_export_holds_a_plan_for_each_platform():
    tiled = jaxtile.tile(attention, memory="1MiB")
    everywhere = exported(tiled, 1000, ["cpu", "cuda", "tpu"])
    args = np.random.default_rng(0).normal(size=(3, 1000, 64)).astype(np.float32) / 2
    np.testing.assert_allclose(everywhere.call(*args), attention(*args), atol=1e-5)
    one = exported(tiled, 1000, ["cpu"]).mlir_module().count("stablehlo.while")
    assert everywhere.mlir_module().count("stablehlo.while") > one > 0


def kernel_sum(x, y):
    return jax.nn.logsumexp(jnp.tanh(x @ y.T), axis=1) + jnp.exp(-x @ y.T).sum(1)


def symbolic(fun):
    shapes = export.symbolic_args_specs((np.ones((1, 4), "f"),) * 2, ("n, 4", "m, 4"))
    return export.export(jax.jit(fun))(*shapes)


@pytest.mark.parametrize("schedule", [None, [Tile("reduce_sum#1", (16, 32), fuse=True)]])
@pytest.mark.medium
def test_symbolic_shapes_tile_where_a_schedule_says_how(schedule):
    function = symbolic(jaxtile.tile(kernel_sum, schedule=schedule))
    assert ("stablehlo.while" in function.mlir_module()) == (schedule is not None)
    rng = np.random.default_rng(0)
    for n, m in [(1, 1), (16, 64), (37, 5), (50, 101)]:
        x, y = (rng.normal(size=(length, 4)).astype(np.float32) for length in (n, m))
        np.testing.assert_allclose(function.call(x, y), kernel_sum(x, y), rtol=1e-5)


def test_a_budget_cannot_be_promised_for_symbolic_shapes():
    with pytest.warns(jaxtile.BudgetWarning, match="symbolic shapes"):
        symbolic(jaxtile.tile(kernel_sum, memory="1MiB"))


@pytest.mark.gpu
def test_on_a_gpu():
    args = jax.random.normal(jax.random.key(0), (3, 8192, 64)) / 2
    tiled = jax.jit(jaxtile.tile(attention, memory="32MiB")).lower(*args).compile()
    assert tiled.memory_analysis().temp_size_in_bytes <= 32 * 2**20
    np.testing.assert_allclose(tiled(*args), attention(*args), atol=2e-3)  # TensorFloat-32
