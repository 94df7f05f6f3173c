import numpy as np
import pytest

from jaxtile import ir
from jaxtile.ir.affine import expr, extent, identity, projection
from jaxtile.ir.ops import Block, Opaque
from jaxtile.ir.payloads import Body, Elementwise
from jaxtile.ir.tensor import Cast
from jaxtile.ir.types import F32, INDEX, Value
from jaxtile.lowering import lower
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.rewrites.canonical.canonicalize import tidy
from tests.rewrites.folds import FOLDS, Fold, summary
from tests.rewrites.support import assert_same, build, matmul, names, ops, parse, tensor

UNKNOWN = tensor(None, None)


def canonical(function, *args, runs=True):
    result = canonicalize(function)
    ir.verify(result)
    assert str(canonicalize(result)) == str(result)
    if runs:
        assert_same(function, result, *args)
    return result


@pytest.mark.parametrize("name", FOLDS)
def test_folds(name):
    assert summary(canonical(parse(FOLDS[name].text))) == FOLDS[name].leaves


def test_a_cast_in_a_branch_claims_nothing_outside_it():
    body = """%a = tensor.extract_slice %x[0] [%n] [1] : <9> to <?>
      %r = scf.index_switch %n -> <?>
      case 0 { %b = tensor.cast %a : <?> to <5>
        %c = linalg.negf ins(%b : <5>) outs(%b : <5>) -> <5>
        %d = tensor.cast %c : <5> to <?>
        scf.yield %d : <?> }
      default { scf.yield %a : <?> }"""
    result = canonical(parse(Fold("%x: <9>", body, "<?>", "").text), runs=False)
    assert lower(result)(np.arange(9, dtype="f"), 2, 0.0).tolist() == [0, 1]


def test_casts_that_contradict_each_other_stay():
    body = "%a = tensor.cast %x : <4> to <?>\n%r = tensor.cast %a : <?> to <5>"
    result = canonical(parse(Fold("%x: <4>", body, "<5>", "").text), runs=False)
    assert summary(result) == "cast<5> cast<?>"


def test_tidying_leaves_inserts_to_full_canonicalization():
    function = parse(FOLDS["an overwritten insert"].text)
    assert len(ops(tidy(function), "tensor.insert_slice")) == 2


def test_a_structured_op_absorbs_casts_and_its_result_is_cast_back():
    def body(b, x, w, c):
        return matmul(b, *(b.cast(value, UNKNOWN) for value in (x, w, c)))

    result = canonical(build(body, tensor(2, 3), tensor(3, 4), tensor(2, 4)))
    assert names(result) == ["linalg.matmul", "tensor.cast"]
    assert result.body.ops[0].result.type == tensor(2, 4)


def test_only_the_result_that_became_static_is_cast_back():
    def body(b, x, y):
        args = Value(F32), Value(F32)
        payload, maps = Body(Block(args, (), args)), [projection(2, [0]), projection(2, [1])]
        return b.generic(payload, [], [b.cast(x, tensor(None)), y], maps).results

    result = canonical(build(body, tensor(7), tensor(None)))
    assert names(result) == ["linalg.generic", "tensor.cast"]
    assert result.body.yields[1] is result.body.ops[0].results[1]


def test_a_cast_that_adds_knowledge_stays():
    function = build(lambda b, x: b.elementwise("neg", b.cast(x, tensor(7))), tensor(None))
    assert "tensor.cast" in names(canonical(function))


def test_chains_of_casts_and_identity_casts_fold():
    def body(b, x):
        same = b.add(Cast(x), x.type).result
        return b.cast(b.cast(same, UNKNOWN), x.type), b.cast(b.cast(x, tensor(2, None)), UNKNOWN)

    result = canonical(build(body, tensor(2, 3)))
    assert names(result) == ["tensor.cast"]
    assert result.body.yields[0] is result.body.args[0]


def test_a_slice_absorbs_a_cast_and_constants():
    def body(b, x):
        one, two = b.index(1), b.index(2)
        return b.extract_slice(b.cast(x, UNKNOWN), [one, 0], [two, 3], [two, one])

    slice_, cast = canonical(build(body, tensor(5, 4))).body.ops
    assert (slice_.offsets, slice_.sizes, slice_.strides) == ((1, 0), (2, 3), (2, 1))
    assert (slice_.source.type, cast.result.type) == (tensor(5, 4), tensor(None, 3))


def test_dim_folds_to_a_constant_or_to_where_the_extent_came_from():
    def body(b, x, n):
        y = b.elementwise("neg", b.full([n, 3], 1.0, F32))
        return b.index(extent(y, 0)), b.index(extent(b.cast(x, tensor(None)), 0) * 2 + 1)

    result = canonical(build(body, tensor(5), INDEX))
    assert result.body.yields[0] is result.body.args[1]
    assert [op.value for op in result.body.ops] == [11]


@pytest.mark.parametrize("grows", [False, True])
def test_dim_sees_through_a_loop_only_if_it_keeps_the_shape(grows):
    def step(b, _, carried):
        one = b.constant(1.0, F32)
        return [b.pad(carried[0], [1], [0], one) if grows else b.fill(one, carried[0])]

    function = build(lambda b, x: b.index(extent(*b.loop((0, 2, 1), [x], step), 0)), tensor(None))
    assert bool(ops(canonical(function, runs=not grows), "scf.for")) == grows


def test_an_insert_of_everything_is_its_source():
    result = canonical(build(lambda b, x, y: b.insert_slice(x, y, [0], [4]), tensor(4), tensor(4)))
    assert result.body.yields == result.body.args[:1]


def test_equal_unknown_types_do_not_make_an_insert_whole():
    def body(b, x, y):
        return b.insert_slice(x, y, [0], [extent(x, 0)])

    function, notes = build(body, tensor(None), tensor(None)), []
    result = canonical(function, np.ones(2, "f"), np.zeros(5, "f"))
    assert "tensor.insert_slice" in names(result)
    canonicalize(function, notes)
    assert any("`?` extents may differ" in str(note) for note in notes)


def test_absorbing_casts_keeps_the_insert_and_makes_its_sizes_static():
    def body(b, x, y, n):
        return b.insert_slice(b.cast(x, tensor(None)), b.cast(y, tensor(None)), [0], [n])

    insert, cast = canonical(build(body, tensor(2), tensor(5), INDEX)).body.ops
    assert (insert.sizes, insert.result.type, cast.name) == ((2,), tensor(5), "tensor.cast")


def test_constant_extents_spread_through_a_fill_and_an_insert():
    def body(b, x):
        filled = b.full([b.index(21), b.index(42)], 0.0, F32)
        return b.insert_slice(x, filled, [0, 0], [extent(x, 0), extent(x, 1)])

    result = canonical(build(body, UNKNOWN))
    kinds = ["tensor.empty", "linalg.fill", "tensor.insert_slice", "tensor.cast"]
    found = [op for op in result.body.ops if op.name in kinds]
    assert [op.name for op in found] == kinds
    assert [op.result.type for op in found] == [tensor(21, 42)] * 3 + [UNKNOWN]


def test_a_slice_that_never_runs_is_not_made_invalid():
    def body(b, x):
        def step(b, _, carried):
            return [b.extract_slice(x, [b.index(9)], [2])]

        return b.loop((0, 0, 1), [b.full([2], 1.0, F32)], step)

    notes, function = [], build(body, tensor(4))
    assert_same(function, canonicalize(function, notes))
    assert any("would be invalid" in str(note) for note in notes)


def test_slices_of_slices_fills_and_inserts_fold():
    def body(b, x, y):
        twice = b.extract_slice(b.extract_slice(x, [1], [4], [2]), [1], [2], [2])
        filled = b.extract_slice(b.full([9], 2.0, F32), [3], [2])
        return twice, filled, b.extract_slice(b.insert_slice(y, x, [3], [2]), [3], [2])

    result = canonical(build(body, tensor(9), tensor(2)))
    assert names(result) == ["tensor.extract_slice", "tensor.empty", "linalg.fill"]


def test_common_subexpressions_merge_into_loops_but_not_out_of_them():
    def body(b, x):
        def step(b, _, carried):
            terms = b.elementwise("neg", x), b.elementwise("mul", x, x)
            return [b.elementwise("add", *terms)]

        before = b.elementwise("neg", x)
        return (*b.loop((0, 2, 1), [before], step), b.elementwise("mul", x, x), before)

    result = canonical(build(body, tensor(3)))
    payloads = [op.payload.name for op in ops(result, "linalg.generic")]
    assert payloads == ["neg", "mul", "add", "mul"]


def test_equal_bodies_merge():
    generic = """linalg.generic {indexing_maps = [#m, #m], iterator_types = ["parallel"]}
      ins(%%x : tensor<3xf32>) outs(%%x : tensor<3xf32>) {
      ^bb0(%%a: f32, %%b: f32):
        %%r = arith.%s %%a, %%a : f32
        linalg.yield %%r : f32
      } -> tensor<3xf32>"""
    three = ", ".join(["tensor<3xf32>"] * 3)
    function = parse(f"""#m = affine_map<(i) -> (i)>
      func.func @main(%x: tensor<3xf32>) -> ({three}) {{
        %0 = {generic % "mulf"}
        %1 = {generic % "addf"}
        %2 = {generic % "mulf"}
        return %0, %1, %2 : {three}
      }}""")
    assert len(ops(canonical(function), "linalg.generic")) == 2


@pytest.mark.parametrize(
    "first, second, merged",
    [
        (0.0, -0.0, False),
        (1, True, False),
        (1, 1.0, False),
        (float("nan"), float("nan"), True),
        ([1, 2], [1, 2], True),
        ({"a": 1}, {"a": 2}, False),
        (np.arange(3), np.arange(3), True),
        (np.zeros(3), -np.zeros(3), False),
    ],
)
def test_parameters_are_compared_exactly(first, second, merged):
    def body(b, x):
        payloads = (Elementwise("neg", (("p", value),)) for value in (first, second))
        return [b.generic(payload, [x], [x], [identity(1)] * 2).result for payload in payloads]

    assert len(canonicalize(build(body, tensor(3))).body.ops) == 2 - merged


def test_zeros_of_both_signs_stay_apart():
    function = build(lambda b: [b.constant(zero, F32) for zero in (0.0, -0.0, 0.0)])
    assert len(canonical(function).body.ops) == 2


def test_large_destinations_are_not_shared_but_their_users_merge():
    def body(b, x, y):
        return matmul(b, x, x), matmul(b, x, y), matmul(b, x, x)

    result = canonical(build(body, tensor(64, 64), tensor(64, 64)), runs=False)
    first, second = ops(result, "linalg.matmul")
    assert first.outputs != second.outputs


def test_barriers_and_effects_stay_and_dead_ops_go():
    def body(b, x):
        b.elementwise("neg", x)
        for _ in range(2):
            b.add(Opaque("jax.debug_print", (x,), effectful=True))
        return [b.add(Opaque("jax.optimization_barrier", (x,)), x.type).result for _ in range(2)]

    result = canonical(build(body, tensor(3)), runs=False)
    assert names(result) == ["jax.debug_print"] * 2 + ["jax.optimization_barrier"] * 2


def test_an_isolated_region_borrows_nothing_from_outside():
    def body(b):
        one, inner = b.constant(1.0, F32), b.nested()
        region = inner.block([], [inner.constant(1.0, F32)])
        return one, b.add(Opaque("jax.shard_map", (), bodies=(region,)), F32).result

    assert len(ops(canonical(build(body), runs=False), "arith.constant")) == 2


def test_a_long_chain_needs_no_recursion():
    def body(b, n):
        total = b.index(0)
        for _ in range(3000):
            total = b.index(expr(total) + 1)
        return total

    assert [op.value for op in canonicalize(build(body, INDEX)).body.ops] == [3000]
