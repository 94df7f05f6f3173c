"""Looks for the fastest schedule that fits an aim: nests alone, or else after restructuring."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial

from jaxtile.planner.attempts import Attempt
from jaxtile.planner.blocking import block_steps
from jaxtile.planner.nest_search import SLACK, WORTHWHILE, NestSearch
from jaxtile.planner.restructuring.moves import lightened
from jaxtile.planner.restructuring.probe import Probe, round_size

_FAR_OVER = 3
# For each try at restructuring, the share of the aim above which a value is left to nests, and the
# share that stored values may take.
_GENTLE_TRIES = ((1 / 16, 0.9), (1 / 16, 0.6), (1 / 64, 0.8), (1 / 4, 0.9))
_FURTHER_TRIES = ((1 / 16, 0.8), (1 / 4, 0.7), (1 / 4, 0.5), (1 / 4, 0.3))
_HASTY_THRESHOLDS = 2


def search(start: Attempt, aim: int) -> Attempt:
    """The fastest attempt that fits, or else one that needs little."""
    probes = cache(partial(Probe, start))
    if found := next(filter(None, _candidates(start, probes, aim)), None):
        return found
    best, (virtual, stored) = _nearest(start, aim), _GENTLE_TRIES[0]
    lightest = lightened(probes(round_size(aim * virtual)), int(aim * stored)).attempt
    if lightest is start:
        return best
    lean = _nearest(lightest, aim)
    if lean.memory.peak <= aim:
        return lean
    if lean.memory.peak * WORTHWHILE >= best.memory.peak:
        return best
    milder = _candidates(start, probes, int(lean.memory.peak * SLACK))  # may get nearly as low
    return next(filter(None, milder), lean)


def _candidates(
    start: Attempt, probes: Callable[[int], Probe], aim: int
) -> Iterator[Attempt | None]:
    """Those that fit, or None, in the order of what they are likely to cost."""
    thorough, tried = NestSearch(aim), {start}

    def restructured(
        tries: Sequence[tuple[float, float]], gently: bool
    ) -> Iterator[Attempt | None]:
        hasty = NestSearch(aim, most_thresholds=_HASTY_THRESHOLDS, is_thrifty=gently)
        for virtual, stored in tries:
            probe = lightened(probes(round_size(aim * virtual)), int(aim * stored), gently)
            if probe.memory.peak <= aim and probe.attempt not in tried:
                tried.add(probe.attempt)
                yield from map(hasty.fitting_in_one_level, _bases(probe.attempt, aim))
            elif probe.memory.peak > aim and not gently:
                return

    yield from map(NestSearch(aim, is_thrifty=True).fitting_in_one_level, _bases(start, aim))
    yield from restructured(_GENTLE_TRIES, gently=True)
    yield from map(thorough.fitting_in_one_level, _bases(start, aim))
    yield from map(thorough.fitting_at_last, _bases(start, aim))
    yield from restructured(_FURTHER_TRIES, gently=False)


def _bases(start: Attempt, aim: int) -> Iterator[Attempt]:
    yield start
    if steps := block_steps(start.function, aim):
        yield start.then(steps)


def _nearest(start: Attempt, aim: int) -> Attempt:
    """For an aim that is out of reach."""
    found = []
    for base in _bases(start, aim):
        best, missed = NestSearch(aim).leanest(base), aim
        while best.memory.peak > _FAR_OVER * missed:  # two levels may yet reach a size in between
            between = math.isqrt(missed * best.memory.peak) + 1
            if fitting := NestSearch(between, is_asked_for=False).fitting_in_two_levels(base):
                best = fitting
            else:
                missed = between
        found.append(best)
    return min(found, key=lambda attempt: attempt.memory.peak)
