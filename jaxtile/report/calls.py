"""Finds the calls of the primitive that a decorated function makes, and their schedule."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import Any, NamedTuple

from jax.extend import core

from jaxtile.backends import Backend, backend_for
from jaxtile.planner import Plan
from jaxtile.report.devices import Spread
from jaxtile.report.subject import Subject
from jaxtile.schedule import ForGrad, Schedule
from jaxtile.schedule.sequence import VERSION
from jaxtile.transform.options import Options
from jaxtile.transform.primitive import tiled_p


class TracedCall(NamedTuple):
    jaxpr: core.Jaxpr
    options: Options
    subject: Subject

    def spread(self, backend: Backend) -> Spread:
        return Spread(self.subject, self.jaxpr, self.options, backend)

    def plan(self, backend: Backend) -> Plan:
        return self.spread(backend).plan()


def find_calls(subject: Subject, **options: Any) -> list[TracedCall]:
    """Returns the subject's calls. Under `grad`, a loss has one, and other functions have two."""
    jaxpr = subject.trace(subject.rewritten(**options))
    # A function that computes nothing leaves no call behind.
    found = list(_outermost(jaxpr)) or [(jaxpr, Options(subject.options.name, schedule=Schedule()))]
    return [TracedCall(body, own, subject) for body, own in found]


def _outermost(jaxpr: core.Jaxpr) -> Iterator[tuple[core.Jaxpr, Options]]:
    for eqn in jaxpr.eqns:
        if eqn.primitive is tiled_p:
            yield eqn.params["jaxpr"], eqn.params["options"]
        else:
            for inner in core.jaxprs_in_params(eqn.params):
                yield from _outermost(inner)


def schedule_of(calls: Sequence[TracedCall], schedules: Sequence[Schedule]) -> Schedule:
    """Returns the schedule under which each of `calls` follows its own steps."""
    steps = {call.options.role: schedule for call, schedule in zip(calls, schedules)}
    if "call" in steps:
        return Schedule(steps["call"], VERSION)
    forward, backward = steps.get("forward", ()), steps.get("backward", ())
    return Schedule([ForGrad(forward, backward, calls[0].options.aim)], VERSION)


def largest_stored(calls: Sequence[TracedCall]) -> int:
    """Returns the size of the largest value that is live at a call's peak, once it is tiled."""
    return max(call.plan(backend_for()).memory.largest_live for call in calls)
