"""Groups virtual values with the roots that consume them, and names the axes that they share."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from fractions import Fraction
from functools import cached_property
from typing import Any

from jaxtile.analysis.blocks import is_stage
from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import Loop, leaves
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import CollapseShape, ExpandShape, ExtractSlice, InsertSlice, Pad, kept_axes
from jaxtile.ir.types import Value, byte_size
from jaxtile.tiling import geometry

Axis = int  # numbered within a family
LoopOf = tuple[Op, int]
Ratio = int | Fraction


@dataclass(frozen=True, eq=False)
class Family:
    """Virtual ops that feed one another, and their roots: the stored ops that read them."""

    ops: list[Op]  # the virtual ops and the roots, in program order
    roots: list[Op]
    axes: dict[Op, list[Axis]]  # for each op, the axis of each of its loops
    weights: dict[Axis, int]  # the bytes of virtual values that cutting each axis would shrink
    # A reshape puts rows and their elements on one axis, whose tiles are measured in the latter.
    units: dict[Op, list[int]]  # for each loop, how much of its axis one index stands for

    def unit(self, op: Op, axis: Axis) -> int:
        return self.units[op][self.axes[op].index(axis)]

    @cached_property
    def rows(self) -> dict[Axis, set[int]]:
        """The lengths of the rows that reshapes divide each axis into."""
        found: defaultdict[Axis, set[int]] = defaultdict(set)
        for op in self.ops:
            for n, (axis, unit) in enumerate(zip(self.axes[op], self.units[op])):
                found[axis].add(unit)
                if isinstance(op, CollapseShape):
                    found[axis].add(unit * geometry.row_length(op.source, op.groups[n]))
        return dict(found)

    @cached_property
    def signature(self) -> Hashable:
        """A key that is equal for like families, such as those of a model's layers."""
        made = {result: n for n, op in enumerate(self.ops) for result in op.results}
        return tuple(
            (
                (op.origin.kind, op.maps) if isinstance(op, Structured) else op.name,
                op in self.roots,
                tuple((value.type, made.get(value)) for value in op.operands + op.results),
            )
            for op in self.ops
        )


def find_families(uses: Uses, virtual: set[Op]) -> list[Family]:
    families = (_family(uses, ops, virtual) for ops in joined_ops(uses, virtual))
    return [family for family in families if family.roots]


def joined_ops(uses: Uses, virtual: set[Op]) -> list[list[Op]]:
    """Returns the ops of each family. A mask or a fill joins none, as all layers may share it."""
    leader: dict[Op, Op] = {}
    data_free = uses.data_free

    def find(op: Op) -> Op:
        while leader.setdefault(op, op) is not op:
            leader[op] = op = leader[leader[op]]
        return op

    for op in uses.ops:
        if not geometry.is_tileable(op) or not op.results or (op in virtual and op in data_free):
            continue
        if op in uses.definitions or op in uses.guesses:
            continue
        sources = [p for p in map(uses.producer.get, _data_operands(op)) if p in virtual]
        if op in virtual or any(_is_input(source, op) for source in sources):
            find(op)
        for source in sources:
            if source not in data_free:
                leader[find(source)] = find(op)
    members: defaultdict[Op, list[Op]] = defaultdict(list)
    for op in sorted(leader, key=uses.position.__getitem__):
        members[find(op)].append(op)
    return list(members.values())


def _data_operands(op: Op) -> tuple[Value, ...]:
    return op.inputs + op.outputs if isinstance(op, Structured) else op.operands


def _is_input(source: Op, op: Op) -> bool:
    return not isinstance(op, Structured) or not set(source.results).isdisjoint(op.inputs)


def links(op: Op) -> Iterator[tuple[Value, int, int]]:
    """Yields each (value, axis, loop) such that cutting the loop cuts that axis of the value."""
    if isinstance(op, Structured):
        fixed = geometry.uncuttable_loops(op)
        for value, indexing in zip(op.inputs + op.outputs + op.results, op.maps + op.output_maps):
            for axis, (index, position) in enumerate(zip(indexing.results, indexing.plain)):
                if position is None:
                    found = [leaf.position for leaf in leaves(index) if isinstance(leaf, Loop)]
                    position = max(found, key=lambda n: _length(op.extents[n]), default=None)
                if position is not None and position not in fixed:
                    yield value, axis, position
        return
    rank = len(op.result.shape)
    yield from ((op.result, axis, axis) for axis in range(rank))
    match op:
        case ExtractSlice():
            kept = kept_axes(op.sizes, op.result.shape)
            yield from ((op.source, axis, n) for n, axis in enumerate(kept))
        case Pad() | InsertSlice():
            sources = [op.source, op.dest] if isinstance(op, InsertSlice) else [op.source]
            yield from ((value, axis, axis) for value in sources for axis in range(rank))
        case ExpandShape():
            yield from ((op.source, n, _cut_in(op, op.result, g)) for n, g in enumerate(op.groups))
        case CollapseShape():
            yield from ((op.source, _cut_in(op, op.source, g), n) for n, g in enumerate(op.groups))


def _length(extent: Any) -> int:
    return extent if isinstance(extent, int) else 1


def _cut_in(reshape: Op, value: Value, group: tuple[int, ...]) -> int:
    """Returns the longest axis of `group`, but never one that a cumulative op needs whole."""
    if is_stage(reshape):
        return group[0]
    return max(group, key=lambda axis: _length(value.shape[axis]))


def _stride(op: Op, axis: int, position: int) -> Ratio:
    """Returns how far one index of the loop `position` goes along the operand's `axis`."""
    if isinstance(op, ExpandShape):
        return math.prod(op.result.shape[n] or 1 for n in op.groups[axis] if n > position)
    if isinstance(op, CollapseShape):
        inner = (op.source.shape[n] or 1 for n in op.groups[position] if n > axis)
        return Fraction(1, math.prod(inner))
    return 1


class _Axes:
    """Joins loops into axes by union-find, but never two loops of the same op.

    So a matrix that meets its own transpose keeps two axes.
    """

    def __init__(self) -> None:
        self._leader: dict[LoopOf, tuple[LoopOf, Ratio]] = {}
        self._ops: dict[LoopOf, set[Op]] = {}

    def find(self, key: LoopOf) -> tuple[LoopOf, Ratio]:
        """Returns the leader of `key`, and the leader's indices for each index of `key`."""
        unit: Ratio = 1
        while key in self._leader:
            key, ratio = self._leader[key]
            unit *= ratio
        return key, unit

    def join(self, first: LoopOf, second: LoopOf, stride: Ratio) -> None:
        """Joins two loops, where one index of `second` stands for `stride` of `first`."""
        (a, a_unit), (b, b_unit) = self.find(first), self.find(second)
        pairs = [(a, a_unit * stride), (b, b_unit)]
        (a, a_unit), (b, b_unit) = sorted(pairs, key=lambda p: len(self._ops.get(p[0], [p])))
        small, large = (self._ops.setdefault(key, {key[0]}) for key in (a, b))
        if small.isdisjoint(large):
            large |= small
            self._leader[a] = b, 1 if a_unit == b_unit else Fraction(b_unit, a_unit)


def _family(uses: Uses, ops: list[Op], virtual: set[Op]) -> Family:
    classes = _Axes()
    made: dict[tuple[Value, int], LoopOf] = {}
    large: list[tuple[Value, Op, int]] = []
    for op in ops:
        for value, axis, position in links(op):
            if value in op.results and op in virtual:
                made[value, axis] = op, position
            elif (value, axis) in made:
                classes.join(made[value, axis], (op, position), _stride(op, axis, position))
            if uses.producer.get(value) in virtual:
                large.append((value, op, position))
    found = {
        op: [classes.find((op, n)) for n in range(len(geometry.domain_extents(op)))]
        for op in sorted(ops, key=lambda op: -byte_size(op.results[0].type))
    }
    parts: dict[LoopOf, int] = {}  # of each leader's index, that make every unit a whole number
    for leader, unit in (entry for own in found.values() for entry in own):
        parts[leader] = math.lcm(parts.get(leader, 1), unit.denominator)
    numbers = {leader: n for n, leader in enumerate(parts)}
    axes = {op: [numbers[leader] for leader, _ in own] for op, own in found.items()}
    units = {op: [int(unit * parts[leader]) for leader, unit in own] for op, own in found.items()}
    weights: defaultdict[Axis, int] = defaultdict(int)
    for value, axis in dict.fromkeys((value, axes[op][position]) for value, op, position in large):
        weights[axis] += byte_size(value.type)
    return Family(ops, [op for op in ops if op not in virtual], axes, dict(weights), units)
