"""Reads what JAX attaches to an equation and its types, beyond what it computes."""

from __future__ import annotations

from typing import Any

import jax
from jax.extend.core import JaxprEqn, new_jaxpr_eqn
from jax.sharding import NamedSharding, PartitionSpec, Sharding

from jaxtile.compat import has_layout
from jaxtile.ir.payloads import Params


def _array_types(eqn: JaxprEqn) -> list[Any]:
    avals = (atom.aval for atom in (*eqn.invars, *eqn.outvars))
    return [aval for aval in avals if isinstance(aval, jax.core.ShapedArray)]


def is_unreduced(aval: Any) -> bool:
    """Whether each device along an explicit mesh axis holds only a term of the value."""
    return isinstance(aval, jax.core.ShapedArray) and bool(aval.sharding.spec.unreduced)


def is_reduced(aval: Any) -> bool:
    """Whether a value is the same on each device along an explicit mesh axis, and says so."""
    return isinstance(aval, jax.core.ShapedArray) and bool(aval.sharding.spec.reduced)


def has_explicit_axes(eqn: JaxprEqn) -> bool:
    return any(aval.sharding.mesh.explicit_axes for aval in _array_types(eqn))


def has_typed_axes(eqn: JaxprEqn) -> bool:
    """Whether the types of `eqn` have mesh axes: explicit ones, or an enclosing `shard_map`'s."""
    return has_explicit_axes(eqn) or any(t.sharding.mesh.manual_axes for t in _array_types(eqn))


def has_special_types(eqn: JaxprEqn) -> bool:
    """Whether an operand or a result has a type that its tiles would not keep."""
    return any(
        aval.memory_space != jax.memory.Space.Device
        or has_layout(aval)
        or is_unreduced(aval)
        or aval.manual_axis_type.unreduced
        or aval.manual_axis_type.reduced
        for aval in _array_types(eqn)
    )


def is_placed(eqn: JaxprEqn) -> bool:
    """Whether `eqn` says where it runs, or, as a `jit` can, where and how arrays are stored."""
    layouts = (*eqn.params.get("in_layouts", ()), *eqn.params.get("out_layouts", ()))
    shardings = (*eqn.params.get("in_shardings", ()), *eqn.params.get("out_shardings", ()))
    return (
        getattr(eqn.ctx, "compute_type", None) is not None
        or any(layout is not None for layout in layouts)
        or any(isinstance(s, Sharding) and s.memory_kind not in (None, "device") for s in shardings)
    )


def axes_of(spec: PartitionSpec) -> list[tuple[str, ...]]:
    """Returns the mesh axes of each dim."""
    parts = (None if part is PartitionSpec.UNCONSTRAINED else part for part in spec.partitions)
    return [part if isinstance(part, tuple) else (part,) if part else () for part in parts]


def is_constraint(sharding: Any) -> bool:
    """Whether a `jit`'s sharding says something that the types do not."""
    return isinstance(sharding, NamedSharding) and sharding.mesh.are_all_axes_auto


def metadata_of(eqn: JaxprEqn) -> Params:
    return tuple(sorted(eqn.ctx.xla_metadata.items())) if eqn.ctx.xla_metadata else ()


def with_metadata_of(call: JaxprEqn, eqn: JaxprEqn) -> JaxprEqn:
    """Returns `eqn`, from the body of `call`, with the XLA metadata of both."""
    with call.ctx.manager, eqn.ctx.manager:
        return eqn.replace(ctx=new_jaxpr_eqn([], [], eqn.primitive, {}, frozenset()).ctx)
