"""Reads how much memory an accelerator has, and how much of it is taken."""

from __future__ import annotations

from typing import Any, NamedTuple

import jax

from jaxtile.backends.absent_gpus import card_named, is_absent
from jaxtile.units import GiB

_ASSUMED_MEMORY = 16 * GiB  # of a device that does not say


class DeviceMemory(NamedTuple):
    limit: int
    in_use: int = 0
    own_limit: int | None = None  # where `limit` is one that several processes agree on


def memory_of(device: Any) -> DeviceMemory:
    """Returns the memory of a present, abstract or compile-only device, by default the first."""
    if isinstance(device, jax.sharding.AbstractDevice):
        present = jax.local_devices()[0]
        device = present if present.device_kind == device.device_kind else device
    if isinstance(device, jax.sharding.AbstractDevice) or is_absent(device):
        return DeviceMemory(_by_kind(device))
    device = device or jax.local_devices()[0]
    stats = device.memory_stats() or {}
    limit = stats.get("bytes_limit") or _by_kind(device)
    # All processes must arrive at one plan. Each sees only its own limit, but a TPU's are alike.
    if jax.process_count() > 1:
        agreed = limit if device.platform == "tpu" else min(map(_by_kind, jax.devices()))
        return DeviceMemory(agreed, own_limit=limit)
    return DeviceMemory(limit, stats.get("bytes_in_use", 0))


def _by_kind(device: Any) -> int:
    card = card_named(device.device_kind)
    return card.usable_memory if card else _ASSUMED_MEMORY
