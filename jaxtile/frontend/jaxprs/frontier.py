"""Cuts a program between the small values that are kept and the large ones rebuilt from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence

from jax.extend.core import JaxprEqn, Var

from jaxtile.analysis.self_comparison import SelfComparison
from jaxtile.frontend.jaxprs.bodies import CONTROL_FLOW
from jaxtile.frontend.jaxprs.dataflow import Shared
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Program,
    equations,
    equations_inside,
    size_of,
    variables,
)
from jaxtile.frontend.jaxprs.shifts import find_shifts

_NEVER_THE_SAME = {"pure_callback", "rng_uniform"}
FOREIGN = {*_NEVER_THE_SAME, "ffi_call"}  # these run code of which nothing is known
_NEVER_REPEATED = {
    *_NEVER_THE_SAME,
    *CONTROL_FLOW,
    "optimization_barrier",
    "cholesky",
    "triangular_solve",
    "lu",
    "qr",
    "svd",
    "eig",
    "eigh",
}
_COLLECTIVES = "all_", "psum", "pmax", "pmin", "ppermute", "reduce_scatter", "ragged_all"
_SMALLEST_EXPANDED = 4096  # bytes
EXPANSION = 8  # times larger than its sources, for a value to be worth rebuilding


def can_repeat(eqn: JaxprEqn) -> bool:
    name = eqn.primitive.name
    inside = equations(eqn.params["jaxpr"]) if name == "shard_map" else [eqn]
    communicates = any(inner.primitive.name.startswith(_COLLECTIVES) for inner in inside)
    return not (eqn.effects or communicates or name in _NEVER_REPEATED)


def can_rerun(eqn: JaxprEqn) -> bool:
    """As `can_repeat`, but a loop or a branch may run again too."""
    if eqn.primitive.name not in CONTROL_FLOW:
        return can_repeat(eqn)
    names = (inner.primitive.name for inner in equations_inside(eqn))
    return not (eqn.effects or any(n in FOREIGN or n.startswith(_COLLECTIVES) for n in names))


class RebuildSizes:
    """For each value, the least size such that values no larger are enough to rebuild it."""

    def __init__(self, known: Mapping[Var, int] | None = None) -> None:
        self._sizes = dict(known or {})

    def __getitem__(self, atom: Atom) -> int:
        return self._sizes.get(atom, size_of(atom)) if isinstance(atom, Var) else 0

    def extend(self, eqns: Iterable[JaxprEqn]) -> RebuildSizes:
        for eqn in filter(can_repeat, eqns):
            source = max((self[atom] for atom in eqn.invars), default=0)
            self._sizes.update({var: min(source, size_of(var)) for var in eqn.outvars})
        return self

    def is_expanded(self, atom: Atom, factor: int = EXPANSION) -> bool:
        """Whether it is far larger than what it is made from, as scores are than keys."""
        return size_of(atom) >= max(factor * self[atom], _SMALLEST_EXPANDED)


def frontier(
    program: Program,
    wanted: Sequence[Atom],
    is_large: Callable[[Var], bool],
    comparisons: Sequence[SelfComparison],
    may_repeat: Callable[[JaxprEqn], bool] = can_repeat,
) -> list[Var]:
    """The values to keep, so that `wanted` can be had again without keeping any large one.

    A softmax that is rebuilt keeps its total too, which its clamp reads. In any other difference
    of a rebuilt value and its extreme, the extreme is rebuilt.
    """
    shifts, extremes, totals = find_shifts(program), set[Var](), set[Var]()
    while True:
        rebuilt, whole = _settled(program, comparisons, is_large, may_repeat, extremes)
        needed, kept, repeated = {*variables(wanted), *totals}, [], set[Var]()
        for eqn in reversed(program.eqns):
            results = [var for var in eqn.outvars if var in needed]
            repeats = any((is_large(var) or var in rebuilt) and var not in whole for var in results)
            if repeats and may_repeat(eqn):
                needed.update(variables(eqn.invars))
                repeated.update(results)
            else:
                kept += results
        before, held = (len(extremes), len(totals)), needed - repeated
        for shift in shifts:
            if {shift.value, shift.difference} <= repeated and held.isdisjoint(shift.totals):
                if shift.totals and shift.totals[0] not in repeated:
                    totals.add(shift.totals[0])
                else:
                    extremes.update(shift.extremes)
        if before == (len(extremes), len(totals)):
            return [var for var in program.inputs if var in needed] + kept[::-1]


def can_select_again(
    found: SelfComparison, may_repeat: Callable[[JaxprEqn], bool] = can_repeat
) -> bool:
    return all(value.maker is None or may_repeat(value.maker) for value in _made(found))


def _made(found: SelfComparison) -> list[Shared]:
    return [value for value, sources in found.between.items() if sources]


def _settled(
    program: Program,
    comparisons: Sequence[SelfComparison],
    is_large: Callable[[Var], bool],
    may_repeat: Callable[[JaxprEqn], bool],
    extremes: set[Var],
) -> tuple[set[Var], set[Var]]:
    """Small values that must be rebuilt, as `extremes` are, and large ones that must be kept.

    A rebuilt `s` may equal a kept `max(s)` nowhere. So the selection is made again, and so is any
    count of its matches. Where that cannot be, `s` is kept.
    """
    rebuilt, whole, masks = set(extremes), set[Var](), set[Var]()
    waiting = list(comparisons)

    def is_rebuilt(variables: Iterable[Var]) -> bool:
        return any(is_large(var) or var in rebuilt for var in variables)

    def splits(found: SelfComparison) -> bool:
        test = found.test.owner
        is_later = test is None or is_rebuilt(test.outvars)
        return is_later and is_rebuilt(var for fork in found.forks for var in fork.variables)

    while split := [found for found in waiting if splits(found)]:
        for found in split:
            waiting.remove(found)
            if can_select_again(found, may_repeat):
                made = _made(found) + _repeated(found.forks)
                rebuilt.update(var for value in made for var in value.variables)
                masks.update(var for value in found.test.outputs for var in value.variables)
            else:
                whole.update(var for fork in found.forks for var in fork.variables)
    for eqn in program.eqns if masks else ():
        if (args := variables(eqn.invars)) and masks.issuperset(args):
            masks.update(eqn.outvars)
    return rebuilt | masks, whole


def _repeated(forks: Sequence[Shared]) -> list[Shared]:
    """What is written twice on the way to a fork. Were it kept, the two would no longer merge."""
    found = [fork for fork in forks if fork.repeats is not None]
    for value in found:
        found += [x for x in value.repeats or () if x.repeats is not None and x not in found]
    return found
