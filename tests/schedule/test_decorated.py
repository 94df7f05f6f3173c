"""Schedules given to the decorator."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

import jaxtile
from jaxtile.schedule import FoldAdds, Forall, Split, Tile, TileReduction


def energy(x, w, bias):
    with jax.named_scope("layer"):
        hidden = jnp.maximum(x @ w + bias, 0)
    return jnp.sum(hidden * hidden, axis=1)


def arguments(*batch):
    """Small integers, so that every order of summation gives the same bits."""
    rng = np.random.default_rng(0)
    return [rng.integers(-3, 4, shape).astype("f") for shape in [(*batch, 22, 8), (8, 12), 12]]


def compiled(function, *args):
    return jax.jit(function).lower(*args).as_text()


@pytest.mark.parametrize(
    "steps",
    [
        [FoldAdds(), Tile("layer", [5, 4], fuse=True)],
        [Split("layer/dot_general", 0, 7), Forall("dot_general", threads=[3])],
        [TileReduction("reduce_sum", [0, 5], fuse=True)],
    ],
    ids=["tile", "forall", "reduction"],
)
def test_a_scheduled_function_under_grad_and_vmap(steps):
    scheduled = jaxtile.tile(energy, schedule=steps)
    assert "stablehlo.while" in compiled(scheduled, *arguments())
    for transform, args in [
        (lambda f: f, arguments()),
        (lambda f: jax.grad(lambda *xs: f(*xs).sum(), argnums=1), arguments()),
        (lambda f: jax.vmap(f, (0, None, None)), arguments(3)),
    ]:
        np.testing.assert_array_equal(transform(scheduled)(*args), transform(energy)(*args))


def test_a_step_that_cannot_apply_lists_the_users_ops():
    scheduled = jaxtile.tile(energy, schedule=[Tile("attention", [4])])
    with pytest.raises(jaxtile.ScheduleError, match=r"dot_general#0 .* in layer.*test_decorated"):
        scheduled(*arguments())


def test_a_schedule_tiles_a_symbolic_axis():
    scheduled = jaxtile.tile(energy, schedule=[Tile("reduce_sum", [5], fuse=True)])
    x, w, bias = arguments()
    rows = jax.ShapeDtypeStruct(jax.export.symbolic_shape("n, 8"), jnp.float32)
    exported = jax.export.export(jax.jit(scheduled))(rows, w, bias)
    assert "stablehlo.while" in exported.mlir_module()
    for n in (3, 10, 22):
        np.testing.assert_array_equal(exported.call(x[:n], w, bias), energy(x[:n], w, bias))
