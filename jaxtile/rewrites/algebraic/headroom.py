"""Scales a softmax's exponentials down, so that no sum that they weigh can overflow.

The program's own weights add up to 1. Once the division comes after the sum, or the shift is a
running maximum, each of `n` weights may be 1, and their sum with values near the largest float,
such as a mask's fill, would overflow. A power of two of at most `1 / n` prevents that.

Sound because that scaling is exact, except for terms that are within a factor of `2 * n` of
underflow. The program loses those too, in any row whose weights are even.
"""

from __future__ import annotations

from collections import defaultdict
from dataclasses import replace

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.builder import Builder
from jaxtile.ir.function import Function
from jaxtile.ir.ops import GUARD, Op
from jaxtile.ir.payloads import Contract
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import Value, byte_size, is_static
from jaxtile.rewrites.driver import Note, apply_rule
from jaxtile.rewrites.edit import Edit
from jaxtile.tiling.rescaling import Link, Rescaling, find_rescaling
from jaxtile.tiling.windows import Span, volume


def leave_headroom(function: Function, notes: list[Note] | None = None) -> Function:
    uses = Uses.of(function)
    sums: defaultdict[Op, list[Rescaling]] = defaultdict(list)  # of each exponential
    for op in uses.ops:
        if (rescaling := find_rescaling(uses, op)) and _can_scale(uses, rescaling):
            sums[rescaling.chain[-1].op].append(rescaling)

    def scale_weights(edit: Edit, op: Op) -> None:
        chains = [rescaling.chain[:-1] for rescaling in sums.get(op, ())]
        if not any(len(link.op.inputs) > 1 for chain in chains for link in chain):
            return
        touched = [other for chain in chains for other in _touched(uses, chain)]
        if len(set(touched)) < len(touched) or touched & edit.replaced.keys():
            raise Declined("two of its sums share an op")
        exponent = (max(_terms(chain[0].op) for chain in chains) - 1).bit_length()
        for chain in chains:
            _scale_sum(edit, chain, exponent)

    return apply_rule(function, scale_weights, notes)


def _can_scale(uses: Uses, rescaling: Rescaling) -> bool:
    """Whether the scale reaches only the sum, and can be taken out without another large buffer."""
    total, *links, _ = (link.op for link in rescaling.chain)
    values = (link.op.result for link in rescaling.chain)
    has_range = all(is_static(v.type) and v.dtype.has_wide_range for v in values)
    is_small = len(total.result.shape) <= len(rescaling.maximum_axes)
    return (
        has_range
        and uses.splat(total.outputs[0]) == 0
        and all(uses.only_user(op.result) for op in links)
        and (is_small or bool(_absorbers(uses, total)))
    )


def _absorbers(uses: Uses, total: Structured) -> list[Structured]:
    """The users of a sum, if each is a product or a quotient of which it is one factor."""
    found = []
    for op in uses.users[total.result]:
        if not isinstance(op, Structured) or op.operands.count(total.result) > 1:
            return []
        is_factor = total.result in op.inputs[: 1 if elementwise_name(op) == "div" else 2]
        is_product = isinstance(op.payload, Contract) and uses.splat(op.outputs[0]) == 0
        if not is_factor or not (is_product or elementwise_name(op) in ("mul", "div")):
            return []
        found.append(op)
    is_weighted = len(total.inputs) > 1 or elementwise_name(uses.producer[total.inputs[0]]) != "exp"
    return found if is_weighted and total.result not in uses.yielded else []


def _touched(uses: Uses, chain: tuple[Link, ...]) -> list[Op]:
    return [*(link.op for link in chain), *_absorbers(uses, chain[0].op)]


def _terms(total: Structured) -> int:
    return volume(tuple(Span(0, total.extents[n]) for n in total.reduced_loops))


def _scale_sum(edit: Edit, chain: tuple[Link, ...], exponent: int) -> None:
    total, absorbers = chain[0].op, _absorbers(edit.uses, chain[0].op)
    for link in chain:
        b, op = Builder(link.op.origin), link.op
        if link is chain[-1]:
            op = _with_scaled_input(b, op, link.position, -exponent)
        result = b.add(op, op.result.type).result
        is_last = link.op is total and not absorbers
        result = _scaled(b, result, exponent) if is_last else result
        edit.replace([link.op], b.ops, [result])
    for op in absorbers:  # the sum comes back to its true size only as it is divided
        b, other = Builder(op.origin), 1 - op.inputs.index(total.result)
        if byte_size(op.inputs[other].type) < byte_size(op.result.type):
            by = -exponent if elementwise_name(op) == "div" else exponent
            result = b.add(_with_scaled_input(b, op, other, by), op.result.type).result
        else:
            result = _scaled(b, b.add(op, op.result.type).result, exponent)
        edit.replace([op], b.ops, [result])


def _with_scaled_input(b: Builder, op: Structured, position: int, exponent: int) -> Structured:
    inputs = list(op.inputs)
    inputs[position] = _scaled(b, inputs[position], exponent)
    return replace(op, inputs=tuple(inputs))


def _scaled(b: Builder, value: Value, exponent: int) -> Value:
    origin, b.origin = b.origin, replace(b.origin, scope=f"{b.origin.scope}/{GUARD}")
    product = b.elementwise("mul", value, b.constant(2.0**exponent, value.dtype))
    b.origin = origin
    return product
