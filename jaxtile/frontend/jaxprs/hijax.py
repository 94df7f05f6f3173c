"""Handles hijax primitives and types, which JAX expands into plain ones only as it lowers."""

from __future__ import annotations

from collections.abc import Iterator
from typing import Any

import jax
from jax.extend import core

from jaxtile.compat import open_jaxpr, plain_scans

_TRANSPOSED_BY_JAX = {"RematTraced", "CustomJVPTraced", "CheckpointName"}


def expanded(jaxpr: core.Jaxpr) -> Any:
    """Returns a closed jaxpr of plain primitives, which takes any constants of `jaxpr` first.

    It has lost the derivative rules of those that were expanded.
    """
    inputs, names = [*jaxpr.constvars, *jaxpr.invars], jaxpr.debug_info.with_unknown_names()
    opened = core.Jaxpr([], inputs, jaxpr.outvars, jaxpr.eqns, jaxpr.effects, names, True)
    run = jax.jit(core.jaxpr_as_fun(core.ClosedJaxpr(opened, [])))
    with plain_scans(), jax.disable_jit(False):
        return run.trace(*(var.aval for var in inputs)).lojax.jaxpr


def expands_in_place(jaxpr: core.Jaxpr) -> bool:
    """Whether `jaxpr` has something to expand, and its inputs and outputs would stay the same."""
    edge = (*jaxpr.constvars, *jaxpr.invars, *jaxpr.outvars)
    return jaxpr.is_high and not any(atom.aval.is_high for atom in edge)


def has_tangent(aval: Any) -> bool:
    """Whether `aval` is inexact, or is a hijax type that has a tangent."""
    return getattr(aval.to_tangent_aval(), "dtype", None) != jax.dtypes.float0


def has_own_vjp(eqn: core.JaxprEqn) -> bool:
    """Whether `eqn` is a hijax primitive whose rule may do anything with a cotangent."""
    primitive = _primitive_of(eqn)
    return primitive is not None and type(primitive).__name__ not in _TRANSPOSED_BY_JAX


def _primitive_of(eqn: core.JaxprEqn) -> Any:
    return next(iter(eqn.params.values())) if eqn.primitive.name == "call_hi_primitive" else None


def hidden_jaxprs(eqn: core.JaxprEqn) -> Iterator[core.Jaxpr]:
    """Yields the jaxprs that a hijax primitive holds, as a checkpoint or a custom rule does."""
    if (primitive := _primitive_of(eqn)) is not None:
        for value in primitive.params.values():
            if isinstance(value, core.Jaxpr | core.ClosedJaxpr | jax.stages.Traced):
                yield open_jaxpr(open_jaxpr(value)[0])[0]
