"""Undoes the decorators inside a function, so that the original in a report is really untiled."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
from jax.extend import core

from jaxtile.frontend.jaxprs.program import run_untiled
from jaxtile.frontend.jaxprs.replacing import with_replaced
from jaxtile.transform.primitive import tiled_p


def without_tiling(fun: Callable[..., Any]) -> Callable[..., Any]:
    """Returns `fun`, with a plain call in place of each decorated function that it calls."""

    return with_edited_jaxpr(fun, _untiled)


def with_edited_jaxpr(fun: Callable[..., Any], edit: Callable[[Any], Any]) -> Callable[..., Any]:
    def edited(*args: Any) -> Any:
        closed, shapes = jax.make_jaxpr(fun, return_shape=True)(*args)
        results = core.jaxpr_as_fun(edit(closed))(*args)
        return jax.tree.unflatten(jax.tree.structure(shapes), results)

    return edited


def _untiled(jaxpr: Any) -> Any:
    return with_replaced(jaxpr, lambda eqn: eqn.primitive is tiled_p, _plain_call)


def _plain_call(eqn: core.JaxprEqn) -> core.JaxprEqn:
    plain = jax.jit(partial(run_untiled, _untiled(eqn.params["jaxpr"])))
    (call,) = jax.make_jaxpr(lambda *xs: plain(*xs))(*(atom.aval for atom in eqn.invars)).eqns
    return eqn.replace(primitive=call.primitive, params=call.params)
