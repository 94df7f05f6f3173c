"""Builds the errors for valid IR that JAX cannot express, or that its arguments do not fit."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jaxtile.errors import LoweringError
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast


def fault(op: Op, message: str) -> LoweringError:
    origin = op.origin
    if origin.text:
        return LoweringError(f"{op.name} {message}", origin.line, origin.column, origin.text)
    return LoweringError(f"{op.name} {message}" + (f" (from {origin.place})" * bool(origin.file)))


def depends_on_data(op: Op) -> LoweringError:
    return fault(
        op,
        "has a size that depends on data, and JAX needs every shape before it runs. "
        "If the size follows from an `index` argument, make that argument static",
    )


def check_cast(op: Cast, shape: Sequence[Any]) -> None:
    if any(claimed not in (None, found) for claimed, found in zip(op.result.shape, shape)):
        claim = ["?" if n is None else str(n) for n in op.result.shape]
        raise fault(op, f"claims the shape [{', '.join(claim)}] for a value of shape {list(shape)}")


def check_extents(op: Structured, operands: Sequence[Any]) -> None:
    """Checks that the operands agree on each `?` extent, which the verifier could not see."""
    extents: dict[int, Any] = {}
    for n, (operand, indexing) in enumerate(zip(operands, op.maps)):
        for loop, length in zip(indexing.plain, operand.shape):
            if loop is not None and (known := extents.setdefault(loop, length)) != length:
                raise fault(
                    op, f"has extent {known} along loop {loop}, but {length} in operand {n}"
                )


def check_bounds(
    op: Op, shape: Sequence[Any], offsets: Sequence[Any], spans: Sequence[Any]
) -> None:
    for axis, (length, offset, span) in enumerate(zip(shape, offsets, spans)):
        start = offset if isinstance(offset, int) else 0
        known = isinstance(length, int) and isinstance(span, int) and span > 0
        if known and not 0 <= start <= length - span:
            last = start if start < 0 else start + span - 1
            raise fault(op, f"reaches element {last} of axis {axis}, which has {length}")
