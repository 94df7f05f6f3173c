"""What XLA is expected to do with an op: fuse it into its user, or give it a buffer and scratch."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping

from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import (
    COMPARISONS,
    ArgReduce,
    Contract,
    Copy,
    Elementwise,
    Gather,
    Iota,
    Kernel,
    RandomBits,
    Reduce,
    Scatter,
    TopK,
)
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import (
    Cast,
    CollapseShape,
    Empty,
    ExpandShape,
    ExtractSlice,
    InsertSlice,
    Pad,
)
from jaxtile.ir.types import F32, DType, Value, element_bytes

Reshape = Cast | ExpandShape | CollapseShape
_NATIVE = ("float32", "float64")  # the types that XLA multiplies in any layout
LATE_FILL = 8 * 1024  # bytes, from which a loop's start value is not made until the loop can run
SLOW_SEARCH = 2**14  # elements, from which a CPU finds an argmax by two plain reductions


def stored_bytes(dtype: DType) -> int:
    """For one element of a temporary. XLA's CPU backend computes narrow floats in 32 bits."""
    return max(element_bytes(dtype), 4 if dtype.kind == "float" else 1)


def is_pointwise(op: Op) -> bool:
    """Whether each element of its result comes from a fixed few elements of its operands."""
    if not isinstance(op, Structured):
        return isinstance(op, Empty | ExtractSlice | Pad | Reshape)
    if isinstance(op.payload, Contract) and op.payload.has_algorithm:
        return False
    if isinstance(op.payload, Reduce | Contract | Scatter):
        return all(op.extents[n] == 1 for n in op.reduced_loops)
    return isinstance(op.payload, Copy | Elementwise | Iota | RandomBits) and len(op.results) == 1


def is_fused(op: Op, users: Collection[Op], is_free: bool) -> bool:
    """Whether `op` gets no buffer. One that `is_free` of data is repeated for each of its users."""
    if not is_pointwise(op) or (len(users) != 1 and not is_free):
        return False
    return all(is_pointwise(user) or _only_writes_into(user, op.results[0]) for user in users)


def may_be_repeated(op: Op, users: Collection[Op]) -> bool:
    """XLA may redo a comparison in each user, and so keep its operands in place of the mask."""
    if not isinstance(op, Structured) or not isinstance(op.payload, Elementwise):
        return False
    return op.results[0].dtype.kind == "bool" and all(map(is_pointwise, users))


def _only_writes_into(user: Op, value: Value) -> bool:
    if isinstance(user, InsertSlice):
        return True
    return isinstance(user, Structured) and value not in user.inputs


def copied_inputs(op: Op) -> list[int]:
    """The inputs that `op` may copy before it starts: to transpose, widen, pad or sort them."""
    if not isinstance(op, Structured) or is_pointwise(op):
        return []
    inputs = range(len(op.inputs))
    if isinstance(op.payload, Contract):
        return [
            n for n in inputs if op.inputs[n].dtype.name not in _NATIVE or not _is_matrix(op, n)
        ]
    if isinstance(op.payload, Gather):
        return list(inputs[1:])
    if isinstance(op.payload, Scatter):  # with batch axes, its destination may be transposed too
        batched = any(n not in op.reduced_loops for m in op.input_maps[1:] for n in m.used_loops)
        return list(range(len(inputs) + batched))
    return list(inputs) if isinstance(op.payload, Kernel | TopK | ArgReduce) else []


def sorted_index_bytes(op: Op) -> int:
    """Except in float32, top_k sorts all its candidates together with their positions."""
    if isinstance(op, Structured) and isinstance(op.payload, TopK) and op.inputs[0].dtype != F32:
        return 4 * math.prod(n or 1 for n in op.inputs[0].shape)
    return 0


def searched_again_bytes(op: Op, producer: Mapping[Value, Op]) -> int:
    """argmax reads its input twice. XLA may compute it twice too, and keep what it is made from."""
    if not isinstance(op, Structured) or not isinstance(op.payload, ArgReduce):
        return 0
    values = op.inputs[0]
    is_computed = values in producer and is_pointwise(producer[values])
    elements = math.prod(n or 1 for n in values.shape)
    return 4 * elements if is_computed and values.dtype == F32 and elements >= SLOW_SEARCH else 0


def random_word_bytes(op: Op) -> int:
    """Threefry mixes two 32-bit words for each element, in more steps than XLA will fuse."""
    if isinstance(op, Structured) and isinstance(op.payload, RandomBits):
        return 8 * math.prod(n or 1 for n in op.result.shape)
    return 0


def stacked_index_bytes(op: Op) -> int:
    """A gather or scatter on several axes broadcasts its indices together, and stacks them."""
    if not isinstance(op, Structured) or not isinstance(op.payload, Gather | Scatter):
        return 0
    if is_pointwise(op) or len(op.inputs) < 3:
        return 0
    lengths = (op.extents[n] for n in {n for m in op.input_maps[1:] for n in m.used_loops})
    return 4 * (len(op.inputs) - 1) * math.prod(n for n in lengths if isinstance(n, int))


def compared_reduction(op: Op, producer: Mapping[Value, Op]) -> Value | None:
    """In `s == max(s)`, XLA's library for reductions writes out the maximum at the size of `s`."""
    if not isinstance(op, Structured) or not isinstance(op.payload, Elementwise):
        return None
    if op.payload.name not in COMPARISONS or not op.inputs[0].dtype.inexact:
        return None
    small, large = sorted(op.inputs, key=lambda value: len(value.shape))
    made = producer.get(small)
    is_reduced = isinstance(made, Structured) and isinstance(made.payload, Reduce)
    return large if is_reduced and len(small.shape) < len(large.shape) else None


def _is_matrix(op: Structured, position: int) -> bool:
    """Whether an operand of a product is laid out as batch, then rows and columns in some order."""
    if not op.maps[position].is_projection:
        return False
    other, kept = op.maps[1 - position].used_loops, op.output_maps[0].used_loops
    loops = [n for n in op.maps[position].used_loops if op.extents[n] != 1]
    roles = ["s" if n not in kept else "b" if n in other else "f" for n in loops]
    return roles in (sorted(roles), sorted(roles, key="bsf".index)) and roles.count("s") < 2
