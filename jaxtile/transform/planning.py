"""The budget of one call, and its plan: the user's schedule if there is one, else the planner's."""

from __future__ import annotations

import warnings
from dataclasses import replace
from typing import Any

from jax.ad_checkpoint import checkpoint_name
from jax.extend import core

from jaxtile.errors import ScheduleError, ScheduleWarning
from jaxtile.importer import import_jaxpr
from jaxtile.ir.ops import Function
from jaxtile.jaxprs.program import is_symbolic, size_of, without_dead_code
from jaxtile.jaxprs.source import user_stack_level
from jaxtile.planner import Plan, Target, plan, replay, target_for
from jaxtile.schedule import ForGrad
from jaxtile.schedule.base import byte_count
from jaxtile.transform.nesting import inlined_in, nested_calls
from jaxtile.transform.options import Options, Role

SAVED = "jaxtile.saved"
_MOST_SPARED = 0.2  # of a budget
_SMALLEST_AIM = 64 * 1024


def mark_saved(value: Any) -> Any:
    """Has `value` count against the budget, though it is an argument or a result of its call."""
    return checkpoint_name(value, SAVED)


def saved_values(jaxpr: core.Jaxpr) -> list[core.Var]:
    marks = (eqn for eqn in jaxpr.eqns if eqn.primitive.name == "name")
    return [eqn.outvars[0] for eqn in marks if eqn.params["name"] == SAVED]


def budget_of(jaxpr: core.Jaxpr, options: Options, target: Target) -> int:
    """Without a budget from the user, it is most of what arguments and results leave free."""
    if options.memory is not None:
        return options.memory
    free = target.memory - sum(map(size_of, [*jaxpr.invars, *jaxpr.outvars]))
    return int(max(free * (0.5 if target.platform == "cpu" else 0.8), target.memory / 16))


def _aim_of(jaxpr: core.Jaxpr, options: Options) -> int | None:
    """A nested decorator is inlined, so its budget is kept by planning the whole for it."""
    nested = (eqn.params["options"] for eqn in nested_calls(jaxpr))
    return min(filter(None, (options.aim, *(inner.limit for inner in nested))), default=None)


def derived(jaxpr: core.Jaxpr, options: Options, role: Role) -> Options:
    """The options for a call that `grad` or `vmap` derives. A schedule's peak becomes its aim."""
    inlined = tuple(dict.fromkeys((*options.inlined, *inlined_in(jaxpr))))
    options = replace(options, aim=_aim_of(jaxpr, options), inlined=inlined)
    if options.role != "call" or options.schedule is None:
        follows = options.role == "call" or (options.role, role) == ("linear", "backward")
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


def _imported(
    jaxpr: core.Jaxpr, options: Options, target: Target, devices: int
) -> tuple[Function, int]:
    """The call's IR, and the bytes that count against its budget beside its own temporaries."""
    name = options.name if options.role == "call" else f"{options.name}_{options.role}"
    saved = sum(map(size_of, saved_values(jaxpr)))
    return import_jaxpr(jaxpr, name, target.platform, devices), saved + options.held


def plan_untiled(jaxpr: core.Jaxpr, options: Options, target: Target, devices: int) -> Plan:
    function, saved = _imported(without_dead_code(jaxpr), options, target, devices)
    return replay(function, [], target, budget_of(jaxpr, options, target), saved)


def plan_call(jaxpr: core.Jaxpr, options: Options, target: Target, devices: int = 1) -> Plan:
    jaxpr = without_dead_code(jaxpr)
    function, saved = _imported(jaxpr, options, target, devices)
    budget = budget_of(jaxpr, options, target)
    if options.role == "call" and options.steps is not None:
        return replay(function, options.steps, target, options.memory, saved)
    if options.steps is not None:
        try:
            found = replay(function, options.steps, target, options.memory, saved)
        except ScheduleError as error:
            _give_notice(options, error)
        else:
            # With no steps for it, a call stays untiled only if it fits so.
            if options.steps or found.peak_bytes <= (options.limit or budget):
                return found
    if is_symbolic(jaxpr):
        return replay(function, [], target)
    aim = min(budget, _aim_of(jaxpr, options) or budget)
    for limit in dict.fromkeys((with_room_to_spare(aim, jaxpr, options), aim)):
        found = plan(function, limit, target, saved, devices)
        if not aim < found.peak_bytes < 1.5 * aim:  # it fits, or no plan will
            break
    return replace(found, budget=budget)


def _give_notice(options: Options, error: ScheduleError) -> None:
    reason = str(error).partition("\n")[0].removesuffix(" The ops are:")
    message = (
        f"The planner takes over the {options.role} call of {options.name} from ForGrad.\n"
        f"  {reason}\n  jaxtile.explain(..., grad=True).schedule has steps for this call."
    )
    warnings.warn(message, ScheduleWarning, stacklevel=user_stack_level())
