"""Works out the elements of an array of indices, where they depend on no data."""

from __future__ import annotations

from typing import Any

import numpy as np

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Iota
from jaxtile.ir.scalar import Constant
from jaxtile.ir.structured import Structured, elementwise_name
from jaxtile.ir.tensor import CollapseShape, ExpandShape, ExtractSlice, InsertSlice
from jaxtile.ir.types import Value, element_count, is_static

Found = dict[Value, np.ndarray]

_LARGEST = 2**22  # elements
_DEEPEST = 12  # ops
_ELEMENTWISE: dict[str | None, Any] = {  # what JAX puts around an index. Each passes on a NaN.
    "copy": np.copy,
    "convert": np.copy,
    "add": np.add,
    "clamp": lambda low, x, high: np.clip(x, low, high),
    "lt": lambda a, b: np.heaviside(b - a, 0),
    "select_n": lambda which, *cases: np.select(
        [which == n for n in range(len(cases))], cases, np.nan
    ),
}


def counts_from_zero(uses: Uses, value: Value) -> int | None:
    """Returns the axis along which `value` is 0, 1, 2 and so on, if no other is long."""
    long = [axis for axis, length in enumerate(value.shape) if length != 1]
    if len(long) != 1 or not is_static(value.type) or element_count(value.type) > _LARGEST:
        return None
    elements = _elements(uses, value, _DEEPEST, {}).ravel()
    return long[0] if np.array_equal(elements, np.arange(elements.size)) else None


def _elements(uses: Uses, value: Value, depth: int, found: Found) -> np.ndarray:
    """Returns the elements of `value` as floats, with a NaN for each that is unknown."""
    shape: Any = value.shape
    op, dtype = uses.producer.get(value), value.dtype
    is_known = depth and dtype.kind in ("int", "uint", "bool") and op is not None
    x = _computed(uses, op, depth - 1, found) if is_known and op and _is_small(op) else np.nan
    is_exact = (x >= -(dtype.kind == "int")) & (x < max(2.0 ** (dtype.bits - 1), 2))
    return np.broadcast_to(np.where(is_exact, x, np.nan), shape)  # or it may have wrapped


def _is_small(op: Op) -> bool:
    types = [value.type for value in op.operands + op.results]
    return all(is_static(t) and element_count(t) <= 4 * _LARGEST for t in types)


def _computed(uses: Uses, op: Op, depth: int, found: Found) -> Any:
    def of(value: Value) -> np.ndarray:
        if value not in found:
            found[value] = _elements(uses, value, depth, found)
        return found[value]

    shape: Any = op.results[0].shape
    match op:
        case Constant(value=int() as number):
            return np.float64(number)
        case ExpandShape(source) | CollapseShape(source):
            return of(source).reshape(shape)
        case ExtractSlice() if window := _window(op):
            return of(op.source)[window].reshape(shape)
        case InsertSlice() if window := _window(op):
            whole = of(op.dest).copy()
            whole[window] = of(op.source).reshape(whole[window].shape)
            return whole
        case Structured(payload=Iota()) if len(shape) == 1 and not op.starts:
            return np.arange(shape[0], dtype=float)
        case Structured() if elementwise_name(op) in _ELEMENTWISE:
            if all(m == op.maps[-1] or not m.results for m in op.maps):
                return _ELEMENTWISE[elementwise_name(op)](*map(of, op.inputs))
    return np.nan


def _window(op: ExtractSlice | InsertSlice) -> tuple[slice, ...] | None:
    places: Any = list(zip(op.offsets, op.sizes, op.strides))
    if not all(isinstance(n, int) for place in places for n in place) or 0 in op.strides:
        return None
    return tuple(slice(start, start + size * step, step) for start, size, step in places)
