"""Finds where a value's own extreme is subtracted from it, as `tiling/shifts.py` does in the IR.

If the value is rebuilt and its extreme is kept, the difference may have the wrong sign. So a
softmax's scores are clamped, and in any other difference the extreme is rebuilt too.
"""

from __future__ import annotations

from collections.abc import Iterator, Mapping
from typing import NamedTuple

import jax.numpy as jnp
import numpy as np
from jax.extend.core import JaxprEqn, Literal, Var

from jaxtile.frontend.jaxprs.program import Atom, Program, array_type, variables

Makers = Mapping[Var, JaxprEqn]

_KEEPING_ORDER = {"stop_gradient", "broadcast_in_dim", "reshape", "copy", "name", "pvary"}
_RESCALING = _KEEPING_ORDER | {"convert_element_type", "select_n", "mul", "div", "neg"}
_AROUND_A_TOTAL = _KEEPING_ORDER | {"convert_element_type", "abs"}
_FARTHEST = 12  # equations from an extreme to the subtraction, as in `s - logsumexp(s)`


class Shift(NamedTuple):
    difference: Var
    value: Var
    extremes: set[Var]  # its maximum or minimum, and what leads from there to the subtraction
    totals: list[Var]  # in a softmax: `exp(difference)` summed, and each copy of that
    spans_devices: bool  # whether the extreme is taken over all of them


def find_shifts(program: Program) -> list[Shift]:
    makers = {var: eqn for eqn in program.eqns for var in eqn.outvars}
    totals: dict[Atom, list[Var]] = {}
    for var in makers:
        if difference := _normalized_by(var, makers):
            totals.setdefault(difference, []).append(var)
    return [
        Shift(
            eqn.outvars[0],
            value,
            extremes,
            totals.get(eqn.outvars[0], []),
            any(_made_by(var, "pmax", makers) for var in extremes),
        )
        for eqn in program.eqns
        if eqn.primitive.name == "sub" and len(variables(eqn.invars)) == 2
        if jnp.issubdtype(array_type(eqn.outvars[0]).dtype, jnp.floating)
        for value, shift in (variables(eqn.invars), variables(eqn.invars)[::-1])
        if (extremes := _extremes(value, shift, makers))
    ]


def _extremes(value: Var, shift: Var, makers: Makers) -> set[Var]:
    """Those of `shift` and its sources that come, row by row, from an extreme of `value`."""
    alike, found = set(_unscaled(value, makers)), dict[Var, bool]()

    def is_from_extreme(var: Var, steps: int) -> bool:
        if (eqn := makers.get(var)) is None or steps == 0 or var in found:
            return found.get(var, False)
        operands, name = variables(eqn.invars), eqn.primitive.name
        if name in ("reduce_max", "reduce_min"):
            found[var] = any(source in alike for x in operands for source in _unscaled(x, makers))
        else:
            rows = [x for x in operands if name == "broadcast_in_dim" or _has_size_of(x, var)]
            found[var] = sum(is_from_extreme(x, steps - 1) for x in rows) > 0
        return found[var]

    if _has_size_of(_behind(shift, makers, _KEEPING_ORDER), value):
        return set()
    is_from_extreme(shift, _FARTHEST)
    return {var for var, is_found in found.items() if is_found}


def _unscaled(value: Var, makers: Makers, steps: int = _FARTHEST) -> Iterator[Var]:
    """`value`, and the floats of which it is a scaled or masked form."""
    yield value
    if steps and (eqn := makers.get(value)) and eqn.primitive.name in _RESCALING:
        for x in dict.fromkeys(variables(eqn.invars)):
            if _has_size_of(x, value) and jnp.issubdtype(array_type(x).dtype, jnp.floating):
                yield from _unscaled(x, makers, steps - 1)


def _has_size_of(a: Atom, b: Atom) -> bool:
    return getattr(a.aval, "size", None) == getattr(b.aval, "size", None)


def _made_by(atom: Atom, name: str, makers: Makers) -> JaxprEqn | None:
    eqn = makers.get(atom) if isinstance(atom, Var) else None
    return eqn if eqn is not None and eqn.primitive.name == name else None


def _behind(atom: Atom, makers: Makers, names: set[str]) -> Atom:
    while isinstance(atom, Var) and atom in makers and makers[atom].primitive.name in names:
        atom = makers[atom].invars[0]
    return atom


def _normalized_by(total: Var, makers: Makers) -> Var | None:
    """`s - s.max(axes)`, if `total` is the sum of its exponentials along the same axes."""
    summed = _made_by(_behind(total, makers, _AROUND_A_TOTAL), "reduce_sum", makers)
    if summed is None or not jnp.issubdtype(array_type(total).dtype, jnp.floating):
        return None
    exp = _made_by(_behind(summed.invars[0], makers, {"convert_element_type"}), "exp", makers)
    difference = exp and _made_by(exp.invars[0], "sub", makers)
    if difference is None:
        return None
    scores, shift = difference.invars
    maximum = _made_by(_maximum_behind(shift, makers), "reduce_max", makers)
    if maximum is None or maximum.invars[0] is not scores:
        return None
    axes = maximum.params["axes"]
    shape = tuple(1 if n in axes else length for n, length in enumerate(array_type(scores).shape))
    is_aligned = array_type(shift).shape == shape and axes == summed.params["axes"]
    return difference.outvars[0] if is_aligned and _has_size_of(total, shift) else None


def _maximum_behind(atom: Atom, makers: Makers) -> Atom:
    """Sees through `max(-inf, m)`, `where(isfinite(m), m, 0)` and the maximum over devices."""
    while True:
        atom = _behind(atom, makers, _KEEPING_ORDER | {"pmax"})
        if eqn := _made_by(atom, "max", makers):
            others = [x for x in eqn.invars if not _is_minus_infinity(x, makers)]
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


def _is_minus_infinity(atom: Atom, makers: Makers) -> bool:
    atom = _behind(atom, makers, _KEEPING_ORDER)
    return isinstance(atom, Literal) and bool(np.all(atom.val == -np.inf))
