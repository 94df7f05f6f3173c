"""What a derivative needs to know of a cold softmax, whose backward call normalizes it again."""

from __future__ import annotations

from typing import Any

from jax.extend.core import JaxprEqn, Var

from jaxtile.analysis.temperature import PRODUCTS
from jaxtile.frontend.jaxprs.bodies import CONTROL_FLOW
from jaxtile.frontend.jaxprs.dataflow import find_self_comparisons
from jaxtile.frontend.jaxprs.frontier import can_select_again
from jaxtile.frontend.jaxprs.program import (
    Inlining,
    Program,
    array_type,
    equations,
    flatten,
    variables,
)

_MAY_BE_TILED = {*PRODUCTS, *CONTROL_FLOW}


def has_cold_softmax(jaxpr: Any) -> bool:
    return bool(_with_shifts(jaxpr)[1])


def has_early_cold_softmax(jaxpr: Any) -> bool:
    """Whether one leads to a product, a loop or another cold softmax.

    In one call, their nests would come between its two passes, which then could not take turns.
    """
    eqns, shifts = _with_shifts(jaxpr)
    reached = set[Var]()
    for eqn in eqns if shifts else ():
        follows = not reached.isdisjoint(variables(eqn.invars))
        if follows and (id(eqn) in shifts or eqn.primitive.name in _MAY_BE_TILED):
            return True
        if follows or id(eqn) in shifts:
            reached.update(eqn.outvars)
    return False


def scaled_values(program: Program) -> set[Var]:
    """Such as `q / temperature`. Were it saved, the backward call could not see the temperature."""
    scalings = (eqn for eqn in program.eqns if eqn.primitive.name in ("mul", "div"))
    return {
        eqn.outvars[0]
        for eqn in scalings
        if sum(array_type(atom).size == 1 for atom in eqn.invars) == 1
    }


def _with_shifts(jaxpr: Any) -> tuple[list[JaxprEqn], set[int]]:
    """The equations, and the ids of the subtractions of those that can be normalized again."""
    if not any(eqn.primitive.name in ("exp", "exp2") for eqn in equations(jaxpr)):
        return [], set()
    program = flatten(jaxpr, Inlining())
    cold = filter(can_select_again, find_self_comparisons(program).cold)
    return list(program.eqns), {id(found.test.owner) for found in cold}
