"""Bounds what the memory estimate may miss, in the places where it has no model of XLA."""

from __future__ import annotations

from collections.abc import Iterable

from jaxtile.ir.function import Function
from jaxtile.ir.ops import OPTIMIZATION_BARRIER, SCRATCH, Op, Opaque
from jaxtile.ir.payloads import RaggedContract
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value, element_bytes, element_count
from jaxtile.memory.xla_buffers import rearranged_inputs

_WIDENED = 4  # bytes
_COPIES = 2  # of a value: as it is, and widened or in another layout


def unmodelled_bytes(function: Function) -> int:
    """0 if the estimate has a model of everything in `function`."""
    ops = list(function.body.walk_with_callees())
    values = [*function.body.args, *(result for op in ops for result in op.results)]
    # XLA may widen every narrow float at the start. It may also drop the barrier of a checkpoint,
    # and so keep what was to be recomputed. At worst, all the values are live at once.
    outlives = any(map(_is_narrow_float, values)) or any(
        op.name == OPTIMIZATION_BARRIER for op in ops
    )
    return outlives * _COPIES * _total(values) + sum(map(expansion_bytes, ops))


def _is_narrow_float(value: Value) -> bool:
    return value.dtype.kind == "float" and value.dtype.bits < 32


def expansion_bytes(op: Op) -> int:
    """An op that passes through may pair each element with every other."""
    if isinstance(op, Structured) and isinstance(op.payload, RaggedContract):
        return _total(op.inputs[n] for n in rearranged_inputs(op))  # where it is left to XLA
    if not isinstance(op, Opaque) or op.regions or op.name == OPTIMIZATION_BARRIER:
        return 0
    values = [*op.args, *op.results]
    elements = sum(element_count(value.type) for value in values)
    return elements * _total(values) + _COPIES * dict(op.attributes).get(SCRATCH, 0)


def _total(values: Iterable[Value]) -> int:
    """With each element as wide as XLA might make it."""
    return sum(
        element_count(value.type) * max(element_bytes(value.dtype), _WIDENED) for value in values
    )
