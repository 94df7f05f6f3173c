"""Scalar bodies, against a loop over every point; and scalar ops, known or traced."""

import itertools

import jax
import numpy as np
import pytest

from jaxtile.ir import DTYPES, Value
from jaxtile.ir.affine import evaluate
from jaxtile.ir.scalar import Scalar
from jaxtile.ir.scalars.signatures import PREDICATES
from jaxtile.ir.types import BOOL, F32, INDEX
from jaxtile.lowering import lower
from jaxtile.lowering.payloads.body import apply_body
from jaxtile.lowering.scalars import apply_scalar
from tests.ir.bodies import generic_function

# A body's text, and the same in Python, from the point and the operands' elements.
FMA = "%p = arith.muli %a, %b : i32 %r = arith.addi %c, %p : i32", lambda at, a, b, c: c + a * b
SUM = "%r = arith.addi %b, %a : i32", lambda at, a, b: b + a
LAST = "%r = arith.ori %a, %a : i32", lambda at, a, b: a
HORNER = "%p = arith.addi %b, %b : i32 %r = arith.subi %a, %p : i32", lambda at, a, b: a - 2 * b
FARTHEST = (
    "%d = arith.subi %a, %b : i32 %p = math.absi %d : i32 %r = arith.maxsi %c, %p : i32",
    lambda at, a, b, c: max(c, abs(a - b)),
)
INDEXED = (
    """%i = linalg.index 0 : index %j = linalg.index 1 : index
    %at = affine.min affine_map<(i, j) -> (3 * i + j, 7)>(%i, %j)
    %p = arith.index_cast %at : index to i32 %r = arith.addi %b, %p : i32""",
    lambda at, a, b: b + min(3 * at[0] + at[1], 7),
)
BRANCH = (
    """%less = arith.cmpi slt, %a, %b : i32
    %r = scf.if %less -> i32 { %k = arith.constant 9 : i32 scf.yield %k : i32 }
         else { scf.yield %a : i32 }""",
    lambda at, a, b: 9 if a < b else a,
)

CASES = {
    "transposed": ("i, j", {"j, i": (4, 3), "i, j": (3, 4)}, HORNER),
    "broadcast": ("i, j", {"j": (4,), "j, i": (4, 3)}, SUM),
    "diagonal read": ("i", {"i, i": (3, 3), "i": (3,)}, SUM),
    "diagonal write": ("i", {"i": (3,), "i, i": (3, 3)}, LAST),
    "mod and floordiv": ("i", {"i floordiv 3, i mod 3": (2, 3), "i": (6,)}, HORNER),
    "reversed, strided write": ("i", {"i": (3,), "5 - 2 * i": (7,)}, HORNER),
    "colliding writes": ("i, K", {"i, K": (3, 4), "i + K": (6,)}, HORNER),
    "colliding sums": ("i", {"i": (7,), "i mod 3": (3,)}, SUM),
    "matmul": ("K, i, j", {"K, i": (5, 3), "j, K": (4, 5), "j, i": (4, 3)}, FMA),
    "product with a free loop": ("i, j, K", {"i, K": (3, 5), "K": (5,), "i, j": (3, 2)}, FMA),
    "contraction of a diagonal": ("i, K", {"K, K": (5, 5), "i, K": (3, 5), "i": (3,)}, FMA),
    "reversed window": ("i, K", {"i + 2 - K": (7,), "K": (3,), "i": (4,)}, FMA),
    "window": ("i, K", {"2 * i + K": (10,), "K": (3,), "i": (4,)}, FARTHEST),
    "accumulation": ("i, K, j", {"i, K": (3, 5), "j, K": (4, 5), "j, i": (4, 3)}, FARTHEST),
    "recurrence": ("J, i, K", {"K, i, J": (2, 3, 4), "i": (3,)}, HORNER),
    "recurrence to a scalar": ("K", {"K": (5,), "": ()}, HORNER),
    "last wins": ("i, K", {"i, K": (3, 4), "i": (3,)}, LAST),
    "empty reduction": ("i, K", {"i, K": (3, 0), "i": (3,)}, HORNER),
    "indices": ("i, j", {"i": (3,), "i, j": (3, 4)}, INDEXED),
    "summed indices": ("i, K", {"i, K": (3, 4), "i": (3,)}, INDEXED),
    "branch": ("i, K", {"i, K": (3, 4), "i": (3,)}, BRANCH),
}


def numbers(*shapes):
    rng = np.random.default_rng(0)
    return [rng.integers(-9, 10, shape, np.int32) for shape in shapes]


@pytest.mark.parametrize("name", CASES)
def test_a_body_computes_what_a_loop_over_its_points_does(name):
    loops, operands, (steps, reference) = CASES[name]
    arrays = numbers(*operands.values())
    function = generic_function(loops, operands, arrays, f"{steps} linalg.yield %r : i32")
    found = jax.jit(lower(function))(*arrays)
    op, arrays = function.body.ops[0], [np.array(array) for array in arrays]
    for point in itertools.product(*map(range, op.extents)):
        at = lambda leaf, point=point: point[leaf.position]
        places = [tuple(evaluate(result, at) for result in m.results) for m in op.maps]
        arrays[-1][places[-1]] = reference(point, *(a[p] for a, p in zip(arrays, places)))
    np.testing.assert_array_equal(found, arrays[-1])


def test_several_outputs_and_a_captured_table():
    body = """%at = arith.index_cast %a : i32 to index
      %zero = arith.constant 0 : index
      %x = tensor.extract %A[%zero, %at] : tensor<2x3xi32>
      %s = arith.addi %b, %x : i32 %m = arith.minsi %x, %c : i32
      linalg.yield %s, %m : i32, i32"""
    a, (b, c) = np.array([[2, 0, 1], [1, 1, 0]], np.int32), numbers(2, 3)
    function = generic_function("I, J", ["I, J", "I", "J"], (a, b, c), body, outputs=2)
    sums, least = jax.jit(lower(function))(a, b, c)
    np.testing.assert_array_equal(sums, b + a[0][a].sum(1))
    np.testing.assert_array_equal(least, np.minimum(c, a[0][a].min(0)))


def test_a_tile_s_starts_are_added_to_its_indices():
    a, b = numbers(2, (2, 2))
    op = generic_function("i, j", ["i", "i, j"], (a, b), f"{INDEXED[0]} linalg.yield %r : i32")
    (found,) = apply_body(op.body.ops[0], [a, b], [1, 1], {}.__getitem__)
    np.testing.assert_array_equal(found - b, [[4, 5], [7, 7]])


@pytest.mark.parametrize(
    ("name", "has", "lacks"),
    [("matmul", "dot_general", "broadcast"), ("accumulation", "reduce_max", "scan")],
)
def test_what_is_recognised_is_not_stepped_through(name, has, lacks):
    loops, operands, (steps, _) = CASES[name]
    arrays = numbers(*operands.values())
    function = generic_function(loops, operands, arrays, f"{steps} linalg.yield %r : i32")
    jaxpr = str(jax.make_jaxpr(lower(function))(*arrays))
    assert has in jaxpr
    assert lacks not in jaxpr


def scalar(name, types, result, **params):
    return Scalar(name, tuple(map(Value, types)), tuple(params.items()), results=(Value(result),))


I8 = DTYPES["int8"]


@pytest.mark.parametrize(
    ("name", "args", "expected"),
    [
        ("arith.addi", (100, 100), -56),
        ("arith.divsi", (-7, 2), -3),
        ("arith.divui", (-7, 2), 124),
        ("arith.remsi", (-7, 2), -1),
        ("arith.remui", (-7, 10), 9),
        ("arith.floordivsi", (-7, 2), -4),
        ("arith.ceildivsi", (-7, 2), -3),
        ("arith.ceildivsi", (-7, -2), 4),
        ("arith.ceildivui", (-1, 2), -128),
        ("arith.maxui", (-1, 5), -1),
        ("arith.minsi", (-1, 5), -1),
        ("arith.shrui", (-8, 1), 124),
        ("arith.shrsi", (-8, 1), -4),
        ("arith.shli", (3, 6), -64),
        ("math.ipowi", (-3, 3), -27),
        ("math.ipowi", (2, -1), 0),
        ("math.ipowi", (-1, -3), -1),
        ("math.cttz", (24,), 3),
        ("math.ctlz", (24,), 3),
    ],
)
def test_signless_integers_known_or_traced(name, args, expected):
    op, args = scalar(name, [I8] * len(args), I8), [np.int8(arg) for arg in args]
    for found in (apply_scalar(op, args), jax.jit(lambda *xs: apply_scalar(op, xs))(*args)):
        assert (found, found.dtype) == (expected, np.int8)


@pytest.mark.parametrize(
    ("name", "source", "target", "arg", "expected"),
    [
        ("extsi", BOOL, I8, np.True_, -1),
        ("extui", BOOL, I8, np.True_, 1),
        ("trunci", I8, BOOL, np.int8(2), False),
        ("uitofp", I8, F32, np.int8(-1), 255),
        ("fptoui", F32, I8, np.float32(200.5), -56),
        ("index_castui", I8, INDEX, np.int8(-1), 255),
    ],
)
def test_casts_known_or_traced(name, source, target, arg, expected):
    op = scalar(f"arith.{name}", [source], target)
    assert apply_scalar(op, [arg]) == jax.jit(lambda x: apply_scalar(op, [x]))(arg) == expected


@pytest.mark.parametrize("predicate", PREDICATES["arith.cmpf"])
def test_float_comparisons(predicate):
    op = scalar("arith.cmpf", [F32, F32], BOOL, predicate=predicate)
    found = apply_scalar(op, [np.array([0, 1, 2, np.nan], "float32"), np.float32(1)])
    ordered = {"lt": "100", "le": "110", "eq": "010", "ne": "101", "ge": "011", "gt": "001"}
    special = {"false": "0000", "true": "1111", "ord": "1110", "uno": "0001"}
    expected = special.get(predicate) or ordered[predicate[1:]] + "01"[predicate[0] == "u"]
    assert "".join(str(int(bit)) for bit in found) == expected


def test_known_indices_stay_python_ints():
    big = apply_scalar(scalar("arith.muli", [INDEX] * 2, INDEX), [2**20, 2**20])
    less = apply_scalar(scalar("arith.cmpi", [INDEX] * 2, BOOL, predicate="slt"), [big, 7])
    least = apply_scalar(scalar("arith.select", [BOOL, INDEX, INDEX], INDEX), [less, big, 7])
    assert [(type(n), n) for n in (big, least)] == [(int, 2**40), (int, 7)]
