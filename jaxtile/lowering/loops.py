"""Loops and branches, as `lax.fori_loop`, `lax.while_loop` and `lax.switch`."""

from __future__ import annotations

import zlib
from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxtile.ir.control import For, Switch, While
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.types import INDEX, BufferType, byte_size, is_static
from jaxtile.lowering import cpu_loops
from jaxtile.lowering.arrays import Splat, built, varied, varying_axes
from jaxtile.lowering.faults import fault
from jaxtile.lowering.index_width import as_index
from jaxtile.lowering.peeling import Run, find_runs
from jaxtile.lowering.slices import as_int32, is_traced

if TYPE_CHECKING:
    from jaxtile.lowering.interpreter import Scope

Step = Callable[[list[Any]], list[Any]]

_LARGEST_SHARED_FILL = 1024  # bytes


def run_for(scope: Scope, op: For) -> Sequence[Any]:
    lower, upper, step = scope.sizes([op.lower, op.upper, op.step])
    if isinstance(step, int) and step < 1:
        raise fault(op, f"needs a positive step, not {step}")
    trips = (upper - lower + step - 1) // step
    carried = [_initial(scope, op, n) for n in range(len(op.inits))]
    if isinstance(trips, int) and trips <= 0:
        return carried
    for run in find_runs(scope, op, trips):
        carried = run_steps(scope, op, run, carried)
    return carried


def _initial(scope: Scope, op: For, position: int) -> Any:
    """XLA would make one fill for all the loops that start from its like, and keep it beside them.

    So the number is chosen by a test that always holds, and that differs from fill to fill.
    """
    init = op.inits[position]
    fill = scope.values[init]
    is_large = is_static(init.type) and byte_size(init.type) > _LARGEST_SHARED_FILL
    is_fill = isinstance(fill, Splat) and init.dtype.kind != "opaque"
    if not (scope.hints.for_cpu and is_fill and is_large):
        return scope.array(init)
    tag = np.int32(zlib.crc32(f"{op.origin.label} {position}".encode()) >> 1)
    number = built(Splat(fill.number, (), fill.dtype))
    other = jnp.full((), not fill.number, fill.dtype)
    return lax.broadcast(lax.select(lax.optimization_barrier(tag) >= 0, number, other), fill.shape)


def run_steps(scope: Scope, op: For, run: Run, inits: list[Any]) -> list[Any]:
    lower, step = scope.sizes([op.lower, op.step])
    start = lower + run.first * step
    if run.pins and isinstance(run.count, int) and run.count == 1:
        return scope.run(op.body, [start, *inits], run.pins)

    def body(trip: Any, carried: list[Any]) -> list[Any]:
        variable = as_index(trip) if _is(step, 1) else as_index(trip) * as_index(step)
        variable = variable if _is(start, 0) else variable + as_index(start)
        if op.variable in run.pins:
            variable = run.pins[op.variable]
        return _carried_on(op, scope.run(op.body, [variable, *carried], run.pins), carried)

    inits = _settled(scope, op, _as_arrays(op, inits), partial(body, np.int32(0)))
    count = np.int32(run.count) if isinstance(run.count, int) else as_int32(run.count)
    unroll = dict(op.attributes).get("jax.unroll") if isinstance(run.count, int) else None
    if not scope.hints.for_cpu:
        return lax.fori_loop(np.int32(0), count, body, inits, unroll=unroll)
    if _is(run.first, 0) and not scope.hints.sharded:
        captures = set(op.body.captures)
        reads = [array for value, array in scope.values.items() if value in captures]  # in order
        inits = cpu_loops.filled_late(
            [scope.values[init] for init in op.inits], inits, reads, op.origin.label
        )
    return cpu_loops.fori_loop(count, body, inits, unroll)


def _is(index: Any, number: int) -> bool:
    return isinstance(index, int) and index == number


def run_while(scope: Scope, op: While) -> Sequence[Any]:
    def body(carried: list[Any]) -> list[Any]:
        return _carried_on(op, scope.run(op.body, carried), carried)

    inits = _settled(scope, op, _as_arrays(op, [scope.array(init) for init in op.inits]), body)
    return lax.while_loop(lambda carried: scope.run(op.condition, carried)[0], body, inits)


def run_switch(scope: Scope, op: Switch) -> Sequence[Any]:
    index, last = scope.values[op.index], len(op.branches) - 1
    if isinstance(index, int):
        return scope.run(op.branches[index if 0 <= index < last else last], [])
    shapes: list[list[Any]] = []

    def run_branch(branch: Block) -> list[Any]:
        results = _as_arrays(op, scope.run(branch, []))
        shapes.append([np.shape(result) for result in results])
        if shapes[-1] != shapes[0]:
            raise fault(op, "has a result whose shape depends on the branch that the data choose")
        return results

    branches: list[Callable[[], list[Any]]] = [partial(run_branch, b) for b in op.branches]
    if _is_under_shard_map(scope, op):
        found = zip(*(jax.eval_shape(branch) for branch in branches))
        axes = [frozenset().union(*map(varying_axes, results)) for results in found]
        branches = [partial(_varied_results, branch, axes) for branch in branches]
    index = index if is_traced(index) else as_int32(index)
    return lax.switch(jnp.where(index < 0, last, index), branches)


def _as_arrays(op: Op, values: Sequence[Any]) -> list[Any]:
    """What JAX can carry for the results of `op`."""
    if any(isinstance(result.type, BufferType) for result in op.results):
        raise fault(op, "has a buffer as a result, and JAX can only capture a jax.Ref")
    return [as_index(x) if r.type == INDEX else x for x, r in zip(values, op.results)]


def _carried_on(op: Op, yields: Sequence[Any], carried: Sequence[Any]) -> list[Any]:
    for result, new, old in zip(op.results, yields, carried):
        if not is_static(result.type) and new.shape != old.shape:
            change = f"from {list(old.shape)} to {list(new.shape)}"
            raise fault(op, f"changes the shape of a carried value {change}, which JAX cannot do")
    return _varied_like(_as_arrays(op, yields), carried)


def _varied_results(branch: Callable[[], list[Any]], axes: Sequence[frozenset[Any]]) -> list[Any]:
    return [varied(result, along) for result, along in zip(branch(), axes)]


def _is_under_shard_map(scope: Scope, op: Op) -> bool:
    return any(varying_axes(scope.values[value]) for value in op.reads)


def _varied_like(arrays: Sequence[Any], models: Sequence[Any]) -> list[Any]:
    return [varied(array, varying_axes(model)) for array, model in zip(arrays, models)]


def _settled(scope: Scope, op: Op, inits: list[Any], step: Step) -> list[Any]:
    """Inside `shard_map`, a carried value must vary from the start as it will after any step."""
    while _is_under_shard_map(scope, op):
        before = [varying_axes(init) for init in inits]
        inits = _varied_like(inits, jax.eval_shape(lambda carried: step(carried), inits))
        if before == [varying_axes(init) for init in inits]:
            break
    return inits
