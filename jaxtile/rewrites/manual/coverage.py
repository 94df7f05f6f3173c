"""Proves that the steps of a loop nest update each element of a carried tensor exactly once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Sequence
from typing import Any

from jaxtile.analysis.indices import DEEPEST, Indices
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Bound, Index, expr, leaves
from jaxtile.ir.control import For, Forall
from jaxtile.ir.ops import Size
from jaxtile.ir.scalar import Scalar
from jaxtile.ir.tensor import Dim, ExtractSlice, InsertSlice
from jaxtile.ir.types import INDEX, Value

Loop = For | Forall

_NOT_ONCE = "the loop's tiles are not known to cover the carried tensor exactly once"
_RESETS = "the loop accumulates into the same elements at each step, which would reset them"


def covering_slice(uses: Uses, loop: Loop, position: int) -> ExtractSlice:
    """The slice by which the nest at `loop` reads each element of its carried value, once."""
    nest = [loop]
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
                _check_tiling(_Products(uses), nest, read, write)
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


def _check_tiling(
    indices: _Products, nest: Sequence[Loop], read: ExtractSlice, write: InsertSlice
) -> None:
    def place(op: ExtractSlice | InsertSlice) -> list[list[Index]]:
        return [[indices.of(n) for n in part] for part in (op.offsets, op.sizes, op.strides)]

    offsets, sizes, strides = place(read)
    if place(write) != place(read) or set(strides) - {1}:
        raise Declined(_NOT_ONCE)
    lengths = [indices.extent(read.source, axis) for axis in range(len(offsets))]
    cut = [axis for axis in zip(offsets, sizes, lengths) if axis[:2] != (0, axis[2])]
    for loop in nest:
        for variable in loop.variables if isinstance(loop, Forall) else [loop.variable]:
            moved = [axis for axis in cut if indices.follows(axis[0], variable)]
            if not moved:
                raise Declined(_RESETS)
            if not _walks(indices, loop, variable, *moved[0]):
                raise Declined(_NOT_ONCE)
            cut.remove(moved[0])
    if cut:
        raise Declined(_NOT_ONCE)


def _walks(
    indices: _Products, loop: Loop, variable: Value, offset: Index, size: Index, length: Index
) -> bool:
    """Whether the tiles at `offset` lie end to end along an axis of `length`."""
    is_clamped = len(sides := _choices(size, "max")) == 2 and 0 in sides
    limits = _choices((sides - {0}).pop() if is_clamped else size, "min")
    stops_at_end = len(limits) == 2 and length - offset in limits
    step, *others = limits - {length - offset} if stops_at_end else limits
    if others or not (stops_at_end or (isinstance(step, int) and step > 0 and length % step == 0)):
        return False
    if isinstance(loop, For):
        bounds = [indices.of(n) for n in (loop.lower, loop.upper, loop.step)]
        return offset == expr(variable) and bounds == [0, length, step]
    start = indices.product(expr(variable), step)
    count = indices.of(loop.counts[loop.variables.index(variable)])
    is_held = _choices(offset, "min") == {start, length}
    if offset != start and not is_held:
        return False
    # When the size follows from the count, there may be steps to spare, whose tiles are empty.
    may_be_empty = stops_at_end and (is_clamped or is_held)
    return count == indices.quotient(length, step) or (
        may_be_empty and step == indices.quotient(length, count)
    )


def _choices(index: Index, kind: str) -> set[Index]:
    atom = None if isinstance(index, int) else index.atom
    return set(atom.choices) if isinstance(atom, Bound) and atom.kind == kind else {index}


class _Products(Indices):
    """Also finds two products of the same values equal, and two quotients."""

    def __init__(self, uses: Uses) -> None:
        super().__init__(uses)
        self._producer = uses.producer
        self._factors: dict[object, frozenset[Index]] = {}
        self._named: defaultdict[Hashable, Value] = defaultdict(lambda: Value(INDEX))

    def of(self, size: Size, depth: int = 0) -> Index:
        op = self._producer.get(size) if isinstance(size, Value) and depth < DEEPEST else None
        if isinstance(op, Scalar) and op.name in ("arith.muli", "arith.ceildivsi"):
            combine = self.product if op.name == "arith.muli" else self.quotient
            return combine(*(self.of(arg, depth + 1) for arg in op.args))
        return super().of(size, depth)

    def product(self, x: Any, y: Any) -> Index:
        if isinstance(x, int) or isinstance(y, int):
            return x * y
        factors = frozenset((x, y))
        self._factors[self._named[factors]] = factors
        return expr(self._named[factors])

    def quotient(self, x: Index, y: Index) -> Index:
        """Rounded up."""
        return (x + y - 1) // y if isinstance(y, int) and y > 0 else expr(self._named[x, y])

    def follows(self, index: Index, variable: Value) -> bool:
        return any(
            leaf is variable or any(self.follows(x, variable) for x in self._factors.get(leaf, ()))
            for leaf in leaves(index)
        )
