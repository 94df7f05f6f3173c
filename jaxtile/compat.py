"""Every difference between the supported versions of JAX."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
from jax.extend import core

# On a CPU, whether XLA fuses a sum with the elementwise ops before it into fast code.
FUSES_SUMS = jax.__version_info__ >= (0, 12)

# On a CPU, whether XLA still heeds an optimization barrier when it fuses.
BARRIER_STOPS_FUSION = jax.__version_info__ >= (0, 11)


def open_jaxpr(jaxpr: Any) -> tuple[core.Jaxpr, Sequence[Any]]:
    """A jaxpr and its constants. Before 0.11.2 a closed jaxpr wraps an open one."""
    return getattr(jaxpr, "jaxpr", jaxpr), getattr(jaxpr, "consts", ())


def scan_counts(params: dict[str, Any]) -> tuple[int, int]:
    """How many of a scan's operands are constants, and how many are carried."""
    if "num_consts" in params:
        return params["num_consts"], params["num_carry"]
    constants, carried, _ = params["ft_in"].unpack()
    return len(constants), len(carried)


def dce_equation(rest: Sequence[Any]) -> core.JaxprEqn:
    """The equation among a DCE rule's trailing arguments; 0.12.1 puts the live inputs first."""
    return rest[-1]
