"""Spreads static extents to the `?` extents that must equal them.

A cast claims extents of its source, and one operand of a structured op claims those of the others.
A claim is believed only in its own block, where it holds whenever the op that it changes runs.
"""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace

from jaxtile.ir.builder import Builder
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast, Empty, ExtractSlice, Pad, kept_axes
from jaxtile.ir.types import TensorType, Value
from jaxtile.rewrites.canonical.folding import Results
from jaxtile.rewrites.driver import Patterns, Rewriter

Shape = tuple[int | None, ...]


def patterns_for_claims(body: Block) -> Patterns:
    """Returns patterns that give the ops in `body` the extents claimed of their results."""
    claims = _claims(body)

    def take_claimed_extents(r: Rewriter, b: Builder, op: Op) -> Results:
        if claims.keys().isdisjoint(op.results):
            return None
        if isinstance(op, Structured):
            return _with_shapes(b, op, _operand_shapes(op, claims))
        shape = claims[op.result]
        if isinstance(op, Empty | ExtractSlice):
            sizes = list(op.sizes)
            for axis, length in zip(kept_axes(op.sizes, op.result.shape), shape):
                sizes[axis] = sizes[axis] if length is None else length
            op = replace(op, sizes=tuple(sizes))
        return b.add(op, TensorType(shape, op.result.dtype)).results

    kinds = (Structured, Empty, ExtractSlice, Pad) if claims else ()
    return dict.fromkeys(kinds, (take_claimed_extents,))


def share_extents(r: Rewriter, b: Builder, op: Structured) -> Results:
    return _with_shapes(b, op, _operand_shapes(op, {}))


def _claims(block: Block) -> dict[Value, Shape]:
    """Returns the results of which more is claimed than their types say."""
    own: dict[Value, Shape] = {}
    found: dict[Value, Shape] = {}

    def claim(value: Value, shape: Shape) -> None:
        pairs = zip(own.get(value, value.shape), shape)
        joined = tuple(new if old is None else old for old, new in pairs)
        if joined != value.shape and isinstance(value.type, TensorType):
            own[value] = joined

    for op in reversed(block.ops):
        found |= {result: own[result] for result in op.results if result in own}
        if isinstance(op, Cast):
            claim(op.source, op.result.shape)
        elif isinstance(op, Structured):
            for operand, shape in zip(op.inputs + op.outputs, _operand_shapes(op, own)):
                claim(operand, shape)
        for region in op.regions:
            found |= _claims(region)
    return found


def _operand_shapes(op: Structured, claims: Mapping[Value, Shape]) -> list[Shape]:
    operands = op.inputs + op.outputs
    stated = [(m, value.shape) for m, value in zip(op.maps, operands)]
    stated += [
        (m, claims[result]) for m, result in zip(op.output_maps, op.results) if result in claims
    ]
    extents: dict[int | None, int] = {}
    for indexing, shape in stated:
        for loop, length in zip(indexing.plain, shape):
            if loop is not None and length is not None:
                extents.setdefault(loop, length)
    return [
        tuple(extents.get(loop) if n is None else n for loop, n in zip(m.plain, value.shape))
        for m, value in zip(op.maps, operands)
    ]


def _with_shapes(b: Builder, op: Structured, shapes: Sequence[Shape]) -> Results:
    operands = op.inputs + op.outputs
    if not op.results or all(value.shape == shape for value, shape in zip(operands, shapes)):
        return None
    cast = tuple(
        value if value.shape == shape else b.cast(value, TensorType(shape, value.dtype))
        for value, shape in zip(operands, shapes)
    )
    new = replace(op, inputs=cast[: len(op.inputs)], outputs=cast[len(op.inputs) :])
    return b.add(new, *(output.type for output in new.outputs)).results
