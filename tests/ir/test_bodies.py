import numpy as np
import pytest

from jaxtile.ir.payloads import Body, Contract, Copy, Reduce
from jaxtile.ir.scalars.recognition import accumulation, raise_body
from tests.ir.bodies import generic_function


def dot_like(steps, inputs="float32", output="float32"):
    """A generic over %a[K], %b[K] and %c[] that yields %r."""
    arrays = np.zeros(4, inputs), np.zeros(4, inputs), np.zeros((), output)
    body = f"{steps} linalg.yield %r : {output[0]}{output[-2:]}"
    return generic_function("K", ["K", "K", ""], arrays, body).body.ops[0]


PRODUCT = "%p = arith.mulf %a, %b : f32 "
WIDENED = "%x = arith.{0} %a : {1} %y = arith.{0} %b : {1} "


@pytest.mark.parametrize(
    ("op", "payload"),
    [
        (dot_like(PRODUCT + "%r = arith.addf %c, %p : f32"), Contract()),
        (dot_like("%p = arith.mulf %b, %a : f32 %r = arith.addf %p, %c : f32"), Contract()),
        (
            dot_like(
                WIDENED.format("extf", "f16 to f32")
                + "%p = arith.mulf %x, %y : f32 %r = arith.addf %c, %p : f32",
                "float16",
            ),
            Contract(),
        ),
        (dot_like("%r = arith.maximumf %a, %c : f32"), Reduce("max")),
        (dot_like("%r = arith.xori %c, %a : i32", "int32", "int32"), Reduce("xor")),
    ],
)
def test_a_body_that_is_exactly_a_payload_is_raised(op, payload):
    assert raise_body(op).payload == payload
    assert accumulation(op) == (getattr(payload, "combiner", "add"),)


@pytest.mark.parametrize(
    "op",
    [
        dot_like("%p = arith.mulf %a, %a : f32 %r = arith.addf %c, %p : f32"),
        dot_like("%p = arith.subf %a, %b : f32 %r = arith.addf %c, %p : f32"),
        dot_like(
            "%p = arith.mulf %a, %b : f16 %w = arith.extf %p : f16 to f32"
            " %r = arith.addf %c, %w : f32",
            "float16",
        ),
        dot_like(
            WIDENED.format("truncf", "f32 to f16")
            + "%p = arith.mulf %x, %y : f16 %r = arith.addf %c, %p : f16",
            output="float16",
        ),
        dot_like(
            WIDENED.format("extui", "i8 to i32")
            + "%p = arith.muli %x, %y : i32 %r = arith.addi %c, %p : i32",
            "int8",
            "int32",
        ),
    ],
)
def test_a_sum_of_something_else_is_an_accumulation_but_no_contraction(op):
    assert raise_body(op) is op
    assert accumulation(op) == ("add",)


@pytest.mark.parametrize(
    "op",
    [
        dot_like(PRODUCT + "%r = arith.subf %c, %p : f32"),
        dot_like("%r = arith.addf %c, %c : f32"),
        dot_like("%p = arith.mulf %a, %c : f32 %r = arith.addf %c, %p : f32"),
        dot_like(PRODUCT + "%s = arith.addf %c, %p : f32 %r = math.absf %s : f32"),
        dot_like("%r = arith.maxnumf %a, %c : f32"),
        dot_like("%r = arith.maxui %a, %c : i32", "int32", "int32"),
        dot_like(
            PRODUCT + "%w = arith.extf %c : f16 to f32 %s = arith.addf %w, %p : f32"
            " %r = arith.truncf %s : f32 to f16",
            output="float16",
        ),
    ],
)
def test_any_other_use_of_the_accumulator_is_no_accumulation(op):
    assert raise_body(op) is op
    assert accumulation(op) is None


def test_a_copy_is_raised_only_if_each_element_is_written_once():
    arrays = np.zeros((2, 3), "float32"), np.zeros((3, 2), "float32")
    turned = generic_function("i, j", ["i, j", "j, i"], arrays, "linalg.yield %a : f32")
    last = generic_function(
        "i, J", ["i, J", "i"], (arrays[0], arrays[1][0]), "linalg.yield %a : f32"
    )
    assert raise_body(turned.body.ops[0]).payload == Copy()
    assert isinstance(raise_body(last.body.ops[0]).payload, Body)
