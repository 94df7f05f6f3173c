"""Makes keys that are equal for ops that compute alike, as the layers of a model do."""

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
from jaxtile.ir.payloads import AlongAxes, Body, Elementwise
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value

_LARGEST_COMPARED_ARRAY = 1024  # bytes; a larger constant equals only itself


class ExactKeys:
    """Makes a hashable key of any object. The key tells 0.0 from -0.0, and 1 from True."""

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
        if kind is AlongAxes:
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
    """`key` is equal for two runs of ops that differ only in their labels and what they read.

    The ops of their regions, and any `helpers`, are keyed in the order in which they are needed.
    So their own order does not count, and they must have no effects.
    """

    def __init__(self, ops: Iterable[Op], helpers: Iterable[Op] = ()) -> None:
        self.inputs: list[Value] = []  # what they read from outside, in order
        self._numbers: dict[Value, int] = {}
        self._counter = itertools.count()
        self._makers: dict[Value, tuple[Op, int | None]]  # each with the number of its block
        self._makers = {result: (op, None) for op in helpers for result in op.results}
        self._queue = list(ops)  # which grows while it is read
        self._number(result for op in self._queue for result in op.results)
        self.key = tuple(map(self._op, self._queue)), _types(self.inputs)

    def of(self, thing: Any) -> Hashable:
        kind = type(thing)
        if kind is Block or kind is Body:
            return self._block(thing if kind is Block else thing.block)
        return _grid(thing) if kind is Grid else ExactKeys.of(self, thing)

    def of_value(self, value: Value) -> Hashable:
        maker, block = self._makers.get(value, (None, None))
        if value not in self._numbers and maker:
            self._number(maker.results)
            self._queue.append(maker)
        elif value not in self._numbers:
            self.inputs.append(value)
            self._numbers[value] = -len(self.inputs)
        return self._numbers[value], block

    def _number(self, values: Iterable[Value]) -> None:
        self._numbers.update(zip(values, self._counter))

    def _block(self, block: Block) -> Hashable:
        self._number(block.args)
        number = next(self._counter)
        self._makers.update((result, (op, number)) for op in block.ops for result in op.results)
        writes = tuple(self._op(op) for op in block.ops if not op.results)
        return _types(block.args), writes, self.of(block.yields)

    def _op(self, op: Op) -> Hashable:
        kind: Any = type(op)
        if isinstance(op, Structured):  # most are, and their maps need no care
            operands = tuple(map(self.of_value, op.inputs + op.outputs))
            rest = self.of((op.starts, op.attributes)) if op.starts or op.attributes else None
            parts = [op.maps, op.iterators, operands, self.of(op.payload), rest]
        else:
            parts = [self.of(getattr(op, name)) for name in meaningful_fields(kind)]
        return kind, *parts, op.origin.metadata, _types(op.results)


def _types(values: Iterable[Value]) -> Hashable:
    return tuple(value.type for value in values)


@cache
def meaningful_fields(kind: Any) -> tuple[str, ...]:
    given = (field.name for field in fields(kind) if field.init)
    return tuple(name for name in given if name not in ("results", "origin"))


def _grid(grid: Grid) -> Hashable:
    """Returns what the expansion of a nest reads of its grid."""
    live = grid.live
    visits = live and (live.table.shape, live.table.tobytes(), live.outer_steps, live.is_listed)
    return grid.loops, grid.carries, visits
