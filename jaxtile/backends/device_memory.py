"""How much memory an accelerator has, and how much of it is taken."""

from __future__ import annotations

from typing import Any, NamedTuple

import jax

from jaxtile.backends.absent_gpus import card_named, is_absent
from jaxtile.units import GiB

_ASSUMED_MEMORY = 16 * GiB  # of a device that does not say


class DeviceMemory(NamedTuple):
    limit: int
    in_use: int = 0


def memory_of(device: Any) -> DeviceMemory:
    """Of a device that is present, abstract or only compiles. None is this process's first."""
    if isinstance(device, jax.sharding.AbstractDevice):
        present = jax.local_devices()[0]
        device = present if present.device_kind == device.device_kind else device
    if isinstance(device, jax.sharding.AbstractDevice) or is_absent(device):
        card = card_named(device.device_kind)
        return DeviceMemory(card.usable_memory if card else _ASSUMED_MEMORY)
    stats = (device or jax.local_devices()[0]).memory_stats() or {}
    if not stats.get("bytes_limit"):
        return DeviceMemory(_ASSUMED_MEMORY)
    # Every process of a job must arrive at the same plan.
    in_use = stats.get("bytes_in_use", 0) if jax.process_count() == 1 else 0
    return DeviceMemory(stats["bytes_limit"], in_use)
