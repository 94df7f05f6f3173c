"""Holds a softmax's rebuilt scores to the maximum that was saved from another copy of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend.core import Var

from jaxtile.frontend.jaxprs.program import Atom, Inlining, Program, Splicer, trace
from jaxtile.frontend.jaxprs.shifts import find_shifts
from jaxtile.ir.ops import GUARD
from jaxtile.rewrites.nests.clamp import drift


def rebuilding(program: Program, given: Sequence[Var], wanted: Sequence[Atom]) -> Program:
    """The part of `program` that computes `wanted` again, in another call or outside its loop."""
    part, kept = program.between(given, wanted), set(given)
    rebuilt = {var for eqn in part.eqns for var in eqn.outvars}
    totals = {
        shift.difference: total
        for shift in find_shifts(program)
        for total in shift.totals
        if shift.value in rebuilt and total in kept
    }
    out = Splicer(Inlining())
    for eqn in part.eqns:
        if (total := totals.get(eqn.outvars[0])) is not None:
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
