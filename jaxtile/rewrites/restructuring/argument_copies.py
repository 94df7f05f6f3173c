"""Has products and reductions read copies of large arguments, so that the planner will cut them.

The planner tiles only to avoid storing a value, and an argument is already stored. But XLA may
widen, pack or partly reduce the whole of one. A copy stands for that, and is free when lowered.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from jaxtile.ir.builder import Builder
from jaxtile.ir.function import Function
from jaxtile.ir.payloads import Contract, Reduce
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value, byte_size
from jaxtile.memory.xla_buffers import Reshape
from jaxtile.rewrites.driver import Note, Rewriter, rewrite


def with_argument_copies(function: Function, above: int) -> Function | None:
    """Copies what is larger than `above` bytes, if anything is. A copy is always exact."""

    def copy_arguments(rewriter: Rewriter, b: Builder, op: Structured) -> Sequence[Value] | None:
        def read(value: Value) -> Value:
            source = value
            while isinstance(made := rewriter.producer.get(source), Reshape):
                source = made.source
            is_large = source in function.body.args and byte_size(value.type) > above
            return b.copied(value) if is_large else value

        reduces = isinstance(op.payload, Contract | Reduce)
        if not reduces or (inputs := tuple(map(read, op.inputs))) == op.inputs:
            return None
        return b.add(replace(op, inputs=inputs), *(value.type for value in op.results)).results

    copied = rewrite(function, {Structured: [copy_arguments]}, notes := list[Note]())
    return copied if notes else None
