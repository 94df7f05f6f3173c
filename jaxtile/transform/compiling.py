"""From one call's jaxpr to the tiled computation: import, plan, check the budget, lower."""

from __future__ import annotations

import contextlib
import warnings
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import jax
from jax.ad_checkpoint import checkpoint_name
from jax.extend import core
from jax.interpreters import partial_eval

from jaxtile import lowering
from jaxtile.errors import BudgetError, BudgetWarning, ScheduleError
from jaxtile.importer import import_jaxpr
from jaxtile.ir.types import byte_size
from jaxtile.jaxprs.program import equations, size_of
from jaxtile.jaxprs.source import user_stack_level
from jaxtile.lowering.call import Tuning
from jaxtile.planner import Plan, Target, plan, replay, target_for
from jaxtile.schedule import ForGrad
from jaxtile.schedule.base import byte_count
from jaxtile.transform.meshes import run_on_mesh
from jaxtile.transform.options import Options, Role

_SAVED = "jaxtile.saved"
_MOST_SPARED = 0.2  # of a budget
_SMALLEST_AIM = 64 * 1024


def mark_saved(value: Any) -> Any:
    """Has `value` count against the budget, though it is an argument or a result of its call."""
    return checkpoint_name(value, _SAVED)


def run_untiled(jaxpr: core.Jaxpr, *args: Any) -> list[Any]:
    return core.jaxpr_as_fun(core.ClosedJaxpr(jaxpr, []))(*args)


def without_dead_code(jaxpr: core.Jaxpr) -> core.Jaxpr:
    return partial_eval.dce_jaxpr(jaxpr, [True] * len(jaxpr.outvars), instantiate=True)[0]


def is_symbolic(jaxpr: core.Jaxpr) -> bool:
    shapes = (getattr(v.aval, "shape", ()) for eqn in equations(jaxpr) for v in eqn.outvars)
    return any(jax.export.is_symbolic_dim(n) for shape in shapes for n in shape)


def budget_of(jaxpr: core.Jaxpr, options: Options, target: Target) -> int:
    """Without a budget from the user, it is most of what arguments and results leave free."""
    if options.memory is not None:
        return options.memory
    free = target.memory - sum(map(size_of, [*jaxpr.invars, *jaxpr.outvars]))
    return int(max(free * (0.5 if target.platform == "cpu" else 0.8), target.memory / 16))


def _aim_of(jaxpr: core.Jaxpr, options: Options) -> int | None:
    """A nested decorator is inlined, so its budget is kept by planning the whole for it."""
    nested = (eqn.params["options"] for eqn in equations(jaxpr) if eqn.primitive.name == "tiled")
    return min(filter(None, (options.aim, *(inner.limit for inner in nested))), default=None)


def derived(jaxpr: core.Jaxpr, options: Options, role: Role) -> Options:
    """The options for a call that `grad` or `vmap` derives. A schedule's peak becomes its aim."""
    options = replace(options, aim=_aim_of(jaxpr, options))
    if options.role != "call" or options.schedule is None:
        follows = options.role == "call" or (options.role, role) == ("forward", "backward")
        return replace(options, role=role if follows else "derived")
    if (for_grad := options.for_grad) is not None and role != "derived":
        aim = byte_count(for_grad.memory) if for_grad.memory else options.aim
        return replace(options, role=role, aim=aim)
    if all(isinstance(step, ForGrad) for step in options.schedule):
        return replace(options, role=role)
    peak = plan_call(jaxpr, options, target_for()).peak_bytes
    return replace(options, role=role, aim=max(peak, _SMALLEST_AIM))


def plan_call(jaxpr: core.Jaxpr, options: Options, target: Target, devices: int = 1) -> Plan:
    jaxpr = without_dead_code(jaxpr)
    name = options.name if options.role == "call" else f"{options.name}_{options.role}"
    function = import_jaxpr(jaxpr, name, target.platform, devices)
    marks = (eqn for eqn in jaxpr.eqns if eqn.primitive.name == "name")
    saved = sum(size_of(eqn.invars[0]) for eqn in marks if eqn.params["name"] == _SAVED)
    budget = budget_of(jaxpr, options, target)
    own = [step for step in options.schedule or () if not isinstance(step, ForGrad)]
    if options.role == "call" and options.schedule is not None and (own or not options.schedule):
        return replay(function, own, target, options.memory, saved)
    if options.role in ("forward", "backward") and options.for_grad is not None:
        with contextlib.suppress(ScheduleError):
            return replay(
                function, getattr(options.for_grad, options.role), target, options.memory, saved
            )
    if is_symbolic(jaxpr):
        return replay(function, [], target)
    aim = min(budget, _aim_of(jaxpr, options) or budget)
    # Between the two calls of a derivative, results and cotangents are temporaries too.
    between = sum(map(size_of, (*jaxpr.invars, *jaxpr.outvars))) if options.role != "call" else 0
    for limit in dict.fromkeys((aim - min(between, int(aim * _MOST_SPARED)), aim)):
        found = plan(function, limit, target, saved, devices)
        if not aim < found.peak_bytes < 1.5 * aim:  # it fits, or no plan will
            break
    return replace(found, budget=budget)


def run_tiled(
    jaxpr: core.Jaxpr, options: Options, target: Target, devices: int, args: Sequence[Any]
) -> list[Any]:
    sizes = [size_of(var) for eqn in equations(jaxpr) for var in eqn.outvars]
    budget = options.limit or budget_of(jaxpr, options, target)
    small = 4 * sum(sizes) <= budget and max(sizes, default=0) <= (target.worth_tiling or budget)
    if options.schedule is None and small and not is_symbolic(jaxpr):
        return run_untiled(jaxpr, *args)
    found = plan_call(jaxpr, options, target, devices)
    if options.memory is not None and not found.schedule and is_symbolic(jaxpr):
        _complain(
            f"{options.name} has symbolic shapes, so no budget can be planned for; it runs untiled."
            "\n  Give it a schedule that says how to tile it.",
            options,
        )
    elif found.overrun is not None:
        _complain(found.overrun, options)
    # Importing alone can shrink values, as by leaving a broadcast unbuilt.
    kept = (byte_size(result.type) for op in found.function.walk() for result in op.results)
    if not found.schedule and max(sizes, default=0) <= max(budget // 8, max(kept, default=0)):
        return run_untiled(jaxpr, *args)
    tuning = Tuning(for_cpu=target.platform == "cpu", sharded=devices > 1)
    return run_on_mesh(lambda *xs: lowering.run(found.function, xs, tuning), jaxpr, args)


def _complain(message: str, options: Options) -> None:
    if options.strict:
        raise BudgetError(message)
    warnings.warn(message, BudgetWarning, stacklevel=user_stack_level())
