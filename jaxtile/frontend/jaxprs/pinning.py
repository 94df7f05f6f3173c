"""Finds the equations whose results must be kept, since a second run would not be the same."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax.ad_checkpoint import Recompute
from jax.extend.core import JaxprEqn, Var, jaxprs_in_params

from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    bind,
    equations,
    equations_inside,
    trace,
    variables,
)
from jaxtile.ir.types import THREEFRY_KEY


def names_in(jaxpr: Any) -> frozenset[str]:
    """Returns the names that `checkpoint_name` gave."""
    return frozenset(e.params["name"] for e in equations(jaxpr) if e.primitive.name == "name")


def names_saved_by(policy: Any, jaxpr: Any) -> frozenset[str]:
    """Returns the names that a policy saves or offloads. One that allows any name asks for none."""

    def allows(eqn: JaxprEqn, name: str) -> bool:
        answer = policy(eqn.primitive, *(atom.aval for atom in eqn.invars), name=name)
        return answer is not Recompute and bool(answer)

    named = (eqn for eqn in equations(jaxpr) if eqn.primitive.name == "name")
    return frozenset(
        eqn.params["name"] for eqn in named if allows(eqn, eqn.params["name"]) > allows(eqn, "\0")
    )


def names_saved_in(jaxpr: Any) -> frozenset[str]:
    """Returns the names that the policy of a `jax.checkpoint` in `jaxpr` saves or offloads."""
    checkpoints = (eqn for eqn in equations(jaxpr) if callable(eqn.params.get("policy")))
    return frozenset(
        name
        for eqn in checkpoints
        for body in jaxprs_in_params(eqn.params)
        for name in names_saved_by(eqn.params["policy"], body)
    )


def is_offloaded(atom: Atom) -> bool:
    return getattr(atom.aval, "memory_space", None) == jax.memory.Space.Host


def is_asked_for(eqn: JaxprEqn, how: Inlining) -> bool:
    """Whether the user said to keep the result of `eqn`: by name, or by moving it to the host."""
    if eqn.primitive.name == "name":
        return eqn.params["name"] in how.saved_names
    return any(map(is_offloaded, eqn.outvars))


def changes_under_vmap(eqn: JaxprEqn) -> bool:
    """Whether `eqn` may give other results in a batch, as a draw with an `rbg` key does."""
    for inner in (eqn, *equations_inside(eqn)):
        dtypes: list[Any] = [getattr(atom.aval, "dtype", bool) for atom in inner.invars]
        keys = {str(dtype) for dtype in dtypes if jnp.issubdtype(dtype, jax.dtypes.prng_key)}
        draws = inner.primitive.name.startswith("random_") and keys - {THREEFRY_KEY}
        if draws or inner.primitive.name in ("rng_bit_generator", "custom_vmap_call"):
            return True
    return False


def refused_by_vmap(program: Program, batched: Collection[Var], size: int) -> set[Var]:
    """Returns the results of the equations that `vmap` cannot batch.

    Only trying tells, since a primitive may have no rule, or one that takes only some axes.
    """
    batched, refused = set(batched), set()
    for eqn in program.eqns:
        if not batched.isdisjoint(variables(eqn.invars)):
            batched.update(eqn.outvars)
            if not _can_batch(eqn, [isinstance(a, Var) and a in batched for a in eqn.invars], size):
                refused.update(eqn.outvars)
    return refused


def _can_batch(eqn: JaxprEqn, batched: Sequence[bool], size: int) -> bool:
    def mapped(*args: Any) -> Sequence[Any]:
        stacked = [jax.lax.broadcast(x, (size,)) if b else x for x, b in zip(args, batched)]
        axes = tuple(0 if b else None for b in batched)
        return jax.vmap(lambda *xs: bind(eqn, xs), axes)(*stacked)

    try:
        trace(mapped, [atom.aval for atom in eqn.invars])
    except Exception:  # a rule may raise anything
        return False
    return True
