import numpy as np
import pytest

from jaxtile import ScheduleError
from jaxtile.ir import Builder, Value
from jaxtile.ir.affine import expr, extent, identity
from jaxtile.ir.payloads import Body
from jaxtile.ir.types import F32
from jaxtile.schedule import Forall, Fuse, FuseIntoLoop, Tile, apply
from tests.rewrites.support import (
    assert_same,
    build,
    matmul,
    matmul_function,
    names,
    ops,
    parse,
    tensor,
)

MATMUL, FILL = "linalg.matmul", "linalg.fill"


def checked(function, *steps):
    result = apply(steps, function)
    assert_same(function, result)
    return result


def chain(rows=8):
    def body(b, x, w):
        product = matmul(b, b.elementwise("neg", x), w, start=1.0)
        return b.elementwise("max", product, b.constant(0.0, F32))

    return build(body, tensor(rows, 4), tensor(4, 6))


def outside(function):
    return [name for name in names(function) if name.startswith("linalg")]


@pytest.mark.parametrize("rows", [8, None])
@pytest.mark.parametrize("kind", [Tile, Forall])
def test_producers_are_fused_transitively(kind, rows):
    result = checked(chain(rows), kind("generic", [2, 3], fuse=True))
    assert outside(result) == []
    assert ops(result, MATMUL)[0].result.shape == (rows and 2, 3)


def test_only_the_chosen_producers_are_fused():
    result = checked(chain(), Fuse("generic", [2], producers=[MATMUL]))
    assert outside(result) == ["linalg.generic"]


@pytest.mark.parametrize("kind, loop", [(Tile, "scf.for"), (Forall, "scf.forall")])
def test_producers_join_an_existing_loop_one_at_a_time(kind, loop):
    function, steps = chain(), [kind("generic", [2])]
    for left, producer in [(2, MATMUL), (1, "negf"), (0, FILL)]:
        steps.append(FuseIntoLoop(producer, loop))
        assert len(outside(checked(function, *steps))) == left


@pytest.mark.parametrize(
    "rows, step",
    [
        (8, Tile(MATMUL, [2, 3])),
        (None, Tile(MATMUL, [2])),
        (8, Forall(MATMUL, [3, 2])),
        (None, Forall(MATMUL, [3])),
    ],
    ids=str,
)
def test_through_a_carried_value_the_loop_starts_from_the_producers_destination(rows, step):
    result = checked(matmul_function(rows), step, FuseIntoLoop(FILL, MATMUL))
    assert outside(result) == []
    assert result.body.ops[-1].operands[-1] is ops(result, "tensor.empty")[0].result


def test_of_several_results_the_one_in_use_gives_the_destination():
    def body(b, x, first, second):
        inner, args = Builder(), [Value(F32) for _ in range(3)]
        yields = [
            inner.scalar(f"arith.{n}", [args[0], acc], F32)
            for n, acc in zip(["addf", "mulf"], args[1:])
        ]
        pair = b.generic(Body(inner.block(args, yields)), [x], [first, second], [identity(2)] * 3)
        return matmul(b, x, x, pair.results[1])

    function = build(body, *[tensor(4, 4)] * 3)
    result = checked(function, Tile(MATMUL, [2]), FuseIntoLoop("generic", "scf.for"))
    (loop,), (pair,) = ops(result, "scf.for"), ops(result, "linalg.generic")
    sources = {op.result: op.source for op in ops(result, "tensor.extract_slice")}
    assert loop.inits == result.body.args[2:]
    assert [sources[output] for output in pair.outputs] == [result.body.args[1], *loop.carried]
    assert outside(result) == []


@pytest.mark.parametrize("extent", [7, None])
@pytest.mark.parametrize(
    "step",
    [
        Tile("matmul#1", [2, 3], fuse=True),
        Forall("matmul#1", [0, 3], fuse=True),
        Forall("matmul#1", threads=[5, 3], fuse=True),
    ],
    ids=str,
)
def test_the_producers_of_a_destination_go_into_the_innermost_loop(step, extent):
    def body(b, x, w, c):
        start = matmul(b, b.elementwise("neg", c), w, b.fill(b.constant(2.0, F32), c))
        return matmul(b, x, w, start)

    function = build(body, *[tensor(extent, extent)] * 3)
    result = checked(function, step)
    innermost = [*ops(result, "scf.for"), *ops(result, "scf.forall")][-1]
    assert len(ops(innermost.body, FILL)) == 1 and len(ops(innermost.body, MATMUL)) == 2
    is_negation_cut = step.sizes != (0, 3)  # or every step would compute all of it
    assert outside(result) == ([] if is_negation_cut else ["linalg.generic"])


def test_a_destination_keeps_the_label_that_the_outer_loop_gave_it():
    (fill,) = ops(checked(matmul_function(), Tile(MATMUL, [2, 3], fuse=True)), FILL)
    assert (fill.origin.label, fill.result.shape) == ("matmul#0/extract_slice.2/fill#0", (2, 3))


def test_a_fill_is_fused_outside_the_reduction_and_never_inside():
    function = matmul_function()
    result = checked(function, Tile(MATMUL, [2, 0, 2], fuse=True))
    rows, reduction = ops(result, "scf.for")
    assert ops(rows.body, FILL) and not ops(reduction.body, FILL)
    with pytest.raises(ScheduleError, match="would reset"):
        FuseIntoLoop(FILL, reduction.origin.label).apply(result)


@pytest.mark.parametrize("sizes, order", [([0, 0, 2], None), ([2, 0, 2], [2, 0])])
def test_a_fill_stays_out_of_a_nest_whose_outer_loop_reduces(sizes, order):
    result = checked(matmul_function(), Tile(MATMUL, sizes, order, fuse=True))
    assert outside(result) == [FILL]
    with pytest.raises(ScheduleError, match="would reset"):
        FuseIntoLoop(FILL, "scf.for").apply(result)


def updating(bounds, size, place=lambda at: at):
    def body(b):
        def step(b, at, carried):
            tile = b.elementwise("neg", b.extract_slice(carried[0], [at], [size]))
            return [b.insert_slice(tile, carried[0], [place(expr(at))], [size])]

        return b.loop(bounds, [b.full([8], 3.0, F32)], step)

    return build(body)


def test_tiles_that_cover_the_tensor_once_fuse():
    assert outside(checked(updating((0, 8, 2), 2), FuseIntoLoop(FILL, "scf.for"))) == []


@pytest.mark.parametrize(
    "function",
    [
        updating((0, 6, 2), 2),
        updating((2, 8, 2), 2),
        updating((0, 8, 2), 1),
        updating((0, 7, 1), 2),
        updating((0, 8, 2), 2, lambda at: 6 - at),
    ],
    ids=["stops early", "starts late", "has gaps", "overlaps", "writes elsewhere"],
)
def test_tiles_that_do_not_cover_the_tensor_once_are_refused(function):
    with pytest.raises(ScheduleError, match="exactly once"):
        FuseIntoLoop(FILL, "scf.for").apply(function)


@pytest.mark.parametrize("length", [4, 7])
def test_what_lies_beyond_another_tensors_extent_is_computed_before_the_loop(length):
    def body(b, x, dest):
        def step(b, at, carried):
            tile = b.elementwise("neg", b.extract_slice(carried[0], [at], [1]))
            return [b.insert_slice(tile, carried[0], [at], [1])]

        return b.loop((0, extent(x, 0), 1), [b.fill(b.constant(3.0, F32), dest)], step)

    function = build(body, tensor(None), tensor(None))
    result = FuseIntoLoop(FILL, "scf.for").apply(function)
    assert ops(ops(result, "scf.for")[0].body, FILL)
    assert_same(function, result, np.zeros(length, "float32"), np.ones(7, "float32"))


def by_threads(size="affine.max #positive(%rest)", count=4):
    """MLIR's `num_threads [4]`, whose last threads may have nothing to do."""
    return parse(f"""
    #positive = affine_map<(n) -> (0, n)>
    !t = tensor<?xf32>
    func.func @main(%x: !t) -> !t {{
      %c0 = arith.constant 0 : index
      %two = arith.constant 2.0 : f32
      %n = tensor.dim %x, %c0 : !t
      %filled = linalg.fill ins(%two : f32) outs(%x : !t) -> !t
      %r = scf.forall (%i) in ({count}) shared_outs(%o = %filled) -> !t {{
        %at = affine.apply affine_map<(i)[n] -> (i * (n ceildiv 4))>(%i)[%n]
        %rest = affine.min affine_map<(i)[n] -> (n - i * (n ceildiv 4), n ceildiv 4)>(%i)[%n]
        %size = {size}
        %old = tensor.extract_slice %o[%at] [%size] [1] : !t to !t
        %new = linalg.negf ins(%old : !t) outs(%old : !t) -> !t
        scf.forall.in_parallel {{
          tensor.parallel_insert_slice %new into %o[%at] [%size] [1] : !t into !t
        }}
      }}
      return %r : !t
    }}""")


def test_threads_cover_a_tensor_only_if_all_of_them_run_in_full():
    step = FuseIntoLoop(FILL, "scf.forall")
    assert outside(checked(by_threads(), step)) == []
    for function in by_threads(count=3), by_threads("affine.min affine_map<(n) -> (1, n)>(%rest)"):
        with pytest.raises(ScheduleError, match="exactly once"):
            step.apply(function)


def test_a_producer_that_the_loop_does_not_slice_is_refused():
    with pytest.raises(ScheduleError, match="reads no slice"):
        apply([Tile(MATMUL, [0, 2]), FuseIntoLoop("negf", "scf.for")], chain())
    with pytest.raises(ScheduleError, match="does not use"):
        apply([Tile(MATMUL, [2]), FuseIntoLoop("generic", "scf.for")], chain())
