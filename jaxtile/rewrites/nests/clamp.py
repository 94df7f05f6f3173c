"""Holds a rebuilt tile to the maximum that was taken of another copy.

The clamp leaves alone a tile that has the other copy's bits. It also keeps XLA from contracting the
tile's last multiplication into the subtraction that follows.
"""

from __future__ import annotations

from dataclasses import replace

from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import GUARD, Op, Origin
from jaxtile.ir.payloads import Combiner, identity_of
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import BOOL, Value
from jaxtile.rewrites.edit import Edit
from jaxtile.tiling.shifts import Shift, find_shift

_COPIES_DIFFER_BY = 16  # units in the last place: each op on the way to a score may add two
ALONE_BY = 2.0  # a score any nearer to the maximum would show in a total of 1, even in 8 bits


def drift(bits: int) -> float:
    """How far apart two copies may be, relative to their size. Narrow floats are summed in 32."""
    return _COPIES_DIFFER_BY * 2.0 ** (-52 if bits == 64 else -23)


def as_guard(origin: Origin) -> Origin:
    return replace(origin, label=GUARD, kind=GUARD, scope=GUARD)


def hold_untiled_scores(edit: Edit, op: Op) -> None:
    """A schedule may rebuild the scores for their extreme, and leave the subtraction whole."""
    shift = find_shift(edit.uses, op)
    if shift is not None and shift.is_rebuilt and isinstance(op, Structured):
        b, inputs = Builder(replace(as_guard(op.origin), label="")), list(op.inputs)
        inputs[shift.position] = snapped(b, shift, inputs[shift.position], shift.extreme)
        edit.replaced[op] = [*b.ops, replace(op, inputs=tuple(inputs))]


def clamped(b: Builder, shift: Shift, tile: Value, limit: Value) -> Value:
    """`tile`, with no element beyond `limit`. A NaN there is no limit."""
    name: Combiner = "min" if shift.is_maximum else "max"
    no_limit = b.constant(identity_of(name, tile.dtype), tile.dtype)
    limit = b.elementwise(
        "select_n", b.elementwise("ne", limit, limit, dtype=BOOL), limit, no_limit
    )
    return b.elementwise(name, tile, (limit, shift.axes))


def snapped_by_total(
    b: Builder, shift: Shift, tile: Value, maximum: Value, subtracted: Value, total: Value
) -> Value:
    """`tile`, with the maximum in place of the one score that can be a copy of it.

    The total bounds the other scores: their exponentials sum to `total - 1`, so each is at least
    `2 - total` below the maximum. A total of exactly 1 puts them further down. The greatest weight
    then keeps its bits. An error in any other score does no more harm than in the original.
    """

    def number(value: float) -> Value:
        return b.constant(value, maximum.dtype)

    halfway = b.elementwise("sub", number(1.0), b.elementwise("mul", total, number(0.5)))
    last_bits = b.elementwise("mul", b.elementwise("abs", maximum), number(drift(total.dtype.bits)))
    reach = b.elementwise(
        "select_n",
        b.elementwise("eq", total, number(1.0), dtype=BOOL),
        b.elementwise("max", halfway, number(0.0)),
        b.elementwise("max", last_bits, number(ALONE_BY)),
    )
    is_shift = b.elementwise("eq", subtracted, maximum, dtype=BOOL)
    edge = b.elementwise("select_n", is_shift, maximum, b.elementwise("sub", maximum, reach))
    return _replaced_past(b, shift, tile, edge, maximum)


def snapped(b: Builder, shift: Shift, tile: Value, extreme: Value) -> Value:
    """`tile`, with the extreme in place of any score that may be a copy of it.

    This is for when no total tells which rows have one weight. It would blur near ties, so it acts
    only on exponents too large to hold a fraction. There a copy that falls short by a few last bits
    would lose all its weight, and its row would divide zero by zero.
    """
    if not shift.is_exponent or tile.dtype.bits < 32:
        return clamped(b, shift, tile, extreme)
    share = b.constant(drift(tile.dtype.bits), tile.dtype)
    reach = b.elementwise("mul", b.elementwise("abs", extreme), share)
    least = b.constant(float(_COPIES_DIFFER_BY), tile.dtype)  # one last bit is then about 1
    is_coarse = b.elementwise("ge", reach, least, dtype=BOOL)
    inwards = "sub" if shift.is_maximum else "add"
    edge = b.elementwise("select_n", is_coarse, extreme, b.elementwise(inwards, extreme, reach))
    return _replaced_past(b, shift, tile, edge, extreme)


def _replaced_past(b: Builder, shift: Shift, tile: Value, edge: Value, extreme: Value) -> Value:
    is_past = "gt" if shift.is_maximum else "lt"
    is_copy = b.elementwise(is_past, tile, (edge, shift.axes), dtype=BOOL)
    return b.elementwise("select_n", is_copy, tile, (extreme, shift.axes))
