"""The budget of one call, and its plan: the user's schedule if there is one, else the planner's."""

from __future__ import annotations

import contextlib
from dataclasses import replace
from typing import Any

from jax.extend import core
from jax.extend.core.primitives import name_p

from jaxtile.errors import ScheduleError
from jaxtile.importer import import_jaxpr
from jaxtile.jaxprs.program import equations, is_symbolic, size_of, without_dead_code
from jaxtile.planner import Plan, Target, plan, replay, target_for
from jaxtile.schedule import ForGrad
from jaxtile.schedule.base import byte_count
from jaxtile.transform.options import Options, Role

_SAVED = "jaxtile.saved"
_MOST_SPARED = 0.2  # of a budget
_SMALLEST_AIM = 64 * 1024


def mark_saved(value: Any) -> Any:
    """Has `value` count against the budget, though it is an argument or a result of its call."""
    return name_p.bind(value, name=_SAVED)  # `checkpoint_name` leaves none under `jax_remat3`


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


def with_room_to_spare(budget: int, jaxpr: core.Jaxpr, options: Options) -> int:
    """Between the two calls of a derivative, results and cotangents are temporaries too."""
    between = sum(map(size_of, (*jaxpr.invars, *jaxpr.outvars))) if options.role != "call" else 0
    return budget - min(between, int(budget * _MOST_SPARED))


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
    for limit in dict.fromkeys((with_room_to_spare(aim, jaxpr, options), aim)):
        found = plan(function, limit, target, saved, devices)
        if not aim < found.peak_bytes < 1.5 * aim:  # it fits, or no plan will
            break
    return replace(found, budget=budget)
