"""Has a rebuilt softmax take its statistics again, with those that were kept as guesses.

The result is the program's own formula, on one copy of the scores. A guess changes no value: it
only tells a nest what to assume, so that it need not make a pass for each statistic.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import jax
from jax import lax
from jax.extend.core import JaxprEqn, Var
from jax.extend.core.primitives import copy_p

from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    Splicer,
    array_type,
    renaming,
    size_of,
    trace,
    variables,
)
from jaxtile.frontend.jaxprs.repeating import is_recheck
from jaxtile.ir.ops import GUESS, RECHECK

_LEAST_SHRINKAGE = 8  # from the weights to their product, for saving that to pay


class Guesses(NamedTuple):
    statistics: list[Var]  # that are taken again, and kept too
    equations: set[int]  # the ids of those that are only there to take statistics again
    unchecked: set[Var]  # that no nest could check, so that any guess at them must go


def select_tied(index: Any, *cases: Any) -> Any:
    """Picks a branch's statistic. The select is marked as a part of taking that again."""
    with jax.named_scope(RECHECK):
        return lax.select_n(index, *cases)


def _is_guess(eqn: JaxprEqn) -> bool:
    return eqn.primitive.name == "select_n" and GUESS in str(eqn.source_info.name_stack)


def with_guesses(part: Program, guesses: Guesses) -> Program:
    """Returns `part` with a further input for each statistic, which is paired with it."""
    out, renamed = Splicer(Inlining(keeps_rules=True)), dict[Var, Atom]()
    for eqn in part.eqns:
        is_added, result = id(eqn) in guesses.equations, eqn.outvars[0]
        eqn = eqn.replace(invars=renaming(eqn.invars, renamed)) if renamed else eqn
        if result in guesses.unchecked and _is_guess(eqn):
            out.eqns.append(eqn.replace(eqn.invars[-1:], eqn.outvars, copy_p))
        elif is_added and result in guesses.statistics:
            renamed[result] = _guess_at(out, eqn, result)
        else:
            out.eqns.append(_marked(eqn) if is_added else eqn)
    inputs = [*part.inputs, *guesses.statistics]
    return Program(inputs, renaming(part.outputs, renamed), out.eqns, part.constants)


def with_known_products(part: Program, products: Sequence[JaxprEqn], room: int) -> Program:
    """Returns `part` with further inputs of `room` bytes at most, for products such as `p @ v`.

    Attention's gradient can guess a sum over each row from that product, in place of taking a pass
    for it. Nothing reads the product until then, so it goes along with `v` through a barrier.
    """
    out, outputs, inputs = Splicer(Inlining(keeps_rules=True)), [*part.outputs], [*part.inputs]
    made = {var for eqn in part.eqns for var in eqn.outvars}
    for eqn in products:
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
    out.eqns.append(_marked(eqn).replace(outvars=[definition := Var(guessed.aval)]))
    select = trace(lambda *xs: [_guess(*xs)], [guessed.aval] * 2)
    return out.splice(select, [definition, guessed], eqn.source_info)[0]


def _marked(eqn: JaxprEqn) -> JaxprEqn:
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
