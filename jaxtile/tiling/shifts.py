"""Finds where a value's own maximum is subtracted from it, as in a softmax.

This is the soft form of a self-comparison. It needs no single copy, but at large magnitudes one
last bit of the value is a large exponent.
"""

from __future__ import annotations

from typing import NamedTuple

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Reduce
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import Value

_FARTHEST = 4  # elementwise ops from an extreme to the shift, as in `where(isfinite(m), m, 0)`


class Shift(NamedTuple):
    position: int  # of the shifted value among the inputs of the subtraction
    extreme: Structured  # its maximum or minimum
    axes: tuple[int, ...]  # the value's axis for each of the extreme's
    total: Structured | None  # the sum of `exp(value - shift)` along the same axes, if it is taken


def find_shift(uses: Uses, op: Op) -> Shift | None:
    if not isinstance(op, Structured) or elementwise_name(op) != "sub":
        return None
    for position, (value, shift) in enumerate((op.inputs, op.inputs[::-1])):
        if value.dtype.kind != "float" or len(shift.shape) >= len(value.shape):
            continue
        for extreme in _behind(uses, shift):
            if _is_reduction(uses, extreme, ("max", "min")) and extreme.inputs[0] is value:
                axes = _kept_axes(extreme)
                loops = tuple(op.maps[position].used_loops[axis] for axis in axes)
                is_softmax = position == 0 and extreme.payload == Reduce("max")
                if loops == op.maps[1 - position].used_loops:
                    total = _total(uses, op, loops) if is_softmax else None
                    return Shift(position, extreme, axes, total)
    return None


def _behind(uses: Uses, value: Value) -> list[Structured]:
    """The op that makes `value`, and those that lead to it by a few elementwise ops."""
    found, values = [], [value]
    for _ in range(_FARTHEST + 1):
        made = [op for op in map(uses.producer.get, values) if op is not None]
        found += [op for op in made if isinstance(op, Structured)]
        values = list(dict.fromkeys(x for op in made for x in _passed_through(op)))
    return found


def _passed_through(op: Op) -> tuple[Value, ...]:
    """A device's own extreme bounds its elements, so it stands for that of all the devices."""
    if isinstance(op, Structured):
        return op.inputs if elementwise_name(op) else ()
    return op.operands if op.name in ("jax.pmax", "jax.pmin") else ()


def _is_reduction(uses: Uses, op: Op, combiners: tuple[str, ...]) -> bool:
    if not isinstance(op, Structured) or not isinstance(op.payload, Reduce) or not op.results:
        return False
    is_plain = len(op.inputs) == 1 and op.has_plain_maps
    keeps_type = op.inputs[0].dtype == op.result.dtype
    from_constant = uses.splat(op.outputs[0]) is not None
    return op.payload.combiner in combiners and is_plain and keeps_type and from_constant


def _kept_axes(reduction: Structured) -> tuple[int, ...]:
    return tuple(map(reduction.maps[0].used_loops.index, reduction.output_maps[0].used_loops))


def _total(uses: Uses, difference: Structured, kept: tuple[int, ...]) -> Structured | None:
    for exp in uses.users[difference.result]:
        if not isinstance(exp, Structured) or elementwise_name(exp) != "exp":
            continue
        for terms in [exp, *_scalings(uses, exp)] if exp.maps[0] == exp.maps[1] else ():
            for total in uses.users[terms.result]:
                if not isinstance(total, Structured) or not _is_reduction(uses, total, ("add",)):
                    continue
                loops = tuple(difference.maps[-1].used_loops[axis] for axis in _kept_axes(total))
                if loops == kept and uses.splat(total.outputs[0]) == 0:
                    return total if terms is exp else next(iter(_scalings(uses, total)), None)
    return None


def _scalings(uses: Uses, op: Structured) -> list[Structured]:
    """The guards that scale the result of `op` down for a sum, or back up after one."""
    users = (user for user in uses.users[op.result] if isinstance(user, Structured))
    return [user for user in users if user.origin.is_guard and elementwise_name(user) == "mul"]
