"""Spares attention's backward call a pass over the scores, by saving the forward call's result.

For weights `p` that sum to 1, the tangent of `p @ v` is `(a - p * a.sum()) @ v`, for some `a`.
Transposed, that needs a sum over each whole row before any tile can be finished. But it is also
`a @ v - a.sum() * (p @ v)`, and the forward call has `p @ v`. This only regroups the terms.
`rewrites/algebraic/weighted_sums.py` does the same where one call holds both passes.

A cold softmax is left alone: its result was weighted by another copy of the scores.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from functools import cached_property, partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax import lax
from jax.extend.core import JaxprEqn, Var

from jaxtile.frontend.jaxprs.dataflow import find_self_comparisons
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    Splicer,
    array_type,
    bind,
    equations,
    flatten,
    size_of,
    trace,
)
from jaxtile.ir.ops import GUARD

_LEAST_SHRINKAGE = 8  # from the weights to their product, for saving that to pay


class _Tangent(NamedTuple):
    """Of some weights. `a` is `slope * factor`, or `slope / factor` if there is a `numerator`."""

    weights: Var  # in the forward program
    axis: int
    slope: Atom
    factor: Atom
    numerator: Atom | None = None


def may_have_means(jaxpr: Any) -> bool:
    return {"dot_general", "exp"} <= {eqn.primitive.name for eqn in equations(jaxpr)}


def with_saved_means(whole: Any, linear: Any, count: int, names: frozenset[str], room: int) -> Any:
    """Both jaxprs, with further residuals of `room` bytes at most.

    `whole` gives `count` results and then the residuals, which `linear` takes first. The
    checkpoint `names` are kept.
    """
    if not may_have_means(whole):
        return whole, linear
    how = Inlining(keeps_rules=True, names=names)
    forward, backward = flatten(whole, how), flatten(linear, how)
    programs = _Programs(forward, backward, count)
    out, means = Splicer(how), dict[Var, Var]()
    for eqn in backward.eqns:
        found = programs.weighted_mean(eqn)
        if found is None or size_of(found[2]) > room:
            out.eqns.append(eqn)
            continue
        side, tangent, mean = found
        means[saved := Var(mean.aval)], room = mean, room - size_of(mean)
        operands = [eqn.invars[1 - side], saved, *filter(None, tangent[2:])]
        body = trace(partial(_regrouped, eqn, side, tangent.axis), [x.aval for x in operands])
        out.splice(body, operands, eqn.source_info)
        out.eqns[-1] = out.eqns[-1].replace(outvars=eqn.outvars)
    if not means or backward.constants:  # the linear call has nowhere to keep constants
        return whole, linear
    residuals = len(forward.outputs) - count
    inputs = [*backward.inputs[:residuals], *means, *backward.inputs[residuals:]]
    backward = Program(inputs, backward.outputs, out.eqns, {})
    forward = replace(forward, outputs=[*forward.outputs, *means.values()])
    return tuple(trace(p, [var.aval for var in p.inputs]) for p in (forward, backward))


def _regrouped(
    product: JaxprEqn, side: int, axis: int, values: Any, mean: Any, slope: Any, *weights: Any
) -> list[Any]:
    factor, *numerator = weights
    with jax.named_scope(GUARD):  # where one element has all the weight, its terms cancel exactly
        slope = jnp.where((numerator[0] / factor if numerator else factor) == 1, slope * 0, slope)
    a = slope / factor if numerator else slope * factor
    (dense,) = bind(product, [values, a] if side else [a, values])
    batch = product.params["dimension_numbers"][1][side]
    free = [n for n in range(a.ndim) if n != axis and n not in batch]
    first = mean.ndim - len(free) if side else len(batch)
    total = a.sum(axis, keepdims=True).transpose(*batch, *free, axis).squeeze(-1)
    axes = [*range(len(batch)), *range(first, first + len(free))]
    return [dense - lax.broadcast_in_dim(total, mean.shape, axes) * mean]


class _Programs:
    """A forward program, and the linear one that reads its residuals."""

    def __init__(self, forward: Program, linear: Program, count: int) -> None:
        self.forward = forward
        self.makers = {v: eqn for p in (forward, linear) for eqn in p.eqns for v in eqn.outvars}
        self.residuals = dict(zip(linear.inputs, forward.outputs[count:]))

    def weighted_mean(self, eqn: JaxprEqn) -> tuple[int, _Tangent, Var] | None:
        """If `eqn` multiplies a tangent of weights: its side, and the forward program's product."""
        if eqn.primitive.name != "dot_general" or eqn.params.get("out_sharding") is not None:
            return None
        types = {array_type(atom).dtype for atom in (*eqn.invars, *eqn.outvars)}
        if len(types) > 1 or types.pop() not in (jnp.float32, jnp.float64):
            return None  # a narrower product would be saved with too few bits
        for side, summed in enumerate(eqn.params["dimension_numbers"][0]):
            forms = self._of_quotient, self._of_reused_quotient, self._of_softmax
            tangent = next(filter(None, (form(eqn.invars[side]) for form in forms)), None)
            is_large = size_of(eqn.invars[side]) >= _LEAST_SHRINKAGE * size_of(eqn.outvars[0])
            if tangent is None or tuple(summed) != (tangent.axis,) or not is_large:
                continue
            if self._is_cold(tangent.weights):
                continue
            operands = [tangent.weights, self._residual(eqn.invars[1 - side])][:: 1 - 2 * side]
            for known in self.forward.eqns:
                if known.primitive is eqn.primitive and _are_same(known.invars, operands):
                    return (side, tangent, known.outvars[0]) if known.params == eqn.params else None
        return None

    @cached_property
    def _cold(self) -> set[Var]:
        """The results of the subtractions in cold softmaxes, or of the calls that hold them."""
        found = find_self_comparisons(self.forward).cold
        return {var for shift in found for var in shift.test.owner.outvars}

    def _is_cold(self, weights: Var) -> bool:
        (difference,) = self._operands(self._operands(weights, "div")[0], "exp", 1)
        return not self._cold.isdisjoint([weights, difference])

    def _residual(self, atom: Atom | None) -> Atom | None:
        return self.residuals.get(atom) if isinstance(atom, Var) else None

    def _operands(self, atom: Atom | None, name: str, count: int = 2) -> Sequence[Any]:
        """Nones, if `atom` is not made by the primitive `name`."""
        eqn = self.makers.get(atom) if isinstance(atom, Var) else None
        return eqn.invars if eqn is not None and eqn.primitive.name == name else [None] * count

    def _summed(self, atom: Any) -> tuple[Any, int]:
        """`x` and the axis, if `atom` is `x.sum(axis, keepdims=True)`."""
        (total,) = self._operands(atom, "broadcast_in_dim", 1)
        (terms,) = self._operands(total, "reduce_sum", 1)
        if terms is not None and len(axes := self.makers[total].params["axes"]) == 1:
            shape = tuple(1 if n in axes else length for n, length in enumerate(terms.aval.shape))
            kept = tuple(n for n in range(len(shape)) if n not in axes)
            if (atom.aval.shape, self.makers[atom].params["broadcast_dimensions"]) == (shape, kept):
                return terms, int(axes[0])
        return None, 0

    def _is_normalised(self, e: Any, t: Any, axis: int) -> bool:
        """Whether `e` are exponentials, and `t` their sum along `axis`."""
        return self._operands(e, "exp", 1)[0] is not None and self._summed(t) == (e, axis)

    def _of_quotient(self, atom: Atom) -> _Tangent | None:
        """`de / t - dt * e * t**-2`, as JAX differentiates `e / t` before 0.12."""
        direct, correction = self._operands(atom, "add_any")
        slope, total = self._operands(direct, "div")
        scaled, power = self._operands(correction, "mul")
        negated, numerator = self._operands(scaled, "mul")
        terms, axis = self._summed(*self._operands(negated, "neg", 1))
        e, t, inverse = map(self._residual, (numerator, total, power))
        if slope is None or terms is not slope or not self._is_normalised(e, t, axis):
            return None
        if self._operands(inverse, "integer_pow", 1)[0] is not t or not isinstance(inverse, Var):
            return None
        quotients = (x for x in self.forward.eqns if x.primitive.name == "div")
        found = next((x for x in quotients if _are_same(x.invars, (e, t))), None)
        if found is None or self.makers[inverse].params["y"] != -2:
            return None
        return _Tangent(found.outvars[0], axis, slope, total, numerator)

    def _of_reused_quotient(self, atom: Atom) -> _Tangent | None:
        """`(de - p * dt) / t`, as later versions do."""
        difference, total = self._operands(atom, "div")
        slope, correction = self._operands(difference, "sub")
        weights, change = self._operands(correction, "mul")
        (terms, axis), p = self._summed(change), self._residual(weights)
        e, t = self._operands(p, "div")
        if slope is None or terms is not slope or t is not self._residual(total):
            return None
        numerator = next((x for x, known in self.residuals.items() if known is e), None)
        if not isinstance(p, Var) or numerator is None or not self._is_normalised(e, t, axis):
            return None
        return _Tangent(p, axis, slope, total, numerator)

    def _of_softmax(self, atom: Atom) -> _Tangent | None:
        """`p * (s - (p * s).sum())`, by the custom rule of `jax.nn.softmax`."""
        weights, centred = self._operands(atom, "mul")
        slope, mean = self._operands(centred, "sub")
        terms, axis = self._summed(mean)
        again, copy = self._operands(terms, "mul")
        p = self._residual(weights)
        if not isinstance(p, Var) or self._residual(again) is not p or p not in self.makers:
            return None
        is_right = self._is_copy(slope, copy) and self._is_softmax(p, axis)
        return _Tangent(p, axis, slope, weights) if is_right else None

    def _is_softmax(self, weights: Var, axis: int) -> bool:
        """Whether a call ends by dividing exponentials by their sum along `axis`."""
        call = self.makers[weights]
        if call.primitive.name != "custom_jvp_call" or len(call.outvars) != 1:
            return False
        body = flatten(call.params["call_jaxpr"], Inlining())
        inside = _Programs(body, body, 1)
        e, t = inside._operands(body.outputs[0], "div")
        return inside._is_normalised(e, t, axis)

    def _is_copy(self, a: Any, b: Any) -> bool:
        """`vmap` may transpose one value twice."""
        (x,), (y,) = (self._operands(atom, "transpose", 1) for atom in (a, b))
        return a is b or (
            x is not None and x is y and self.makers[a].params == self.makers[b].params
        )


def _are_same(atoms: Sequence[Any], others: Sequence[Any]) -> bool:
    return all(a is b for a, b in zip(atoms, others, strict=True))
