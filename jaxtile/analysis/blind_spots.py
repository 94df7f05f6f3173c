"""Bounds what the memory estimate may miss, in the places where it has no model of XLA."""

from __future__ import annotations

import math
from collections.abc import Iterable

from jaxtile.analysis.memory import temporary_bytes
from jaxtile.ir.ops import Function, Op, Opaque
from jaxtile.ir.types import Value

_BARRIER = "jax.optimization_barrier"
_COPIES = 2  # of a value: as it is, and widened or in another layout


def unmodelled_bytes(function: Function) -> int:
    """0 if the estimate has a model of everything in `function`."""
    ops = list(function.walk())
    values = [*function.body.args, *(result for op in ops for result in op.results)]
    # XLA may widen every narrow float at the start. It may also drop the barrier of a checkpoint,
    # and so keep what was to be recomputed. At worst, all the values are live at once.
    outlives = any(map(_is_narrow_float, values)) or any(op.name == _BARRIER for op in ops)
    return outlives * _COPIES * _total(values) + sum(map(expansion_bytes, ops))


def _is_narrow_float(value: Value) -> bool:
    return value.dtype.kind == "float" and value.dtype.bits < 32


def expansion_bytes(op: Op) -> int:
    """An op that passes through may pair each element with every other, as `ragged_dot` does."""
    if not isinstance(op, Opaque) or op.regions or op.name == _BARRIER:
        return 0
    values = [*op.args, *op.results]
    elements = sum(math.prod(n or 1 for n in value.shape) for value in values)
    return elements * _total(values) + _COPIES * dict(op.attributes).get("jaxtile.scratch", 0)


def _total(values: Iterable[Value]) -> int:
    return sum(map(temporary_bytes, values))
