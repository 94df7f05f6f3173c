"""Chooses the integers for `index`: 32 bits, or 64 for a function that counts beyond those."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from contextvars import ContextVar
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxtile.frontend.jaxprs.settings import WIDE_TYPES
from jaxtile.ir.affine import Bound, Division, Index, Loop
from jaxtile.ir.control import For, Forall
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Size
from jaxtile.ir.payloads import Elementwise
from jaxtile.ir.scalar import Affine, Constant, Scalar
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Extract, ExtractSlice, InsertSlice
from jaxtile.ir.types import INDEX, LONGEST_INT32_AXIS, Value

_ARE_WIDE = ContextVar("indices_are_wide", default=False)


def index_dtype() -> type[np.signedinteger]:
    return np.int64 if _ARE_WIDE.get() else np.int32


def as_index(index: Any) -> Any:
    return index_dtype()(index) if isinstance(index, int) else jnp.asarray(index, index_dtype())


@contextmanager
def indices_for(function: Function) -> Iterator[None]:
    """Sets the width of indices, and enables 64-bit types if they or any value need them."""
    are_wide = _Reach(function).furthest > LONGEST_INT32_AXIS
    values = (value for op in function.body.walk_with_callees() for value in op.results)
    needs_x64 = are_wide or any(value.dtype.name in WIDE_TYPES for value in values)
    token = _ARE_WIDE.set(are_wide)
    try:
        with jax.enable_x64(needs_x64 or jax.enable_x64.value):
            yield
    finally:
        _ARE_WIDE.reset(token)


class _Reach:
    """Bounds the magnitude of every index, and of each step in working one out."""

    def __init__(self, function: Function) -> None:
        self.bounds: dict[Value, int] = {}
        self.furthest = longest = max(map(_longest_axis, function.body.args), default=0)
        for op in dict.fromkeys(function.body.walk_with_callees()):
            longest = max([longest, *map(_longest_axis, op.results)])
            match op:
                case Constant(int(number)):
                    self.bounds[op.result] = abs(number)
                case Structured(payload=Elementwise("clamp")) if not op.result.shape:
                    self.bounds[op.result] = max(self.of(op.inputs[0]), self.of(op.inputs[2]))
                case Structured(payload=Elementwise("convert")) | Extract():
                    if op.operands[0] in self.bounds:
                        self.bounds[op.result] = self.bounds[op.operands[0]]
                case For():
                    self.bounds[op.variable] = max(self.of(op.lower), self.of(op.upper))
                case Forall():
                    self.bounds |= zip(op.variables, map(self.of, op.counts))
                case Affine():
                    self.bounds[op.result] = max(self.within(r, op.args) for r in op.map.results)
                case Scalar() if op.result.type == INDEX:
                    self.bounds[op.result] = max(map(self.of, op.args))
                case Structured() if op.starts:
                    self.furthest = max(self.furthest, longest + max(map(self.of, op.starts)))
                case ExtractSlice() | InsertSlice() if op.offsets:
                    self.furthest = max(self.furthest, *map(self.of, op.offsets))
        indices = (bound for value, bound in self.bounds.items() if value.type == INDEX)
        self.furthest = max([self.furthest, longest, *indices])

    def of(self, size: Size) -> int:
        """Returns a bound on `size`. Unclamped data counts only if it has 64 bits."""
        if isinstance(size, int):
            return abs(size)
        is_long = size.type != INDEX and size.dtype.bits == 64 and size.dtype.kind == "int"
        return self.bounds.get(size, 2**63 if is_long else 0)

    def within(self, index: Index, args: tuple[Value, ...]) -> int:
        if isinstance(index, int):
            return abs(index)
        total = abs(index.constant)
        for atom, factor in index.terms.items():
            if isinstance(atom, Division):
                whole = self.within(atom.dividend, args)
                part = atom.divisor if atom.kind == "mod" else whole // atom.divisor + 1
            elif isinstance(atom, Bound):
                part = max(self.within(choice, args) for choice in atom.choices)
            else:
                part = self.of(args[atom.position]) if isinstance(atom, Loop) else 0
            total += abs(factor) * part
        self.furthest = max(self.furthest, total)
        return total


def _longest_axis(value: Value) -> int:
    return max((n for n in value.shape if n is not None), default=0)
