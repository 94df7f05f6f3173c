"""Groups virtual values with the roots that consume them, and names the axes that they share."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jaxtile.analysis.uses import Uses
from jaxtile.ir.affine import Loop, leaves
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import CollapseShape, ExpandShape, ExtractSlice, InsertSlice, Pad, kept_axes
from jaxtile.ir.types import Value, byte_size
from jaxtile.tiling import geometry

Axis = int  # numbered within a family


@dataclass(frozen=True, eq=False)
class Family:
    """Virtual ops that feed one another, and their roots: the stored ops that read them."""

    ops: list[Op]  # the virtual ops and the roots, in program order
    roots: list[Op]
    axes: dict[Op, list[Axis]]  # for each op, the axis of each of its loops
    weights: dict[Axis, int]  # the bytes of virtual values that cutting each axis would shrink

    @cached_property
    def signature(self) -> Hashable:
        """Equal for families that are alike, as those of a model's layers are."""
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
    """A mask or a fill does not join its users into one family, since all layers may share it."""
    leader: dict[Op, Op] = {}
    data_free = uses.data_free

    def find(op: Op) -> Op:
        while leader.setdefault(op, op) is not op:
            leader[op] = op = leader[leader[op]]
        return op

    for op in uses.ops:
        if not geometry.is_tileable(op) or not op.results or (op in virtual and op in data_free):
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
    families = (_family(uses, ops, virtual) for ops in members.values())
    return [family for family in families if family.roots]


def _data_operands(op: Op) -> tuple[Value, ...]:
    return op.inputs + op.outputs if isinstance(op, Structured) else op.operands


def _is_input(source: Op, op: Op) -> bool:
    return not isinstance(op, Structured) or not set(source.results).isdisjoint(op.inputs)


def links(op: Op) -> Iterator[tuple[Value, int, int]]:
    """Each (value, axis, loop) such that cutting the loop of `op` cuts that axis of the value."""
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
            yield from ((op.source, n, _longest(op.result, g)) for n, g in enumerate(op.groups))
        case CollapseShape():
            yield from ((op.source, _longest(op.source, g), n) for n, g in enumerate(op.groups))


def _length(extent: Any) -> int:
    return extent if isinstance(extent, int) else 1


def _longest(value: Value, group: tuple[int, ...]) -> int:
    return max(group, key=lambda axis: _length(value.shape[axis]))


class _Axes:
    """Union-find over loops, which never makes one axis of two loops of the same op.

    So a matrix that meets its own transpose keeps two axes.
    """

    def __init__(self) -> None:
        self._leader: dict[tuple[Op, int], tuple[Op, int]] = {}
        self._ops: dict[tuple[Op, int], set[Op]] = {}

    def find(self, key: tuple[Op, int]) -> tuple[Op, int]:
        while key in self._leader:
            key = self._leader[key]
        return key

    def join(self, first: tuple[Op, int], second: tuple[Op, int]) -> None:
        keys = sorted(map(self.find, (first, second)), key=lambda k: len(self._ops.get(k, [k])))
        small, large = (self._ops.setdefault(key, {key[0]}) for key in keys)
        if small.isdisjoint(large):
            large |= small
            self._leader[keys[0]] = keys[1]


def _family(uses: Uses, ops: list[Op], virtual: set[Op]) -> Family:
    classes = _Axes()
    made: dict[tuple[Value, int], tuple[Op, int]] = {}
    large: list[tuple[Value, Op, int]] = []
    for op in ops:
        for value, axis, position in links(op):
            if value in op.results and op in virtual:
                made[value, axis] = op, position
            elif (value, axis) in made:
                classes.join(made[value, axis], (op, position))
            if uses.producer.get(value) in virtual:
                large.append((value, op, position))
    numbers: dict[tuple[Op, int], Axis] = {}
    axes = {
        op: [
            numbers.setdefault(classes.find((op, n)), len(numbers))
            for n in range(len(geometry.domain_extents(op)))
        ]
        for op in sorted(ops, key=lambda op: -byte_size(op.results[0].type))
    }
    weights: defaultdict[Axis, int] = defaultdict(int)
    for value, axis in dict.fromkeys((value, axes[op][position]) for value, op, position in large):
        weights[axis] += byte_size(value.type)
    return Family(ops, [op for op in ops if op not in virtual], axes, dict(weights))
