"""Finds the tiles that a stencil reads. XLA would compute each again for every offset."""

from __future__ import annotations

from jaxtile.analysis.uses import Uses
from jaxtile.ir.structured import Structured, is_fill
from jaxtile.ir.tensor import ExtractSlice
from jaxtile.ir.types import Value, element_count, is_static
from jaxtile.memory.xla_buffers import is_gather, is_pointwise

_FEWEST_READS = 2.5  # of each element, on average
_SMALLEST = 2**14  # elements


def stencil_inputs(uses: Uses) -> set[Value]:
    found: set[Value] = set()
    for op in uses.ops:
        is_computed = isinstance(op, Structured) and (is_pointwise(op) or is_gather(op))
        if not is_computed or is_fill(op) or not op.results or not op.origin.is_rewritten:
            continue
        parts = [user.result for user in uses.users[op.result] if isinstance(user, ExtractSlice)]
        if all(is_static(value.type) for value in (op.result, *parts)):
            size, read = element_count(op.result.type), sum(element_count(x.type) for x in parts)
            if size >= _SMALLEST and read >= _FEWEST_READS * size:
                found.add(op.result)
    return found
