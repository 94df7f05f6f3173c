"""Keys that are equal for ops that compute alike, as the layers of a model do."""

from __future__ import annotations

import itertools
import struct
from collections.abc import Hashable, Iterable
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from jaxtile.ir.grid import Grid
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.payloads import Body, Elementwise, Kernel
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value

_LARGEST_COMPARED_ARRAY = 1024  # bytes; a larger constant equals only itself


class ExactKeys:
    """A key for anything at all, which tells 0.0 from -0.0, and 1 from True."""

    def of(self, thing: Any) -> Hashable:
        kind: Any = type(thing)
        if kind is Value:
            return self.of_value(thing)
        if kind is int or kind is str or thing is None:
            return thing
        if kind is tuple or isinstance(thing, tuple | list):
            return (kind, *map(self.of, thing))
        if kind is Elementwise:
            return thing.name, thing.primitive, self.of(thing.params)
        if kind is Kernel:
            return thing.name, thing.primitive, self.of(thing.params), thing.batch
        if isinstance(thing, np.ndarray | np.generic) and thing.nbytes <= _LARGEST_COMPARED_ARRAY:
            return thing.dtype, thing.shape, thing.tobytes()
        if isinstance(thing, float | complex):
            return kind, struct.pack("dd", thing.real, thing.imag)
        try:
            hash(thing)
        except TypeError:
            return kind, id(thing)
        return kind, thing

    def of_value(self, value: Value) -> Hashable:
        raise NotImplementedError


class Fingerprint(ExactKeys):
    """`key` is equal for two runs of ops that differ only in their labels and what they read."""

    def __init__(self, ops: Iterable[Op]) -> None:
        self.inputs: list[Value] = []  # what they read from outside, in order
        self._numbers: dict[Value, int] = {}
        self._counter = itertools.count()
        self.key = tuple(map(self._op, ops)), tuple(value.type for value in self.inputs)

    def of(self, thing: Any) -> Hashable:
        if type(thing) is Body:
            thing = thing.block
        if type(thing) is Block:
            return self._defined(thing.args), tuple(map(self._op, thing.ops)), self.of(thing.yields)
        return _grid(thing) if type(thing) is Grid else super().of(thing)

    def of_value(self, value: Value) -> Hashable:
        if value not in self._numbers:
            self.inputs.append(value)
            self._numbers[value] = -len(self.inputs)
        return (self._numbers[value],)  # so as not to equal a static size

    def _defined(self, values: tuple[Value, ...]) -> Hashable:
        for value in values:
            self._numbers[value] = next(self._counter)
        return tuple(value.type for value in values)

    def _op(self, op: Op) -> Hashable:
        kind: Any = type(op)
        if isinstance(op, Structured):  # most are, and their maps need no care
            parts = [
                op.maps,
                op.iterators,
                self.of((op.operands, op.payload, op.starts, op.attributes)),
            ]
        else:
            parts = [self.of(getattr(op, name)) for name in meaningful_fields(kind)]
        return kind, *parts, op.origin.metadata, self._defined(op.results)


@cache
def meaningful_fields(kind: Any) -> tuple[str, ...]:
    given = (field.name for field in fields(kind) if field.init)
    return tuple(name for name in given if name not in ("results", "origin"))


def _grid(grid: Grid) -> Hashable:
    """What the expansion of a nest reads. A merge of batches is not compared, so it is unique."""
    if any(level.restarts for level in grid.levels):
        return grid
    live = grid.live
    visits = live and (live.table.shape, live.table.tobytes(), live.outer_steps, live.is_listed)
    return grid.loops, grid.levels, tuple(carry.windows for carry in grid.carries), visits
