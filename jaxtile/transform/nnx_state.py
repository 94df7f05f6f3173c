"""Carries out of a call what it changed in Flax NNX modules, such as batch statistics.

JAX hands a traced function copies of its arguments, so those changes would otherwise be lost.
"""

from __future__ import annotations

import functools
import operator
import sys
from collections.abc import Callable
from typing import Any, NamedTuple

import jax


class Changed(NamedTuple):
    results: Any
    variables: dict[int, Any]  # by their place among the variables of the arguments


def _variables(arguments: Any) -> list[Any]:
    nnx = sys.modules.get("flax.nnx")
    if nnx is None:
        return []
    nodes = jax.tree.leaves(arguments, is_leaf=lambda node: isinstance(node, nnx.Variable))
    return [node for node in nodes if isinstance(node, nnx.Variable)]


def reporting_changes(fun: Callable[..., Any]) -> Callable[..., Any]:
    """`fun`, returning a `Changed` if it changed any variable."""

    @functools.wraps(fun, updated=())
    def reporting(*args: Any, **kwargs: Any) -> Any:
        variables = _variables((args, kwargs))
        before = [jax.tree.leaves(variable) for variable in variables]
        results = fun(*args, **kwargs)
        changed = {
            n: variable
            for n, variable in enumerate(variables)
            if not all(map(operator.is_, before[n], jax.tree.leaves(variable)))
        }
        return Changed(results, changed) if changed else results

    return reporting


def apply_changes(changed: Changed, arguments: Any) -> Any:
    variables = _variables(arguments)
    for n, variable in changed.variables.items():
        variables[n].set_raw_value(variable.get_raw_value())
    return changed.results
