"""Asks XLA how many temporaries one call needs, by compiling that call alone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.extend import core

from jaxtile.jaxprs.program import array_type, is_symbolic
from jaxtile.planner import Plan, Target

Run = Callable[..., list[Any]]  # from a jaxpr's inputs to its outputs

_MOST_UNFORESEEN_COPIES = 4  # of the largest value
_MOST_OPS = 3000
# The code is never run, and these do not change its buffers.
_QUICKLY = {
    "xla_backend_optimization_level": 0,
    "xla_llvm_disable_expensive_passes": True,
    "xla_cpu_parallel_codegen_split_count": 1,
}


def is_available(jaxpr: core.Jaxpr, target: Target, devices: int) -> bool:
    """Whether the call compiles on its own, here, as it will inside its program."""
    is_local = target.platform == jax.default_backend() == "cpu" and devices == 1
    has_mesh = not jax.sharding.get_abstract_mesh().empty
    return is_local and not (has_mesh or jaxpr.effects or is_symbolic(jaxpr))


def is_worth_asking(plan: Plan, budget: int) -> bool:
    """Whether unforeseen copies could take `plan` over `budget`, and it compiles in seconds."""
    in_doubt = plan.peak_bytes + _MOST_UNFORESEEN_COPIES * plan.memory.largest > budget
    return in_doubt and sum(1 for _ in plan.function.walk()) <= _MOST_OPS


def in_isolation(run: Run, jaxpr: core.Jaxpr) -> Run:
    """`run`, as a branch that is always taken. XLA would otherwise overlap it with other calls."""

    def never(*_: Any) -> list[Any]:
        return [jnp.zeros(aval.shape, aval.dtype) for aval in map(array_type, jaxpr.outvars)]

    return lambda *args: lax.cond(lax.optimization_barrier(True), run, never, *args)


def counted(run: Run, jaxpr: core.Jaxpr, name: str) -> tuple[Run, int]:
    """`run`, already traced, and the bytes of its temporaries."""

    def alone(*args: Any) -> list[Any]:
        return run(*args)

    alone.__name__ = f"{name}_memory_check"
    traced = jax.jit(alone).trace(*(var.aval for var in jaxpr.invars))
    memory: Any = traced.lower().compile(_QUICKLY).memory_analysis()
    return core.jaxpr_as_fun(traced.jaxpr), memory.temp_size_in_bytes
