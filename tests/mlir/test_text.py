"""MLIR accepts the text, prints what the parser can read, and computes what JAX computes."""

import numpy as np
import pytest

from jaxtile.ir import DTYPES, Builder, Function, TensorType, Value, named, parse
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import F32
from jaxtile.lowering import lower
from tests.ir.programs import PROGRAMS, SAMPLES, assert_results
from tests.mlir.judge import mlir_opt, mlir_run

pytestmark = pytest.mark.mlir


@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_mlir_reads_a_sample_and_its_printed_form(name):
    module = parse(SAMPLES[name])
    ops = sorted(op.name for op in module["main"].walk())
    for text in (SAMPLES[name], str(module)):
        again = parse(mlir_opt(text, "--verify-roundtrip", "--mlir-print-debuginfo"))
        assert sorted(op.name for op in again["main"].walk()) == ops


def test_labels_survive_mlir():
    function = parse(mlir_opt(SAMPLES["tiled"], "--mlir-print-debuginfo"))["main"]
    labelled = [op.origin for op in function.walk() if op.origin.label]
    assert [(origin.label, origin.scope) for origin in labelled] == [
        ("dot_general#1", "layer/dense")
    ]


@pytest.mark.parametrize("name", PROGRAMS)
def test_a_printed_payload_computes_in_mlir_what_it_does_in_jax(name):
    function, args, expected = PROGRAMS[name]()
    mlir_opt(str(function), "--verify-roundtrip")
    assert_results(mlir_run(function, args), expected)


def test_named_ops_have_the_maps_that_mlir_gives_them():
    options = {
        "linalg.transpose": {"permutation": [2, 0, 1]},
        "linalg.broadcast": {"dimensions": [1]},
        "linalg.conv_1d_nwc_wcf": {"strides": [2], "dilations": [3]},
        "linalg.conv_2d_nhwc_hwcf": {"strides": [2, 3], "dilations": [4, 5]},
        "linalg.conv_2d_nchw_fchw": {"strides": [2, 3], "dilations": [4, 5]},
    }
    b, args, ops = Builder(), [], []
    for name in named.NAMES:
        given = options.get(name, {})
        types = [F32 if name == "linalg.fill" else TensorType((), F32)]
        types += [TensorType((), F32)] * (named.input_count(name) - 1)
        maps = named.define(name, [*types, TensorType((None,) * 3, F32)], given).maps
        types = [TensorType((None,) * len(indexing.results), F32) for indexing in maps]
        *inputs, output = operands = [
            Value(F32 if name == "linalg.fill" and not t.shape else t) for t in types
        ]
        args += operands
        ops.append(named.build(b, name, inputs, output, **given))
    text = str(Function("main", b.block(args, [op.result for op in ops])))
    generalised = parse(mlir_opt(text, "--linalg-generalize-named-ops"))["main"]
    found = [op for op in generalised.walk() if isinstance(op, Structured)]
    assert [(op.maps, op.reduced_loops) for op in found] == [
        (op.maps, op.reduced_loops) for op in ops
    ]


@pytest.mark.parametrize("dtype", ["float32", "bfloat16", "float16", "float64", "int8", "bool"])
def test_large_constants_come_back_from_mlir_exactly(dtype):
    array = np.random.default_rng(0).normal(size=(11, 13)).round(3).clip(0).astype(dtype)
    b = Builder()
    constant = b.constant(array, TensorType(array.shape, DTYPES[dtype]))
    text = mlir_opt(str(Function("main", b.block([], [constant]))))
    assert parse(text)["main"].body.ops[0].value.tobytes() == array.tobytes()


_TILE_BY_MLIR = """
func.func @main(%a: tensor<7x5xf32>, %b: tensor<5x6xf32>, %c: tensor<7x6xf32>) -> tensor<7x6xf32> {
  %r = linalg.matmul ins(%a, %b : tensor<7x5xf32>, tensor<5x6xf32>)
                     outs(%c : tensor<7x6xf32>) -> tensor<7x6xf32>
  return %r : tensor<7x6xf32>
}
module attributes {transform.with_named_sequence} {
  transform.named_sequence @__transform_main(%root: !transform.any_op) {
    %op = transform.structured.match ops{["linalg.matmul"]} in %root
        : (!transform.any_op) -> !transform.any_op
    %tiled, %loop = transform.structured.STEP
        : (!transform.any_op) -> (!transform.any_op, !transform.any_op)
    transform.yield
  }
}
"""


@pytest.mark.parametrize(
    "step", ["tile_using_for %op tile_sizes [0, 0, 2]", "tile_using_forall %op num_threads [2, 4]"]
)
def test_what_mlir_tiled_lowers_to_the_same_numbers(step):
    flags = "--transform-interpreter", "--test-transform-dialect-erase-schedule"
    function = parse(mlir_opt(_TILE_BY_MLIR.replace("STEP", step), *flags))["main"]
    rng = np.random.default_rng(0)
    a, b, c = (rng.integers(-9, 9, arg.shape).astype("float32") for arg in function.body.args)
    assert any(op.regions for op in function.body.ops)
    np.testing.assert_array_equal(lower(function)(a, b, c), a @ b + c)
