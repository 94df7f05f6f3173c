"""Proves that the steps of a loop nest update each element of a carried tensor exactly once."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Extent, Index, bound, evaluate, expr, extent
from jaxtile.ir.control import For, Forall
from jaxtile.ir.destinations import result_sizes, tied_outputs
from jaxtile.ir.ops import Size
from jaxtile.ir.scalar import Affine, Constant, Scalar
from jaxtile.ir.tensor import Dim, ExtractSlice, InsertSlice
from jaxtile.ir.types import Value

Loop = For | Forall

_NOT_ONCE = "the loop's tiles are not known to cover the carried tensor exactly once"
_RESETS = "the loop accumulates into the same elements at each step, which would reset them"
_DEEPEST = 24  # how far back index arithmetic is followed


def covering_slice(uses: Uses, loop: Loop, position: int) -> ExtractSlice:
    """The slice by which the nest at `loop` reads each element of its carried value, once."""
    init, nest = (tied_outputs(loop) or ())[position], [loop]
    while True:
        carried = (loop.carried if isinstance(loop, For) else loop.shared)[position]
        users = [op for op in uses.users[carried] if not isinstance(op, Dim)]
        if carried in uses.yielded or any(uses.block[op] is not loop.body for op in users):
            raise Declined(_NOT_ONCE)
        passed = loop.body.yields[position : position + 1]
        match users:
            case [For() as inner] if inner.inits.count(carried) == 1:
                position, loop = inner.inits.index(carried), inner
                _check_passed_on(uses, inner.results[position : position + 1], passed)
                nest.append(inner)
            case [ExtractSlice() as read, InsertSlice() as write] if write.source is not carried:
                _check_passed_on(uses, write.results, passed)
                _Indices(uses, init, carried).check_tiling(nest, read, write)
                return read
            case _:
                is_sliced = any(isinstance(op, ExtractSlice) for op in users)
                raise Declined(_NOT_ONCE if is_sliced else _RESETS)


def _check_passed_on(uses: Uses, updated: Sequence[Value], passed: Sequence[Value]) -> None:
    """The partly updated tensor may only go to the next step: the rest of it will differ."""
    for value in updated:
        block = uses.block[uses.producer[value]]
        if uses.users[value] or block.yields.count(value) > 1:
            raise Declined(_NOT_ONCE)
    if updated != passed:
        raise Declined(_NOT_ONCE)


class _Indices:
    """Index values as expressions, so that equal ones compare equal."""

    def __init__(self, uses: Uses, init: Value, carried: Value) -> None:
        self.uses, self.init, self.carried = uses, init, carried
        self._known: dict[Value, Index] = {}

    def check_tiling(self, nest: Sequence[Loop], read: ExtractSlice, write: InsertSlice) -> None:
        offsets, sizes, strides = self._place(read)
        if self._place(write) != (offsets, sizes, strides) or set(strides) - {1}:
            raise Declined(_NOT_ONCE)
        lengths = [self._leaf(extent(self.init, axis)) for axis in range(len(offsets))]
        axes = [axis for axis in zip(offsets, sizes, lengths) if axis[:2] != (0, axis[2])]
        for loop in nest:
            for variable in loop.variables if isinstance(loop, Forall) else [loop.variable]:
                moved = [a for a in axes if not isinstance(a[0], int) and variable in a[0].terms]
                if not moved:
                    raise Declined(_RESETS)
                if not self._walks(loop, variable, *moved[0]):
                    raise Declined(_NOT_ONCE)
                axes.remove(moved[0])
        if axes:
            raise Declined(_NOT_ONCE)

    def _walks(self, loop: Loop, variable: Value, offset: Any, size: Index, length: Index) -> bool:
        """Whether the tiles at `offset` lie end to end along an axis of `length`."""
        if isinstance(loop, For):
            step = self._of(loop.step)
            bounds = self._of(loop.lower), self._of(loop.upper)
            walks = offset == expr(variable) and bounds == (0, length)
        else:
            step, count = offset.terms[variable], loop.counts[loop.variables.index(variable)]
            walks = offset == expr(variable) * step and step > 0
            walks = walks and self._of(count) == (length + step - 1) // step
        rest = length - offset
        if size in (bound("min", step, rest), bound("min", rest, step)):
            return walks
        return walks and size == step and isinstance(step, int) and length % step == 0

    def _place(self, op: ExtractSlice | InsertSlice) -> tuple[list[Index], ...]:
        return tuple([self._of(n) for n in part] for part in (op.offsets, op.sizes, op.strides))

    def _of(self, size: Size, depth: int = 0) -> Index:
        if isinstance(size, int):
            return size
        if size not in self._known:
            self._known[size] = self._expand(size, depth + 1) if depth < _DEEPEST else expr(size)
        return self._known[size]

    def _expand(self, value: Value, depth: int) -> Index:
        match op := self.uses.producer.get(value):
            case Constant(int() as number):
                return number
            case Affine():
                args = [self._of(arg, depth) for arg in op.args]
                found = [evaluate(r, lambda leaf: args[leaf.position]) for r in op.map.results]
                return found[0] if op.kind == "apply" else bound(op.kind, *found)
            case Scalar("arith.muli"):
                left, right = (self._of(arg, depth) for arg in op.args)
                if isinstance(left, int) or isinstance(right, int):
                    return left * right  # type: ignore[operator]
            case Dim() if isinstance(axis := self._of(op.axis, depth), int):
                source = self.init if op.source is self.carried else op.source
                return self._leaf(extent(source, axis), depth)
        return expr(value)

    def _leaf(self, index: Index, depth: int = 0) -> Index:
        """`index`, with each extent traced back to where it was decided."""

        def traced(leaf: Extent | Value) -> Index:
            if isinstance(leaf, Value):
                return self._of(leaf, depth)
            producer = self.uses.producer.get(leaf.value)
            if producer is None or depth >= _DEEPEST:
                return expr(leaf)
            try:
                return self._leaf(result_sizes(producer, leaf.value)[leaf.axis], depth + 1)
            except Declined:
                return expr(leaf)

        return evaluate(index, traced)
