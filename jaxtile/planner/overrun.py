"""Says why a plan does not fit its budget."""

from __future__ import annotations

from jaxtile.analysis.uses import Uses, makers_in
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op, Opaque
from jaxtile.ir.payloads import Kernel
from jaxtile.ir.structured import Structured
from jaxtile.ir.types import Value, byte_size
from jaxtile.memory import xla_buffers
from jaxtile.memory.blind_spots import expansion_bytes
from jaxtile.memory.estimate import Memory
from jaxtile.tiling.geometry import is_tileable
from jaxtile.units import format_size, format_type

_HEAVY = 0.25  # of the largest live value, for another to be blamed too
_GENERAL_ADVICE = "split the work into smaller calls"
_ADVICE = {
    "cholesky": "use an iterative solver such as jax.scipy.sparse.linalg.cg",
    "lu": "use an iterative solver such as jax.scipy.sparse.linalg.gmres",
    "triangular_solve": "use an iterative solver such as jax.scipy.sparse.linalg.cg",
    "scatter": "write with unique_indices=True, or choose with jnp.where",
    "sort": "sort along a shorter axis, or sort a sample",
    "random_bits": "draw from a Threefry key, with jax_threefry_partitionable on",
}


def obstacle(uses: Uses, value: Value) -> Op | None:
    """The op that makes or reads `value` and cannot be cut, if there is one."""
    readers = list(uses.users[value])
    for reader in readers:
        if isinstance(reader, xla_buffers.Reshape):
            readers += uses.users[reader.result]
    maker = uses.producer.get(value)
    ops = [*readers, *([maker] if maker else [])]
    whole = (op for op in ops if isinstance(op, Opaque) or _is_kernel(op))
    user_loops = (
        op for op in ops if not is_tileable(op) and op.regions and not op.origin.is_rewritten
    )
    return next(whole, None) or next(user_loops, None)


def comparison_of(uses: Uses, value: Value) -> Op | None:
    """An op that compares `value` with elements selected from it."""
    return next((found.test.owner for found in uses.self_comparisons if value in found.forks), None)


def _is_kernel(op: Op) -> bool:
    return isinstance(op, Structured) and isinstance(op.payload, Kernel)


def explain_count(function: Function, count: int, budget: int) -> str:
    """For a plan that the estimate passed, and XLA's own count did not."""
    uses = Uses.of(function)
    values = [result for op in uses.ops for result in op.results]
    lines = [
        f"{function.name} needs {format_size(count)} of temporaries by XLA's count; "
        f"the budget is {format_size(budget)}."
    ]
    # The estimate knows only the operands and results of an op that nests through.
    suspect = max(uses.ops, key=expansion_bytes, default=None)
    if suspect is not None and expansion_bytes(suspect) >= count:
        kind = suspect.origin.kind or suspect.name
        lines.append(f"The likely cause is {kind} at {suspect.origin.place}, which runs whole.")
    elif values:
        largest = _made(uses, max(reversed(values), key=_bytes))
        lines.append(f"XLA makes copies that smaller tiles do not avoid, likely of {largest}.")
    return "\n  ".join([*lines, f"Raise the budget, or {_GENERAL_ADVICE}."])


def explain_overrun(
    function: Function, memory: Memory, budget: int, saved: int, needed: int | None = None
) -> str:
    """`needed` is XLA's count, where that is known."""
    uses = Uses.of(function)
    lines = [
        f"{function.name} needs about {format_size(needed or memory.peak + saved)} of temporaries; "
        f"the budget is {format_size(budget)}."
    ]
    advice = _GENERAL_ADVICE
    live = sorted(memory.live, key=_bytes, reverse=True)
    heavy = [value for value in live if _bytes(value) >= _HEAVY * _bytes(live[0])]
    results = (result for op in uses.ops for result in op.results)
    too_large = sorted((v for v in results if byte_size(v.type) > budget), key=_bytes)
    blocked = [(value, op) for value in heavy + too_large[::-1] if (op := obstacle(uses, value))]
    compared = [(value, op) for value in too_large[::-1] if (op := comparison_of(uses, value))]
    if saved > memory.peak:
        lines.append(
            f"{format_size(saved)} of them are values saved for the backward pass, "
            "or kept across a use of a jax.Ref."
        )
    elif compared:
        value, op = compared[0]
        lines.append(
            f"{_made(uses, value)}, must exist whole: it is compared with elements of its own at "
            f"{op.origin.place}, and two copies of it could round differently."
        )
        advice = "compare positions, such as those from argmax, in place of values"
    elif blocked:
        value, op = blocked[0]
        kind = op.origin.kind or op.name
        lines.append(f"{_made(uses, value)}, must exist whole for {kind} at {op.origin.place}.")
        advice = _ADVICE.get(kind, advice)
    elif memory.path:
        op = memory.path[-1].op
        where = f"{op.origin.kind or op.name} at {op.origin.place}"
        if live:
            lines.append(
                f"{_made(uses, live[0])}, is the largest of {len(live)} values live during {where}."
            )
        else:
            lines.append(f"{where} needs {format_size(memory.path[-1].inside)} of scratch.")
    return "\n  ".join([*lines, f"Raise the budget, or {advice}."])


def _made(uses: Uses, value: Value) -> str:
    maker = makers_in(uses.function).get(value)
    type, size = format_type(value.dtype.name, value.shape), format_size(byte_size(value.type))
    return f"{type} ({size}), made at {maker.origin.place if maker else 'the call'}"


def _bytes(value: Value) -> int:
    return byte_size(value.type)
