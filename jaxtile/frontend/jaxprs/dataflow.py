"""Reads a program into the graph on which self-comparisons are found."""

from __future__ import annotations

from collections import Counter, defaultdict
from collections.abc import Hashable, Sequence
from dataclasses import dataclass, field
from functools import partial
from typing import Any, NamedTuple

import jax
import jax.numpy as jnp
from jax.extend.core import JaxprEqn, Literal, Var, jaxprs_in_params

from jaxtile.analysis.self_comparison import (
    INNER_PRODUCT,
    Comparisons,
    Graph,
    SelfComparison,
    power_name,
)
from jaxtile.compat import open_jaxpr, scan_counts
from jaxtile.frontend.jaxprs.guesses import is_guess
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Program,
    array_type,
    equations,
    run_untiled,
    size_of,
    trace,
)


class Sequel(NamedTuple):
    """A jaxpr that will later read some of a program's outputs, as a derivative its residuals."""

    jaxpr: Any  # None if it is not known
    reads: Sequence[int]  # the program's output for each of its first inputs


def sequel_of(linear: Any, reads: Sequence[int]) -> Sequel:
    """A linear function of residuals and tangents. Only its transpose shows a `custom_vjp` rule."""
    if not any(eqn.primitive.name == "custom_lin" for eqn in equations(linear)):
        return Sequel(linear, reads)
    count, avals = len(reads), [var.aval for var in linear.invars]

    def transposed(*args: Any) -> Any:
        function = partial(run_untiled, linear, *args[:count])
        return jax.linear_transpose(function, *avals[count:])(list(args[count:]))

    return Sequel(trace(transposed, avals[:count] + [var.aval for var in linear.outvars]), reads)


@dataclass(eq=False)
class Shared:
    """One value. XLA merges equations that are alike, so several variables may stand for it."""

    aval: Any
    maker: JaxprEqn | None  # the program's own equation that it is made in
    variables: list[Var] = field(default_factory=list)  # those of the program itself
    repeats: list[Shared] | None = None  # its operands, if it is written more than once


def find_self_comparisons(program: Program, sequel: Sequel | None = None) -> Comparisons:
    """Their values are `Shared`, and a test in the sequel has no owner."""
    reader = _Reader()
    given = [*program.inputs, *program.constants]
    names: dict[Var, Shared | None] = {var: Shared(var.aval, None, [var]) for var in given}
    rounded = [names[var] for var in program.inputs]
    for eqn in program.eqns:
        for var, value in zip(eqn.outvars, reader.equation(eqn, _read(names, eqn.invars), eqn)):
            names[var] = value
            if value is not None:
                value.variables.append(var)
    if sequel is not None:
        read = _read(names, [program.outputs[n] for n in sequel.reads])
        if sequel.jaxpr is None:
            reader.graph.apply("caller", list(filter(None, read)), (), None)
        else:
            reader.jaxpr(sequel.jaxpr, read, None)
    return reader.graph.self_comparisons(x for x in rounded if _kind_of(x) == "float")


def sealed_equations(comparisons: Sequence[SelfComparison]) -> set[int]:
    """The ids of the loops and branches that make a value which is compared with itself outside.

    Its selection stays inside, so the value cannot be rebuilt outside.
    """
    return {
        id(fork.maker)
        for found in comparisons
        for fork in found.forks
        if not fork.variables
        and fork.maker is not found.test.owner
        and any(size_of(value) >= size_of(fork) for value in found.between if value.variables)
    }


def single_copy_variables(comparisons: Sequence[SelfComparison]) -> set[Var]:
    """Those that a comparison also reaches by another way than through one reader of theirs.

    The other way is a second reader, or a second result of their equation. A copy that was made
    for one reader alone would be compared with the original.
    """
    single = set[Var]()
    for found in comparisons:
        readers = defaultdict[Shared, set[int]](set)
        uses = [(value.maker, sources) for value, sources in found.between.items()]
        for reader, sources in [*uses, (found.test.owner, found.test.inputs)]:
            for source in sources:
                if reader is not source.maker:
                    readers[source].add(id(reader))
        made = [(var, value) for value in found.between for var in value.variables]
        results = Counter(id(value.maker) for _, value in made)
        single.update(var for var, x in made if len(readers[x]) > 1 or results[id(x.maker)] > 1)
    return single


def _kind_of(value: Any) -> str:
    dtype = getattr(value.aval, "dtype", None)
    if dtype is not None and jnp.issubdtype(dtype, jnp.inexact):
        return "float"
    return str(dtype)


def _read(names: dict[Var, Shared | None], atoms: Sequence[Atom]) -> list[Shared | None]:
    return [None if isinstance(atom, Literal) else names[atom] for atom in atoms]


class _Reader:
    def __init__(self) -> None:
        self.graph = Graph(_kind_of)
        self.known: dict[Hashable, Sequence[Shared]] = {}

    def jaxpr(self, closed: Any, args: Sequence[Any], owner: JaxprEqn | None) -> list[Any]:
        jaxpr = open_jaxpr(closed)[0]
        names: dict[Var, Shared | None] = {
            var: Shared(var.aval, owner) for var in (*jaxpr.constvars, *jaxpr.invars)
        }
        names.update(zip(jaxpr.invars, args))
        for eqn in jaxpr.eqns:
            names.update(zip(eqn.outvars, self.equation(eqn, _read(names, eqn.invars), owner)))
        return _read(names, jaxpr.outvars)

    def _region(self, closed: Any, args: Sequence[Any], owner: JaxprEqn | None) -> list[Any]:
        """What a branch or a loop computes is not merged with a later equation outside it."""
        outside, self.known = self.known, dict(self.known)
        results = self.jaxpr(closed, args, owner)
        self.known = outside
        return results

    def equation(self, eqn: JaxprEqn, args: list[Any], owner: JaxprEqn | None) -> Sequence[Any]:
        name, params = eqn.primitive.name, eqn.params
        results = [Shared(var.aval, owner) for var in eqn.outvars]
        inner = list(jaxprs_in_params(params))
        if name == "scan":
            fixed, carried = scan_counts(params)
            self._loop([params["jaxpr"]], [args[:fixed]], args[fixed:], carried, results, owner)
        elif name == "while":
            tests, end = params["cond_nconsts"], params["cond_nconsts"] + params["body_nconsts"]
            jaxprs, constants = [params["cond_jaxpr"], params["body_jaxpr"]], args[:end]
            parts = [constants[:tests], constants[tests:]]
            self._loop(jaxprs, parts, args[end:], len(results), results, owner)
        elif name == "cond":
            branches = [self._region(branch, args[1:], owner) for branch in params["branches"]]
            for result, *made in zip(results, *branches):
                self.graph.move(made, result, owner)
        elif is_guess(eqn):
            self.graph.move(args[-1:], results[0], owner)
        elif name == "optimization_barrier":
            for result, arg in zip(results, args):
                self.graph.move([arg], result, owner)
        elif len(inner) == 1 and _is_call(eqn, inner[0]):
            return self.jaxpr(inner[0], args, owner)
        elif name == "broadcast_in_dim" and args == [None]:
            return [None]
        elif (first := self.known.setdefault(_key(eqn, args), results)) is not results:
            for value in first:
                value.repeats = [arg for arg in args if arg is not None]
            return first
        elif len(args) != 2 or args[0] is not args[1] or args[0] is None:
            self.graph.apply(_name_of(eqn), args, results, owner)
        elif name in ("mul", "add", "add_any"):  # the same elements twice are no meeting of two
            self.graph.apply("square", args[:1], results, owner)
        return results

    def _loop(
        self,
        jaxprs: Sequence[Any],
        constants: Sequence[Sequence[Any]],
        args: Sequence[Any],
        carried: int,
        results: Sequence[Shared],
        owner: JaxprEqn | None,
    ) -> None:
        """`args` are the carry and then any scanned arrays. The last of `jaxprs` is the body."""
        self.graph.has_cycles = True
        carry = [Shared(result.aval, owner) for result in results[:carried]]
        starts: list[list[Any]] = [[] if arg is None else [arg] for arg in args[:carried]]
        nodes = [self.graph.move(start, value, owner) for start, value in zip(starts, carry)]
        for jaxpr, own in zip(jaxprs, constants):
            made = self._region(jaxpr, [*own, *carry, *args[carried:]], owner)
        for node, update in zip(nodes, made):
            node.inputs.extend([] if update is None else [update])
        for result, value in zip(results, made):
            self.graph.move([value], result, owner)


def _is_call(eqn: JaxprEqn, jaxpr: Any) -> bool:
    has_operands = (len(jaxpr.invars), len(jaxpr.outvars)) == (len(eqn.invars), len(eqn.outvars))
    return has_operands and not eqn.primitive.name.startswith("reduce")


def _name_of(eqn: JaxprEqn) -> str:
    if (name := eqn.primitive.name) == "dot_general":
        summed, batch = eqn.params["dimension_numbers"]
        if all(array_type(x).ndim == len(summed[0]) + len(batch[0]) for x in eqn.invars):
            return INNER_PRODUCT
    return power_name(eqn.params["y"]) if name == "integer_pow" else name


def _key(eqn: JaxprEqn, args: Sequence[Any]) -> Hashable:
    """Equal for equations that compute the same."""
    if eqn.effects or not args:
        return object()
    operands = (str(atom) if arg is None else arg for atom, arg in zip(eqn.invars, args))
    return eqn.primitive, *operands, *eqn.params.items()
