"""Looks for the fastest schedule whose estimated memory fits the budget."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property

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
    function: Function,
    steps: Sequence[Step],
    target: Target,
    budget: int | None = None,
    saved: int = 0,
) -> Plan:
    """The plan that follows a user's `steps`."""
    after = _tidied(apply(steps, function)) if steps else function
    return Plan(function, Schedule(steps), after, _memory(after, target), budget, saved)


def plan(function: Function, budget: int, target: Target, saved: int = 0, devices: int = 1) -> Plan:
    """The budget is for each of `devices`, and includes `saved`."""
    function = labelled(function)
    untiled = replay(function, [], target, budget, saved)
    if target.worth_tiling is None and untiled.peak_bytes <= budget:
        return untiled
    search = _Search(max(budget - saved, budget // 4), target, devices)
    best = search.best(function, fits=untiled.memory.peak <= search.budget)
    if not best.steps or search.budget < best.memory.peak >= untiled.memory.peak:
        return untiled
    schedule = Schedule([*best.steps, FoldAdds()])
    return Plan(function, schedule, best.finished, best.memory, budget, saved)


def _tidied(function: Function) -> Function:
    return canonicalize(hoist_invariants(function))


def _memory(function: Function, target: Target) -> Memory:
    return estimate_memory(function, on_cpu=target.platform == "cpu")


@dataclass(frozen=True)
class _Attempt:
    steps: Sequence[Step]
    function: Function
    target: Target

    def then(self, steps: Sequence[Step]) -> _Attempt:
        return _Attempt([*self.steps, *steps], apply(steps, self.function), self.target)

    @cached_property
    def finished(self) -> Function:
        return _tidied(FoldAdds().apply(self.function)) if self.steps else self.function

    @cached_property
    def memory(self) -> Memory:
        return _memory(self.finished, self.target)


@dataclass
class _Search:
    budget: int
    target: Target
    devices: int
    tried: list[_Attempt] = field(default_factory=list)

    def best(self, function: Function, fits: bool) -> _Attempt:
        """The first attempt that fits, or else the first that comes near the least memory."""
        for attempt in self._all_attempts(_Attempt([], function, self.target), fits):
            if attempt.memory.peak <= self.budget:
                return attempt
            self.tried.append(attempt)
        return self._leanest()

    def _leanest(self) -> _Attempt:
        least = min(attempt.memory.peak for attempt in self.tried)
        return next(attempt for attempt in self.tried if attempt.memory.peak <= 1.1 * least)

    def _all_attempts(self, start: _Attempt, fits: bool) -> Iterator[_Attempt]:
        if unrolls := unroll_steps(start.function, self.target, self.devices):
            yield from self._attempts(start.then(unrolls), fits)
        yield from self._attempts(start, fits)
        yield start
        leanest = self._leanest()
        if leanest is not start and not _is_hopeless(leanest, self.budget):
            yield from self._attempts(leanest, False)  # this tiles what is inside its loops

    def _attempts(self, start: _Attempt, fits: bool) -> Iterator[_Attempt]:
        """Ever more values are made virtual. For each such cap, tiles shrink while that helps."""
        chooser = Chooser(start.function, self.target, self.devices)
        caps = [cap for cap in chooser.thresholds if cap <= self.budget]
        seen, peaks = set(), []
        for cap in [None, *caps] if fits else caps:
            allowance = self.budget * 0.9
            for _ in range(_TRIES_FOR_EACH_CAP):
                chosen = chooser.choose(cap, allowance)
                steps = tuple(chooser.steps(chosen))
                if steps in seen:
                    break
                seen.add(steps)
                yield (attempt := start.then(steps))
                peaks.append(attempt.memory.peak)
                if _is_hopeless(attempt, self.budget) or peaks[-1] > 8 * min(peaks):
                    return
                ours = (m for m in attempt.memory.path if "/" in m.op.origin.label)
                tiles = next((moment.inside for moment in ours), 0)
                left = self.budget - (attempt.memory.peak - tiles)
                if not chosen or left < self.budget / 8:
                    break
                allowance = min(allowance, max(c.bytes for c in chosen)) * left / tiles * 0.95


def _is_hopeless(attempt: _Attempt, budget: int) -> bool:
    """Whether most of the peak is values that some op needs whole, and they alone are too much."""
    uses = Uses(attempt.finished)
    large = [value for value in attempt.memory.live if temporary_bytes(value) > budget]
    whole = sum(temporary_bytes(value) for value in large if obstacle(uses, value))
    return 2 * whole > attempt.memory.peak
