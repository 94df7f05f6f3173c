"""Applies patterns in one pass, from producers to users, and records what they did."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from jaxtile.errors import Declined, VerifyError
from jaxtile.ir.builder import Builder
from jaxtile.ir.op_rules import check_op
from jaxtile.ir.ops import Block, Function, Op, Opaque, Size
from jaxtile.ir.scalar import Constant
from jaxtile.ir.structured import Structured
from jaxtile.ir.structured_rules import check_structured
from jaxtile.ir.types import INDEX, Value
from jaxtile.rewrites.dead_code import remove_dead_code
from jaxtile.rewrites.subexpressions import Subexpressions

# A pattern builds what replaces an op and returns the new results. It returns None for an op that
# is not its concern, and raises Declined for one that nearly matches.
Pattern = Callable[["Rewriter", Builder, Any], Sequence[Value] | None]
Patterns = Mapping[type[Op], Sequence[Pattern]]


class Note(NamedTuple):
    """What one pattern did to one op. `declined` is the reason, or None if it fired."""

    pattern: str
    op: Op
    declined: str | None = None

    def __str__(self) -> str:
        outcome = "applied" if self.declined is None else f"declined: {self.declined}"
        return f"{self.pattern} on {self.op.name} {outcome}"


def rewrite(
    function: Function, patterns: Patterns, notes: list[Note] | None = None, merge: bool = False
) -> Function:
    """Applies `patterns`, also to the ops that they make. `merge` joins common subexpressions."""
    rewriter = Rewriter(patterns, [] if notes is None else notes, merge)
    return remove_dead_code(function.with_body(rewriter.block(function.body)))


class Rewriter:
    """By the time that a pattern sees an op, the op's producers have their final form."""

    def __init__(self, patterns: Patterns, notes: list[Note], merge: bool) -> None:
        self.producer: dict[Value, Op] = {}
        self._patterns, self._notes, self._merge = patterns, notes, merge
        self._replacements: dict[Value, Value] = {}
        self._subexpressions = Subexpressions()
        self._local: set[Value] = set()

    def static(self, size: Size) -> Size:
        """`size` as an int, if it is a constant."""
        op = self.producer.get(size) if isinstance(size, Value) else None
        known = isinstance(op, Constant) and op.result.type == INDEX and isinstance(op.value, int)
        return op.value if known else size  # type: ignore[union-attr]

    def is_local(self, value: Value) -> bool:
        """Whether `value` is defined in the same block as the op in hand."""
        return value in self._local

    def block(self, block: Block, isolated: bool = False) -> Block:
        outer, self._local = self._local, set(block.args)
        pending, done = list(reversed(block.ops)), []
        with self._subexpressions.scope(isolated):
            while pending:
                op = self._updated(pending.pop())
                if (new := self._apply_patterns(op)) is not None:
                    pending += reversed(new)
                elif self._merge and (twin := self._subexpressions.twin(op)):
                    self._replacements.update(zip(op.results, twin.results))
                else:
                    done.append(op)
                    for result in op.results:
                        self.producer[result] = op
                        self._local.add(result)
        self._local = outer
        return Block(block.args, tuple(done), tuple(map(self._current, block.yields)))

    def _current(self, value: Value) -> Value:
        while value in self._replacements:
            value = self._replacements[value]
        return value

    def _updated(self, op: Op) -> Op:
        op = op.with_operands(self._current)
        if regions := op.regions:
            return op.with_regions(tuple(self.block(r, isinstance(op, Opaque)) for r in regions))
        return op

    def _apply_patterns(self, op: Op) -> list[Op] | None:
        """The ops that replace `op`, by the first pattern that fires."""
        for pattern in self._patterns.get(type(op), ()):
            b = Builder(op.origin)
            try:
                results = pattern(self, b, op)
                if results is None:
                    continue
                new = _with_one_label(b.ops, op)
                b = Builder(replace(op.origin, label=""))
                results = [b.cast(value, old.type) for value, old in zip(results, op.results)]
                _check(new + b.ops)
            except Declined as reason:
                self._notes.append(Note(pattern.__name__, op, str(reason)))
                continue
            self._notes.append(Note(pattern.__name__, op))
            self._replacements.update(zip(op.results, results, strict=True))
            return new + b.ops
        return None


def _with_one_label(new: list[Op], old: Op) -> list[Op]:
    """Of the ops made in the name of `old`, the last keeps its label."""
    helpers = [op for op in new if op.origin is old.origin][:-1]
    return [replace(op, origin=replace(op.origin, label="")) if op in helpers else op for op in new]


def _check(ops: Sequence[Op]) -> None:
    """Static sizes can expose a fault in code that never runs, such as a loop of no steps."""
    try:
        for op in ops:
            if isinstance(op, Structured):
                check_structured(op)
            elif not op.regions:
                check_op(op, {})
    except VerifyError as error:
        raise Declined(f"the result would be invalid: {error.message}") from None
