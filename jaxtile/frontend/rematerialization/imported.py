"""Imports a program into the IR only to analyse it, and maps the IR's values back to variables."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Iterable, Sequence
from functools import partial
from typing import Any, NamedTuple

import jax
from jax.extend.core import JaxprEqn, Var, jaxprs_in_params

from jaxtile.analysis.uses import Uses
from jaxtile.frontend.importer.registry import shape_of, type_of
from jaxtile.frontend.importer.translate import Translator
from jaxtile.frontend.importer.views import View, view_of
from jaxtile.frontend.jaxprs.bodies import bodies_of
from jaxtile.frontend.jaxprs.program import (
    Atom,
    Inlining,
    Program,
    equations,
    flatten,
    run_untiled,
    trace,
    variables,
)
from jaxtile.ir.builder import Builder
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op, Opaque, Origin
from jaxtile.ir.structured import elementwise_name
from jaxtile.ir.tensor import CollapseShape, ExpandShape, ExtractSlice
from jaxtile.ir.types import Value
from jaxtile.rewrites.driver import Rewriter

UNKNOWN = "unknown_consumer"  # the op that reads the outputs, where no jaxpr says what does


class Consumer(NamedTuple):
    """A jaxpr that will later read some of a program's outputs, as a derivative its residuals."""

    jaxpr: Any  # None if it is not known
    reads: Sequence[int]  # the program's output for each of its first inputs


def linear_consumer(linear: Any, reads: Sequence[int]) -> Consumer:
    """Returns `linear` as a consumer, or its transpose if only that shows a `custom_vjp` rule."""
    if not any(eqn.primitive.name == "custom_lin" for eqn in equations(linear)):
        return Consumer(linear, reads)
    count, avals = len(reads), [var.aval for var in linear.invars]

    def transposed(*args: Any) -> Any:
        function = partial(run_untiled, linear, *args[:count])
        return jax.linear_transpose(function, *avals[count:])(list(args[count:]))

    return Consumer(trace(transposed, avals[:count] + [var.aval for var in linear.outvars]), reads)


class Imported:
    """A program and its consumer as one function of the IR, with like ops merged as XLA would.

    One value may stand for several variables: its *results*, which equations compute, and views of
    them, such as broadcasts. A value inside a loop, a branch or a call stands for none.
    """

    def __init__(self, program: Program, consumer: Consumer | None) -> None:
        self._translator = _Transparent(Inlining(keeps_rules=True), 1, 0)
        self._b, self._views, self._computed = Builder(), dict[Var, View](), set(program.inputs)
        # Each equation is imported in a scope of its own, which all of its ops inherit.
        self._equations = {str(n): eqn for n, eqn in enumerate(program.eqns)}
        # The inputs are an op's results, since they may be rebuilt themselves.
        inputs = self._b.add(Opaque("inputs", ()), *(type_of(v.aval) for v in program.inputs))
        for var, value in zip(program.inputs, inputs.results):
            self._views[var] = view_of(self._b, value, shape_of(var.aval))
        for scope, eqn in self._equations.items():
            self._add_equation(eqn, scope)
        if consumer is not None:
            self._add_consumer(consumer.jaxpr, [program.outputs[n] for n in consumer.reads])
        merger = self._merger = Rewriter({}, {}, [], merge=True)
        self.uses = Uses(Function("", merger.block(self._b.block([], []))))
        self._variables = defaultdict[Value, set[Var]](set)
        for var, view in self._views.items():
            for value in filter(None, (view.value, view.exact)):
                self._variables[merger.current(value)].add(var)
        self._owners = {arg: op for block, op in self.uses.owner.items() for arg in block.args}
        self._outside: dict[Value, Value] = {}  # a call's operand or result, for a value inside it
        for op in self.uses.owner.values():
            if isinstance(op, Opaque) and not bodies_of(op.equation):
                self._outside.update([*zip(op.bodies[0].yields, op.results), *op.passed_to_bodies])

    def _add_equation(self, eqn: JaxprEqn, scope: str) -> None:
        start, part = len(self._b.ops), Program(variables(eqn.invars), eqn.outvars, [eqn], {})
        self._views.update(zip(eqn.outvars, self._run(part, part.inputs, scope)))
        made = {value for op in self._b.ops[start:] for value in op.results}
        self._computed.update(var for var in eqn.outvars if self._views[var].value in made)

    def _add_consumer(self, jaxpr: Any, read: Sequence[Atom]) -> None:
        if jaxpr is None:  # so it may do anything with them
            args = tuple(self._view(var).value for var in variables(read))
            self._b.ops.append(Opaque(UNKNOWN, args))
            return
        program = flatten(jaxpr, self._translator.how)
        given = [atom if isinstance(atom, Var) else var for atom, var in zip(read, program.inputs)]
        self._run(program, [*given, *program.inputs[len(given) :]], "consumer")

    def _run(self, program: Program, args: Sequence[Var], scope: str) -> list[View]:
        self._b.origin = Origin(__name__, scope=scope)
        return self._translator.run(self._b, program, list(map(self._view, args)))

    def _view(self, var: Var) -> View:
        """Returns the view of `var`. A constant or a tangent gets a value that no op makes."""
        if var not in self._views:
            self._views[var] = view_of(self._b, Value(type_of(var.aval)), shape_of(var.aval))
        return self._views[var]

    def variables(self, values: Iterable[Value]) -> set[Var]:
        return set[Var]().union(*(self._variables[value] for value in values))

    def value(self, var: Var) -> Value:
        return self._merger.current(self._view(var).value)

    def results(self, values: Iterable[Value]) -> set[Var]:
        return self.variables(values) & self._computed

    def equation(self, op: Op | None) -> JaxprEqn | None:
        """Returns the program's equation that `op` is a part of, if there is one."""
        return None if op is None else self._equations.get(op.origin.scope.partition("/")[0])

    def maker(self, value: Value) -> JaxprEqn | None:
        return self.equation(self.uses.producer.get(value) or self._owners.get(value))

    def source(self, value: Value) -> Value:
        """Follows a value that stands for no variable out of its call, and back through views."""
        while not self._variables[value]:
            op = self.uses.producer.get(value)
            is_view = isinstance(op, ExtractSlice | ExpandShape | CollapseShape)
            if value in self._outside:
                value = self._outside[value]
            elif op is not None and (is_view or elementwise_name(op) == "copy"):
                value = op.operands[0]
            else:
                break
        return value


class _Transparent(Translator):
    """Imports the bodies of the loops, branches and calls that would pass through whole."""

    def hidden_bodies(self, eqn: JaxprEqn) -> Sequence[Any]:
        edges, inner = (len(eqn.invars), len(eqn.outvars)), list(jaxprs_in_params(eqn.params))
        is_call = [(len(jaxpr.invars), len(jaxpr.outvars)) for jaxpr in inner] == [edges]
        if is_call and not inner[0].constvars and not eqn.primitive.name.startswith("reduce"):
            return bodies_of(eqn) or inner
        return bodies_of(eqn)
