"""Finds the ops that compute what an earlier op, in scope, already has."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import fields
from functools import cache
from typing import Any

import numpy as np

from jaxtile.ir.ops import Block, Op, Opaque
from jaxtile.ir.payloads import Body, Copy, Elementwise, Kernel, Payload
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Empty
from jaxtile.ir.types import Value, byte_size, is_static

Key = object  # hashable

LARGEST_SHARED_DESTINATION = 1024  # bytes
LARGEST_COMPARED_ARRAY = 1024  # bytes; a larger constant equals only itself


class Subexpressions:
    def __init__(self) -> None:
        self._scopes: list[dict[Key, Op]] = []
        self._equal: dict[Value, Key] = {}  # values that are equal, but are kept apart
        self._formulas: dict[Key, object] = {}

    @contextmanager
    def scope(self, isolated: bool) -> Iterator[None]:
        """For the ops of one block. An isolated block may use nothing from outside."""
        outer = self._scopes
        self._scopes = [{}] if isolated else [{}, *outer]
        yield
        self._scopes = outer

    def twin(self, op: Op) -> Op | None:
        """An earlier op whose results can stand for those of `op`. If none, notes `op`."""
        key = self._key(op)
        if key is None:
            return None
        for scope in self._scopes[1:]:
            if (twin := scope.get(key)) is not None:
                break
        else:
            twin = self._scopes[0].setdefault(key, op)
        if twin is op:
            return None
        if _is_large_destination(op):  # shared, it would stay live from its first user to its last
            self._equal[op.result] = twin.result
            return None
        return twin

    def _key(self, op: Op) -> Key | None:
        # An opaque op may be a barrier, or may call back into Python without declaring an effect.
        if not op.results or isinstance(op, Opaque):
            return None
        if isinstance(op, Structured):
            payload = self._payload(op.payload)
            held = [self._equal.get(v, v) for v in op.inputs + op.outputs]
            rest = self._exact((op.starts, op.attributes)) if op.starts or op.attributes else None
            if payload is None:
                return None
            return *held, payload, op.maps, op.iterators, rest, op.origin.metadata
        if op.regions:
            return None
        kind: Any = type(op)
        parts = [self._exact(getattr(op, name)) for name in _meaningful_fields(kind)]
        return (kind, op.result.type, *parts)

    def _payload(self, payload: Payload) -> Key | None:
        match payload:
            case Elementwise():
                return payload.name, payload.primitive, self._exact(payload.params)
            case Kernel():
                return payload.name, payload.primitive, self._exact(payload.params), payload.batch
            case Body(block):
                return self._formula(block)
        return self._exact(payload)

    def _formula(self, block: Block) -> Key | None:
        """The same for two bodies that yield the same expressions of their arguments."""
        for position, arg in enumerate(block.args):
            self._equal[arg] = ("argument", position)
        for op in block.ops:
            if (key := self._key(op)) is None:
                return None
            self._equal[op.result] = self._formulas.setdefault(key, object())
        return self._exact(block.yields)

    def _exact(self, thing: Any) -> Key:
        """A key for anything at all, which tells 0.0 from -0.0, and 1 from True."""
        kind = type(thing)
        if kind is Value:
            return self._equal.get(thing, thing)
        if kind is int or kind is str or thing is None:
            return thing
        if isinstance(thing, tuple | list):
            return (kind, *map(self._exact, thing))
        if isinstance(thing, np.ndarray | np.generic) and thing.nbytes <= LARGEST_COMPARED_ARRAY:
            return thing.dtype, thing.shape, thing.tobytes()
        if isinstance(thing, float | complex):
            return kind, struct.pack("dd", thing.real, thing.imag)
        try:
            hash(thing)
        except TypeError:
            return kind, id(thing)
        return kind, thing


@cache
def _meaningful_fields(kind: Any) -> tuple[str, ...]:
    given = (field.name for field in fields(kind) if field.init)
    return tuple(name for name in given if name not in ("results", "origin"))


def _is_large_destination(op: Op) -> bool:
    """Whether `op` is an empty tensor, a fill or a broadcast, of some size."""
    copies = isinstance(op, Structured) and isinstance(op.payload, Copy)
    if not isinstance(op, Empty) and not (
        copies and len(op.operands[0].shape) < len(op.result.shape)
    ):
        return False
    return not is_static(op.result.type) or byte_size(op.result.type) > LARGEST_SHARED_DESTINATION
