"""GPUs and TPUs. The costs are round guesses, whose ratios all favour the largest tiles."""

from __future__ import annotations

from dataclasses import replace

import jax

from jaxtile.backends.backend import Backend
from jaxtile.units import GiB, MiB

_ASSUMED_MEMORY = 16 * GiB  # of a device that is not present


def gpu(platform: str) -> Backend:
    stats = jax.local_devices()[0].memory_stats() or {}
    return Backend(
        platform,
        memory=stats.get("bytes_limit", _ASSUMED_MEMORY),
        default_share=0.8,
        cache=32 * MiB,
        flop=1 / 100e12,
        element=0.1e-12,
        cached_byte=0.5e-12,
        memory_byte=0.5e-12,
        launch=5e-6,
        step=20e-6,
        batching=0,
        alignment=128,
        divisor_alignment=128,
        more_trip_counts=(3, 6, 12),  # the largest tile that fits is wanted
        tiles_for_speed_above=None,
        longest_unroll=0,
        skips_tiles=False,  # a trip count that is not static waits on the host
        overlaps_calls=False,
    )


def tpu(platform: str) -> Backend:
    return replace(gpu(platform), alignment=256, divisor_alignment=256)
