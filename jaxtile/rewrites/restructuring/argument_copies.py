"""Has products and reductions read copies of large arguments, so that the planner will cut them.

The planner tiles only to avoid storing a value, and an argument is already stored. But XLA may
widen, pack or partly reduce the whole of one. A copy stands for that, and is free when lowered.
"""

from __future__ import annotations

from dataclasses import replace

from jaxtile.ir.affine import extent, identity
from jaxtile.ir.builder import Builder
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Contract, Copy, Reduce
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value, byte_size
from jaxtile.memory.xla_buffers import Reshape
from jaxtile.rewrites.driver import apply_rule
from jaxtile.rewrites.edit import Edit


def with_argument_copies(function: Function, above: int) -> Function:
    """Copies what is larger than `above` bytes. A copy is exact, so this is always sound."""

    def copy_arguments(edit: Edit, op: Op) -> None:
        if not isinstance(op, Structured) or not isinstance(op.payload, Contract | Reduce):
            return
        b = Builder(op.origin)

        def read(value: Value) -> Value:
            source = value
            while isinstance(made := edit.uses.producer.get(source), Reshape):
                source = made.source
            if source not in function.body.args or byte_size(value.type) <= above:
                return value
            dest = b.empty([extent(value, axis) for axis in range(len(value.shape))], value.dtype)
            maps = [identity(len(value.shape))] * 2
            return b.generic(Copy(), [value], [dest], maps).result

        if (inputs := tuple(map(read, op.inputs))) != op.inputs:
            new = b.add(replace(op, inputs=inputs), *(result.type for result in op.results))
            edit.replace([op], b.ops, new.results)

    return apply_rule(function, copy_arguments)
