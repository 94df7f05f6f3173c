"""Keeps large values from crossing the edges of loops, branches, barriers and `shard_map`.

Under `grad`, a scan stacks its large residuals and sums the cotangent of a large constant in its
carry, and a branch returns them. Each is changed to hand over the small values that the large one
is made from. The large one is rebuilt outside, by plain equations that can be tiled.
"""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
from jax import lax
from jax.extend.core import JaxprEqn, Var

from jaxtile.compat import scan_counts
from jaxtile.jaxprs.dataflow import Sequel, sealed_equations
from jaxtile.jaxprs.frontier import Seeds
from jaxtile.jaxprs.masks import merged, picked
from jaxtile.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    Splicer,
    array_type,
    barrier,
    flatten,
    size_of,
    trace,
    variables,
)
from jaxtile.jaxprs.regions import Region, Replacement
from jaxtile.jaxprs.shard_maps import slim_shard_map


def slim(jaxpr: Any, how: Inlining, sequel: Sequel | None = None) -> Program:
    return slim_region(jaxpr, (), how, sequel).program


def slim_region(
    jaxpr: Any, input_seeds: Sequence[int], how: Inlining, sequel: Sequel | None = None
) -> Region:
    program = flatten(jaxpr, how)
    sealed = sealed_equations(program, sequel)
    seeds = Seeds(dict(zip(program.inputs, input_seeds)))
    out, renamed, changed = Splicer(how), dict[Var, Atom](), False
    makers: dict[Var, JaxprEqn] = {}

    def read(atoms: Sequence[Atom]) -> list[Atom]:
        return [renamed.get(atom, atom) if isinstance(atom, Var) else atom for atom in atoms]

    for eqn in program.eqns:
        is_sealed = id(eqn) in sealed
        eqn, start = eqn.replace(invars=read(eqn.invars)) if renamed else eqn, len(out.eqns)
        operands, replacement = eqn.invars, None
        if eqn.primitive.name == "shard_map" and not is_sealed:
            operands, replacement = slim_shard_map(eqn, seeds, makers, how, slim_region)
        elif eqn.primitive.name in _RULES and not is_sealed:
            replacement = _RULES[eqn.primitive.name](eqn, seeds, how)
        if replacement is None:
            out.eqns.append(eqn)
        else:
            with eqn.ctx.manager:
                traced = trace(replacement, [atom.aval for atom in operands])
            renamed.update(zip(eqn.outvars, out.splice(traced, operands, eqn.source_info)))
            changed = True
        seeds.extend(out.eqns[start:])
        makers.update({var: new for new in out.eqns[start:] for var in new.outvars})
    outputs = read(program.outputs)
    slimmed = Program(program.inputs, outputs, out.eqns, program.constants | out.constants)
    return Region(slimmed.returning(outputs) if changed else program, seeds, changed)


def _barrier(eqn: JaxprEqn, seeds: Seeds, how: Inlining) -> Replacement | None:
    large = [seeds.is_expanded(atom) for atom in eqn.invars]
    if not any(large):
        return None
    return lambda *args: merged(large, picked(large, args), barrier(picked(large, args, False)))


def _while(eqn: JaxprEqn, seeds: Seeds, how: Inlining) -> Replacement | None:
    tests, steps = eqn.params["cond_nconsts"], eqn.params["body_nconsts"]
    known = [seeds[atom] for atom in eqn.invars[tests : tests + steps]]
    body = slim_region(eqn.params["body_jaxpr"], known, how)
    if not body.changed:
        return None
    test = flatten(eqn.params["cond_jaxpr"], how)
    if array_type(test.outputs[0]).shape:  # batched, which `lax.while_loop` does not take
        return None
    return lambda *args: lax.while_loop(
        lambda carry: test(*args[:tests], *carry)[0],
        lambda carry: body.program(*args[tests : tests + steps], *carry),
        list(args[tests + steps :]),
    )


def _cond(eqn: JaxprEqn, seeds: Seeds, how: Inlining) -> Replacement | None:
    if eqn.params.get("branches_platforms"):
        return None
    known = [seeds[atom] for atom in eqn.invars[1:]]
    branches = [slim_region(branch, known, how) for branch in eqn.params["branches"]]
    large = [
        all(branch.seeds.is_expanded(branch.program.outputs[n]) for branch in branches)
        for n in range(len(eqn.outvars))
    ]
    if not any(large) and not any(branch.changed for branch in branches):
        return None
    rebuilds = [branch.cut(picked(large, branch.program.outputs)) for branch in branches]
    handed = [
        [v for v in r.inputs if v not in b.program.inputs] for b, r in zip(branches, rebuilds)
    ]

    def replacement(index: Any, *args: Any) -> Sequence[Any]:
        def run(taken: int) -> Any:
            program = branches[taken].program
            small = picked(large, program.outputs, False)
            results = program.returning([*small, *handed[taken]])(*args)
            seeds = [[_zeros(var) for var in own] for own in handed]
            seeds[taken] = results[len(small) :]
            return results[: len(small)], seeds

        small, seeds = lax.switch(index, [lambda n=n: run(n) for n in range(len(branches))])
        cases = []
        for branch, rebuild, own, values in zip(branches, rebuilds, handed, seeds):
            given = dict(zip([*branch.program.inputs, *own], [*args, *values]))
            cases.append(rebuild(*(given[var] for var in rebuild.inputs)))
        return merged(large, [lax.select_n(index, *case) for case in zip(*cases)], small)

    return replacement


def _zeros(var: Var) -> Any:
    aval = array_type(var)
    zeros, varying = jnp.zeros(aval.shape, aval.dtype), tuple(aval.manual_axis_type.varying)
    return lax.pcast(zeros, varying, to="varying") if varying else zeros


def _scan(eqn: JaxprEqn, seeds: Seeds, how: Inlining) -> Replacement | None:
    (fixed, carried), length = scan_counts(eqn.params), eqn.params["length"]
    if not isinstance(length, int) or length == 0:
        return None
    known = [seeds[atom] for atom in eqn.invars[:fixed]]
    known += [size_of(atom) for atom in eqn.invars[fixed : fixed + carried]]
    known += [seeds[atom] // length for atom in eqn.invars[fixed + carried :]]
    body = slim_region(eqn.params["jaxpr"], known, how)
    program = body.program
    carry_in, stacked_out = program.inputs[fixed : fixed + carried], program.outputs[carried:]
    terms = [_large_terms(body, *pair, length) for pair in zip(carry_in, program.outputs)]
    summed, large = [bool(found) for found in terms], list(map(body.seeds.is_expanded, stacked_out))
    if not (body.changed or any(summed) or any(large)):
        return None
    rebuild = body.cut([*picked(large, stacked_out), *(term for found in terms for term in found)])
    constants_in, xs_in = set(program.inputs[:fixed]), program.inputs[fixed + carried :]
    outside = {*constants_in, *xs_in}
    handed = [var for var in rebuild.inputs if var not in outside]
    outputs = [picked(summed, program.outputs, False), picked(large, stacked_out, False), handed]
    inputs = picked([False] * fixed + summed + [False] * len(xs_in), program.inputs, False)
    step = program.between(inputs, [atom for group in outputs for atom in group], effects=True)

    def replacement(*args: Any) -> Sequence[Any]:
        constants, inits, xs = args[:fixed], args[fixed : fixed + carried], args[fixed + carried :]

        def scanned(carry: list[Any], x: Sequence[Any]) -> Any:
            results = iter(step(*constants, *carry, *x))
            carry, *stacked = ([next(results) for _ in group] for group in outputs)
            return carry, stacked

        options = {key: eqn.params[key] for key in ("length", "reverse", "unroll")}
        carry, (small, seeds) = lax.scan(scanned, picked(summed, inits, False), xs, **options)
        given = dict(zip([*program.inputs, *handed], [*args, *seeds]))
        axes = tuple(None if var in constants_in else 0 for var in rebuild.inputs)
        batched = jax.vmap(lambda args: rebuild(*args), (axes,), axis_size=length)
        rebuilt = iter(batched(tuple(given[var] for var in rebuild.inputs)))
        stacked = [next(rebuilt) for _ in range(sum(large))]
        sums = [
            sum((next(rebuilt).sum(0, init.dtype) for _ in found), init)
            for init, found in zip(inits, terms)
            if found
        ]
        return merged(summed, sums, carry) + merged(large, stacked, small)

    return replacement


def _large_terms(body: Region, before: Var, after: Atom, length: int) -> list[Atom]:
    """The terms that each step adds to a carried value, if that is all it does with it."""
    if after is before or not isinstance(after, Var):
        return []
    terms: list[Atom] = []
    total = before
    while True:
        users = [eqn for eqn in body.program.eqns if any(a is total for a in eqn.invars)]
        returned = sum(atom is total for atom in body.program.outputs)
        if total is after and not users and returned == 1:
            break
        if returned or len(users) != 1 or users[0].primitive.name not in ("add", "add_any"):
            return []
        others = [atom for atom in users[0].invars if atom is not total]
        if len(others) != 1 or not body.seeds.is_expanded(others[0]):
            return []
        terms, total = terms + others, users[0].outvars[0]
    handed = variables(body.cut(terms).inputs)
    stacked = length * sum(size_of(var) for var in handed if var not in body.program.inputs)
    same_shape = all(array_type(term).shape == array_type(before).shape for term in terms)
    return terms if same_shape and stacked < size_of(before) else []


_RULES = {
    "optimization_barrier": _barrier,
    "while": _while,
    "cond": _cond,
    "scan": _scan,
}
