"""Moves a softmax's division after the sum that it weighs, so that the two can share a pass."""

from __future__ import annotations

from dataclasses import replace

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Copy, Reduce
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import Value
from jaxtile.rewrites.edit import Edit
from jaxtile.tiling.rescaling import Axes, Link, find_rescaling, may_overflow

Factor = tuple[str, Value, Axes]  # "mul" or "div", the value, and the sum's loop for each axis


def divide_after_summing(edit: Edit, op: Op) -> None:
    """`(e / sum(e)) @ v` becomes `(e @ v) / sum(e)`, whose two sums can share a pass.

    The terms grow by up to their number. So this declines if any is made in a type of short range.
    """
    rescaling = find_rescaling(edit.uses, op)
    if rescaling is None or edit.uses.splat(rescaling.chain[0].op.outputs[0]) != 0:
        return
    *links, exponential = rescaling.chain
    factors = {link: _normalizer(edit.uses, link, links[0], exponential.op) for link in links[1:]}
    divided = [n for n, link in enumerate(links) if factors.get(link) is not None]
    if not divided:
        return
    if may_overflow(link for link in links[: divided[-1]] if not factors.get(link)):
        raise Declined("the undivided terms could overflow a type of short range")
    b, value = Builder(op.origin), exponential.op.result
    for link in reversed(links):
        value = _relinked(b, link, value, drop_factor=factors.get(link) is not None)
    edit.replace([op], b.ops, [scaled(b, links[0].op, value, list(filter(None, factors.values())))])


def _normalizer(uses: Uses, link: Link, total: Link, exponential: Op) -> Factor | None:
    """The other operand of `link`, if it is a function of the plain sum of `exponential` alone."""
    name = elementwise_name(link.op)
    if name not in ("mul", "div"):
        return None
    value, loops = link.op.inputs[1 - link.position], link.loops_of(1 - link.position)
    if not set(loops) <= set(total.op.output_maps[0].used_loops):
        return None
    op = _behind_unary_ops(uses, value)
    if isinstance(op, Structured) and op.payload == Reduce("add"):
        summed = uses.producer.get(op.inputs[0])
        if elementwise_name(summed) == "convert" and isinstance(summed, Structured):
            summed = uses.producer.get(summed.inputs[0])
        return (name, value, loops) if summed is exponential else None
    return None


def _behind_unary_ops(uses: Uses, value: Value) -> Op | None:
    op = uses.producer.get(value)
    while elementwise_name(op) is not None and isinstance(op, Structured):
        varying = [arg for arg in op.inputs if uses.splat(arg) is None]
        if len(varying) != 1:
            break
        op = uses.producer.get(varying[0])
    return op


def _relinked(b: Builder, link: Link, value: Value, drop_factor: bool) -> Value:
    """A copy of the link's op that reads `value`, perhaps without its other operand."""
    op, b.origin = link.op, link.op.origin
    if drop_factor:
        maps = op.maps[link.position], op.maps[-1]
        return value if maps[0] == maps[1] else b.generic(Copy(), [value], op.outputs, maps).result
    inputs = tuple(value if n == link.position else old for n, old in enumerate(op.inputs))
    return b.add(replace(op, inputs=inputs), op.result.type).result


def scaled(b: Builder, total: Structured, value: Value, factors: list[Factor]) -> Value:
    kept = total.output_maps[0].used_loops
    for name, factor, loops in factors:
        if factor.dtype != value.dtype:
            factor = b.elementwise("convert", factor, dtype=value.dtype)
        value = b.elementwise(name, value, (factor, [kept.index(n) for n in loops]))
    return value
