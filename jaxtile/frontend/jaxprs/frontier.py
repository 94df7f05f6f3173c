"""Cuts a program between the small values that are kept and the large ones rebuilt from them."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from typing import NamedTuple

from jax.extend.core import JaxprEqn, Var

from jaxtile.analysis.self_comparison import Comparisons, SelfComparison
from jaxtile.frontend.jaxprs.bodies import CONTROL_FLOW
from jaxtile.frontend.jaxprs.dataflow import Shared
from jaxtile.frontend.jaxprs.guesses import (
    COLLECTIVES,
    is_recheck,
    softmaxes_in,
    with_guesses,
    without_guesses,
)
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Program,
    equations,
    equations_inside,
    has_side_effects,
    size_of,
    variables,
)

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
    """A recheck's collective may run again, since it only sends a number for each row."""
    name = eqn.primitive.name
    inside = equations(eqn.params["jaxpr"]) if name == "shard_map" else [eqn]
    sent = [inner for inner in inside if inner.primitive.name.startswith(_COLLECTIVES)]
    if sent and all(map(is_recheck, sent)):
        return not has_side_effects(eqn)
    return not (eqn.effects or sent or name in _NEVER_REPEATED)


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


class Rebuilding(NamedTuple):
    part: Program  # its inputs are the values to keep, none of them large
    tied: set[Var]  # the small values that hold for only its copy of some large one


def rebuilding(
    program: Program,
    wanted: Sequence[Atom],
    is_large: Callable[[Var], bool],
    comparisons: Comparisons,
    may_repeat: Callable[[JaxprEqn], bool] = can_repeat,
    is_transposed: bool = True,
) -> Rebuilding:
    """Returns the part of `program` that makes `wanted` again.

    A softmax that is rebuilt takes its statistics again. They are kept as well, as guesses.
    """

    def may_retake(eqn: JaxprEqn) -> bool:
        return may_repeat(eqn) or eqn.primitive.name.startswith(COLLECTIVES)

    shifts = [found for found in comparisons.shifts if _can_select_again(found, may_retake)]
    stuck = [found for found in comparisons.shifts if found not in shifts]
    rebuilt, whole = _settled(program, [*comparisons.exact, *stuck], is_large, may_repeat)
    softmaxes, retaken = softmaxes_in(program, shifts), set[Var]()

    def repeats(eqn: JaxprEqn, var: Var) -> bool:
        if var in retaken:
            return may_retake(eqn)
        return (is_large(var) or var in rebuilt) and var not in whole and may_repeat(eqn)

    part = plain = _part(program, wanted, repeats)
    while True:
        made = {var for eqn in part.eqns for var in eqn.outvars}
        tied = {var for each in softmaxes if each.scores & made for var in each.rows | each.sums}
        if tied <= retaken:
            break
        retaken |= tied
        part = _part(program, wanted, repeats)
    added = set(map(id, part.eqns)) - set(map(id, plain.eqns))
    small = {var for var in retaken if not is_large(var)}
    if not is_transposed:  # a tangent is divided after its nest, which could check no such guess
        sums = {var for each in softmaxes for var in each.sums - each.rows}
        small.difference_update(*(each.sums for each in softmaxes))
        part = without_guesses(part, sums)
    part = with_guesses(part, added, small) if added else part
    return Rebuilding(part, retaken | rebuilt)


def _part(
    program: Program, wanted: Sequence[Atom], repeats: Callable[[JaxprEqn, Var], bool]
) -> Program:
    needed, kept = set(variables(wanted)), list[Var]()
    for eqn in reversed(program.eqns):
        results = [var for var in eqn.outvars if var in needed]
        if any(repeats(eqn, var) for var in results):
            needed.update(variables(eqn.invars))
        else:
            kept += results
    return program.between([var for var in program.inputs if var in needed] + kept[::-1], wanted)


def _can_select_again(found: SelfComparison, may_repeat: Callable[[JaxprEqn], bool]) -> bool:
    return all(value.maker is None or may_repeat(value.maker) for value in _made(found))


def _made(found: SelfComparison) -> list[Shared]:
    return [value for value, sources in found.between.items() if sources]


def _settled(
    program: Program,
    comparisons: Sequence[SelfComparison],
    is_large: Callable[[Var], bool],
    may_repeat: Callable[[JaxprEqn], bool],
) -> tuple[set[Var], set[Var]]:
    """Small values that must be rebuilt, and large ones that must be kept.

    A rebuilt `s` may equal a kept `max(s)` nowhere. So the selection is made again, and so is any
    count of its matches. Where that cannot be, `s` is kept.
    """
    rebuilt, whole, masks = set[Var](), set[Var](), set[Var]()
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
            if _can_select_again(found, may_repeat):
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
