"""Looks for the fastest schedule whose estimated memory fits the budget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass

from jaxtile.analysis.memory import Memory, estimate_memory, temporary_bytes
from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Function
from jaxtile.planner.choice import Chooser
from jaxtile.planner.overrun import explain_overrun, obstacle
from jaxtile.planner.targets import Target
from jaxtile.planner.unrolling import unroll_steps
from jaxtile.rewrites.canonicalize import canonicalize
from jaxtile.rewrites.hoist import hoist_invariants
from jaxtile.schedule import FoldAdds, Schedule, Step, apply, labelled

_TRIES_FOR_EACH_CAP = 4


@dataclass(frozen=True)
class Plan:
    before: Function
    schedule: Schedule
    function: Function  # `before`, rewritten
    memory: Memory
    budget: int | None
    saved: int = 0  # bytes that the call holds for a backward pass, beside its own temporaries

    @property
    def peak_bytes(self) -> int:
        return self.memory.peak + self.saved

    @property
    def overrun(self) -> str | None:
        """Why the plan does not fit its budget, or None if it does."""
        if self.budget is None or self.peak_bytes <= self.budget:
            return None
        return explain_overrun(self.function, self.memory, self.budget, self.saved)


def replay(
    function: Function, steps: Sequence[Step], budget: int | None = None, saved: int = 0
) -> Plan:
    """The plan that follows `steps`, whether a user or the planner chose them."""
    after = _tidied(apply(steps, function)) if steps else function
    return Plan(function, Schedule(steps), after, estimate_memory(after), budget, saved)


def _tidied(function: Function) -> Function:
    return canonicalize(hoist_invariants(function))


def plan(function: Function, budget: int, target: Target, saved: int = 0, shards: int = 1) -> Plan:
    """`shards` is the number of devices that an axis may be split over; it stays so."""
    function = labelled(function)
    untiled = replay(function, [], budget, saved)
    if target.worth_tiling is None and untiled.peak_bytes <= budget:
        return untiled
    room = max(budget - saved, budget // 4)
    steps: list[Step] = list(unroll_steps(function, target))
    best = _best(_Attempt(steps, apply(steps, function)), untiled.memory, room, target, shards)
    if best.memory.peak > room and len(best.steps) > len(steps):
        best = _best(best, best.memory, room, target, shards)  # tiles what is inside the loops
    if not best.steps or (room < best.memory.peak and untiled.memory.peak <= best.memory.peak):
        return untiled
    return Plan(
        function, Schedule([*best.steps, FoldAdds()]), best.finished, best.memory, budget, saved
    )


class _Attempt:
    def __init__(self, steps: Sequence[Step], function: Function) -> None:
        self.steps, self.function = steps, function
        self.finished = _tidied(FoldAdds().apply(function)) if steps else function
        self.memory = estimate_memory(self.finished)


def _best(start: _Attempt, before: Memory, budget: int, target: Target, shards: int) -> _Attempt:
    """The first attempt that fits, or else the first that comes near the least memory."""
    tried = []
    for attempt in _attempts(start, before.peak <= budget, budget, target, shards):
        if attempt.memory.peak <= budget:
            return attempt
        tried.append(attempt)
    least = min(attempt.memory.peak for attempt in (start, *tried))
    return next(attempt for attempt in (start, *tried) if attempt.memory.peak <= 1.1 * least)


def _attempts(
    start: _Attempt, fits: bool, budget: int, target: Target, shards: int
) -> Iterator[_Attempt]:
    """Ever more values are made virtual. For each such cap, tiles shrink while that may help."""
    chooser = Chooser(start.function, target, shards)
    caps = [cap for cap in chooser.thresholds if cap <= budget]
    seen = set()
    for cap in [None, *caps] if fits else caps:
        allowance = float(budget)
        for _ in range(_TRIES_FOR_EACH_CAP):
            chosen = chooser.choose(cap, allowance)
            steps = tuple(chooser.steps(chosen))
            if steps in seen:
                break
            seen.add(steps)
            yield (attempt := _Attempt([*start.steps, *steps], apply(steps, start.function)))
            if _is_hopeless(attempt, budget):
                return
            path = attempt.memory.path
            tiles = next((moment.inside for moment in path if "/" in moment.op.origin.label), 0)
            left = budget - (attempt.memory.peak - tiles)
            if not chosen or left < budget / 8:
                break
            allowance = min(allowance, max(choice.bytes for choice in chosen)) * left / tiles * 0.95


def _is_hopeless(attempt: _Attempt, budget: int) -> bool:
    """Whether most of the peak is values that some op needs whole, and they alone are too much."""
    uses = Uses(attempt.finished)
    large = [value for value in attempt.memory.live if temporary_bytes(value) > budget]
    whole = sum(temporary_bytes(value) for value in large if obstacle(uses, value))
    return 2 * whole > attempt.memory.peak
