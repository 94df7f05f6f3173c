"""The test, made as the function runs, on which a nest leaves out the tiles that a mask hides."""

from __future__ import annotations

from typing import Any

from jaxtile.ir.affine import identity, projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Reduce, identity_of
from jaxtile.ir.structured import REDUCTION
from jaxtile.ir.types import BOOL, F32, Value
from jaxtile.tiling.masking import Masking


def check_assumptions(b: Builder, masking: Masking) -> Value:
    """Whether the data keep to the bounds that the proof assumed. A NaN does not."""
    proven = b.full([], True, BOOL)
    for value, divides in masking.assumed.items():
        least = 1 / masking.limit if divides else -masking.limit
        for combiner, test, limit in (("max", "le", masking.limit), ("min", "ge", least)):
            extreme = _reduced(b, combiner, value)
            within = b.elementwise(test, extreme, b.constant(limit, extreme.dtype), dtype=BOOL)
            proven = b.elementwise("and", proven, within)
        # A compiler's fast maximum may pass over a NaN. A sum does not.
        finite = b.elementwise("is_finite", _reduced(b, "add", value), dtype=BOOL)
        proven = b.elementwise("and", proven, finite)
    return b.extract(proven)


def _reduced(b: Builder, combiner: Any, value: Value) -> Value:
    rank, dtype = len(value.shape), value.dtype if value.dtype.bits >= 32 else F32
    start = b.full([], identity_of(combiner, dtype), dtype)
    maps = identity(rank), projection(rank, ())
    return b.generic(Reduce(combiner), [value], [start], maps, [REDUCTION] * rank).result
