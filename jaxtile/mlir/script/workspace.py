"""The functions that a script transforms, and the ops in them that its handles point to."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from typing import NamedTuple

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.expansion import expanded
from jaxtile.ir.function import Function
from jaxtile.ir.labels import has_label, labelled
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.text.spelling import spell
from jaxtile.ir.types import Value
from jaxtile.mlir.script.statements import HandleName
from jaxtile.rewrites.canonical.canonicalize import resolve_dims


class Target(NamedTuple):
    """An op, a function or the module. A rewrite makes new ops, but keeps the others' keys."""

    function: str | None = None
    key: str | tuple[Value, ...] | None = None  # the op's label, or else its results


Handle = list[Target]


def target_of(function: str, op: Op) -> Target:
    return Target(function, op.origin.label if has_label(op) else op.results)


def in_post_order(block: Block) -> Iterator[Op]:
    """Yields ops as MLIR lists them: each after those inside it."""
    for op in block.ops:
        for region in op.regions:
            yield from in_post_order(region)
        yield op


class Workspace:
    """The functions that a script transforms, which MLIR calls its payload, and its handles."""

    def __init__(self, functions: Sequence[Function]) -> None:
        self._result_counts = {f.name: len(f.body.yields) for f in functions}
        self.functions: dict[str, Function] = {}
        self._ops: dict[str, dict[Target, Op]] = {}
        self._handles: dict[HandleName, Handle] = {}
        self._consumed: dict[HandleName, int] = {}  # each with the line that did that
        for function in functions:
            self._store(_keeping_unused(function))

    def results(self) -> list[Function]:
        return [self._as_declared(name) for name in self.functions]

    def define(self, name: HandleName, handle: Handle) -> None:
        self._handles[name] = handle

    def read(self, name: HandleName) -> Handle:
        """Returns a handle's ops, less those that have since been folded away."""
        if name in self._consumed:
            raise Declined(
                f"{name} points to ops that line {self._consumed[name]} replaced; "
                "use a result of that line, or match them again"
            )
        return [t for t in self._handles[name] if t.key is None or self.holds(t)]

    def consume(self, name: HandleName, line: int) -> Handle:
        """Reads a handle whose ops are about to be replaced, which ends all handles to them."""
        handle = self.read(name)
        for target in handle:
            if target.key is None:
                raise Declined(f"{name} points to a {self.name(target)}, which has no loops")
        gone = set(handle)
        stale = (other for other, held in self._handles.items() if not gone.isdisjoint(held))
        self._consumed = dict.fromkeys((name, *stale), line) | self._consumed
        return list(dict.fromkeys(handle))

    def holds(self, target: Target) -> bool:
        return target in self._ops.get(target.function or "", ())

    def op(self, target: Target) -> Op:
        if target.key is None:
            raise Declined(f"expected an op inside a function, and not a {self.name(target)}")
        if not self.holds(target):
            raise Declined("an op of the handle is gone, since it was fused into another one")
        return self._ops[target.function or ""][target]

    def name(self, target: Target) -> str:
        if target.key is None:
            return "builtin.module" if target.function is None else "func.func"
        return spell(self.op(target))[0].name

    def rewrite(self, name: str, rewrite: Callable[[Function], Function]) -> list[Op]:
        """Rewrites a function, and returns its new labelled ops, each before those inside it."""
        before = self._ops[name]
        self._store(resolve_dims(rewrite(self.functions[name])))
        ops = filter(has_label, self.functions[name].body.walk())
        return [op for op in ops if target_of(name, op) not in before]

    def simplify(self, name: str, rewrite: Callable[[Function], Function]) -> None:
        """Rewrites a function, and may remove the ops whose results nothing uses."""
        self._store(_keeping_unused(rewrite(self._as_declared(name))))

    def _store(self, function: Function) -> None:
        function = labelled(function.with_body(expanded(function.body)))
        self.functions[name := function.name] = function
        self._ops[name] = {target_of(name, op): op for op in function.body.walk()}

    def _as_declared(self, name: str) -> Function:
        body = self.functions[name].body
        return Function(name, Block(body.args, body.ops, body.yields[: self._result_counts[name]]))


def _keeping_unused(function: Function) -> Function:
    """Has `function` return its unused values too, so that rewrites keep their ops, as in MLIR."""
    uses, body = Uses.of(function), function.body
    results = (result for op in body.ops for result in op.results)
    unused = [value for value in results if not uses.users[value] and value not in uses.yielded]
    return function.with_body(Block(body.args, body.ops, (*body.yields, *unused)))
