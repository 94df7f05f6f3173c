"""MLIR accepts the text, prints what the parser can read, and computes what JAX computes."""

import re
from contextlib import suppress

import numpy as np
import pytest

from jaxtile.errors import Declined
from jaxtile.ir import DTYPES, Builder, Function, TensorType, Value, named, parse
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import F32, I32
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


def _named_op(b, name):
    """`name` on new operands with `?` extents, with distinct steps if it takes any."""
    windows = re.search(r"(\d)d_n|pooling_nc?(d?h?w)", name)
    count = 0 if not windows else int(windows[1] or len(windows[2]))
    options = {"strides": [2, 3, 5][:count], "dilations": [4, 6, 7][:count]} if count else {}
    options |= {"permutation": [2, 0, 1], "dimensions": [1]}
    dtype = I32 if "unsigned" in name else F32
    cube = TensorType((None,) * 3, dtype)
    if name == "linalg.fill":
        return named.build(b, name, [Value(dtype)], Value(cube))
    for operands in (2, 3):
        with suppress(Declined):
            maps = named.define(name, [cube] * operands, options).maps
    *inputs, output = (Value(TensorType((None,) * len(m.results), dtype)) for m in maps)
    return named.build(b, name, inputs, output, **options)


def test_named_ops_have_the_maps_that_mlir_gives_them():
    others = ["map", "reduce", "softmax", "contract", "elementwise", "select"]
    b = Builder()
    ops = [_named_op(b, name) for name in named.NAMES if name.removeprefix("linalg.") not in others]
    args = [value for op in ops for value in op.operands]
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
