"""Moves out of a `for` what is the same in each of its steps, where that costs little memory."""

from __future__ import annotations

from jaxtile.ir.control import For, Forall, While
from jaxtile.ir.ops import Block, Function, Op, Opaque
from jaxtile.ir.payloads import Copy
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast, Empty, ExtractSlice
from jaxtile.ir.types import Value, byte_size, is_static


def hoist_invariants(function: Function) -> Function:
    """Only scalars leave an outermost loop. Masks and broadcasts stay fused with their users."""
    return function.with_body(_hoist(function.body, in_loop=False))


def _hoist(block: Block, in_loop: bool) -> Block:
    ops: list[Op] = []
    for op in block.ops:
        if op.regions and not isinstance(op, Structured):
            inside = in_loop or isinstance(op, For | Forall | While)
            op = op.with_regions(tuple(_hoist(region, inside) for region in op.regions))
        if isinstance(op, For) and (moved := _invariants(op.body, tensors_too=in_loop)):
            ops += [inner for inner in op.body.ops if inner in moved]
            kept = tuple(inner for inner in op.body.ops if inner not in moved)
            op = op.with_regions((Block(op.body.args, kept, op.body.yields),))
        ops.append(op)
    return Block(block.args, tuple(ops), block.yields)


def _invariants(body: Block, tensors_too: bool) -> set[Op]:
    moved: set[Op] = set()
    staying = set(body.args)
    # Invariant empties and fills, each with the ops that make it. They follow a user that moves.
    destinations: dict[Value, list[Op]] = {}
    for op in body.ops:
        outputs = op.outputs if isinstance(op, Structured) else ()
        along = [made for output in outputs for made in destinations.get(output, ())]
        blocked = (v in staying and not (v in outputs and v in destinations) for v in op.reads)
        if _is_movable(op) and not any(blocked):
            is_scalar = not any(v.shape for v in op.results + _data(op))
            if is_scalar or (tensors_too and _does_not_grow(op)):
                moved.update([*along, op])
                continue
            if _is_destination(op):
                destinations[op.result] = [*along, op]
        staying.update(op.results)
    return moved


def _is_movable(op: Op) -> bool:
    if isinstance(op, Structured):
        return not op.has_effects
    return bool(op.results) and not op.regions and not isinstance(op, Opaque)


def _data(op: Op) -> tuple[Value, ...]:
    return op.inputs if isinstance(op, Structured) else ()


def _is_destination(op: Op) -> bool:
    is_fill = isinstance(op, Structured) and op.payload == Copy() and not op.inputs[0].shape
    return is_fill or isinstance(op, Empty)


def _does_not_grow(op: Op) -> bool:
    if isinstance(op, ExtractSlice | Cast):
        return True
    sources = op.inputs if isinstance(op, Structured) else op.operands
    largest = max((byte_size(value.type) for value in sources if value.shape), default=0)
    return all(is_static(v.type) and byte_size(v.type) <= largest for v in op.results)
