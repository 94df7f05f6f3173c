"""Has a rebuilt softmax take its statistics again, with those that were kept as guesses.

The result is the program's own formula, on one copy of the scores. A guess changes no value: it
only tells a nest what to assume, so that it need not make a pass for each statistic.
"""

from __future__ import annotations

import itertools
from collections import defaultdict
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import jax
from jax import lax
from jax.extend.core import JaxprEqn, Var
from jax.extend.core.primitives import copy_p

from jaxtile.analysis.self_comparison import SelfComparison
from jaxtile.analysis.softmax import FARTHEST_DIVISOR, TO_A_DIVISOR
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    Splicer,
    array_type,
    size_of,
    trace,
    variables,
)
from jaxtile.ir.ops import GUESS, RECHECK

COLLECTIVES = "psum", "pmax", "pmin"
_SUMS = "reduce_sum", "dot_general"
_PICKS = "dot_general", "gather"
_GUESSED = "reduce_max", "reduce_min", "gather", *_SUMS, *COLLECTIVES
_DIVIDING = "log", "log2", "pow", "sqrt", "rsqrt"
_VIEWS = "convert_element_type", "reshape", "squeeze", "transpose", "broadcast_in_dim", "slice"
_LEAST_SHRINKAGE = 8  # from the weights to their product, for saving that to pay


class Softmax(NamedTuple):
    scores: set[Var]  # with and without their extreme subtracted
    rows: set[Var]  # the statistics, and what is made of them, with one element for each row
    sums: set[Var]  # the other statistics: undivided products, and what is later divided by
    products: list[JaxprEqn]  # of the weights


def softmaxes_in(program: Program, shifts: Sequence[SelfComparison]) -> list[Softmax]:
    users: defaultdict[Var, list[JaxprEqn]] = defaultdict(list)
    for eqn in program.eqns if shifts else ():
        for var in variables(eqn.invars):
            users[var].append(eqn)
    return [_followed(shift, users) for shift in shifts]


def _followed(shift: SelfComparison, users: Mapping[Var, list[JaxprEqn]]) -> Softmax:
    differences = [var for value in shift.test.outputs for var in value.variables]
    between = [v for x, made_from in shift.between.items() if made_from for v in x.variables]
    counts = [_count(var) for var in (*differences, *between)] or [0]
    rows = {var for var in between if _count(var) < max(counts)}
    sources = shift.source.variables if shift.source else ()
    found = Softmax({*differences, *between, *sources} - rows, rows, set(), [])
    reached, divided = [*differences, *rows], set[Var]()
    seen = set(reached)
    for var in reached:
        for eqn in users[var]:
            if len(eqn.outvars) != 1 or (made := eqn.outvars[0]) in seen or eqn.params.get("jaxpr"):
                continue
            # A statistic may meet the scores once more, as in `exp(s - logsumexp(s))`.
            is_wide = var not in rows or not found.scores.isdisjoint(variables(eqn.invars))
            name = eqn.primitive.name
            if is_wide and name in (*_SUMS, "gather") and _count(made) < max(counts):
                found.products.extend([eqn] * (name == "dot_general"))
                found.sums.update(_near_division(made, users))
                found.sums.update([made] * (name == "dot_general" and var not in divided))
            if (
                _count(made) == min(counts)
                and name != "gather"
                and (is_wide or name != "dot_general")
            ):
                rows.add(made)
            elif not is_wide or name in _PICKS or _count(made) != max(counts):
                continue
            elif var in divided or name == "div":
                divided.add(made)
            seen.add(made)
            reached.append(made)
    return found


def _near_division(total: Var, users: Mapping[Var, list[JaxprEqn]]) -> list[Var]:
    """Returns `total` and the values just after it, if a derivative may divide by one of them."""
    near, divides = [total], False
    for var in itertools.islice(near, FARTHEST_DIVISOR):
        for eqn in users[var]:
            name = eqn.primitive.name
            divides |= name in _DIVIDING or (name == "div" and eqn.invars[1] is var)
            divides |= name == "select_n" and is_recheck(eqn) and not is_guess(eqn)
            if name in (*TO_A_DIVISOR, *_VIEWS) and _count(eqn.outvars[0]) <= _count(total):
                near.append(eqn.outvars[0])
    return near if divides else []


def _count(atom: Atom) -> int:
    return size_of(atom) and size_of(atom) // array_type(atom).dtype.itemsize


def is_recheck(eqn: JaxprEqn) -> bool:
    return RECHECK in str(eqn.source_info.name_stack)


def select_tied(index: Any, *cases: Any) -> Any:
    """Picks a branch's statistic. It is marked, since the branch hides any division by it."""
    with jax.named_scope(RECHECK):
        return lax.select_n(index, *cases)


def is_guess(eqn: JaxprEqn) -> bool:
    return eqn.primitive.name == "select_n" and GUESS in str(eqn.source_info.name_stack)


def with_guesses(part: Program, added: Collection[int], may_keep: Collection[Var]) -> Program:
    """Returns `part` with further inputs, for the statistics among the equations `added`.

    Those are given by their ids. They are set apart, so that they shift no op's label.
    """
    out, renamed, inputs = Splicer(Inlining(keeps_rules=True)), dict[Var, Atom](), [*part.inputs]

    def read(atoms: Sequence[Atom]) -> list[Atom]:
        return [renamed.get(atom, atom) if isinstance(atom, Var) else atom for atom in atoms]

    for eqn in part.eqns:
        is_added, kept = id(eqn) in added and not is_recheck(eqn), eqn.outvars[0]
        eqn = eqn.replace(invars=read(eqn.invars)) if renamed else eqn
        if is_added and eqn.primitive.name.startswith(_GUESSED) and kept in may_keep:
            inputs.append(kept)
            renamed[kept] = _guess_at(out, eqn, kept)
        else:
            out.eqns.append(_apart(eqn) if is_added else eqn)
    return Program(inputs, read(part.outputs), out.eqns, part.constants)


def without_guesses(part: Program, unwanted: Collection[Var]) -> Program:
    """Returns `part` with their definitions in place of the guesses that give `unwanted`."""
    eqns = [
        eqn.replace(eqn.invars[-1:], eqn.outvars, copy_p)
        if is_guess(eqn) and eqn.outvars[0] in unwanted
        else eqn
        for eqn in part.eqns
    ]
    return replace(part, eqns=eqns)


def with_known_products(part: Program, softmaxes: Sequence[Softmax], room: int) -> Program:
    """Returns `part` with further inputs of `room` bytes at most, for products such as `p @ v`.

    Attention's gradient can guess a sum over each row from that product, in place of taking a pass
    for it. Nothing reads the product until then, so it goes along with `v` through a barrier.
    """
    out, outputs, inputs = Splicer(Inlining(keeps_rules=True)), [*part.outputs], [*part.inputs]
    made = {var for eqn in part.eqns for var in eqn.outvars}
    for eqn in (eqn for softmax in softmaxes for eqn in softmax.products):
        weights, values = sorted(eqn.invars, key=size_of, reverse=True)
        (product,) = eqn.outvars
        types = {array_type(atom).dtype.name for atom in (weights, values, product)}
        is_small = size_of(product) <= min(room, size_of(weights) // _LEAST_SHRINKAGE)
        is_alike = len({array_type(x).manual_axis_type for x in (values, product)}) == 1
        is_at_hand = (
            is_alike and weights in made and product not in made and values in variables(outputs)
        )
        if is_small and is_at_hand and types in ({"float32"}, {"float64"}):
            inputs, room = [*dict.fromkeys([*inputs, product])], room - size_of(product)
            operands = [values, _guess_at(out, eqn, product)]
            carrier = trace(_carried, [atom.aval for atom in operands])
            (outputs[outputs.index(values)],) = out.splice(carrier, operands, eqn.source_info)
    return replace(part, inputs=inputs, outputs=outputs, eqns=[*part.eqns, *out.eqns])


def with_products_returned(program: Program) -> Program:
    """Returns `program` without those barriers. Their products become its last results."""
    eqns, products = [], []
    for eqn in program.eqns:
        if eqn.primitive.name == "optimization_barrier" and is_recheck(eqn):
            products += eqn.invars[1:]
            eqn = eqn.replace(eqn.invars[:1], eqn.outvars[:1], copy_p)
        eqns.append(eqn)
    return replace(program, outputs=[*program.outputs, *products], eqns=eqns)


def _guess_at(out: Splicer, eqn: JaxprEqn, guessed: Var) -> Atom:
    out.eqns.append(_apart(eqn).replace(outvars=[definition := Var(guessed.aval)]))
    select = trace(lambda *xs: [_guess(*xs)], [guessed.aval] * 2)
    return out.splice(select, [definition, guessed], eqn.source_info)[0]


def _apart(eqn: JaxprEqn) -> JaxprEqn:
    info = eqn.source_info
    return eqn.replace(source_info=info.replace(name_stack=info.name_stack.extend(RECHECK)))


@jax.custom_jvp
def _guess(definition: Any, guessed: Any) -> Any:
    with jax.named_scope(GUESS):
        return lax.select(True, definition, guessed)


# Only this select may be marked as a guess. Its derivative's would not pair equal values.
_guess.defjvp(lambda primals, tangents: (_guess(*primals), tangents[0]))


def _carried(value: Any, passenger: Any) -> list[Any]:
    with jax.named_scope(RECHECK):
        return [lax.optimization_barrier((value, passenger))[0]]
