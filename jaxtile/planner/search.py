"""Looks for the fastest schedule whose estimated memory fits the budget."""

from __future__ import annotations

import math
from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property

from jaxtile.analysis.memory import Memory, estimate_memory
from jaxtile.ir.ops import Function
from jaxtile.planner.choice import Chooser
from jaxtile.planner.overrun import explain_overrun
from jaxtile.planner.targets import Target
from jaxtile.planner.unrolling import unroll_steps
from jaxtile.rewrites.canonicalize import canonicalize
from jaxtile.rewrites.hoist import hoist_invariants
from jaxtile.rewrites.one_copy import mark_forks
from jaxtile.schedule import FoldAdds, Schedule, Step, apply, labelled

_TRIES_FOR_EACH_CAP = 4
_ROOM = 0.93  # the share of what is free that tiles are first given
_WORTHWHILE = 1.5
_FAR_OVER = 3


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
    best = _nearer(best, search, function)
    if not best.steps or search.budget < best.memory.peak >= untiled.memory.peak:
        return untiled
    schedule = Schedule([*best.steps, FoldAdds()])
    return Plan(function, schedule, best.finished, best.memory, budget, saved)


def _nearer(best: _Attempt, failed: _Search, function: Function) -> _Attempt:
    """If `best` is far over the budget, a plan for a budget between the two may yet do better."""
    while best.memory.peak > _FAR_OVER * failed.budget:
        search = replace(failed, budget=math.isqrt(failed.budget * best.memory.peak) + 1)
        found = search.best(function, fits=False)
        if found.memory.peak <= search.budget:
            best = found
        else:
            failed = search
    return best


def _tidied(function: Function) -> Function:
    return mark_forks(canonicalize(hoist_invariants(function)))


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
    """Arithmetic picks out what may fit. Only that is rewritten, and has its memory measured."""

    budget: int
    target: Target
    devices: int

    def best(self, function: Function, fits: bool) -> _Attempt:
        plain = _Attempt([], function, self.target)
        if unrolls := unroll_steps(function, self.target, self.devices):
            unrolled = self._tile(plain.then(unrolls), fits)
            if self._fits(unrolled):
                return unrolled
        return self._tile(plain, fits, twice=True)

    def _fits(self, attempt: _Attempt) -> bool:
        return attempt.memory.peak <= self.budget

    def _tile(self, start: _Attempt, fits: bool, twice: bool = False) -> _Attempt:
        """Makes ever more values virtual, until the rest fit. Failing that, does what helps."""
        chooser = Chooser(start.function, self.target, self.devices)
        if fits and self._fits(found := self._shrink(start, chooser, None, self.budget)):
            return found
        stored = {}
        for cap in (cap for cap in chooser.thresholds if cap <= self.budget):
            stored[cap] = chooser.stored_bytes(cap)
            room = self.budget * _ROOM - stored[cap]
            if room <= 0:
                continue
            needed = max((choice.bytes for choice in chooser.choose(cap, room)), default=0)
            if needed > 1.25 * self.budget:
                break  # with more made virtual, a step would have to hold still more
            if needed <= 2 * room and self._fits(found := self._shrink(start, chooser, cap, room)):
                return found
        outer = leanest = self._leanest(start, chooser, stored)
        if not twice or self._fits(leanest):
            return leanest
        # No one nest is enough, so tile inside one that stores little enough.
        if leanest.memory.peak - _tile_bytes(leanest) >= self.budget:
            caps = [cap for cap, size in stored.items() if size < self.budget * _ROOM]
            if not caps:
                return leanest
            outer = start.then(chooser.steps(chooser.choose(caps[0], 0)))
        deeper = self._tile(outer, False)
        return deeper if self._fits(deeper) else leanest

    def _shrink(self, start: _Attempt, chooser: Chooser, cap: int | None, room: float) -> _Attempt:
        """Shrinks the tiles by what the measured memory is over, for as long as that can help."""
        attempt, previous = start, None
        for _ in range(_TRIES_FOR_EACH_CAP):
            chosen = chooser.choose(cap, room)
            if (steps := chooser.steps(chosen)) == previous:
                break
            before, attempt, previous = attempt, start.then(steps), steps
            tiles = _tile_bytes(attempt)
            left = self.budget - (attempt.memory.peak - tiles)
            stuck = before is not start and attempt.memory.peak > 0.99 * before.memory.peak
            if self._fits(attempt) or not chosen or left <= 0 or stuck:
                break
            room = min(room, max(choice.bytes for choice in chosen)) * left / tiles * _ROOM
        return attempt

    def _leanest(self, start: _Attempt, chooser: Chooser, stored: dict[int, int]) -> _Attempt:
        """The budget is out of reach, so only a large saving is worth smaller tiles."""
        least, best = math.inf, None
        for cap, size in stored.items():
            if size * _WORTHWHILE < least:
                total = size + max((choice.bytes for choice in chooser.choose(cap, 0)), default=0)
                if total * _WORTHWHILE < least:
                    least, best = total, cap
        if best is None:
            return start
        room = max(self.budget * _ROOM, least * 1.3) - stored[best]
        return start.then(chooser.steps(chooser.choose(best, room)))


def _tile_bytes(attempt: _Attempt) -> int:
    """How much of the peak is inside a nest."""
    nests = (moment for moment in attempt.memory.path if moment.op.origin.is_rewritten)
    return next((moment.inside for moment in nests if moment.op.regions), 0)
