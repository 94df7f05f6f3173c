"""Counts arithmetic: two operations for each term of a product, and one for any other element."""

from __future__ import annotations

import math
from collections.abc import Mapping
from typing import Any

from jaxtile.analysis import fusion, geometry
from jaxtile.analysis.uses import Uses
from jaxtile.analysis.windows import Window
from jaxtile.ir.control import For, Forall, Switch
from jaxtile.ir.ops import Function, Op
from jaxtile.ir.payloads import Contract, Copy, Gather, Iota, Kernel, Scatter, TopK
from jaxtile.ir.structured import Structured


def computes(op: Op) -> bool:
    """Whether `op` does more than move data or number it."""
    return isinstance(op, Structured) and not isinstance(op.payload, Copy | Iota)


def tile_flops(op: Op, domain: Window) -> float:
    """NaN where an extent is known only at run time."""
    if not isinstance(op, Structured) or not computes(op):
        return 0
    if isinstance(op.payload, Gather | Scatter):
        domain = tuple(span for n, span in enumerate(domain) if n not in op.payload.loops)
    elif isinstance(op.payload, Kernel | TopK):
        domain = geometry.reads(op, domain)[0][1] or ()
    points = math.prod(span.size if isinstance(span.size, int) else math.nan for span in domain)
    return points * (2 if isinstance(op.payload, Contract) and not fusion.is_pointwise(op) else 1)


def repeats(uses: Uses, op: Op) -> float:
    """How often `op` runs in one call. A loop whose length is not static counts once."""
    count = 1.0
    for outer in uses.enclosing(op):
        if isinstance(outer, Switch) and outer.origin.is_rewritten:  # nests that take turns
            count /= len(outer.branches)
        elif isinstance(outer, For):
            bounds: list[Any] = [uses.splat(v) for v in (outer.lower, outer.upper, outer.step)]
            count *= 1 if None in bounds else len(range(*bounds))
        elif isinstance(outer, Forall):
            count *= math.prod(n if isinstance(n, int) else math.nan for n in outer.counts)
    return count


def count_flops(function: Function, known: Mapping[str, float]) -> float:
    """`known` has, by label, the nests whose own IR does not show how much of them runs."""
    uses = Uses(function)
    return sum(known.values()) + sum(
        tile_flops(op, geometry.whole_domain(op)) * repeats(uses, op)
        for op in uses.ops
        if computes(op) and op.origin.root_label not in known
    )
