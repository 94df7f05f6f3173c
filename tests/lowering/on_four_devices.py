"""Run by test_mesh.py, in a process that has four devices."""

import jax
import numpy as np
from jax.sharding import AxisType, NamedSharding, PartitionSpec

from jaxtile.lowering import lower
from jaxtile.rewrites.canonicalize import canonicalize
from jaxtile.schedule import Forall, Tile, apply
from tests.fuzz.numpy_interpreter import interpret
from tests.rewrites.support import arguments, matmul_function, parse

MATMUL = "linalg.matmul"
INTERLEAVED = parse("""
func.func @main(%x: tensor<16xf32>, %out: tensor<16xf32>) -> tensor<16xf32> {
  %r = scf.forall (%i) in (3) shared_outs(%o = %out) -> (tensor<16xf32>) {
    %t = tensor.extract_slice %x[%i] [4] [1] : tensor<16xf32> to tensor<4xf32>
    scf.forall.in_parallel {
      tensor.parallel_insert_slice %t into %o[%i] [4] [4] : tensor<4xf32> into tensor<16xf32>
    }
  } {jaxtile.mesh_axis = "d"}
  return %r : tensor<16xf32>
}""")


def compiled_text(original, rewritten, place=lambda x: x):
    args = arguments(original)
    placed = [place(args[0]), *args[1:]]
    compiled = jax.jit(lower(rewritten)).lower(*placed).compile()
    np.testing.assert_array_equal(compiled(*placed), *interpret(original, *args))
    return compiled.as_text()


def spread(rows, place=lambda x: x, **amounts):
    function = matmul_function(rows)
    steps = [Forall(MATMUL, **amounts, fuse=True, mesh_axis="d"), Tile(MATMUL, [2, 3])]
    return compiled_text(function, canonicalize(apply(steps, function)), place)


def main():
    automatic = jax.make_mesh((4,), ("d",), (AxisType.Auto,))
    by_rows = NamedSharding(automatic, PartitionSpec("d"))
    text = spread(16, lambda x: jax.device_put(x, by_rows), threads=[4])
    assert "while" in text and "f32[16,6]" not in text.partition("\n")[2]
    assert "all-gather" not in text and "all-reduce" not in text
    with jax.set_mesh(automatic):
        for rows, amounts in [
            (14, {"threads": [4]}),
            (19, {"sizes": [3, 4]}),
            (None, {"sizes": [2]}),
        ]:
            text = spread(rows, **amounts)
            assert "partition-id" in text and "all-reduce" not in text
        assert "all-reduce" in compiled_text(INTERLEAVED, INTERLEAVED)
    with jax.set_mesh(jax.make_mesh((2, 2), ("e", "d"), (AxisType.Explicit,) * 2)):
        assert "partition-id" in spread(14, sizes=[4])


if __name__ == "__main__":
    main()
