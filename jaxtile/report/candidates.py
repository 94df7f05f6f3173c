"""Schedules worth timing: what the planner chooses when its assumptions are varied."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace

from jaxtile.backends import Backend, backend_for
from jaxtile.planner import Plan, replay
from jaxtile.report.calls import TracedCall, find_calls, schedule_of
from jaxtile.report.subject import Subject
from jaxtile.schedule import Nest, Schedule

_MOST_TILES_SHOWN = 2
_LEAST_BUDGET = 4096


@dataclass(frozen=True)
class Candidate:
    name: str
    schedule: Schedule
    tiles: str  # the tile sizes of its first nests
    peak_bytes: int  # estimated


def find_candidates(subject: Subject) -> Iterator[Candidate]:
    """Yields distinct candidates, the most promising first, and plans each only on demand."""
    seen = set()
    for candidate in _variations(subject):
        if candidate.schedule not in seen:
            seen.add(candidate.schedule)
            yield candidate


def _variations(subject: Subject) -> Iterator[Candidate]:
    backend = backend_for()
    calls = find_calls(subject, schedule=None)
    plans = [call.plan(backend) for call in calls]

    def assuming(name: str, backend: Backend, calls: Sequence[TracedCall] = calls) -> Candidate:
        return _candidate(name, calls, [call.plan(backend) for call in calls])

    def within(fraction: int) -> Candidate:
        budget = max(max(plan.peak_bytes for plan in plans) // fraction, _LEAST_BUDGET)
        smaller = find_calls(subject, schedule=None, memory=budget)
        return assuming(f"1/{fraction} of the memory", backend, smaller)

    def with_cache(name: str, factor: float) -> Candidate:
        return assuming(f"{name} the cache", replace(backend, cache=int(backend.cache * factor)))

    if subject.options.schedule is not None:
        yield assuming("your schedule", backend, find_calls(subject))
    yield _candidate("the planner's choice", calls, plans)
    untiled = [replay(plan.before, [], backend, plan.budget, plan.saved) for plan in plans]
    if all(plan.peak_bytes <= (plan.budget or 0) for plan in untiled):
        yield _candidate("untiled", calls, untiled)
    yield within(2)
    yield with_cache("twice", 2)
    yield within(4)
    yield assuming("no unrolling", replace(backend, longest_unroll=0))
    yield assuming("more unrolling", replace(backend, longest_unroll=8))
    skipping = "no skipping" if backend.skips_tiles else "skipping"
    yield assuming(skipping, replace(backend, skips_tiles=not backend.skips_tiles))
    yield with_cache("half", 1 / 2)
    yield with_cache("4 times", 4)
    yield assuming("costly launches", replace(backend, launch=backend.launch * 8))
    yield assuming("cheap launches", replace(backend, launch=backend.launch / 8))
    eager = (backend.tiles_for_speed_above or backend.cache) // 8
    yield assuming("tiling smaller values", replace(backend, tiles_for_speed_above=eager))
    yield assuming("tiling only to fit", replace(backend, tiles_for_speed_above=None))
    yield within(8)
    yield with_cache("8 times", 8)
    yield with_cache("1/4 of", 1 / 4)
    yield with_cache("1/8 of", 1 / 8)


def _candidate(name: str, calls: Sequence[TracedCall], plans: Sequence[Plan]) -> Candidate:
    nests = (step for plan in plans for step in plan.schedule if isinstance(step, Nest))
    sizes = list(dict.fromkeys("x".join(map(str, nest.sizes.values())) for nest in nests))
    tiles = ", ".join(sizes[:_MOST_TILES_SHOWN] + ["..."] * (len(sizes) > _MOST_TILES_SHOWN))
    schedule = schedule_of(calls, [plan.schedule for plan in plans])
    return Candidate(name, schedule, tiles, max(plan.peak_bytes for plan in plans))
