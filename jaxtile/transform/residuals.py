"""Chooses what a forward call saves for its derivative. The rest is rebuilt, tile by tile."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from typing import Any

import jax
import numpy as np
from jax.custom_derivatives import SymbolicZero
from jax.extend.core import Var

from jaxtile.jaxprs.dataflow import Sequel, find_self_comparisons
from jaxtile.jaxprs.frontier import Seeds, frontier
from jaxtile.jaxprs.masks import merged, picked
from jaxtile.jaxprs.program import Program, size_of
from jaxtile.planner import Target

Flat = Callable[..., Sequence[Any]]

_BUDGET_SHARE = 1 / 3  # that saved values may take
_VIEWS = {"transpose", "reshape", "squeeze", "broadcast_in_dim"}
_EXPANSION = 16
_CHEAP_PRODUCT = 384  # the longest sum for which redoing a product beats storing its result


def choose_saved(
    program: Program,
    sequel: Sequel,
    budget: int,
    is_promised: bool,
    target: Target,
) -> list[Var]:
    """Inputs and intermediates of `program` from which what `sequel` reads can be rebuilt."""
    residuals = [program.outputs[n] for n in sequel.reads]
    comparisons = find_self_comparisons(program, sequel)
    seeds, inputs = Seeds().extend(program.eqns), set(program.inputs)
    costly = {var for eqn in program.eqns if _is_costly(eqn) for var in eqn.outvars}
    views = {eqn.outvars[0] for eqn in program.eqns if eqn.primitive.name in _VIEWS}
    sizes = {size_of(var) for eqn in program.eqns for var in eqn.outvars}
    saved: list[Var] = []
    previous = np.inf
    for cap in sorted(sizes | {0}, reverse=True):
        if 2 * cap > previous:
            continue
        previous = cap

        def is_large(var: Var, cap: int = cap) -> bool:
            size = size_of(var)
            if size > cap or seeds[var] == 0 or var in views:
                return True
            if is_promised and seeds.is_expanded(var, _EXPANSION):
                return True  # however small it is now, `vmap` may yet multiply it
            slow_to_store = target.worth_tiling is not None and size > 4 * target.worth_tiling
            return slow_to_store and var not in costly

        saved = frontier(program, residuals, is_large, comparisons)
        if sum(size_of(var) for var in saved if var not in inputs) <= budget * _BUDGET_SHARE:
            break
    return saved


def _is_costly(eqn: Any) -> bool:
    if eqn.primitive.name == "dot_general":
        summed = eqn.params["dimension_numbers"][0][0]
        extents = [eqn.invars[0].aval.shape[n] for n in summed]
        return all(isinstance(n, int) for n in extents) and np.prod(extents) > _CHEAP_PRODUCT
    return eqn.primitive.name in ("conv_general_dilated", "sort", "fft")


def with_derivative_of(meaning: Flat, count: int, fast: Flat) -> Flat:
    """`fast`, which has lost its custom derivative rules, differentiated as `meaning` is.

    `meaning` takes the first `count` arguments, and gives the first of the results. The other
    arguments and results are saved values, which only ever stand for what it would compute.
    """
    wrapped = jax.custom_jvp(lambda *args: list(fast(*args)))

    def rule(primals: Sequence[Any], tangents: Sequence[Any]) -> Any:
        moving = [not isinstance(tangent, SymbolicZero) for tangent in tangents[:count]]

        def of_moving(*args: Any) -> list[Any]:
            return list(meaning(*merged(moving, args, picked(moving, primals, False))))

        results, slopes = jax.jvp(of_moving, picked(moving, primals), picked(moving, tangents))
        saved = wrapped(*jax.lax.stop_gradient(primals))[len(results) :]
        zeros = [SymbolicZero(jax.typeof(value).to_tangent_aval()) for value in saved]
        return [*results, *saved], [*slopes, *zeros]

    wrapped.defjvp(rule, symbolic_zeros=True)
    return wrapped
