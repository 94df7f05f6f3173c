"""Proves that the steps of a loop nest update each element of a carried tensor exactly once."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import partial
from typing import Any, NamedTuple

from jaxtile.analysis.indices import DEEPEST, Indices
from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Bound, Extent, Index, Leaf, bound, expr, leaves
from jaxtile.ir.control import For, Forall
from jaxtile.ir.destinations import tied_outputs
from jaxtile.ir.ops import Size
from jaxtile.ir.scalar import Scalar
from jaxtile.ir.tensor import Dim, ExtractSlice, InsertSlice
from jaxtile.ir.types import INDEX, Value
from jaxtile.tiling.windows import Span, Window, whole

Loop = For | Forall

_NOT_ONCE = "the loop's tiles are not known to cover the carried tensor exactly once"
_RESETS = "the loop accumulates into the same elements at each step, which would reset them"


class Cover(NamedTuple):
    read: ExtractSlice  # by which a nest reads each element of its carried value, once
    # If along one `?` axis it stops at another tensor's extent: the elements beyond, if any.
    rest: Window | None


def find_cover(uses: Uses, loop: Loop, position: int) -> Cover:
    nest, start = [loop], (tied_outputs(loop) or ())[position]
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
                ends = _check_tiling(_Products(uses), nest, read, write)
                return Cover(read, _beyond(start, ends))
            case _:
                is_sliced = any(isinstance(op, ExtractSlice) for op in users)
                raise Declined(_NOT_ONCE if is_sliced else _RESETS)


def _check_passed_on(uses: Uses, updated: Sequence[Value], passed: Sequence[Value]) -> None:
    """Checks that a partly updated tensor goes only to the next step, as its rest will differ."""
    for value in updated:
        block = uses.block[uses.producer[value]]
        if uses.users[value] or block.yields.count(value) > 1:
            raise Declined(_NOT_ONCE)
    if updated != passed:
        raise Declined(_NOT_ONCE)


def _check_tiling(
    indices: _Products, nest: Sequence[Loop], read: ExtractSlice, write: InsertSlice
) -> dict[int, Index]:
    """Returns where the tiles end, along any axis whose own extent that may not be."""

    def place(op: ExtractSlice | InsertSlice) -> list[list[Index]]:
        return [[indices.of(n) for n in part] for part in (op.offsets, op.sizes, op.strides)]

    offsets, sizes, strides = place(read)
    if place(write) != place(read) or set(strides) - {1}:
        raise Declined(_NOT_ONCE)
    lengths = [indices.extent(read.source, axis) for axis in range(len(offsets))]
    cut = [
        axis for axis, length in enumerate(lengths) if (offsets[axis], sizes[axis]) != (0, length)
    ]
    ends: dict[int, Index] = {}
    for loop in nest:
        for variable in loop.variables if isinstance(loop, Forall) else [loop.variable]:
            axis = next((axis for axis in cut if variable in indices.leaves(offsets[axis])), None)
            if axis is None:
                raise Declined(_RESETS)
            walks = partial(_walks, indices, loop, variable, offsets[axis], sizes[axis])
            if not walks(lengths[axis]):
                is_open = loop is nest[0] and read.source.shape[axis] is None
                others = _extents_in_bounds(indices, loop) if is_open else []
                if ends or (end := next(filter(walks, others), None)) is None:
                    raise Declined(_NOT_ONCE)
                ends[axis] = end
            cut.remove(axis)
    if cut:
        raise Declined(_NOT_ONCE)
    return ends


def _beyond(value: Value, ends: Mapping[int, Index]) -> Window | None:
    window = list(whole(value))
    for axis, end in ends.items():
        start = bound("min", end, window[axis].size)
        window[axis] = Span(start, window[axis].size - start)
    return tuple(window) if ends else None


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
    """Index values, among which two products of the same values are equal, as are two quotients."""

    def __init__(self, uses: Uses) -> None:
        super().__init__(uses)
        self._parts: dict[Leaf, Collection[Index]] = {}
        self._named: defaultdict[object, Value] = defaultdict(lambda: Value(INDEX))

    def of(self, size: Size, depth: int = 0) -> Index:
        op = self._uses.producer.get(size) if isinstance(size, Value) and depth < DEEPEST else None
        if isinstance(op, Scalar) and op.name in ("arith.muli", "arith.ceildivsi"):
            combine = self.product if op.name == "arith.muli" else self.quotient
            return combine(*(self.of(arg, depth + 1) for arg in op.args))
        return super().of(size, depth)

    def product(self, x: Any, y: Any) -> Index:
        is_affine = isinstance(x, int) or isinstance(y, int)
        return x * y if is_affine else self._name(frozenset((x, y)))

    def quotient(self, x: Index, y: Index) -> Index:
        """Returns x / y, rounded up."""
        return (x + y - 1) // y if isinstance(y, int) and y > 0 else self._name((x, y))

    def leaves(self, index: Index) -> Iterator[Leaf]:
        """Yields the leaves of `index`, and those of its products and quotients."""
        for leaf in leaves(index):
            yield leaf
            for part in self._parts.get(leaf, ()):
                yield from self.leaves(part)

    def _name(self, parts: Collection[Index]) -> Index:
        self._parts[self._named[parts]] = parts
        return expr(self._named[parts])


def _extents_in_bounds(indices: _Products, loop: Loop) -> list[Index]:
    bounds = (indices.of(value) for value in loop.operands if value.type == INDEX)
    return [expr(leaf) for n in bounds for leaf in indices.leaves(n) if isinstance(leaf, Extent)]
