"""`jaxtile.explain`: what would be done to a function, from the shapes of its arguments alone."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from typing import Any

from jaxtile.analysis.memory import Memory
from jaxtile.importer import import_jaxpr
from jaxtile.ir.ops import Function
from jaxtile.planner import Plan, Target, replay, target_for
from jaxtile.report.calls import Call, find_calls, schedule_of
from jaxtile.report.caveats import find_caveats
from jaxtile.report.document import Block, Report
from jaxtile.report.flops import count_flops
from jaxtile.report.intermediates import Intermediate, find_intermediates
from jaxtile.report.nests import LoopNest, find_nests
from jaxtile.report.subject import Subject
from jaxtile.schedule import Forall, Schedule
from jaxtile.transform.options import Role


@dataclass(frozen=True, eq=False)
class ExplainedCall:
    role: Role
    plan: Plan
    nests: list[LoopNest]
    intermediates: list[Intermediate]  # largest first
    flops: float

    @property
    def before(self) -> Function:
        return self.plan.before

    @property
    def after(self) -> Function:
        return self.plan.function


@dataclass(frozen=True, eq=False, repr=False)
class Explanation(Report):
    """Print it, or show it in a notebook. Its sizes are estimates of temporaries, in bytes."""

    title: str
    platform: str
    budget: int | None
    schedule: Schedule  # for `jaxtile.tile(schedule=...)`
    calls: list[ExplainedCall]  # with grad=True: forward and backward, or one that is both
    untiled_memory: Memory
    untiled_flops: float
    caveats: Sequence[str] = ()

    @property
    def before(self) -> Function:
        """The untiled IR of the last call."""
        return self.calls[-1].before

    @property
    def after(self) -> Function:
        """The rewritten IR of the last call."""
        return self.calls[-1].after

    @property
    def peak_bytes(self) -> int:
        return max(call.plan.peak_bytes for call in self.calls)

    @property
    def untiled_bytes(self) -> int:
        return self.untiled_memory.peak

    @property
    def flops(self) -> float:
        return sum(call.flops for call in self.calls)

    @property
    def nests(self) -> list[LoopNest]:
        return [nest for call in self.calls for nest in call.nests]

    def blocks(self) -> Iterable[Block]:
        from jaxtile.report.explanation_page import page  # it imports this module's types

        return page(self)


def explain(
    fun: Callable[..., Any],
    /,
    *args: Any,
    grad: bool = False,
    argnums: int | Iterable[int] | None = None,
    platform: str | None = None,
    **kwargs: Any,
) -> Explanation:
    """Says how `fun(*args, **kwargs)` would be tiled. Nothing is compiled or run.

    Args:
        fun: a decorated function, whose options are used, or a plain one.
        args, kwargs: its arguments. A `jax.ShapeDtypeStruct` may stand for an array.
        grad: explain its value and gradient, as `jax.value_and_grad` or `jax.vjp` computes them.
        argnums: the arguments to differentiate; by default, every floating-point array.
        platform: "cpu", "cuda", "rocm" or "tpu", present or not; by default, JAX's own.
    """
    target = target_for(platform)
    subject = Subject(fun, args, kwargs, grad, argnums)
    calls = find_calls(subject)
    explained = [_explained(call, target) for call in calls]
    untiled = explained[0].before
    if grad or len(calls) > 1:  # the calls already rebuild what the original would have saved
        jaxpr = subject.trace(subject.original())
        untiled = import_jaxpr(jaxpr, subject.options.name, target.platform, subject.devices)
    return Explanation(
        subject.title,
        target.platform,
        subject.options.memory,
        schedule_of(calls, [call.plan.schedule for call in explained]),
        explained,
        replay(untiled, [], target).memory,
        count_flops(untiled, {}),
        find_caveats(subject),
    )


def _explained(call: Call, target: Target) -> ExplainedCall:
    plan, options = call.plan(target), call.options
    nests = find_nests(plan)
    by_hand = options.schedule is not None and (options.role == "call") != bool(options.for_grad)
    dynamic = {
        nest.roots[0].origin.label: nest.flops
        for nest in nests
        if (nest.live is not None or isinstance(nest.step, Forall))
        and not nest.roots[0].origin.is_rewritten
    }
    intermediates = find_intermediates(plan, nests, by_hand)
    return ExplainedCall(
        options.role, plan, nests, intermediates, count_flops(plan.function, dynamic)
    )
