"""XLA's CPU backend. The costs were fitted to a machine with two cores."""

from __future__ import annotations

from dataclasses import dataclass

import jax

from jaxtile.backends.backend import Backend
from jaxtile.backends.cpu import host_memory
from jaxtile.backends.cpu.buffers import CpuBuffers
from jaxtile.backends.cpu.library_scratch import library_scratch
from jaxtile.backends.cpu.workarounds import CpuWorkarounds
from jaxtile.units import GiB, MiB

_ASSUMED_MEMORY = 16 * GiB  # where the system does not say

# Code that is only counted is never run, and these do not change its buffers.
_QUICKLY = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
}


@dataclass(frozen=True)
class _Cpu(Backend):
    def counted_bytes(self, lowered: jax.stages.Lowered) -> int | None:
        compiled = lowered.compile(_QUICKLY)  # type: ignore[arg-type]
        if (memory := compiled.memory_analysis()) is None:
            return None
        return memory.temp_size_in_bytes + library_scratch(compiled.as_text() or "")

    def free_bytes(self) -> int:
        return min(self.memory, host_memory.available_bytes() or self.memory)


def cpu(platform: str) -> Backend:
    return _Cpu(
        platform,
        memory=host_memory.total_bytes() or _ASSUMED_MEMORY,
        in_use=0,  # the share allows for it
        default_share=0.5,  # other programs need some too
        cache=12 * MiB,
        flop=1 / 200e9,
        element=0.08e-9,
        cached_byte=0.03e-9,
        memory_byte=0.25e-9,
        launch=40e-6,
        step=3e-6,
        batching=0.7,
        alignment=16,
        divisor_alignment=8,
        more_trip_counts=(),
        tiles_for_speed_above=6 * MiB,
        longest_unroll=4,
        skips_tiles=True,
        waits_on_host=False,
        scatters_sums=False,
        overlaps_calls=True,
        buffers=CpuBuffers(),
        workarounds=CpuWorkarounds(),
    )
