"""A `forall` over a mesh axis."""

import contextlib

import jax
import jax.numpy as jnp
import numpy as np
import pytest
from jax.sharding import AxisType, NamedSharding, PartitionSpec

import jaxtile
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.schedule import Forall, Tile, apply
from tests.fuzz.numpy_interpreter import interpret
from tests.rewrites.support import arguments, matmul_function, parse

MATMUL = "linalg.matmul"


def mesh(kind=AxisType.Auto, **sizes):
    sizes = sizes or {"d": 4}
    devices = jax.devices("cpu")[:4]
    return jax.make_mesh(tuple(sizes.values()), tuple(sizes), (kind,) * len(sizes), devices=devices)


def by_rows(x, over):
    return jax.device_put(x, NamedSharding(over, PartitionSpec("d")))


def checked_text(function, expected, *args):
    """The program of one device, without the header that has the whole shapes."""
    compiled = jax.jit(function).lower(*args).compile()
    np.testing.assert_array_equal(compiled(*args), expected)
    return compiled.as_text().partition("\n")[2]


def spread(rows, place=lambda x: x, **amounts):
    function = matmul_function(rows)
    steps = [Forall(MATMUL, **amounts, fuse=True, mesh_axis="d"), Tile(MATMUL, [2, 3])]
    lowered, (x, w) = jaxtile.lower(canonicalize(apply(steps, function))), arguments(function)
    return checked_text(lowered, *interpret(function, x, w), place(x), w)


def test_each_device_keeps_to_its_own_rows_of_a_sharded_operand():
    text = spread(16, lambda x: by_rows(x, mesh()), threads=[4])
    assert "while" in text and "f32[16,6]" not in text
    assert "all-gather" not in text and "all-reduce" not in text


@pytest.mark.parametrize(
    "rows, amounts", [(14, {"threads": [4]}), (19, {"sizes": [3, 4]}), (None, {"sizes": [2]})]
)
def test_ragged_shares_are_assembled_without_a_sum(rows, amounts):
    with jax.set_mesh(mesh()):
        text = spread(rows, **amounts)
    assert "partition-id" in text and "all-reduce" not in text


def test_one_axis_of_an_explicit_mesh():
    with jax.set_mesh(mesh(AxisType.Explicit, e=2, d=2)):
        assert "partition-id" in spread(14, sizes=[4])


@pytest.mark.parametrize("place", ["[%i] [4] [4]", "[%at] [4] [1]"], ids=["interleaved", "partial"])
def test_other_writes_come_from_the_device_that_made_them(place):
    text = """
    func.func @main(%x: tensor<16xf32>, %out: tensor<20xf32>) -> tensor<20xf32> {
      %r = scf.forall (%i) in (3) shared_outs(%o = %out) -> (tensor<20xf32>) {
        %at = affine.apply affine_map<(i) -> (i * 4)>(%i)
        %t = tensor.extract_slice %x[%i] [4] [1] : tensor<16xf32> to tensor<4xf32>
        scf.forall.in_parallel {
          tensor.parallel_insert_slice %t into %oPLACE : tensor<4xf32> into tensor<20xf32>
        }
      } {jaxtile.mesh_axis = "d"}
      return %r : tensor<20xf32>
    }"""
    function = parse(text.replace("PLACE", place))
    args = arguments(function)
    with jax.set_mesh(mesh()):
        text = checked_text(jaxtile.lower(function), *interpret(function, *args), *args)
    assert "partition-id" in text


@pytest.mark.parametrize("kind", [AxisType.Auto, AxisType.Explicit])
@pytest.mark.parametrize("how", ["ambient", "sharded", "both"])
def test_one_step_spreads_a_decorated_function(kind, how):
    def distances(x, y):
        return jnp.abs(x[:, None] - y[None, :]).sum(1)

    steps = [
        Forall("reduce_sum", threads=[4], fuse=True, mesh_axis="d"),
        Tile("reduce_sum", [4, 8], fuse=True),
    ]
    x, y = np.arange(32, dtype="f"), np.arange(24, dtype="f")
    expected, scheduled = distances(x, y), jaxtile.tile(distances, schedule=steps)
    x = x if how == "ambient" else by_rows(x, mesh(kind))
    with contextlib.nullcontext() if how == "sharded" else jax.set_mesh(mesh(kind)):
        text = checked_text(scheduled, expected, x, y)
    assert "while" in text and "f32[8]" in text and "all-reduce" not in text


def test_a_missing_mesh_is_named():
    function = Forall(MATMUL, [2], mesh_axis="rows").apply(matmul_function())
    with pytest.raises(jaxtile.LoweringError, match=r"mesh axis 'rows'.*jax\.set_mesh"):
        jaxtile.lower(function)(*arguments(function))
