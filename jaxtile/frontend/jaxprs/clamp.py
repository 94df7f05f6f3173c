"""Holds a softmax's rebuilt scores to the maximum that was saved from another copy of them."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend.core import JaxprEqn, Literal, Var

from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    Splicer,
    array_type,
    trace,
    variables,
)
from jaxtile.ir.ops import GUARD
from jaxtile.rewrites.nests.clamp import drift

Makers = Mapping[Var, JaxprEqn]

_KEEPING_ORDER = {"stop_gradient", "broadcast_in_dim", "reshape", "copy", "name"}


def rebuilding(program: Program, given: Sequence[Var], wanted: Sequence[Atom]) -> Program:
    """The part of `program` that computes `wanted` again, in another call or outside its loop."""
    part = program.between(given, wanted)
    makers = {var: eqn for eqn in program.eqns for var in eqn.outvars}
    rebuilt = {var for eqn in part.eqns for var in eqn.outvars}
    totals = {_exponent_of(var, makers): var for var in given}
    out = Splicer(Inlining())
    for eqn in part.eqns:
        total = totals.get(eqn.outvars[0]) if eqn.primitive.name == "sub" else None
        if total is not None and eqn.invars[0] in rebuilt and _is_shift(eqn, total, makers):
            operands = [*eqn.invars, total]
            guard = trace(_clamped, [atom.aval for atom in operands])
            eqn = eqn.replace(invars=out.splice(guard, operands, eqn.source_info))
        out.eqns.append(eqn)
    return replace(part, eqns=out.eqns, constants=part.constants | out.constants)


def _clamped(scores: Any, shift: Any, total: Any) -> list[Any]:
    """As in `rewrites/nests/clamp.py`. The shift is the maximum only if the total is finite."""
    with jax.named_scope(GUARD):
        total = total.reshape(shift.shape)
        shift = lax.select(total == 1, shift - abs(shift) * drift(8 * shift.dtype.itemsize), shift)
        limit = lax.select(lax.is_finite(total), shift, jnp.full_like(shift, np.inf))
        return [lax.min(scores, limit), shift]


def _made_by(atom: Atom | None, name: str, makers: Makers) -> JaxprEqn | None:
    eqn = makers.get(atom) if isinstance(atom, Var) else None
    return eqn if eqn is not None and eqn.primitive.name == name else None


def _behind(atom: Atom, makers: Makers, names: set[str]) -> Atom:
    while isinstance(atom, Var) and atom in makers and makers[atom].primitive.name in names:
        atom = makers[atom].invars[0]
    return atom


def _exponent_of(total: Var, makers: Makers) -> Var | None:
    """`x`, if `total` is `exp(x).sum(axes)`, or its absolute value."""
    summed = _made_by(_behind(total, makers, _KEEPING_ORDER | {"abs"}), "reduce_sum", makers)
    exp = summed and _made_by(summed.invars[0], "exp", makers)
    return variables(exp.invars)[0] if exp and variables(exp.invars) else None


def _is_shift(difference: JaxprEqn, total: Var, makers: Makers) -> bool:
    """Whether `difference` subtracts the maximum along the axes that `total` sums."""
    scores, shift = difference.invars
    summed = _made_by(_behind(total, makers, _KEEPING_ORDER | {"abs"}), "reduce_sum", makers)
    maximum = _made_by(_maximum_behind(shift, makers), "reduce_max", makers)
    if summed is None or maximum is None or maximum.invars[0] is not scores:
        return False
    axes, kind = maximum.params["axes"], array_type(scores)
    shape = tuple(1 if n in axes else length for n, length in enumerate(kind.shape))
    is_aligned = array_type(shift).shape == shape and axes == summed.params["axes"]
    is_plain = array_type(total).size == array_type(shift).size and kind.dtype.kind != "c"
    return is_aligned and is_plain and array_type(total).dtype == kind.dtype


def _maximum_behind(atom: Atom, makers: Makers) -> Atom:
    """Sees through `max(-inf, m)` and `where(isfinite(m), m, 0)`."""
    while True:
        atom = _behind(atom, makers, _KEEPING_ORDER)
        if eqn := _made_by(atom, "max", makers):
            others = [x for x in eqn.invars if not (isinstance(x, Literal) and x.val == -np.inf)]
            if len(others) != 1:
                return atom
            atom = others[0]
        elif eqn := _made_by(atom, "select_n", makers):
            test = _made_by(eqn.invars[0], "is_finite", makers)
            if test is None or test.invars[0] is not eqn.invars[-1]:
                return atom
            atom = eqn.invars[-1]
        else:
            return atom
