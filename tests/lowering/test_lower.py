"""Arguments, loops whose sizes vary, buffers and symbolic shapes."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxtile import VerifyError
from jaxtile.errors import LoweringError
from jaxtile.ir import Builder, Function, Value, named
from jaxtile.ir.affine import bound, expr, extent
from jaxtile.ir.ops import Opaque
from jaxtile.ir.tensor import ExtractSlice
from jaxtile.ir.types import DTYPES, F32, I32, INDEX, BufferType
from jaxtile.lowering import lower
from jaxtile.schedule import Forall, Tile, TileReduction, apply
from tests.rewrites.support import assert_same, build, matmul_function, tensor

MATMUL = "linalg.matmul"


def identity_function(*types):
    return lower(build(lambda b, *args: args, *types))


def test_one_result_is_bare_and_several_are_a_tuple():
    assert identity_function(F32)(2).dtype == jnp.float32
    results = identity_function(INDEX, tensor(2, dtype=I32))(np.int64(3), [1, 2])
    assert isinstance(results, tuple) and [r.tolist() for r in results] == [3, [1, 2]]


@pytest.mark.parametrize(
    "type, args, message",
    [
        (F32, (), r"takes 1 arguments \(f32\), but was given 0"),
        (
            tensor(2, None),
            (np.ones((3, 4), "f"),),
            r"must be tensor<2x\?xf32>; got float32\[3, 4\]",
        ),
        (tensor(None), (np.ones((3, 4), "f"),), r"got float32\[3, 4\]"),
        (tensor(2), (np.ones(2, "i"),), "got int32"),
        (I32, (1.5,), "must be i32"),
        (INDEX, (1.5,), "an integer"),
        (F32, ("one",), "got str"),
        (DTYPES["float64"], (1.0,), "jax_enable_x64"),
        (BufferType((2,), F32), (np.ones(2, "f"),), "jax.new_ref"),
    ],
)
def test_arguments_are_checked(type, args, message):
    with pytest.raises(TypeError, match=message):
        identity_function(type)(*args)


def test_the_function_is_verified_first():
    with pytest.raises(VerifyError):
        lower(Function("main", Builder().block([], [Value(F32)])))
    with pytest.raises(TypeError, match=r"takes an ir\.Function"):
        lower("func.func @main()")


def test_unknown_extents_must_agree_when_called():
    with pytest.raises(LoweringError, match="extent 3 along loop 2, but 4"):
        lower(matmul_function(None, None, None))(np.ones((2, 3), "f"), np.ones((4, 2), "f"))
    with pytest.raises(LoweringError, match=r"claims the shape \[3\]"):
        lower(build(lambda b, x: b.cast(x, tensor(3)), tensor(None)))(np.ones(4, "f"))
    with pytest.raises(LoweringError, match="reaches element 5"):
        lower(build(lambda b, x: b.extract_slice(x, [2], [4]), tensor(None)))(np.ones(4, "f"))


def test_an_op_of_another_dialect_says_so():
    function = build(lambda b, x: b.add(Opaque("gpu.magic", (x,)), F32).result, F32)
    with pytest.raises(LoweringError, match=r"gpu\.magic has no counterpart"):
        lower(function)(1.0)


def test_bounds_known_only_at_run_time():
    def body(b, lower, upper, step):
        return b.loop(
            (lower, upper, step), [b.index(0)], lambda b, i, c: [b.index(expr(c[0]) + expr(i))]
        )

    total = jax.jit(lower(build(body, INDEX, INDEX, INDEX)))
    for bounds in [(0, 5, 1), (3, 20, 4), (-4, 3, 2), (5, 2, 1)]:
        assert total(*bounds) == sum(range(*bounds))


def negating(size, upper=lambda x, n: extent(x, 0)):
    """Negates a slice of `size(at, length)` every 4 elements."""

    def body(b, x, n):
        def step(b, at, carried):
            count = size(expr(at), upper(x, n))
            tile = b.elementwise("neg", b.extract_slice(carried[0], [at], [count]))
            return [b.insert_slice(tile, carried[0], [at], [count])]

        return b.loop((0, upper(x, n), 4), [x], step)

    return build(body, tensor(None), INDEX)


def ragged(at, length):
    return bound("min", 4, length - at)


@pytest.mark.parametrize("length", [0, 1, 4, 5, 8, 11])
def test_a_ragged_last_tile_is_peeled(length):
    x = np.arange(length, dtype="f")
    np.testing.assert_array_equal(lower(negating(ragged))(x, 0), -x)


def test_peeling_keeps_one_loop_however_long():
    def equations(length):
        return jax.make_jaxpr(lower(negating(ragged)))(np.ones(length, "f"), 0).eqns

    assert len(equations(4002)) == len(equations(42))
    assert [e.params["length"] for e in equations(42) if e.primitive.name == "scan"] == [10]


def test_sizes_that_change_in_every_step():
    function = negating(lambda at, length: at // 4)
    assert_same(function, function, np.arange(16, dtype="f"), 0)
    with pytest.raises(LoweringError, match="more than 256 times"):
        lower(function)(np.ones(2000, "f"), 0)


def test_nested_peeling():
    function = matmul_function(None, None, None)
    steps = [Forall(MATMUL, [5]), Tile(MATMUL, [2, 4]), Tile(MATMUL, [0, 3])]
    assert_same(
        function, apply(steps, function), np.ones((13, 2), "f").cumsum(0), np.ones((2, 9), "f")
    )


def test_a_size_that_depends_on_data_is_refused():
    def body(b, x, n):
        return b.extract_slice(x, [0], [b.scalar("arith.index_cast", [b.extract(n)], INDEX)])

    with pytest.raises(LoweringError, match="depends on data"):
        lower(build(body, tensor(4), tensor(dtype=I32)))(np.ones(4, "f"), np.int32(2))
    up_to_n, x = lower(negating(ragged, lambda x, n: expr(n))), np.ones(8, "f")
    with pytest.raises(LoweringError, match="make that argument static"):
        jax.jit(up_to_n)(x, 6)
    assert jax.jit(up_to_n, static_argnums=1)(x, 6).tolist() == [-1] * 6 + [1] * 2


def test_a_carried_value_must_keep_its_shape():
    def body(b, x):
        return b.loop((0, 2, 1), [x], lambda b, _, c: [b.pad(c[0], [1], [0], b.constant(0.0, F32))])

    with pytest.raises(LoweringError, match="changes the shape"):
        lower(build(body, tensor(None)))(np.ones(2, "f"))


def test_views_of_views_with_strides_and_a_dropped_axis():
    def body(b, x, row):
        view = b.extract_slice(x, [1, 0], [2, 4], [1, 2])
        line = ExtractSlice(view, (row, 1), (1, 2), (1, 2))
        line = b.add(line, BufferType((2,), F32, (4,), None)).result
        named.build(b, "linalg.add", [line, line], line)
        return []

    expected = np.arange(24, dtype="f").reshape(3, 8)
    buffer = jax.new_ref(jnp.array(expected))
    jax.jit(lower(build(body, BufferType((3, 8), F32), INDEX)))(buffer, 1)
    expected[2, 2::4] *= 2
    np.testing.assert_array_equal(buffer[...], expected)


@pytest.mark.parametrize(
    "step",
    [Tile(MATMUL, [4, 0, 3], fuse=True), Forall(MATMUL, [4]), TileReduction(MATMUL, [0, 0, 3])],
    ids=str,
)
def test_symbolic_extents_stay_tiled_for_any_size(step):
    function = jax.jit(lower(step.apply(matmul_function(None, 2, None))))
    m, k = jax.export.symbolic_shape("m, k")
    specs = (jax.ShapeDtypeStruct(shape, jnp.float32) for shape in [(m, k), (k, 2)])
    exported = jax.export.export(function)(*specs)
    assert "stablehlo.while" in exported.mlir_module()
    for rows, depth in [(1, 2), (8, 6), (11, 7)]:
        x, w = np.arange(rows * depth, dtype="f").reshape(rows, depth), np.ones((depth, 2), "f")
        np.testing.assert_array_equal(exported.call(x, w), x @ w + 1)


def test_a_constant_may_hold_a_symbolic_extent():
    (n,) = jax.export.symbolic_shape("n")

    def body(b, x):
        ones = b.full([b.constant(n, INDEX)], 1.0, F32)
        return b.elementwise("add", x, ones)

    function = jax.jit(lower(Tile("add", [4], fuse=True).apply(build(body, tensor(None)))))
    exported = jax.export.export(function)(jax.ShapeDtypeStruct((n,), jnp.float32))
    assert "stablehlo.while" in exported.mlir_module()
    for length in (3, 9):
        assert exported.call(np.arange(length, dtype="f")).tolist() == list(range(1, length + 1))
