"""Loops and branches, as `lax.fori_loop`, `lax.while_loop` and `lax.switch`."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import lax

from jaxtile.ir.control import For, Switch, While
from jaxtile.ir.ops import Op
from jaxtile.lowering.arrays import varied, varying_axes

if TYPE_CHECKING:
    from jaxtile.lowering.interpreter import Scope

Step = Callable[[list[Any]], list[Any]]


def run_for(scope: Scope, op: For) -> Sequence[Any]:
    lower, upper, step = scope.sizes([op.lower, op.upper, op.step])
    trips = (upper - lower + step - 1) // step

    def body(trip: Any, carried: list[Any]) -> list[Any]:
        variable = trip if isinstance(step, int) and step == 1 else trip * step
        results = scope.run(op.body, [variable + lower, *carried])
        return _varied_like(results, carried)

    inits = [scope.array(init) for init in op.inits]
    inits = _settled(scope, op, inits, partial(body, jnp.int32(0)))
    if isinstance(trips, int):
        unroll = dict(op.attributes).get("jax.unroll")
        return lax.fori_loop(np.int32(0), np.int32(max(trips, 0)), body, inits, unroll=unroll)
    return lax.fori_loop(np.int32(0), jnp.asarray(trips, jnp.int32), body, inits)


def run_while(scope: Scope, op: While) -> Sequence[Any]:
    def body(carried: list[Any]) -> list[Any]:
        return _varied_like(scope.run(op.body, carried), carried)

    inits = _settled(scope, op, [scope.array(init) for init in op.inits], body)
    return lax.while_loop(lambda carried: scope.run(op.condition, carried)[0], body, inits)


def run_switch(scope: Scope, op: Switch) -> Sequence[Any]:
    index, last = scope.values[op.index], len(op.branches) - 1
    if isinstance(index, int):
        return scope.run(op.branches[index if 0 <= index < last else last], [])
    branches = [partial(scope.run, branch, []) for branch in op.branches]
    if _is_under_shard_map(scope, op):
        shapes = zip(*(jax.eval_shape(branch) for branch in branches))
        axes = [frozenset().union(*map(varying_axes, found)) for found in shapes]
        branches = [partial(_varied_results, branch, axes) for branch in branches]
    return lax.switch(jnp.where(index < 0, last, index), branches)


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
