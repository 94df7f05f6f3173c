"""Holds a softmax's rebuilt scores to the maximum that was saved from another copy of them."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax
from jax.extend.core import Var

from jaxtile.frontend.jaxprs.program import Atom, Inlining, Program, Splicer, trace
from jaxtile.frontend.jaxprs.shifts import find_shifts
from jaxtile.ir.ops import GUARD
from jaxtile.rewrites.nests.clamp import ALONE_BY, drift


def rebuilding(program: Program, given: Sequence[Var], wanted: Sequence[Atom]) -> Program:
    """The part of `program` that computes `wanted` again, in another call or outside its loop."""
    part, kept = program.between(given, wanted), set(given)
    rebuilt = {var for eqn in part.eqns for var in eqn.outvars}
    totals = {
        shift.difference: (total, shift.spans_devices)
        for shift in find_shifts(program)
        for total in shift.totals
        if shift.value in rebuilt and total in kept
    }
    out = Splicer(Inlining(keeps_rules=True))
    for eqn in part.eqns:
        if eqn.outvars[0] in totals:
            total, spans_devices = totals[eqn.outvars[0]]
            operands = [*eqn.invars, total]
            guard = trace(partial(_snapped, spans_devices), [atom.aval for atom in operands])
            (scores,) = out.splice(guard, operands, eqn.source_info)
            eqn = eqn.replace(invars=[scores, eqn.invars[1]])
        out.eqns.append(eqn)
    return replace(part, eqns=out.eqns, constants=part.constants | out.constants)


@partial(jax.custom_jvp, nondiff_argnums=(0,))
def _snapped(spans_devices: bool, scores: Any, shift: Any, total: Any) -> list[Any]:
    """As in `rewrites/nests/clamp.py`. The shift is the maximum only if the total is finite.

    A maximum over several devices may have no term in this one's total, which then bounds nothing.
    """
    with jax.named_scope(GUARD):
        total = total.reshape(shift.shape).astype(shift.dtype)
        last_bits = abs(shift) * drift(8 * shift.dtype.itemsize)
        if spans_devices:
            reach = jnp.where(total == 1, last_bits, 0)
        else:
            halfway = jnp.maximum(1 - total / 2, 0)
            reach = jnp.where(total == 1, jnp.maximum(last_bits, ALONE_BY), halfway)
        edge = jnp.where(lax.is_finite(total), shift - reach, np.inf)
        return [jnp.where(scores > edge, shift, scores)]


@_snapped.defjvp
def _snapped_jvp(spans_devices: bool, primals: Any, tangents: Any) -> Any:
    """The maximum stands in for a score's last bits, and not for its slope."""
    return _snapped(spans_devices, *primals), [tangents[0]]
