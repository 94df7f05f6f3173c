"""Holds a rebuilt tile to the maximum that was taken of another copy.

Both forms leave alone a tile that has the other copy's bits. They also keep XLA from contracting
the tile's last multiplication into the subtraction that follows.
"""

from __future__ import annotations

from jaxtile.analysis.shifts import Shift
from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Reduce
from jaxtile.ir.types import BOOL, Value

_COPIES_DIFFER_BY = 4  # units in the last place, at most


def drift(bits: int) -> float:
    """How far apart two copies may be, relative to their size. Narrow floats are summed in 32."""
    return _COPIES_DIFFER_BY * 2.0 ** (-52 if bits == 64 else -23)


def clamped(b: Builder, shift: Shift, tile: Value, extreme: Value) -> Value:
    """`tile`, with no element beyond `extreme`. A NaN in either does not spread."""
    test = "gt" if shift.extreme.payload == Reduce("max") else "lt"
    beyond = b.elementwise(test, tile, (extreme, shift.axes), dtype=BOOL)
    return b.elementwise("select_n", beyond, tile, (extreme, shift.axes))


def snapped(
    b: Builder, shift: Shift, tile: Value, maximum: Value, subtracted: Value, total: Value
) -> Value:
    """`clamped`, which also raises to the maximum the element that has all of a row's weight.

    Where the exponentials sum to exactly 1, every other element is far below the maximum. So the
    one that is near it was the maximum itself.
    """
    one = b.constant(1.0, tile.dtype)
    is_alone = b.elementwise(
        "and",
        b.elementwise("eq", total, one, dtype=BOOL),
        b.elementwise("eq", subtracted, maximum, dtype=BOOL),
    )
    size = b.elementwise("abs", maximum)
    near = b.elementwise("mul", size, b.constant(drift(tile.dtype.bits), tile.dtype))
    lowered = b.elementwise("sub", maximum, b.elementwise("max", near, one))
    floor = b.elementwise("select_n", is_alone, maximum, lowered)
    beyond = b.elementwise("gt", tile, (floor, shift.axes), dtype=BOOL)
    return b.elementwise("select_n", beyond, tile, (maximum, shift.axes))
