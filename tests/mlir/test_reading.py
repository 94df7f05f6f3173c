"""What MLIR writes is read, printed back, run and tiled, with MLIR's own numbers as the judge."""

import numpy as np
import pytest

from jaxtile import ScheduleError
from jaxtile.ir import named, parse
from jaxtile.ir.named.elementwise import KINDS
from jaxtile.ir.structured import Structured
from jaxtile.lowering import lower
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.schedule import Tile
from tests.mlir.cases import CASES, arguments, function_text, transformed
from tests.mlir.judge import mlir_opt, mlir_run

pytestmark = pytest.mark.mlir

EXTENTS = pytest.mark.parametrize("dynamic", [False, True], ids=["static", "dynamic"])


def assert_gives(function, args, expected):
    found = lower(function)(*args)
    np.testing.assert_allclose(found, expected, rtol=1e-6)


def assert_is_read(text, args, expected):
    function = parse(text)["main"]
    printed = str(function)
    assert str(parse(printed)) == printed
    mlir_opt(printed, "--verify-roundtrip")
    assert_gives(function, args, expected)
    return function


@pytest.mark.slow
@EXTENTS
@pytest.mark.parametrize("name", CASES)
def test_an_op_is_read_run_and_tiled(name, dynamic):
    case, args = CASES[name], arguments(CASES[name])
    text, expected = function_text(case, dynamic), case.reference(*args)
    assert_is_read(mlir_opt(text), args, expected)
    function = assert_is_read(text, args, expected)
    tiled = Tile(case.read_as, case.sizes).apply(function)
    inside = [op for loop in tiled.walk() if loop.name == "scf.for" for op in loop.walk()]
    assert name == "pad" or case.read_as in [op.name for op in inside]
    mlir_opt(str(tiled))
    assert_gives(tiled, args, expected)


def test_a_softmax_is_not_cut_along_its_own_axis():
    function = parse(function_text(CASES["softmax"], False))["main"]
    with pytest.raises(ScheduleError, match="softmax needs that axis whole"):
        Tile("linalg.softmax", [2, 0]).apply(function)


@pytest.mark.slow
@EXTENTS
@pytest.mark.parametrize(
    ("name", "step", "handles"),
    [
        ("pad", "tile_using_for %op tile_sizes [4, 0]", 2),
        ("pad", "tile_using_forall %op tile_sizes [0, 3]", 2),
        ("reduce", "tile_reduction_using_for %op by tile_sizes = [0, 3]", 4),
        ("reduce", "tile_reduction_using_forall %op by num_threads = [0, 2]", 4),
        ("contract", "tile_reduction_using_for %op by tile_sizes = [0, 0, 2]", 4),
        ("softmax", "tile_using_forall %op num_threads [0, 4]", 2),
        ("softmax", "decompose_interface %op", 1),
        ("depthwise", "tile_using_for %op tile_sizes [0, 2]", 2),
        ("map_of_index", "tile_using_for %op tile_sizes [0, 3]", 2),
    ],
)
def test_what_mlir_transformed_is_read(name, step, handles, dynamic):
    case, args = CASES[name], arguments(CASES[name])
    text = transformed(function_text(case, dynamic), case.read_as, step, handles)
    assert text != mlir_opt(function_text(case, dynamic))
    function = assert_is_read(text, args, case.reference(*args))
    assert_gives(canonicalize(function), args, case.reference(*args))
    assert_is_read(mlir_opt(text, "--canonicalize"), args, case.reference(*args))


def test_what_mlir_padded_is_read():
    case, args = CASES["contract"], arguments(CASES["contract"])
    zeros = "padding_values = [0.0 : f32, 0.0 : f32, 0.0 : f32]"
    step = f"pad %op pad_to_multiple_of [4, 4] {{{zeros}, padding_dimensions = [0, 2]}}"
    text = transformed(function_text(case, False), case.read_as, step, 3)
    assert "tensor.pad" in str(assert_is_read(text, args, case.reference(*args)))


def _applied(op, inputs, output):
    """A function that applies `op` to vectors of these element types."""
    types = [f"tensor<6x{element}>" for element in (*inputs, output)]
    *names, out = (f"%x{n}" for n in range(len(types)))
    args = ", ".join(map(": ".join, zip([*names, out], types)))
    return f"""func.func @main({args}) -> {types[-1]} {{
      %r = {op} ins({", ".join(names)} : {", ".join(types[:-1])})
          outs({out} : {types[-1]}) -> {types[-1]}
      return %r : {types[-1]}
    }}"""


def _assert_runs_as_in_mlir(text, args):
    (op,) = parse(text)["main"].body.ops
    generalised = parse(mlir_opt(text, "--linalg-generalize-named-ops"))["main"]
    assert [op.name for op in generalised.walk() if isinstance(op, Structured)] == [named.GENERIC]
    (expected,) = mlir_run(generalised, args)
    assert op.name in str(assert_is_read(text, args, expected))


_VECTORS = {
    "f32": np.array([[0.5, 1.5, 2.5, 3, 7, 0.25], [2, -1, 3, 0.5, 7, 1], [9] * 6], "f"),
    "i32": np.array([[7, -7, 5, -1, 0, 9], [2, 2, -3, -4, 1, 9], [9] * 6], "i"),
    "i1": np.array([[0, 0, 1, 1, 0, 1], [0, 1, 0, 1, 1, 0], [1] * 6], bool),
}
_ELEMENTS = {"float": "f32", "int": "i32", "bool": "i1"}


@pytest.mark.slow
@pytest.mark.parametrize(
    ("kind", "element"),
    [(kind, _ELEMENTS[k]) for kind in KINDS for k in KINDS[kind][1] if k in _ELEMENTS],
)
def test_each_elementwise_kind_computes_what_it_does_in_mlir(kind, element):
    inputs = ["i1", element, element] if kind == "select" else [element] * KINDS[kind][0]
    args = [_VECTORS[each][n % 3] for n, each in enumerate([*inputs, element])]
    op = f"linalg.elementwise kind=#linalg.elementwise_kind<{kind}>"
    _assert_runs_as_in_mlir(_applied(op, inputs, element), args)


@pytest.mark.parametrize("cast", ["cast_signed", "cast_unsigned"])
def test_a_named_op_casts_as_it_is_told(cast):
    text = _applied(f"linalg.copy {{cast = #linalg.type_fn<{cast}>}}", ["i32"], "f32")
    _assert_runs_as_in_mlir(text, [_VECTORS["i32"][0], _VECTORS["f32"][0]])


def test_a_named_op_prints_as_a_generic_where_mlir_would_refuse_its_types():
    text = function_text(CASES["map"], True).replace("!a = tensor<?x?", "!a = tensor<5x?")
    assert "linalg.generic" in mlir_opt(str(parse(text)))


def test_tensors_are_built_from_scalars_and_parts():
    text = """!row = tensor<?xf32>
    func.func @main(%x: !row, %f: f32, %n: index) -> !row {
      %generated = tensor.generate %n { ^bb0(%k: index):
        %i, %j = affine.delinearize_index %k into (2, 2) : index, index
        %swapped = affine.linearize_index [%j, %i] by (2, 2) : index
        %element = tensor.extract %x[%swapped] : !row
        tensor.yield %element : f32
      } : !row
      %half = arith.constant 0.5 : f32
      %pair = tensor.from_elements %half, %f : tensor<2xf32>
      %splat = tensor.splat %f[%n] : !row
      %c1 = arith.constant 1 : index
      %changed = tensor.insert %half into %splat[%c1] : !row
      %all = tensor.concat dim(0) %generated, %pair, %changed : (!row, tensor<2xf32>, !row) -> !row
      return %all : !row
    }"""
    args = np.arange(4, dtype="f"), np.float32(9), 4
    assert_is_read(mlir_opt(text), args, [0, 2, 1, 3, 0.5, 9, 9, 0.5, 9, 9])
