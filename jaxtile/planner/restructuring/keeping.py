"""Chooses which values to keep among those that would be rebuilt: most work for fewest bytes."""

from __future__ import annotations

from collections.abc import Collection, Iterable

from jaxtile.ir.ops import Block, Op
from jaxtile.ir.payloads import Contract
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.types import byte_size
from jaxtile.planner.restructuring.probe import Probe
from jaxtile.tiling.chunks.comparisons import selected_values


def worth_keeping(probe: Probe, block: Block, rerun: Collection[Op]) -> list[Op]:
    """Returns the products to store, best first. Other ops are about as quick to run again."""
    selected, worth = selected_values(probe.uses, block), dict[Op, float]()
    for op in rerun:
        if isinstance(op, Structured) and isinstance(op.payload, Contract):
            user = probe.uses.only_user(op.result)
            is_narrowed = user in rerun and elementwise_name(user) == "convert"
            kept = user if user and is_narrowed and _bytes(user) < _bytes(op) else op
            if 0 < _bytes(kept) <= probe.above and kept.result not in selected:
                worth[kept] = probe.seconds_of(op) / _bytes(kept)
    stored_and_read = 2 * probe.attempt.backend.memory_byte
    return sorted((op for op in worth if worth[op] > stored_and_read), key=lambda op: -worth[op])


def packed(ops: Iterable[Op], room: float) -> list[str]:
    """Returns the labels of as many of `ops` as `room` holds, taken in order."""
    labels = []
    for op in ops:
        if _bytes(op) <= room:
            labels.append(op.origin.label)
            room -= _bytes(op)
    return labels


def _bytes(op: Op) -> int:
    return byte_size(op.result.type)
