"""Printed text parses back to a function that prints the same and computes the same."""

import jax
import numpy as np
import pytest
from jax import lax

from jaxtile.errors import LoweringError
from jaxtile.ir import DTYPES, Builder, Function, TensorType, Value, parse, verify
from jaxtile.ir.affine import IndexingMap, identity, loop, projection
from jaxtile.ir.ops import Opaque, Origin
from jaxtile.ir.payloads import AlongAxes, Contract, Elementwise, RandomBits, Reduce, TopK
from jaxtile.ir.scalars.recognition import raise_body
from jaxtile.ir.structured import PARALLEL, REDUCTION, WINDOW
from jaxtile.ir.types import F32, I32, INDEX, DType
from jaxtile.lowering import lower
from jaxtile.lowering.parameters import concrete_params
from tests.ir.programs import PROGRAMS, SAMPLES, assert_results, type_of


def reparsed(function):
    verify(function)
    text = str(function)
    parsed = parse(text)[function.name]
    assert str(parsed) == text
    return parsed


def function_of(build, *types):
    b, args = Builder(), [Value(type) for type in types]
    return Function("main", b.block(args, build(b, *args)))


def last_op(function):
    return reparsed(function).body.ops[-1]


@pytest.mark.parametrize("name", sorted(SAMPLES))
def test_printing_a_sample_is_a_fixed_point(name):
    text = str(parse(SAMPLES[name]))
    assert str(parse(text)) == text


@pytest.mark.parametrize("name", PROGRAMS)
@pytest.mark.slow
def test_a_payload_printed_as_a_region_computes_the_same(name):
    function, args, expected = PROGRAMS[name]()
    assert '"jax.' not in str(function)
    assert_results(jax.jit(lower(reparsed(function)))(*args), expected)


def test_the_text_of_a_small_function():
    def build(b, x):
        b.origin = Origin(label="reduce_max#1", scope="softmax")
        maps, lowest = [identity(2), projection(2, [0])], b.full([2], -np.inf, F32)
        return b.generic(Reduce("max"), [x], [lowest], maps, [PARALLEL, REDUCTION]).results

    assert str(function_of(build, TensorType((2, None), F32))).splitlines() == [
        "#ij_ij = affine_map<(d0, d1) -> (d0, d1)>",
        "#ij_i = affine_map<(d0, d1) -> (d0)>",
        "func.func @main(%arg0: tensor<2x?xf32>) -> tensor<2xf32> {",
        "  %cst = arith.constant 0xFF800000 : f32",
        "  %0 = tensor.empty() : tensor<2xf32>",
        "  %1 = linalg.fill ins(%cst : f32) outs(%0 : tensor<2xf32>) -> tensor<2xf32>"
        ' loc("reduce_max#1"("softmax"))',
        "  %2 = linalg.generic {indexing_maps = [#ij_ij, #ij_i],"
        ' iterator_types = ["parallel", "reduction"]}',
        "      ins(%arg0 : tensor<2x?xf32>) outs(%1 : tensor<2xf32>) {",
        "  ^bb0(%in: f32, %out: f32):",
        "    %t0 = arith.maximumf %out, %in : f32",
        "    linalg.yield %t0 : f32",
        '  } -> tensor<2xf32> loc("reduce_max#1"("softmax"))',
        "  return %2 : tensor<2xf32>",
        "}",
    ]


@pytest.mark.parametrize("size", [0, 1, 7, 200])
@pytest.mark.parametrize("name", sorted(set(DTYPES) - {"index"}))
def test_constants_keep_every_bit(name, size):
    dtype, rng = np.dtype(name), np.random.default_rng(size)
    array = np.frombuffer(rng.bytes(size * dtype.itemsize), dtype if name != "bool" else "int8")
    with np.errstate(invalid="ignore"):
        array = (
            array > 0 if name == "bool" else np.where(array == array, array, np.ones_like(array))
        )
    ops = reparsed(function_of(lambda b: [b.constant(array, type_of(array))])).body.ops
    assert (
        np.full(size, ops[0].value, dtype if dtype.kind != "u" else name[1:]).tobytes()
        == array.tobytes()
    )


def test_windows_and_precision_come_back():
    def build(b, x, k, y):
        maps = [IndexingMap(2, (2 * loop(0) + loop(1),)), projection(2, [1]), projection(2, [0])]
        return b.generic(
            Contract(("HIGHEST", "HIGH")), [x, k], [y], maps, [PARALLEL, WINDOW]
        ).results

    function = function_of(build, *(TensorType((n,), F32) for n in (10, 3, 4)))
    assert '["parallel", "reduction"]' in str(function)
    op = raise_body(last_op(function))
    assert (op.iterators, op.payload) == ((PARALLEL, WINDOW), Contract(("HIGHEST", "HIGH")))


@pytest.mark.parametrize(
    "index",
    [
        7 - loop(0),
        (loop(0) + 3) // 2 % 3 * 2,
        9 - loop(0) // 2 * 3 - loop(1),
        loop(1) - loop(0) % 2 + 1,
    ],
)
def test_affine_expressions_come_back(index):
    def build(b, x, y):
        return b.generic(Reduce("add"), [x], [y], [IndexingMap(2, (index,)), identity(2)]).results

    function = function_of(build, TensorType((10,), F32), TensorType((4, 2), F32))
    assert last_op(function).maps[0].results == (index,)


def test_payloads_with_no_region_come_back_as_themselves():
    def build(b, x, key, start):
        rows, ranks = projection(3, [0, 2]), projection(3, [0, 1])
        best = [b.full([2, 2], -np.inf, F32), b.full([2, 2], -1, I32)]
        loops = [PARALLEL, PARALLEL, REDUCTION]
        top = b.generic(TopK(), [x], best, [rows, ranks, ranks], loops, [0, 0, start])
        sums = AlongAxes("cumsum", 1, (("axis", 0), ("reverse", True)))
        summed = b.generic(sums, [x], [x], [rows, projection(3, [0, 1])], loops)
        maps = [projection(1, [])] * 2 + [identity(1)]
        bits = b.generic(RandomBits((1,)), [key, key], [b.empty([3], key.dtype)], maps, starts=[5])
        return [*top.results, summed.result, bits.result]

    function = function_of(build, TensorType((2, 5), F32), DTYPES["uint32"], INDEX)
    parsed = reparsed(function)
    payloads = lambda f: [op.payload for op in f.walk() if hasattr(op, "payload")]
    assert payloads(parsed) == payloads(function)
    args = np.arange(10, dtype=np.float32).reshape(2, 5), np.uint32(3), 20
    for found, wanted in zip(jax.jit(lower(parsed))(*args), jax.jit(lower(function))(*args)):
        np.testing.assert_array_equal(found, wanted)


def test_a_primitive_with_no_counterpart_prints_in_generic_form_and_lowers():
    x = np.array([0.5, 3, 7], np.float32)
    function = function_of(lambda b, x: [b.elementwise("lgamma", x)], type_of(x))
    assert '"jax.lgamma"(%in) : (f32) -> f32' in str(function)
    np.testing.assert_array_equal(lower(reparsed(function))(x), lax.lgamma(x))


def test_parameters_come_back_as_the_objects_they_were():
    params = {
        "numbers": lax.GatherDimensionNumbers((1,), (0,), (0,)),
        "fft_type": lax.FftType.RFFT,
        "new_dtype": np.dtype("bfloat16"),
        "rest": (None, True, -3, 1e-300, float("inf"), 'é "\n', ()),
    }
    op = last_op(
        function_of(lambda b: b.add(Opaque("jax.f", (), tuple(params.items())), F32).results)
    )
    assert dict(concrete_params(op.name, op.params, op.origin)) == params


def test_lowering_says_which_parameter_could_not_be_written():
    def build(b, x):
        payload = Elementwise("lgamma", (("callback", lambda: None),))
        return b.generic(payload, [x], [x], [identity(1)] * 2).results

    parsed = reparsed(function_of(build, TensorType((2,), F32)))
    with pytest.raises(LoweringError, match="callback is a function, which text cannot hold"):
        lower(parsed)(np.ones(2, np.float32))


def test_opaque_types_symbolic_extents_and_effects_come_back():
    keys = TensorType((3,), DType("key<fry>", "opaque", 64))

    def build(b, key):
        (extent,) = jax.export.symbolic_shape("2*n")
        size = b.constant(extent, INDEX)
        b.add(Opaque("jax.debug_print", (key,), effectful=True))
        return [size]

    function = function_of(build, keys)
    assert '"jax.dimension"() {value = "2*n"}' in str(function)
    assert last_op(function).effectful
    assert last_op(function).args[0].type == keys
