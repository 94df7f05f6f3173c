"""The test, made as the function runs, on which a nest leaves out the tiles that a mask hides."""

from __future__ import annotations

from jaxtile.ir.builder import Builder
from jaxtile.ir.payloads import Combiner
from jaxtile.ir.types import BOOL, F32, Value
from jaxtile.tiling.masking import Masking

_TESTS: tuple[tuple[Combiner, str], ...] = ("max", "le"), ("min", "ge")


def check_assumptions(b: Builder, masking: Masking) -> Value:
    """Returns whether the data keep to the bounds that the proof assumed. A NaN does not."""
    proven = b.full([], True, BOOL)
    for value, divides in masking.assumed.items():
        least = 1 / masking.limit if divides else -masking.limit
        wide = value.dtype if value.dtype.bits >= 32 else F32
        for (combiner, test), limit in zip(_TESTS, (masking.limit, least)):
            extreme = b.reduced(combiner, value, dtype=wide)
            within = b.elementwise(test, extreme, b.constant(limit, extreme.dtype), dtype=BOOL)
            proven = b.elementwise("and", proven, within)
        # A compiler's fast maximum may pass over a NaN. A sum does not.
        finite = b.elementwise("is_finite", b.reduced("add", value, dtype=wide), dtype=BOOL)
        proven = b.elementwise("and", proven, finite)
    return b.extract(proven)
