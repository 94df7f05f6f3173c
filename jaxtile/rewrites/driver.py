"""Applies patterns and rules in one pass, from producers to users, and notes what they did."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple, TypeVar

from jaxtile.errors import Declined, VerifyError
from jaxtile.ir.builder import Builder
from jaxtile.ir.checks.op_rules import check_op
from jaxtile.ir.checks.structured_rules import check_structured
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Block, Op, Opaque, Size
from jaxtile.ir.scalar import Constant
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import INDEX, Value
from jaxtile.rewrites.dead_code import remove_dead_code
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.subexpressions import Subexpressions

T = TypeVar("T")

# A pattern builds what replaces an op and returns the new results. It returns None for an op that
# is not its concern, and raises Declined for one that nearly matches.
Pattern = Callable[["Rewriter", Builder, Any], Sequence[Value] | None]
Patterns = Mapping[type[Op], Sequence[Pattern]]
# A rule is for a rewrite that must see an op's users, or that replaces several ops. It records
# them in an Edit, and declines as a pattern does, before it has recorded any.
Rule = Callable[[Edit, Op], None]


class Note(NamedTuple):
    """What one pattern did to one op. `declined` is the reason, or None if it fired."""

    pattern: str
    op: Op
    declined: str | None = None

    def __str__(self) -> str:
        outcome = "applied" if self.declined is None else f"declined: {self.declined}"
        return f"{self.pattern} on {self.op.name} {outcome}"


def attempt(rewrite: Callable[..., T], op: Op, notes: list[Note] | None, *args: Any) -> T | None:
    """Runs a rewrite that concerns `op`, and notes how it went. None if it did nothing."""
    try:
        outcome, reason = rewrite(*args), None
    except Declined as declined:
        outcome, reason = None, str(declined)
    if notes is not None and (outcome is not None or reason is not None):
        notes.append(Note(rewrite.__name__, op, reason))
    return outcome


def rewrite(
    function: Function,
    patterns: Patterns,
    notes: list[Note] | None = None,
    merge: bool = False,
    entering: Patterns | None = None,
) -> Function:
    """Applies `patterns`, also to the ops that they make. `merge` joins common subexpressions.

    The patterns `entering` see an op before its regions are rewritten.
    """
    rewriter = Rewriter(patterns, entering or {}, [] if notes is None else notes, merge)
    return remove_dead_code(function.with_body(rewriter.block(function.body)))


def apply_rule(
    function: Function, rule: Rule, notes: list[Note] | None = None, backwards: bool = False
) -> Function:
    """Offers each op to `rule`, and then makes all the replacements that it recorded."""
    edit, notes = Edit(function), [] if notes is None else notes
    for op in edit.uses.ops[:: -1 if backwards else 1]:
        before = len(edit.replaced)
        try:
            rule(edit, op)
        except Declined as reason:
            notes.append(Note(rule.__name__, op, str(reason)))
        if len(edit.replaced) > before:
            notes.append(Note(rule.__name__, op))
    return edit.finish() if edit.replaced else function


class Rewriter:
    """Applies patterns to each op, once the op's producers have their final form."""

    def __init__(
        self, patterns: Patterns, entering: Patterns, notes: list[Note], merge: bool
    ) -> None:
        self.producer: dict[Value, Op] = {}
        self._patterns, self._notes, self._merge = patterns, notes, merge
        self._entering = entering
        self._replacements: dict[Value, Value] = {}
        self._subexpressions = Subexpressions()
        self._local: set[Value] = set()

    def static(self, size: Size) -> Size:
        """Returns `size` as an int, if it is a constant."""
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
                if not self._replacements.keys().isdisjoint((op := pending.pop()).operands):
                    op = op.with_operands(self.current)
                if (new := self._apply(self._entering, op)) is None:
                    op = self._with_regions_rewritten(op) if op.regions else op
                    new = self._apply(self._patterns, op)
                if new is not None:
                    pending += reversed(new)
                elif self._merge and (twin := self._subexpressions.twin(op)):
                    self._replacements.update(zip(op.results, twin.results))
                else:
                    done.append(op)
                    for result in op.results:
                        self.producer[result] = op
                        self._local.add(result)
        self._local = outer
        return block.with_ops(done, map(self.current, block.yields))

    def current(self, value: Value) -> Value:
        while value in self._replacements:
            value = self._replacements[value]
        return value

    def _with_regions_rewritten(self, op: Op) -> Op:
        return op.map_regions(lambda region: self.block(region, isinstance(op, Opaque)))

    def _apply(self, patterns: Patterns, op: Op) -> list[Op] | None:
        """Returns the ops that replace `op`, by the first pattern that fires."""
        for pattern in patterns.get(type(op), ()):
            b = Builder(op.origin)
            try:
                results = pattern(self, b, op)
                if results is None:
                    continue
                new = _with_one_label(b.ops, op)
                b = Builder(replace(op.origin, label=""))
                results = b.cast_like(results, op.results)
                _check(new + b.ops)
            except Declined as reason:
                self._notes.append(Note(pattern.__name__, op, str(reason)))
                continue
            self._notes.append(Note(pattern.__name__, op))
            self._replacements.update(zip(op.results, results, strict=True))
            return new + b.ops
        return None


def _with_one_label(new: list[Op], old: Op) -> list[Op]:
    """Leaves the label of `old` on only the last of the ops that were made in its name."""
    helpers = [op for op in new if op.origin is old.origin][:-1]
    return [replace(op, origin=replace(op.origin, label="")) if op in helpers else op for op in new]


def _check(ops: Sequence[Op]) -> None:
    """Declines invalid ops. Static sizes can expose a fault in a loop that never runs."""
    try:
        for op in ops:
            if isinstance(op, Structured):
                check_structured(op)
            elif not op.regions:
                check_op(op, {})
    except VerifyError as error:
        raise Declined(f"the result would be invalid: {error.message}") from None
