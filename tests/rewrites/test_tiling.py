"""Tiling to `for` and `forall`, of reductions, and splitting."""

import jax
import jax.numpy as jnp
import numpy as np
import pytest

from jaxtile import ScheduleError
from jaxtile.analysis.uses import Uses
from jaxtile.ir import Builder, Value, named
from jaxtile.ir.affine import IndexingMap, identity, loop, projection
from jaxtile.ir.payloads import Body, Copy, Reduce
from jaxtile.ir.scalar import LoopIndex
from jaxtile.ir.structured import PARALLEL, REDUCTION
from jaxtile.ir.types import F32, I32, INDEX, BufferType
from jaxtile.lowering import lower
from jaxtile.rewrites.canonical.opening import open_nests
from jaxtile.schedule import Forall, Fuse, Split, Tile, TileReduction, Unroll, apply
from tests.rewrites.support import assert_same, build, matmul_function, ops, tensor

MATMUL = "linalg.matmul"


def checked(function, *steps):
    result = apply(steps, function)
    assert_same(function, result)
    return result


def shapes(function, name=MATMUL):
    return [op.outputs[0].shape for op in ops(function, name)]


def test_each_tile_is_a_slice_of_the_innermost_carried_value():
    result = checked(matmul_function(), Tile(MATMUL, [2, 3, 0]))
    _, inner = ops(result, "scf.for")
    (tile,), (insert,) = ops(inner.body, MATMUL), ops(inner.body, "tensor.insert_slice")
    (dest,) = (op for op in inner.body.ops if op.results == tile.outputs)
    assert dest.source is insert.dest is inner.carried[0]
    assert (insert.source, tile.result.shape) == (tile.result, (2, 3))


def test_the_order_of_the_loops():
    result = checked(matmul_function(), Tile(MATMUL, [4, 3, 2], order=[2, 0, 1]))
    opened = open_nests(result)
    assert [Uses(opened).splat(op.step) for op in ops(opened, "scf.for")] == [2, 4, 3]


def test_sizes_need_not_divide_extents():
    result = checked(matmul_function(), Tile(MATMUL, [3]))
    assert (shapes(result), shapes(open_nests(result))) == ([(None, 6)], [(3, 6), (2, 6)])


def test_a_tiled_reduction_contracts_into_the_carried_value():
    (loop_,) = ops(checked(matmul_function(), Tile(MATMUL, [0, 0, 2])), "scf.for")
    assert ops(loop_.body, MATMUL)[0].outputs == loop_.carried


@pytest.mark.parametrize(
    "step",
    [
        Tile(MATMUL, [2, 3, 4]),
        Forall(MATMUL, [2, 3]),
        Forall(MATMUL, threads=[5, 2]),
        TileReduction(MATMUL, [0, 0, 3]),
        Split(MATMUL, 2, 3),
        Split(MATMUL, 0, 9),
    ],
    ids=str,
)
def test_unknown_extents(step):
    result = checked(matmul_function(None, None, None), step)
    assert ops(result, "affine.min")
    for m, k in [(0, 3), (3, 0)]:
        assert_same(
            matmul_function(None, None, None), result, np.ones((m, k), "f"), np.ones((k, 2), "f")
        )


@pytest.mark.parametrize(
    "steps",
    [
        [Tile("generic", [2, 3])],
        [Forall("generic", [3, 2])],
        [Split("generic", 1, 2)],
        [Tile("generic", [4, 0]), Tile("generic", [2, 2])],
    ],
    ids=str,
)
def test_loop_indices_are_offset(steps):
    def body(b):
        inner, out = Builder(), Value(I32)
        i, j = (inner.add(LoopIndex(n), INDEX).result for n in range(2))
        flat = inner.scalar("arith.addi", [inner.scalar("arith.muli", [i, i], INDEX), j], INDEX)
        block = inner.block([out], [inner.scalar("arith.index_cast", [flat], I32)])
        return b.generic(Body(block), [], [b.empty([9, 7], I32)], [identity(2)]).result

    assert (9, 7) not in shapes(checked(build(body), *steps), "linalg.generic")


@pytest.mark.parametrize(
    "step", [Tile("tensor.pad", [3, 2]), Forall("tensor.pad", [4, 0])], ids=str
)
@pytest.mark.parametrize("rows", [5, None])
def test_a_pad_tiles_into_a_new_destination(step, rows):
    function = build(lambda b, x: b.pad(x, [4, 0], [1, 2], b.constant(9.0, F32)), tensor(rows, 3))
    result = checked(function, step)
    (first, *_) = ops(result, "scf.for") + ops(result, "scf.forall")
    assert first.operands[-1] in [op.result for op in ops(result, "tensor.empty")]


@pytest.mark.parametrize(
    "rows, sizes, low, high",
    [(6, [1, 1], 2, 3), (6, [2, 3], 0, 9), (6, [8, 4], 9, 1), (None, [3, 9], 9, 4)],
)
def test_a_tile_of_a_pad_is_one_padded_slice(rows, sizes, low, high):
    def body(b, x):
        padded = b.pad(b.elementwise("neg", x), [low, high], [high, low], b.constant(9.0, F32))
        return b.elementwise("add", padded, padded)

    function = build(body, tensor(rows, 6))
    for step in Tile("tensor.pad", sizes, fuse=True), Fuse("add", sizes, ["tensor.pad"]):
        result = checked(function, step)
        assert (len(ops(result, "tensor.pad")), len(ops(result, "linalg.generic"))) == (1, 2)
        inner = ops(result, "scf.for")[1].body
        assert ops(inner, "tensor.pad") and ops(inner, "linalg.generic")


def test_forall_by_sizes_and_by_threads():
    (by_size,) = ops(checked(matmul_function(), Forall(MATMUL, [3, 2])), "scf.forall")
    (by_threads,) = ops(checked(matmul_function(), Forall(MATMUL, threads=[0, 2])), "scf.forall")
    assert (by_size.counts, by_threads.counts) == ((3, 3), (2,))
    assert shapes(by_threads.body) == [(8, 3)] and len(by_threads.writes) == 1


@pytest.mark.parametrize(
    "step", [Forall(MATMUL, [2, 0, 2]), Forall(MATMUL, threads=[0, 0, 2])], ids=str
)
def test_forall_refuses_a_reduction(step):
    with pytest.raises(ScheduleError, match=r"loop 2 .* is a reduction"):
        step.apply(matmul_function())


@pytest.mark.parametrize("k", [6, 7])
def test_partial_results_count_the_start_once(k):
    result = checked(matmul_function(k=k, start=5.0), TileReduction(MATMUL, [0, 0, 3]))
    assert ops(result, "scf.for")[0].result.shape == (8, 6, 3)


def test_partial_maxima_start_from_the_lowest_number():
    def body(b, x):
        maps, start = [identity(2), projection(2, [])], b.full([], -100.0, F32)
        below_zero = b.elementwise("sub", x, b.constant(10.0, F32))
        return b.generic(Reduce("max"), [below_zero], [start], maps, [REDUCTION] * 2).result

    result = checked(build(body, tensor(5, 7)), TileReduction("generic#1", [2, 3], fuse=True))
    assert ops(result, "scf.for")[0].result.shape == (2, 3)


def test_a_reduction_whose_order_matters_is_not_reordered():
    def body(b, x, start):
        inner, args = Builder(), [Value(F32), Value(F32)]
        block = inner.block(args, [inner.scalar("arith.subf", args, F32)])
        maps = [identity(2), projection(2, [])]
        return b.generic(Body(block), [x], [start], maps, [REDUCTION] * 2).result

    for step in (TileReduction("generic", [2, 0]), Tile("generic", [0, 2])):
        with pytest.raises(ScheduleError, match="order must stay"):
            step.apply(build(body, tensor(4, 5), tensor()))


def test_the_second_part_of_a_split_writes_into_the_first():
    result = checked(matmul_function(), Split(MATMUL, 0, 3))
    first, second = ops(result, "tensor.insert_slice")
    assert shapes(result) == [(3, 6), (5, 6)]
    assert (first.dest, second.dest) == (ops(result, "linalg.fill")[0].result, first.result)


@pytest.mark.parametrize("point", [8, 20])
def test_a_split_at_or_past_the_end_leaves_one_part(point):
    assert shapes(checked(matmul_function(), Split(MATMUL, 0, point))) == [(8, 6)]


def test_unrolling():
    result = checked(matmul_function(), Unroll(MATMUL, 2))
    assert [op.inputs[0].shape for op in ops(result, MATMUL)] == [(8, 1)] * 4


def remapped(index):
    def body(b, x):
        maps = [IndexingMap(1, (index,)), identity(1)]
        return b.generic(Copy(), [x], [b.empty([8], F32)], maps, [PARALLEL]).result

    return build(body, tensor(20))


@pytest.mark.parametrize("index", [loop(0) + 3, 19 - loop(0), 17 - loop(0) * 2, loop(0) * 2 + 1])
def test_offsets_and_negative_strides_are_tiled(index):
    assert ops(checked(remapped(index), Tile("generic", [3])), "scf.for")


@pytest.mark.parametrize("index", [loop(0) % 3, loop(0) // 3])
def test_remainders_and_quotients_are_declined(index):
    with pytest.raises(ScheduleError, match="cannot be cut"):
        Tile("generic", [4]).apply(remapped(index))


def test_a_reversal_is_declined_where_its_tiles_differ_in_size():
    with pytest.raises(ScheduleError, match="reverses"):
        Forall("generic", [3]).apply(remapped(19 - loop(0)))


def test_a_reshape_is_not_cut_across_its_rows():
    function = build(lambda b, x: b.collapse(x, ((0, 1),)), tensor(4, 3))
    assert ops(checked(function, Tile("tensor.collapse_shape", [6])), "scf.for")
    with pytest.raises(ScheduleError, match="not a block of its source"):
        Tile("tensor.collapse_shape", [4]).apply(function)


def test_a_window_takes_a_halo():
    def body(b, x, w):
        return named.build(b, "linalg.conv_1d", [x, w], b.full([8], 1.0, F32)).result

    result = checked(build(body, tensor(10), tensor(3)), Tile("linalg.conv_1d", [4]))
    assert ops(result, "linalg.conv_1d")[0].inputs[0].shape == (6,)


@pytest.mark.parametrize("rows", [5, None])
@pytest.mark.parametrize(
    "step",
    [
        Tile(MATMUL, [2, 3, 2]),
        Forall(MATMUL, [2]),
        Split(MATMUL, 0, 1),
        TileReduction(MATMUL, [0, 0, 3]),
    ],
    ids=str,
)
def test_buffers_are_tiled_through_subviews(step, rows):
    def body(b, x, w, out):
        named.build(b, MATMUL, [x, w], out)
        return []

    function = build(body, *(BufferType(shape, F32) for shape in [(rows, 4), (4, 6), (rows, 6)]))
    result = step.apply(function)
    assert ops(result, "memref.subview") and not ops(result, "tensor.empty")
    x, w = np.arange(20, dtype="f").reshape(5, 4), np.arange(24, dtype="f").reshape(4, 6)
    out = jax.new_ref(jnp.ones((5, 6)))
    jax.jit(lower(result))(jax.new_ref(x), jax.new_ref(w), out)
    np.testing.assert_array_equal(out[...], x @ w + 1)


def test_a_split_past_the_end_of_a_buffer_leaves_an_empty_view():
    def body(b, x, total):
        named.build(b, "linalg.dot", [x, x], total)
        return []

    function = Split("dot", 0, 4).apply(build(body, BufferType((None,), F32), BufferType((), F32)))
    total = jax.new_ref(jnp.float32(1))
    lower(function)(jax.new_ref(jnp.full(3, 2.0)), total)
    assert len(ops(function, "linalg.dot")) == 2 and total[...] == 13


def test_a_buffer_op_that_overwrites_its_own_input_is_not_tiled():
    def body(b, x):
        named.build(b, "linalg.copy", [b.extract_slice(x, [0], [7])], b.extract_slice(x, [1], [7]))
        return []

    with pytest.raises(ScheduleError, match="also sees in another way"):
        Tile("linalg.copy", [2]).apply(build(body, BufferType((8,), F32)))
