"""Has `jax.experimental.jet` make one call for a value and its Taylor series."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
from jax import lax
from jax.experimental import jet
from jax.extend import core

from jaxtile.frontend.jaxprs.program import Inlining, flatten
from jaxtile.transform.compilation.planning import derived
from jaxtile.transform.differentiation.residuals import DETACHED
from jaxtile.transform.differentiation.shortcut import Shortcut, shortcut_p
from jaxtile.transform.differentiation.unit_cotangent import route_p
from jaxtile.transform.options import Options
from jaxtile.transform.primitive import call, tiled_p


def _tiled(primals: Sequence[Any], series: Any, *, jaxpr: core.Jaxpr, options: Options) -> Any:
    program = flatten(jaxpr, Inlining())  # `jet` ignores custom rules too
    program = replace(program, eqns=list(map(_attached, program.eqns)))
    leaves, tree = jax.tree.flatten((primals, series))
    trees = []

    def expanded(*args: Any) -> list[Any]:
        results, own = jax.tree.flatten(_jet(program, *jax.tree.unflatten(tree, args)))
        trees.append(own)
        return results

    results = call(expanded, derived(jaxpr, options, "derived"), leaves)
    return jax.tree.unflatten(trees[0], results)


def _attached(eqn: core.JaxprEqn) -> core.JaxprEqn:
    """Removes a `stop_gradient` that jaxtile added beside a custom rule, which `jet` ignores."""
    is_ours = eqn.primitive.name == "stop_gradient" and DETACHED in str(eqn.source_info.name_stack)
    return eqn.replace(primitive=lax.copy_p) if is_ours else eqn


def _jet(fun: Any, primals: Sequence[Any], series: Any) -> Any:
    return jet.jet(fun, primals, series, factorial_scaled=False)


def _shortcut(primals: Sequence[Any], series: Any, *, shortcut: Shortcut) -> Any:
    return _jet(shortcut.meaning, primals, series)


_RULES: dict[core.Primitive, Any] = jet.jet_rules
_RULES[tiled_p] = _tiled
_RULES[shortcut_p] = _shortcut
_RULES[route_p] = lambda primals, series: (primals[0], series[0])
# JAX has no rule for the barrier that stands before each backward call.
_RULES.setdefault(lax.optimization_barrier_p, lambda *args: lax.optimization_barrier(args))
