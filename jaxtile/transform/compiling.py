"""From one call's jaxpr to the tiled computation: plan, check the budget, lower."""

from __future__ import annotations

import math
import warnings
from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from typing import Any, NamedTuple

from jax.extend import core

from jaxtile import lowering
from jaxtile.errors import BudgetError, BudgetWarning
from jaxtile.ir.types import byte_size
from jaxtile.jaxprs.program import equations, is_symbolic, run_untiled, size_of
from jaxtile.jaxprs.source import user_stack_level
from jaxtile.lowering.call import Hints
from jaxtile.planner import Plan, Target
from jaxtile.planner.overrun import explain_count
from jaxtile.transform import xla_count
from jaxtile.transform.meshes import run_on_mesh
from jaxtile.transform.options import Options
from jaxtile.transform.planning import budget_of, plan_call, with_room_to_spare
from jaxtile.transform.xla_count import Run

_MOST_REPLANS = 3
_SHRINK = 0.9  # beyond what XLA's count was over by
_LEAST_SHARE = 0.25  # of a plan's memory, for the next to aim at


def run_tiled(
    jaxpr: core.Jaxpr, options: Options, target: Target, devices: int, args: Sequence[Any]
) -> list[Any]:
    symbolic, sizes = is_symbolic(jaxpr), _sizes(jaxpr)
    budget = options.limit or budget_of(jaxpr, options, target)
    small = 4 * sum(sizes) <= budget and max(sizes, default=0) <= (target.worth_tiling or budget)
    if options.schedule is None and small and not symbolic:
        return run_untiled(jaxpr, *args)
    found = plan_call(jaxpr, options, target, devices)
    if options.memory is not None and not found.schedule and symbolic:
        _complain(
            f"{options.name} has symbolic shapes, so no budget can be planned for; it runs untiled."
            "\n  Give it a schedule that says how to tile it.",
            options,
        )
    elif found.overrun is not None:
        _complain(found.overrun, options)
    elif options.memory is not None and xla_count.is_available(jaxpr, target, devices):
        return _confirmed(jaxpr, found, options, options.memory, target)(*args)
    return _runner(jaxpr, found, budget, target, devices)(*args)


def _sizes(jaxpr: core.Jaxpr) -> list[int]:
    return [size_of(var) for eqn in equations(jaxpr) for var in eqn.outvars]


def _runner(jaxpr: core.Jaxpr, found: Plan, budget: int, target: Target, devices: int) -> Run:
    # Importing alone can shrink values, as by leaving a broadcast unbuilt.
    kept = (byte_size(result.type) for op in found.function.walk() for result in op.results)
    if not found.schedule and max(_sizes(jaxpr), default=0) <= max([budget // 8, *kept]):
        return partial(run_untiled, jaxpr)
    hints = Hints(for_cpu=target.platform == "cpu", sharded=devices > 1)
    return partial(run_on_mesh, lambda *xs: lowering.run(found.function, xs, hints), jaxpr)


class _Counted(NamedTuple):
    bytes: int  # by XLA's count, with what the call saves
    plan: Plan
    run: Run


def _confirmed(
    jaxpr: core.Jaxpr, found: Plan, options: Options, budget: int, target: Target
) -> Run:
    """Where the estimate leaves little room, XLA counts too, and the plan shrinks if it is over."""

    def runner(plan: Plan) -> Run:
        run = _runner(jaxpr, plan, options.limit or budget, target, 1)
        return run if options.role == "call" else xla_count.in_isolation(run, jaxpr)

    def counted(plan: Plan) -> _Counted:
        run, count = xla_count.counted(runner(plan), jaxpr, options.name)
        return _Counted(count + plan.saved, plan, run)

    goal = max(with_room_to_spare(budget, jaxpr, options), found.peak_bytes)
    if not xla_count.is_worth_asking(found, goal):
        return runner(found)
    best = last = counted(found)
    for _ in range(_MOST_REPLANS):
        if last.bytes <= goal:
            break
        share = max(_SHRINK * (goal - found.saved) / (last.bytes - found.saved), _LEAST_SHARE)
        aim = found.saved + math.ceil(last.plan.memory.peak * share)
        smaller = plan_call(jaxpr, replace(options, aim=aim), target)
        if smaller.schedule == last.plan.schedule:
            break
        last = counted(smaller)
        # Smaller tiles are slower, so they are kept only if they fit or come far closer.
        if last.bytes <= min(budget, best.bytes) or last.bytes <= best.bytes / 2:
            best = last
    if best.bytes > budget:
        _complain(explain_count(best.plan.function, best.bytes, budget), options)
    return best.run


def _complain(message: str, options: Options) -> None:
    if options.strict:
        raise BudgetError(message)
    warnings.warn(message, BudgetWarning, stacklevel=user_stack_level())
