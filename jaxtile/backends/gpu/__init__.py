"""Describes GPUs and TPUs. The costs are round guesses, whose ratios favour the largest tiles."""

from __future__ import annotations

from dataclasses import replace

from jaxtile.backends.backend import Backend
from jaxtile.backends.device_memory import DeviceMemory
from jaxtile.backends.gpu.buffers import GpuBuffers
from jaxtile.backends.gpu.workarounds import GpuWorkarounds
from jaxtile.units import MiB


def gpu(platform: str, memory: DeviceMemory) -> Backend:
    return Backend(
        platform,
        memory=memory.limit,
        own_memory=memory.own_limit,
        in_use=memory.in_use,
        default_share=0.8,
        cache=32 * MiB,
        cores=2,  # so that a small op costs twice its work
        flop=1 / 300e12,
        packing=0,
        element=0.1e-12,
        shifting=0,
        cached_byte=0.5e-12,
        memory_byte=0.5e-12,
        launch=5e-6,
        step=20e-6,
        batching=0,
        alignment=128,
        divisor_alignment=128,
        more_trip_counts=(3, 6, 12),  # the largest tile that fits is wanted
        tiles_for_speed_above=None,
        longest_unroll=4,
        skips_tiles=True,
        waits_on_host=True,
        overlaps_calls=False,
        product_epsilon=2.0**-10,  # TF32
        buffers=GpuBuffers(),
        workarounds=GpuWorkarounds(),
    )


def tpu(platform: str, memory: DeviceMemory) -> Backend:
    return replace(
        gpu(platform, memory), alignment=256, divisor_alignment=256, product_epsilon=2.0**-7
    )
