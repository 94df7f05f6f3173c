import numpy as np
import pytest

from jaxtile import ir
from jaxtile.ir import Builder, Value, named
from jaxtile.ir.affine import IndexingMap, loop, projection
from jaxtile.ir.payloads import Body
from jaxtile.ir.structured import PARALLEL, REDUCTION
from jaxtile.ir.types import DTYPES, F32, I32, BufferType
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.rewrites.algebraic.fold_adds import fold_adds
from tests.rewrites.support import assert_same, build, matmul, names, ops, tensor

SQUARE = tensor(3, 3)
F16 = DTYPES["float16"]


def add(b, x, y):
    return named.build(b, "linalg.add", [x, y], b.empty([3, 3], x.dtype)).result


def folded(body, *types):
    function = build(body, *(types or [SQUARE] * 3))
    result = fold_adds(function)
    assert_same(function, result)
    assert not ops(result, "linalg.add") and str(result) != str(function)
    return result


def reason(body, *types):
    function, notes = build(body, *(types or [SQUARE] * 3)), []
    assert str(fold_adds(function, notes)) == str(function)
    return notes[-1].declined


@pytest.mark.parametrize("order", [1, -1])
def test_the_addend_becomes_the_destination(order):
    result = folded(lambda b, x, w, c: add(b, *[matmul(b, x, w), c][::order]))
    assert names(result) == ["linalg.matmul"]
    assert result.body.ops[0].outputs == result.body.args[2:]


@pytest.mark.parametrize(
    "zero",
    [
        lambda b: b.full([3, 3], -0.0, F32),
        lambda b: b.constant(0.0, SQUARE),
        lambda b: (
            named.build(b, "linalg.copy", [b.full([3, 3], 0.0, F32)], b.empty([3, 3], F32)).result
        ),
    ],
)
def test_every_kind_of_zero(zero):
    folded(lambda b, x, w, c: add(b, matmul(b, x, w, zero(b)), c))


def test_an_integer_zero():
    integers = [tensor(3, 3, dtype=I32)] * 3
    folded(lambda b, x, w, c: add(b, matmul(b, x, w, b.full([3, 3], 0, I32)), c), *integers)


def test_a_bias_is_broadcast_into_the_destination():
    def body(b, x, w, bias):
        return b.elementwise("add", matmul(b, x, w), (bias, [1]))

    result = folded(body, SQUARE, SQUARE, tensor(3))
    assert names(result) == ["tensor.empty", "linalg.broadcast", "linalg.matmul"]


def test_the_contraction_moves_down_to_an_addend_made_later():
    result = folded(lambda b, x, w, c: add(b, matmul(b, x, w), b.elementwise("neg", c)))
    assert names(result)[-2:] == ["linalg.generic", "linalg.matmul"]


def test_a_sum_of_three_products_becomes_one_chain():
    folded(lambda b, x, w, c: add(b, add(b, matmul(b, x, w), matmul(b, w, c)), matmul(b, c, x)))


def test_canonicalization_does_not_fold():
    function = build(lambda b, x, w, c: add(b, matmul(b, x, w), c), *[SQUARE] * 3)
    assert ops(canonicalize(function), "linalg.add")


def test_an_argument_or_a_fill_of_one_is_not_zero():
    assert "zero" in reason(lambda b, x, w, c: add(b, matmul(b, x, w, c), c))
    assert "zero" in reason(lambda b, x, w, c: add(b, matmul(b, x, w, start=1.0), c))


def test_the_add_must_be_the_only_use():
    assert "another use" in reason(lambda b, x, w, c: add(b, p := matmul(b, x, w), p))
    assert "another use" in reason(lambda b, x, w, c: [add(b, p := matmul(b, x, w), c), p])
    assert "another use" in reason(
        lambda b, x, w, c: add(b, p := matmul(b, x, w), b.elementwise("neg", p))
    )


def test_the_addend_must_have_exactly_the_type_of_the_destination():
    types = SQUARE, SQUARE, tensor(None, 3)
    assert "type" in reason(lambda b, x, w, c: add(b, matmul(b, x, w), c), *types)


def test_a_transposed_product_does_not_fold():
    assert "rearranges" in reason(
        lambda b, x, w, c: b.elementwise("add", (matmul(b, x, w), [1, 0]), c)
    )


def test_a_contraction_does_not_move_into_a_loop():
    def body(b, x, w, c):
        product = matmul(b, x, w)
        return b.loop((0, 2, 1), [c], lambda b, _, carried: [add(b, product, carried[0])])

    assert "loop" in reason(body)


def test_buffers_do_not_fold():
    def body(b, x, w, c):
        named.build(b, "linalg.matmul", [x, w], c)
        named.build(b, "linalg.add", [c, x], w)
        return []

    assert "buffers" in reason(body, *[BufferType((3, 3), F32)] * 3)


def with_body(step, dtype=F32, written=None, outputs=1):
    """`x @ w + c`, where `step(b, x, w, acc)` is the body of the contraction."""

    def body(b, x, w, c):
        inner, args = Builder(), [Value(dtype), Value(dtype), *(Value(F32) for _ in range(outputs))]
        yields = [step(inner, *args[:2], acc) for acc in args[2:]]
        maps = [projection(3, [0, 2]), projection(3, [2, 1])]
        maps += [written or projection(3, [0, 1])] * outputs
        zeros, kinds = [b.full([3, 3], 0.0, F32)] * outputs, [PARALLEL, PARALLEL, REDUCTION]
        op = b.generic(Body(inner.block(args, yields)), [x, w], zeros, maps, kinds)
        return add(b, op.results[0], c)

    return body, tensor(3, 3, dtype=dtype), tensor(3, 3, dtype=dtype), SQUARE


def multiply_add(b, x, w, acc):
    return b.scalar("arith.addf", [acc, b.scalar("arith.mulf", [x, w], F32)], F32)


def test_a_body_may_widen_its_inputs():
    def step(b, x, w, acc):
        return multiply_add(b, *(b.scalar("arith.extf", [v], F32) for v in (x, w)), acc)

    folded(*with_body(step, F16))


def rounded(b, value):
    return b.scalar("arith.extf", [b.scalar("arith.truncf", [value], F16)], F32)


@pytest.mark.parametrize(
    "step",
    [
        lambda b, x, w, acc: multiply_add(b, x, w, rounded(b, acc)),
        lambda b, x, w, acc: rounded(b, multiply_add(b, x, w, acc)),
        lambda b, x, w, acc: multiply_add(b, x, acc, acc),
        lambda b, x, w, acc: b.scalar("arith.maximumf", [acc, x], F32),
    ],
)
def test_the_body_must_be_exactly_a_sum(step):
    assert "body" in reason(*with_body(step))


def test_the_contraction_must_have_one_result_and_a_projection():
    assert "several" in reason(*with_body(multiply_add, outputs=2))
    diagonal = IndexingMap(3, (loop(0), loop(0)))
    assert "projection" in reason(*with_body(multiply_add, written=diagonal))


def test_a_parsed_generic_add_folds():
    function = build(
        lambda b, x, w, c: b.elementwise("add", matmul(b, x, w), (c, [0])),
        SQUARE,
        SQUARE,
        tensor(3),
    )
    parsed = ir.parse(str(function))["main"]
    result = fold_adds(parsed)
    assert_same(function, result, *(np.arange(9, dtype="f").reshape(3, 3),) * 2, np.ones(3, "f"))
    assert names(result)[-1] == "linalg.matmul"
