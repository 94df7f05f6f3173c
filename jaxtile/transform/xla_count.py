"""Asks XLA how many temporaries one call needs, by compiling that call alone."""

from __future__ import annotations

from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.extend import core

from jaxtile.jaxprs.program import array_type
from jaxtile.transform.library_scratch import library_scratch
from jaxtile.transform.placement import Placement, Run

# On a CPU. The code is never run, and these do not change its buffers.
_QUICKLY = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
}


def in_isolation(run: Run, jaxpr: core.Jaxpr) -> Run:
    """`run`, as a branch that is always taken. XLA would otherwise overlap it with other calls."""

    def never(*_: Any) -> list[Any]:
        return [jnp.zeros(aval.shape, aval.dtype) for aval in map(array_type, jaxpr.outvars)]

    return lambda *args: lax.cond(lax.optimization_barrier(True), run, never, *args)


def counted(run: Run, placement: Placement, name: str) -> int | None:
    """The bytes of `run`'s temporaries on each device, or None if the compiler gives no count."""
    on_cpu = placement.platform == "cpu"
    try:
        compiled = placement.lowered_alone(run, name).compile(_QUICKLY if on_cpu else None)
    except (ValueError, TypeError, NotImplementedError, jax.errors.JaxRuntimeError):
        return None  # it needs its program around it, or will fail there too, as it should
    if (memory := compiled.memory_analysis()) is None:
        return None
    return memory.temp_size_in_bytes + (library_scratch(compiled.as_text()) if on_cpu else 0)
