"""Finds the reductions that must be kept from XLA's tuner, which would not finish compiling them.

The tuner also tries each fused reduction as a Triton kernel, whose tile is limited only by what
the kernel reads and writes. If the terms are computed from broadcasts, as an unrolled pairwise
sum's are, nothing limits it.
"""

from __future__ import annotations

import math
from collections.abc import Iterable

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Contract, Reduce
from jaxtile.ir.structured import BARRIER, Structured
from jaxtile.memory.xla_buffers import is_pointwise

_LONG = 1024  # terms. On an H100, some reductions of 4,096 did not finish.


def reductions_of_broadcasts(uses: Uses) -> set[Op]:
    """Returns the long reductions that read no stored array as large as their terms."""
    reads: dict[Op | None, int] = {}  # the elements of the largest such array behind a fusible op
    found = set[Op]()
    for op in uses.ops:
        if not (is_pointwise(op) or _is_reduction(op)):
            continue
        sizes = ((x, _count(x.shape)) for x in op.operands)
        read = max((min(n, reads.get(uses.producer.get(x), n)) for x, n in sizes), default=0)
        if BARRIER not in op.attributes:
            reads[op] = read
        if isinstance(op, Structured) and _is_long(op) and read < _count(op.extents):
            found.add(op)
    return found


def _is_reduction(op: Op) -> bool:
    """Whether `op` is a reduction, or a product that XLA may turn into one."""
    if not isinstance(op, Structured) or not op.has_plain_maps:
        return False
    if not isinstance(op.payload, Contract):
        return isinstance(op.payload, Reduce)
    is_of_matrices = all(_count(x.shape) < _count(op.extents) for x in op.inputs)
    is_real = op.outputs[0].dtype.kind in ("float", "int", "uint")
    return is_real and not is_of_matrices and not op.payload.has_algorithm


def _is_long(op: Structured) -> bool:
    return _count(op.extents[n] for n in op.reduced_loops) > _LONG


def _count(extents: Iterable[object]) -> int:
    """Multiplies `extents`, and takes a symbolic one to be long."""
    return math.prod(n if isinstance(n, int) else 2 * _LONG for n in extents)
