"""Tells a loss, while it is traced, that its cotangent is the plain 1 of `jax.grad`.

Any other cotangent needs a second call to fall back on, which takes as long again to plan. The
decorator's `jax.jit` hides a cotangent's value, but not which output it is for. So the `jit`
returns the loss twice. Only a cotangent of 1 is sent to the second copy, the *twin*.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
import numpy as np
from jax.extend import core
from jax.interpreters import ad, batching, mlir, partial_eval


class Twinned(NamedTuple):
    results: Any
    twin: Any


def is_one(cotangent: Any) -> bool:
    if isinstance(cotangent, partial_eval.DynamicJaxprTracer):  # under `jit`, constants are traced
        made: Any = cotangent.parent
        if made is not None and made.primitive.name == "reshard":  # as it is under a mesh
            return is_one(made.in_tracers[0])
        atom = cotangent.val
        cotangent = atom.val if isinstance(atom, core.Literal) else cotangent
    is_known = not isinstance(cotangent, jax.core.Tracer | ad.Zero)
    return is_known and np.ndim(cotangent) == 0 and np.asarray(cotangent).item() == 1


def with_twin(results: Any) -> Any:
    """Adds the second copy inside the `jit`, if the only float among `results` is a scalar."""
    leaves = jax.tree.leaves(results)
    floats = [leaves[n] for n in _floats(leaves)]
    aval = jax.typeof(floats[0]) if len(floats) == 1 else None
    is_scalar = isinstance(aval, jax.core.ShapedArray) and not aval.shape
    if not is_scalar or jax.sharding.get_abstract_mesh().manual_axes:
        return results
    return Twinned(results, _first(floats[0]))


def without_twin(twinned: Twinned) -> Any:
    """Joins the two copies of the loss again, outside the `jit`."""
    results, twin = twinned
    is_staged = isinstance(twin, partial_eval.DynamicJaxprTracer)  # so its cotangent will be too
    if is_staged or not isinstance(twin, jax.core.Tracer):
        return results
    leaves, tree = jax.tree.flatten(results)
    (position,) = _floats(leaves)
    leaves[position] = _first(leaves[position], twin)
    return jax.tree.unflatten(tree, leaves)


def _floats(leaves: Sequence[Any]) -> list[int]:
    """Returns the positions of the floats, and of hijax values, which may hold some."""
    dtypes = (getattr(jax.typeof(leaf), "dtype", float) for leaf in leaves)
    return [n for n, dtype in enumerate(dtypes) if jnp.issubdtype(dtype, jnp.inexact)]


@jax.custom_jvp
def _first(*values: Any) -> Any:
    return values[0]


_first.defjvp(lambda values, tangents: (_first(*values), route_p.bind(*tangents)))

# Its first operand. Of one operand it makes the twin's tangent, and of two it joins them again.
route_p: core.Primitive = core.Primitive("route_cotangent")


def _transpose(cotangent: Any, *args: Any) -> list[Any]:
    if type(cotangent) is ad.Zero:
        return [None] * len(args)
    if len(args) == 1:
        return [np.ones((), cotangent.dtype)]
    is_linear = [ad.is_undefined_primal(arg) for arg in args]
    if all(is_linear) and is_one(cotangent):
        return [None, cotangent]
    return [cotangent if is_linear[0] else None, None]


route_p.def_impl(lambda *args: args[0])
route_p.def_abstract_eval(lambda *avals: avals[0])
ad.primitive_jvps[route_p] = lambda primals, tangents: (primals[0], tangents[0])
ad.primitive_transposes[route_p] = _transpose
batching.primitive_batchers[route_p] = lambda args, dims: (args[0], dims[0])
mlir.register_lowering(route_p, lambda _, *args: [args[0]])
