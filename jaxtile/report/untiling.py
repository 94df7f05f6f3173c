"""Undoes the decorators inside a function, so that the original in a report is really untiled."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

import jax
from jax.extend import core

from jaxtile.compat import open_jaxpr
from jaxtile.jaxprs.program import equations, run_untiled
from jaxtile.transform.primitive import tiled_p


def without_tiling(fun: Callable[..., Any]) -> Callable[..., Any]:
    """`fun`, with a plain call in place of each decorated function that it calls."""

    return with_edited_jaxpr(fun, _untiled)


def with_edited_jaxpr(fun: Callable[..., Any], edit: Callable[[Any], Any]) -> Callable[..., Any]:
    def edited(*args: Any) -> Any:
        closed, shapes = jax.make_jaxpr(fun, return_shape=True)(*args)
        results = core.jaxpr_as_fun(edit(closed))(*args)
        return jax.tree.unflatten(jax.tree.structure(shapes), results)

    return edited


def _untiled(param: Any) -> Any:
    """A jaxpr, a tuple of them such as the branches of a `cond`, or any other parameter."""
    if type(param) is tuple:
        return tuple(map(_untiled, param))
    if not isinstance(param, core.Jaxpr | core.ClosedJaxpr):
        return param
    jaxpr = open_jaxpr(param)[0]
    if not any(eqn.primitive is tiled_p for eqn in equations(jaxpr)):
        return param
    plain = jaxpr.replace(eqns=[_untiled_equation(eqn) for eqn in jaxpr.eqns])
    return plain if jaxpr is param else param.replace(jaxpr=plain)


def _untiled_equation(eqn: core.JaxprEqn) -> core.JaxprEqn:
    params = {name: _untiled(param) for name, param in eqn.params.items()}
    if eqn.primitive is not tiled_p:
        return eqn.replace(params=params)
    plain = jax.jit(partial(run_untiled, params["jaxpr"]))
    (call,) = jax.make_jaxpr(lambda *xs: plain(*xs))(*(atom.aval for atom in eqn.invars)).eqns
    return eqn.replace(primitive=call.primitive, params=call.params)
