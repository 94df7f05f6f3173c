"""Runs a tiled program under a mesh, leaving the sharding of its tiles to XLA."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
from jax.extend import core

from jaxtile.frontend.jaxprs.program import Atom, array_type
from jaxtile.frontend.jaxprs.retyping import retyped


def run_on_mesh(run: Callable[..., list[Any]], jaxpr: core.Jaxpr, *args: Any) -> list[Any]:
    """Calls `run` with explicit mesh axes made automatic, since tiles' types have no sharding."""
    arrays = [var.aval for var in (*jaxpr.invars, *jaxpr.outvars) if hasattr(var.aval, "sharding")]
    mesh = next((aval.sharding.mesh for aval in arrays if aval.sharding.mesh.explicit_axes), None)
    if mesh is None:
        return run(*args)

    def made_automatic(fun: Any, _: list[Atom], after: list[Atom]) -> Any:
        specs = [array_type(atom).sharding.spec for atom in after]
        return jax.sharding.auto_axes(fun, axes=mesh.explicit_axes, out_sharding=specs)

    with jax.sharding.use_abstract_mesh(mesh):
        return retyped(made_automatic, run, args, jaxpr.invars, jaxpr.outvars)
