"""Finds the short axes of large values, such as three coordinates, that are worth unrolling."""

from __future__ import annotations

from collections.abc import Iterator

from jaxtile.analysis.uses import Uses
from jaxtile.backends import Backend
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Contract, Reduce
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import ExpandShape, InsertSlice
from jaxtile.ir.types import byte_size
from jaxtile.memory import xla_buffers
from jaxtile.planner.families import Axis, Family, links
from jaxtile.planner.nest_plans import VirtualSet
from jaxtile.planner.sharding import device_loops
from jaxtile.schedule import Unroll
from jaxtile.tiling import geometry


def unroll_steps(function: Function, backend: Backend) -> list[Unroll]:
    if not backend.longest_unroll:
        return []
    threshold = backend.tiles_for_speed_above or backend.cache
    virtual = VirtualSet(Uses.of(function), threshold, backend.shards)
    steps: dict[Op, Unroll] = {}
    for family in virtual.families:
        for axis in _short_axes(virtual, family, backend.longest_unroll):
            ends = [
                op
                for op in family.ops
                if axis in family.axes[op] and not _passes_on(virtual, family, op, axis)
            ]
            if all(_is_worth_it(virtual, op) and op not in steps for op in ends):
                for op in ends:
                    steps[op] = Unroll(
                        op.origin.label, family.axes[op].index(axis), virtual.threshold
                    )
    return [steps[op] for op in sorted(steps, key=virtual.uses.position.__getitem__)]


def _short_axes(virtual: VirtualSet, family: Family, longest: int) -> Iterator[Axis]:
    """Yields the short axes that are innermost in a large value, or that a product sums."""
    found: dict[Axis, None] = {}
    for op in family.ops:
        if op not in virtual.ops or not isinstance(op, Structured) or not op.results[0].shape:
            continue
        loops = [op.output_maps[0].plain[-1]]
        if isinstance(op.payload, Contract) and len(op.reduced_loops) == 1:
            loops += op.reduced_loops
        for n in loops:
            free = n is not None and n not in device_loops(op, virtual.devices(op))
            if n is not None and free and op.extents[n] in range(2, longest + 1):
                found[family.axes[op][n]] = None
    for axis in found:
        having = [op for op in family.ops if axis in family.axes[op]]
        inner = [op for op in having if _passes_on(virtual, family, op, axis)]
        if all(map(_splits_cleanly, inner)):
            yield axis


def _splits_cleanly(op: Op) -> bool:
    """Whether copies of `op` repeat no work. Each copy of a reshape would read all its source."""
    return isinstance(op, InsertSlice) or (
        xla_buffers.is_pointwise(op) and not isinstance(op, ExpandShape)
    )


def _passes_on(virtual: VirtualSet, family: Family, op: Op, axis: Axis) -> bool:
    """Whether `op` makes a virtual value that still has `axis`."""
    position = family.axes[op].index(axis)
    return op in virtual.ops and any(v in op.results and n == position for v, _, n in links(op))


def _is_worth_it(virtual: VirtualSet, op: Op) -> bool:
    """Whether to unroll `op`. A large result with the short axis would be strided."""
    if op not in virtual.ops and byte_size(op.results[0].type) > virtual.threshold:
        return False
    if not isinstance(op, Structured):
        return True
    if geometry.uncuttable_loops(op):
        return False
    plain = op.has_plain_maps
    return plain and isinstance(op.payload, Reduce | Contract)
