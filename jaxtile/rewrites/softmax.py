"""Reassociates the sums around a softmax, so that fewer of them wait for one another."""

from __future__ import annotations

from dataclasses import replace

from jaxtile.analysis.rescaling import Axes, Link, elementwise_name, find_rescaling, step_back
from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Function, Op
from jaxtile.ir.payloads import Contract, Copy, Reduce
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value
from jaxtile.rewrites.edit import Edit

Factor = tuple[str, Value, Axes]  # "mul" or "div", the value, and the sum's loop for each axis


def divide_after_summing(function: Function) -> Function:
    """`(e / sum(e)) @ v` becomes `(e @ v) / sum(e)`, whose two sums can share a pass."""
    edit = Edit(function)
    for op in edit.uses.ops:
        rescaling = find_rescaling(edit.uses, op)
        if rescaling is None or edit.uses.splat(rescaling.chain[0].op.outputs[0]) != 0:
            continue
        *links, exponential = rescaling.chain
        factors = {
            link: _normalizer(edit.uses, link, links[0], exponential.op) for link in links[1:]
        }
        if not any(factors.values()):
            continue
        b, value = Builder(op.origin), exponential.op.result
        for link in reversed(links):
            value = _relinked(b, link, value, drop_factor=factors.get(link) is not None)
        edit.replace(
            [op], b.ops, [_scaled(b, links[0].op, value, list(filter(None, factors.values())))]
        )
    return edit.finish() if edit.replaced else function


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


def _scaled(b: Builder, total: Structured, value: Value, factors: list[Factor]) -> Value:
    kept = total.output_maps[0].used_loops
    for name, factor, loops in factors:
        if factor.dtype != value.dtype:
            factor = b.elementwise("convert", factor, dtype=value.dtype)
        value = b.elementwise(name, value, (factor, [kept.index(n) for n in loops]))
    return value


def reuse_weighted_sums(function: Function) -> Function:
    """`sum(e * (g @ v.T))` along `e`'s rows is `sum(g * (e @ v))`, where `e @ v` is already known.

    Attention's gradient has the first, which would take a pass over the scores of its own.
    """
    edit = Edit(function)
    for op in edit.uses.ops:
        if (
            isinstance(op, Structured)
            and op.payload == Reduce("add")
            and find_rescaling(edit.uses, op)
        ):
            b = Builder(op.origin)
            if (value := _from_weighted_sum(b, edit.uses, op)) is not None:
                edit.replace([op], b.ops, [value])
    return edit.finish() if edit.replaced else function


def _product(uses: Uses, link: Link, position: int) -> list[Factor]:
    """The factors of an input of `link`. A negation is the factor "neg"."""
    inner = step_back(uses, link, position)
    name = None if inner is None else elementwise_name(inner.op)
    if inner is None or name not in ("mul", "div", "neg") or len(inner.loops) < len(link.loops):
        return [("mul", link.op.inputs[position], link.loops_of(position))]
    if name == "mul":
        return _product(uses, inner, 0) + _product(uses, inner, 1)
    last = inner.op.inputs[-1], inner.loops_of(len(inner.op.inputs) - 1)
    return [*_product(uses, inner, 0), (name, *last)]


def _from_weighted_sum(b: Builder, uses: Uses, total: Structured) -> Value | None:
    summed, count = set(total.reduced_loops), len(total.iterators)
    factors = _product(uses, Link(total, 0, tuple(range(count))), 0)
    negations = sum(name == "neg" for name, *_ in factors)
    varying = [f for f in factors if f[0] != "neg" and not summed.isdisjoint(f[2])]
    if len(varying) != 2 or any(name == "div" for name, *_ in varying):
        return None
    if uses.splat(total.outputs[0]) != 0:
        return None
    for (_, weights, weight_loops), (_, scores, score_loops) in (varying, varying[::-1]):
        product = uses.producer.get(scores)
        if not _is_plain_product(uses, product) or not isinstance(product, Structured):
            continue
        loops = dict(zip(product.output_maps[0].used_loops, score_loops))
        loops |= {n: count + k for k, n in enumerate(product.reduced_loops)}
        sides = [
            (v, tuple(loops[n] for n in m.used_loops)) for v, m in zip(product.inputs, product.maps)
        ]
        for (g, g_loops), values in (sides, sides[::-1]):
            known = _weighted_sum(uses, total, (weights, weight_loops), values)
            if known is None or not summed.isdisjoint(g_loops) or g.dtype != total.result.dtype:
                continue
            kept = total.output_maps[0].used_loops
            order = [*kept, *range(count, count + len(product.reduced_loops))]
            maps = [projection(len(order), map(order.index, m)) for m in (g_loops, known[1], kept)]
            iterators = [
                *(total.iterators[n] for n in kept),
                *(product.iterators[n] for n in product.reduced_loops),
            ]
            value = b.generic(product.payload, [g, known[0]], total.outputs, maps, iterators).result
            value = b.elementwise("neg", value) if negations % 2 else value
            return _scaled(
                b, total, value, [f for f in factors if f[0] != "neg" and f not in varying]
            )
    return None


def _is_plain_product(uses: Uses, op: Op | None) -> bool:
    return (
        isinstance(op, Structured)
        and isinstance(op.payload, Contract)
        and all(indexing.is_projection for indexing in op.maps)
        and uses.splat(op.outputs[0]) == 0
    )


def _weighted_sum(
    uses: Uses, total: Structured, weights: tuple[Value, Axes], values: tuple[Value, Axes]
) -> tuple[Value, Axes] | None:
    """A contraction of these two operands over the loops of `total`, if one comes before it."""
    summed = set(total.reduced_loops)
    for op in uses.users[weights[0]]:
        if uses.block[op] is not uses.block[total] or uses.position[op] > uses.position[total]:
            continue
        if not _is_plain_product(uses, op) or not isinstance(op, Structured):
            continue
        for operands in ((weights, values), (values, weights)):
            if op.inputs != tuple(value for value, _ in operands):
                continue
            pairs = {
                p for (_, loops), m in zip(operands, op.maps) for p in zip(m.used_loops, loops)
            }
            loops = dict(pairs)
            one_to_one = len(pairs) == len(loops) == len(set(loops.values()))
            if one_to_one and {loops[n] for n in op.reduced_loops} == summed:
                return op.result, tuple(loops[n] for n in op.output_maps[0].used_loops)
    return None
