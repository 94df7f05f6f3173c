from dataclasses import replace

import jax
import pytest

from jaxtile.analysis.uses import loop_of
from jaxtile.ir import Builder, Function, Value, parse, verify
from jaxtile.ir.control import For
from jaxtile.ir.types import INDEX
from jaxtile.lowering import lower

# The sum of j over a triangle, whose outer bound is a minimum made of a compare and a select.
TRIANGLE = """
func.func @main(%n: index, %cap: index) -> index {
  %c0 = arith.constant 0 : index
  %c2 = arith.constant 2 : index
  %c3 = arith.constant 3 : index
  %less = arith.cmpi slt, %n, %cap : index
  %end = arith.select %less, %n, %cap : index
  %r = scf.for %i = %c0 to %end step %c3 iter_args(%outer = %c0) -> index {
    %s = scf.for %j = %i to %end step %c2 iter_args(%inner = %outer) -> index {
      %next = arith.addi %inner, %j : index
      scf.yield %next : index
    }
    scf.yield %s : index
  }
  return %r : index
}
"""


def triangle(start, end):
    return sum(j for i in range(start, end, 3) for j in range(i, end, 2))


@pytest.mark.parametrize("run", [lambda f: f, jax.jit], ids=["static", "traced"])
@pytest.mark.parametrize(("n", "cap"), [(10, 99), (99, 7), (0, 5), (-4, 5)])
def test_bounds_may_be_computed_in_any_way(run, n, cap):
    assert run(lower(parse(TRIANGLE)["main"]))(n, cap) == triangle(0, min(n, cap))


def test_a_bound_can_be_replaced():
    function = parse(TRIANGLE)["main"]
    *before, loop = function.body.ops
    moved = replace(loop, lower=before[1].result)
    function = function.with_body(replace(function.body, ops=(*before, moved)))
    verify(function)
    assert lower(function)(10, 99) == triangle(2, 10)


def test_a_loop_is_found_from_its_variable():
    function = parse(TRIANGLE)["main"]
    outer, inner = (op for op in function.walk() if isinstance(op, For))
    assert inner.lower is outer.variable
    assert (loop_of(function, outer.variable), loop_of(function, inner.variable)) == (outer, inner)
    assert loop_of(function, inner.carried[0]) is None
    assert loop_of(function, function.body.args[0]) is None


def test_a_loop_that_carries_nothing_has_no_terminator_in_the_text():
    b, n = Builder(), Value(INDEX)
    b.loop((0, n, 1), [], lambda *_: [])
    text = str(Function("main", b.block([n], [])))
    assert "scf.yield" not in text
    assert str(parse(text.replace("%c1 {", "%c1 { scf.yield"))) == text


def test_attributes_follow_the_body():
    text = TRIANGLE.replace("  }\n  return", "  } {jax.unroll = 2 : i64, note}\n  return")
    function = parse(text)["main"]
    assert function.body.ops[-1].attributes == (("jax.unroll", 2), ("note", None))
    assert "} {jax.unroll = 2, note}" in str(function)
