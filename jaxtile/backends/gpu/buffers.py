"""The buffers that XLA's GPU backend makes. It fuses far more than the CPU's does."""

from __future__ import annotations

from collections.abc import Collection

from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import ArgReduce, Contract, Reduce
from jaxtile.ir.structured import BARRIER, Structured
from jaxtile.ir.types import F32
from jaxtile.memory.model import BufferModel
from jaxtile.memory.xla_buffers import is_pointwise, takes_elements


class GpuBuffers(BufferModel):
    is_sure_to_fuse = True
    overwrites_operands = True
    rounds_products = True

    def is_fused(self, op: Op, users: Collection[Op], is_free: bool) -> bool:
        """A reduction computes its own input, and an op with several users is done in each."""
        if not is_pointwise(op) or not users or BARRIER in op.attributes:
            return False
        return all(
            takes_elements(user, op.results[0]) or _is_plain_reduction(user) for user in users
        )

    def copied_inputs(self, op: Op) -> list[int]:
        return [] if _is_plain_reduction(op) else super().copied_inputs(op)


def _is_plain_reduction(op: Op) -> bool:
    """One that XLA writes a kernel for. A matrix times a vector is emitted as such a sum."""
    if not isinstance(op, Structured) or not all(indexing.is_projection for indexing in op.maps):
        return False
    if not isinstance(op.payload, Contract):
        return isinstance(op.payload, Reduce | ArgReduce)
    long = ([n for n in m.used_loops if op.extents[n] != 1] for m in op.input_maps)
    vector, matrix = sorted(long, key=len)
    is_plain = op.outputs[0].dtype == F32 and not op.payload.has_algorithm
    return is_plain and len(matrix) == 2 and vector == matrix[1:] and vector[0] in op.reduced_loops
