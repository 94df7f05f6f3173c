"""Holds a rebuilt tile to the maximum that was taken of another copy.

This leaves alone a tile that has the other copy's bits. It also keeps XLA from contracting the
tile's last multiplication into the subtraction that follows.
"""

from __future__ import annotations

from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Combiner, Reduce, identity_of
from jaxtile.ir.types import BOOL, Value
from jaxtile.tiling.shifts import Shift

_COPIES_DIFFER_BY = 16  # units in the last place: each op on the way to a score may add two


def drift(bits: int) -> float:
    """How far apart two copies may be, relative to their size. Narrow floats are summed in 32."""
    return _COPIES_DIFFER_BY * 2.0 ** (-52 if bits == 64 else -23)


def clamped(b: Builder, shift: Shift, tile: Value, limit: Value) -> Value:
    """`tile`, with no element beyond `limit`. A NaN there is no limit."""
    name: Combiner = "min" if shift.extreme.payload == Reduce("max") else "max"
    no_limit = b.constant(identity_of(name, tile.dtype), tile.dtype)
    limit = b.elementwise(
        "select_n", b.elementwise("ne", limit, limit, dtype=BOOL), limit, no_limit
    )
    return b.elementwise(name, tile, (limit, shift.axes))


def lowered(b: Builder, maximum: Value, subtracted: Value, total: Value) -> tuple[Value, Value]:
    """The limit and the shift, both a few last bits lower in rows that have only one weight.

    Where the exponentials sum to exactly 1, every other element is far below the maximum. Any
    copy of the greatest then reaches the limit, and gets the exponent 0.
    """
    is_alone = b.elementwise(
        "and",
        b.elementwise("eq", total, b.constant(1.0, total.dtype), dtype=BOOL),
        b.elementwise("eq", subtracted, maximum, dtype=BOOL),
    )
    share = b.constant(drift(maximum.dtype.bits), maximum.dtype)
    lower = b.elementwise(
        "sub", maximum, b.elementwise("mul", b.elementwise("abs", maximum), share)
    )
    limit, shift = (b.elementwise("select_n", is_alone, x, lower) for x in (maximum, subtracted))
    return limit, shift
