"""Models the buffers that XLA's GPU backend makes. It fuses far more than the CPU's does."""

from __future__ import annotations

import math
from collections.abc import Collection

from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import ArgReduce, Contract, Reduce, TopK
from jaxtile.ir.structured import BARRIER, Structured
from jaxtile.ir.types import F32
from jaxtile.memory.model import BufferModel
from jaxtile.memory.xla_buffers import can_run_every_branch, is_pointwise, takes_elements
from jaxtile.units import MiB

# Fitted to what the compiler counts for an H100.
_SMALL_K = 16
_TERMS_IN_A_PART, _MOST_PARTIAL_SUMS = 256, 16 * MiB
_LEAST_WORKSPACE = 4 * MiB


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
        """A top k reads its input in place for a small k, and otherwise packs it with indices."""
        if isinstance(op, Structured) and isinstance(op.payload, TopK):
            count = op.extents[-2]
            return [] if isinstance(count, int) and count <= _SMALL_K else [0, 0]
        return [] if _is_plain_reduction(op) else super().copied_inputs(op)

    def scratch(self, op: Op) -> int:
        if can_run_every_branch(op):
            made = [[x for x in r.yields if x not in r.captures] for r in op.regions]
            sizes = [sum(map(self.temporary_bytes, values)) for values in made]
            return sum(sizes) - max(sizes)  # the others' results, until one is chosen
        if not isinstance(op, Structured) or not _is_product(op):
            return 0
        if op.result.dtype.kind == "complex":  # only cuBLAS multiplies these
            return _LEAST_WORKSPACE
        # A long sum into a small result is split among the cores, each with its own copy.
        terms = math.prod(n for k in op.reduced_loops if isinstance(n := op.extents[k], int))
        size, parts = self.temporary_bytes(op.result), terms // _TERMS_IN_A_PART
        return min(parts * size, _MOST_PARTIAL_SUMS) if parts > 1 else 0


def _is_product(op: Structured) -> bool:
    is_fused = is_pointwise(op) or _is_plain_reduction(op)
    return isinstance(op.payload, Contract) and bool(op.results) and not is_fused


def _is_plain_reduction(op: Op) -> bool:
    """Whether XLA writes its own kernel for the reduction `op`, as for a matrix times a vector."""
    if not isinstance(op, Structured) or not op.has_plain_maps:
        return False
    if not isinstance(op.payload, Contract):
        return isinstance(op.payload, Reduce | ArgReduce)
    long = ([n for n in m.used_loops if op.extents[n] != 1] for m in op.input_maps)
    vector, matrix = sorted(long, key=len)
    is_plain = op.outputs[0].dtype == F32 and not op.payload.has_algorithm
    return is_plain and len(matrix) == 2 and vector == matrix[1:] and vector[0] in op.reduced_loops
