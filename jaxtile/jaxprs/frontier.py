"""Cuts a program between the small values that are kept and the large ones rebuilt from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

import jax.numpy as jnp
from jax.extend.core import JaxprEqn, Var

from jaxtile.jaxprs.program import Atom, Program, array_type, equations, size_of, variables

_NEVER_REPEATED = {
    "scan",
    "while",
    "cond",
    "optimization_barrier",
    "pure_callback",
    "rng_uniform",
    "cholesky",
    "triangular_solve",
    "lu",
    "qr",
    "svd",
    "eig",
    "eigh",
}
_COLLECTIVES = "all_", "psum", "pmax", "pmin", "ppermute", "reduce_scatter", "ragged_all"
_SELECTIONS = {"reduce_max", "reduce_min", "top_k", "sort", "gather", "cummax", "cummin"}
_COMPARISONS = {"eq", "ne", "lt", "le", "gt", "ge"}
_RESHAPES = {"broadcast_in_dim", "reshape", "transpose", "squeeze", "convert_element_type"}
_SMALLEST_EXPANDED = 4096


def can_repeat(eqn: JaxprEqn) -> bool:
    name = eqn.primitive.name
    inside = equations(eqn.params["jaxpr"]) if name == "shard_map" else [eqn]
    communicates = any(inner.primitive.name.startswith(_COLLECTIVES) for inner in inside)
    return not (eqn.effects or communicates or name in _NEVER_REPEATED)


class Seeds:
    """For each value, the least size such that values no larger are enough to rebuild it."""

    def __init__(self, known: Mapping[Var, int] | None = None) -> None:
        self._sizes = dict(known or {})

    def __getitem__(self, atom: Atom) -> int:
        return self._sizes.get(atom, size_of(atom)) if isinstance(atom, Var) else 0

    def extend(self, eqns: Iterable[JaxprEqn]) -> Seeds:
        for eqn in filter(can_repeat, eqns):
            seed = max((self[atom] for atom in eqn.invars), default=0)
            self._sizes.update({var: min(seed, size_of(var)) for var in eqn.outvars})
        return self

    def is_expanded(self, atom: Atom, factor: int = 8) -> bool:
        """Whether it is far larger than what it is made from, as scores are than keys."""
        return size_of(atom) >= max(factor * self[atom], _SMALLEST_EXPANDED)


def frontier(
    program: Program, wanted: Sequence[Atom], is_large: Callable[[Var], bool]
) -> list[Var]:
    """The values to keep, so that `wanted` can be had again without keeping any large one."""
    rebuilt = _decisions(program, is_large)
    needed, kept = set(variables(wanted)), []
    for eqn in reversed(program.eqns):
        results = [var for var in eqn.outvars if var in needed]
        if can_repeat(eqn) and any(is_large(var) or var in rebuilt for var in results):
            needed.update(variables(eqn.invars))
        else:
            kept += results
    return [var for var in program.inputs if var in needed] + kept[::-1]


def _decisions(program: Program, is_large: Callable[[Var], bool]) -> set[Var]:
    """Small values that a large one is compared with, having been picked out of a large one.

    The derivative of `max` tests `s == max(s)`. A rebuilt `s` may differ in its last bits, and
    then equal a kept maximum nowhere. So the maximum, and the count of ties, are rebuilt with it.
    """
    picked: set[Var] = set()
    masks: set[Var] = set()
    found: set[Var] = set()
    for eqn in program.eqns:
        name, args = eqn.primitive.name, variables(eqn.invars)
        large = any(map(is_large, eqn.outvars))
        if name in _SELECTIONS and args and is_large(args[0]):
            picked.update(eqn.outvars)
        elif name in _COMPARISONS and not picked.isdisjoint(args) and any(map(is_large, args)):
            if jnp.issubdtype(array_type(args[0]).dtype, jnp.floating):
                masks.update(eqn.outvars)
                found.update(picked.intersection(args))
        elif not masks.isdisjoint(args) and name in (*_RESHAPES, "reduce_sum"):
            (masks if name in _RESHAPES else found).update(eqn.outvars)
        elif not picked.isdisjoint(args) and (name in _RESHAPES or not large):
            picked.update(eqn.outvars)
    for eqn in reversed(program.eqns if found else ()):
        if not found.isdisjoint(eqn.outvars):
            found.update(picked.intersection(variables(eqn.invars)))
    return found
