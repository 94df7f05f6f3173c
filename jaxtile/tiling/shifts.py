"""Finds where a value's own maximum is subtracted from it, as in a softmax.

This is the soft form of a self-comparison. It needs no single copy, but at large magnitudes one
last bit of the value is a large exponent.
"""

from __future__ import annotations

import math
from collections.abc import Iterable
from typing import NamedTuple

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Reduce
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import Value
from jaxtile.tiling.bounds_inference import Demand

Reader = tuple[Value, int]  # an op, by its result, and one of its operands

_HELD: dict[str | None, int] = {"min": 0, "max": 0, "select_n": 1}  # a guard's input of scores
_FARTHEST = 4  # elementwise ops from an extreme to the shift, as in `where(isfinite(m), m, 0)`


class Shift(NamedTuple):
    position: int  # of the shifted value among the inputs of the subtraction
    scores: Value  # that value, before any clamp
    extreme: Value  # its maximum or minimum
    is_maximum: bool
    axes: tuple[int, ...]  # the value's axis for each of the extreme's
    total: Value | None  # the sum of `exp(value - shift)` along the same axes, if it is taken
    is_exponent: bool  # whether the difference is exponentiated
    is_rebuilt: bool = False  # whether a loop may have taken the extreme of another copy


class _Remembered(NamedTuple):
    """Rewrites rename a loop's results, so the extreme and the total are known by their readers."""

    shift: Shift
    extreme: list[Reader]
    total: list[Reader]


def find_shift(uses: Uses, op: Op) -> Shift | None:
    """Once a loop makes the extreme or the total, they are known from `remember_shifts` alone."""
    if not isinstance(op, Structured) or elementwise_name(op) != "sub" or not op.results:
        return None
    seen, earlier = _visible_shift(uses, op), uses.function.shifts.get(op.result)
    if earlier is None or uses.producer[op.result] is not op:
        return seen
    total = _read_by(uses, earlier.total)
    if seen is not None:
        return seen if seen.total is not None else seen._replace(total=total)
    if (extreme := _read_by(uses, earlier.extreme)) is None:
        return None
    scores = _unclamped(uses, op.inputs[earlier.shift.position])
    return earlier.shift._replace(scores=scores, extreme=extreme, total=total)


def remember_shifts(uses: Uses, steps: Iterable[Demand]) -> dict[Value, _Remembered]:
    """The shift in each difference, for the function that an edit with these `steps` makes."""
    fused = (piece.op for step in steps for piece in step.pieces if piece.op not in step.roots)
    rebuilt = {value for op in fused for value in op.results}
    found = {}
    for op in uses.ops:
        if shift := find_shift(uses, op):
            if shift.scores in rebuilt:
                shift = shift._replace(is_rebuilt=True)
            readers = _readers(uses, shift.extreme), _readers(uses, shift.total)
            found[op.result] = _Remembered(shift, *readers)
    return found


def _readers(uses: Uses, value: Value | None) -> list[Reader]:
    users = [] if value is None else uses.users[value]
    return [
        (op.results[0], op.operands.index(value)) for op in users if op.results and not op.regions
    ]


def _read_by(uses: Uses, readers: Iterable[Reader]) -> Value | None:
    read = (uses.producer[result].operands[n] for result, n in readers if result in uses.producer)
    return next((value for value in read if value in uses.producer), None)


def _visible_shift(uses: Uses, op: Structured) -> Shift | None:
    for position, (value, shift) in enumerate((op.inputs, op.inputs[::-1])):
        if value.dtype.kind != "float" or len(shift.shape) >= len(value.shape):
            continue
        scores = _unclamped(uses, value)
        for extreme in _behind(uses, shift):
            if _is_reduction(uses, extreme, ("max", "min")) and extreme.inputs[0] is scores:
                axes = _kept_axes(extreme)
                loops = tuple(op.maps[position].used_loops[axis] for axis in axes)
                is_maximum = extreme.payload == Reduce("max")
                if loops == op.maps[1 - position].used_loops:
                    is_attained = is_maximum and uses.splat(extreme.outputs[0]) == -math.inf
                    total = _total(uses, op, loops) if position == 0 and is_attained else None
                    names = set(map(elementwise_name, uses.users[op.result]))
                    is_exponent = not names.isdisjoint({"exp", "exp2"})
                    return Shift(
                        position, scores, extreme.result, is_maximum, axes, total, is_exponent
                    )
    return None


def _unclamped(uses: Uses, value: Value) -> Value:
    """A nest inside the one that clamped a tile may rebuild it, and must hold it again."""
    op = uses.producer.get(value)
    if isinstance(op, Structured) and op.origin.is_guard and elementwise_name(op) in _HELD:
        return _unclamped(uses, op.inputs[_HELD[elementwise_name(op)]])
    return value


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


def _total(uses: Uses, difference: Structured, kept: tuple[int, ...]) -> Value | None:
    for exp in uses.users[difference.result]:
        if not isinstance(exp, Structured) or elementwise_name(exp) != "exp":
            continue
        for terms in [exp, *_scalings(uses, exp)] if exp.maps[0] == exp.maps[1] else ():
            for total in uses.users[terms.result]:
                if not isinstance(total, Structured) or not _is_reduction(uses, total, ("add",)):
                    continue
                loops = tuple(difference.maps[-1].used_loops[axis] for axis in _kept_axes(total))
                if loops == kept and uses.splat(total.outputs[0]) == 0:
                    unscaled = [total] if terms is exp else _scalings(uses, total)
                    return unscaled[0].result if unscaled else None
    return None


def _scalings(uses: Uses, op: Structured) -> list[Structured]:
    """The guards that scale the result of `op` down for a sum, or back up after one."""
    users = (user for user in uses.users[op.result] if isinstance(user, Structured))
    return [user for user in users if user.origin.is_guard and elementwise_name(user) == "mul"]
