"""Keeps nests clear of the loops that run over devices, where XLA shards the program.

The importer has then split each axis that may be sharded into (devices, rest). Nests cut only the
rest, so each device loops over its own shard, whichever axes turn out to be sharded.
"""

from __future__ import annotations

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op, Opaque
from jaxtile.ir.payloads import combiner_of
from jaxtile.ir.structured import Structured
from jaxtile.tiling import geometry


def devices_around(uses: Uses, op: Op, devices: int) -> int:
    """Returns how many devices `op` may be spread over. Inside `shard_map` that is one."""
    return 1 if any(isinstance(outer, Opaque) for outer in uses.enclosing(op)) else devices


def _spans_devices(length: object, devices: int) -> bool:
    return isinstance(length, int) and length > 1 and devices % length == 0


def device_loops(op: Op, devices: int) -> set[int]:
    """Returns the loops of `op` that may run over devices, which no nest may cut."""
    if devices == 1:
        return set()
    extents = geometry.domain_extents(op)
    found = {n for n, length in enumerate(extents) if _spans_devices(length, devices)}
    if not found and extents and isinstance(extents[0], int) and extents[0] % devices == 0:
        found.add(0)  # such as a convolution, whose axes are not split: its batch is likeliest
    if isinstance(op, Structured) and combiner_of(op.payload) is None:
        found |= set(op.reduced_loops)
    return found


def loops_to_keep_apart(op: Op, cut: tuple[int, ...], devices: int) -> tuple[int, ...]:
    """Returns the device loops that `op` would otherwise reduce over in every step of a nest."""
    if not isinstance(op, Structured) or not op.has_plain_maps:
        return ()
    outer = (n - 1 for n in cut if n in op.reduced_loops and n - 1 in op.reduced_loops)
    return tuple(n for n in outer if _spans_devices(op.extents[n], devices))
