"""Runs a function that reads or writes a `jax.Ref`: the stretches between those are tiled."""

from __future__ import annotations

import itertools
from collections.abc import Sequence
from typing import Any

import jax
from jax.extend.core import JaxprEqn, Var

from jaxtile.compat import is_mutable
from jaxtile.jaxprs.program import Inlining, Program, equations, flatten, variables
from jaxtile.transform.options import Options
from jaxtile.transform.primitive import call


def _touches_reference(eqn: JaxprEqn) -> bool:
    return any(is_mutable(atom.aval) for atom in (*eqn.invars, *eqn.outvars))


def uses_references(jaxpr: Any) -> bool:
    return any(map(_touches_reference, equations(jaxpr)))


def _is_impure(eqn: JaxprEqn) -> bool:
    inner = jax.extend.core.jaxprs_in_params(eqn.params)
    return _touches_reference(eqn) or any(map(uses_references, inner))


def call_in_stretches(jaxpr: Any, options: Options, args: Sequence[Any]) -> list[Any]:
    program = flatten(jaxpr, Inlining(keeps_rules=True))
    values: dict[Var, Any] = program.constants | dict(zip(program.inputs, args))
    last_use = {var: n for n, eqn in enumerate(program.eqns) for var in variables(eqn.invars)}
    last_use |= dict.fromkeys(variables(program.outputs), len(program.eqns))
    end = 0
    for impure, group in itertools.groupby(program.eqns, _is_impure):
        eqns = list(group)
        end += len(eqns)
        inputs = list(dict.fromkeys(v for e in eqns for v in variables(e.invars) if v in values))
        outputs = [var for eqn in eqns for var in eqn.outvars if last_use.get(var, 0) >= end]
        stretch, operands = Program(inputs, outputs, eqns, {}), [values[var] for var in inputs]
        values.update(
            zip(outputs, stretch(*operands) if impure else call(stretch, options, operands))
        )
    return Program(list(values), program.outputs, [], {})(*values.values())
