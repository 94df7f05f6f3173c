"""Looks for the fastest schedule whose estimated memory fits an aim.

Values larger than a *threshold* are made virtual. What the stored ones leave of the *aim* is the
*room* for the tiles of one step. Arithmetic picks out what may fit; only that is rewritten, and
has its memory estimated.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass
from functools import cache, partial

from jaxtile.planner.attempts import Attempt
from jaxtile.planner.blocking import block_steps
from jaxtile.planner.choice import Chooser
from jaxtile.planner.restructuring.moves import lightened
from jaxtile.planner.restructuring.probe import Probe, round_size

_ROOM = 0.93  # the share of what is free that tiles are first given
_STEP_ERROR = 1.25  # how far the arithmetic may overstate a step's bytes
_STORED_ERROR = 2  # and how many times the room a step may then still fit in
_TRIES_FOR_EACH_THRESHOLD = 4
_LEAST_PROGRESS = 0.99  # of the peak before, for smaller tiles to count as helping
_WORTHWHILE = 1.5  # times less memory, for smaller tiles when the aim is missed anyway
_SLACK = 1.3  # times the least memory, that such a plan may take to be faster
_FAR_OVER = 3
_OUTER_SHARE = 0.5  # of the room, for the outer one of two levels
_WORTH_A_LEVEL = 1.15  # times faster
# For each try at restructuring, the share of the aim above which a value is left to nests, and the
# share that stored values may take.
_GENTLE_TRIES = ((1 / 16, 0.9), (1 / 16, 0.6), (1 / 64, 0.8), (1 / 4, 0.9))
_FURTHER_TRIES = ((1 / 16, 0.8), (1 / 4, 0.7), (1 / 4, 0.5), (1 / 4, 0.3))
_HASTY_THRESHOLDS = 2
_MANY_FAMILIES = 16  # above which a hasty search does not try a second level for speed alone
_WASTEFUL = 4  # times the untiled time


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
    if lean.memory.peak * _WORTHWHILE >= best.memory.peak:
        return best
    milder = _candidates(start, probes, int(lean.memory.peak * _SLACK))  # may get nearly as low
    return next(filter(None, milder), lean)


def _candidates(
    start: Attempt, probes: Callable[[int], Probe], aim: int
) -> Iterator[Attempt | None]:
    """Those that fit, or None, in the order of what they are likely to cost."""
    thorough, tried = _Search(aim), {start}

    def restructured(
        tries: Sequence[tuple[float, float]], gently: bool
    ) -> Iterator[Attempt | None]:
        hasty = _Search(aim, most_thresholds=_HASTY_THRESHOLDS, is_thrifty=gently)
        for virtual, stored in tries:
            probe = lightened(probes(round_size(aim * virtual)), int(aim * stored), gently)
            if probe.memory.peak <= aim and probe.attempt not in tried:
                tried.add(probe.attempt)
                yield from map(hasty.fitting_in_one_level, _bases(probe.attempt, aim))
            elif probe.memory.peak > aim and not gently:
                return

    yield from map(_Search(aim, is_thrifty=True).fitting_in_one_level, _bases(start, aim))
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
        best, missed = _Search(aim).leanest(base), aim
        while best.memory.peak > _FAR_OVER * missed:  # two levels may yet reach a size in between
            between = math.isqrt(missed * best.memory.peak) + 1
            if fitting := _Search(between, is_asked_for=False).fitting_in_two_levels(base):
                best = fitting
            else:
                missed = between
        found.append(best)
    return min(found, key=lambda attempt: attempt.memory.peak)


@dataclass(frozen=True)
class _Search:
    aim: int
    is_asked_for: bool = True  # or else it is not worth a slow search
    most_thresholds: float = math.inf  # whose nests it applies
    is_thrifty: bool = False  # whether it refuses long families, and nests that repeat much work

    def fitting_in_one_level(self, start: Attempt) -> Attempt | None:
        fits_whole = self._fits(start)
        for base in dict.fromkeys((start.unrolled, start)):
            if fits_whole and (found := self._shrunk(base, None, self.aim)):
                return found
            if found := self._in_one_level(base):
                return self._faster_in_two_levels(base, found) or found
        return None

    def fitting_at_last(self, start: Attempt) -> Attempt | None:
        return self.fitting_in_two_levels(start) or self._in_one_level(start, share=1)

    def _fits(self, attempt: Attempt) -> bool:
        return attempt.memory.peak <= self.aim

    def _in_one_level(self, start: Attempt, share: float = _ROOM) -> Attempt | None:
        """Makes ever more values virtual, until the rest fit `share` of the aim."""
        chooser, tried = start.chooser, 0
        for threshold in self._thresholds(chooser):
            if tried >= self.most_thresholds:
                break
            if (room := self._room(chooser, threshold, share)) <= 0:
                continue
            if self.is_thrifty and chooser.long_families(threshold):
                break
            needed = chooser.step_bytes(threshold, _STEP_ERROR * self.aim)
            if needed > _STEP_ERROR * self.aim:
                break  # with more made virtual, a step would have to hold still more
            if needed <= _STORED_ERROR * room and (found := self._shrunk(start, threshold, room)):
                return found
            tried += 1
        return None

    def _shrunk(self, start: Attempt, threshold: int | None, room: float) -> Attempt | None:
        """Shrinks the tiles by what the estimate is over, for as long as that can help."""
        before = math.inf
        for _ in range(_TRIES_FOR_EACH_THRESHOLD):
            chosen = start.chooser.choose(threshold, room)
            if (
                self.is_thrifty
                and sum(c.seconds - _WASTEFUL * c.untiled_seconds for c in chosen) > 0
            ):
                break
            if self._fits(attempt := start.with_nests(chosen)):
                return attempt
            peak, tiles = attempt.memory.peak, attempt.tile_bytes
            left = self.aim - (peak - tiles)
            if not chosen or left <= 0 or peak > _LEAST_PROGRESS * before:
                break
            before = peak
            room = min(room, max(choice.bytes for choice in chosen)) * left / tiles * _ROOM
        return None

    def _faster_in_two_levels(self, start: Attempt, single: Attempt) -> Attempt | None:
        """Where a nest has to keep an axis whole, one inside it may be free to cut that axis."""
        if single is start or not single.chosen:
            return None
        if self.most_thresholds < math.inf and len(single.chosen) > _MANY_FAMILIES:
            return None
        room = self.aim * _ROOM - (single.memory.peak - single.tile_bytes)
        found = (
            (c, start.chooser.around_inner_nests(c, room, _OUTER_SHARE)) for c in single.chosen
        )
        outers = {choice: outer for choice, outer in found if outer is not None}
        if not outers:
            return None
        outer = start.with_nests([outers.get(choice, choice) for choice in single.chosen])
        both = self._in_one_level(outer)
        if both is None or both is outer:
            return None
        covered = sum(choice.untiled_seconds for choice in both.chosen)
        inner_work = sum(choice.inner_seconds for choice in outers.values())
        seconds = sum(choice.seconds for choice in (*outers.values(), *both.chosen))
        seconds -= min(inner_work, covered)
        return both if seconds * _WORTH_A_LEVEL < sum(choice.seconds for choice in outers) else None

    def fitting_in_two_levels(self, start: Attempt) -> Attempt | None:
        """No one nest is enough, so this tiles inside one that stores little enough."""
        chooser = start.chooser
        threshold = next((t for t in self._thresholds(chooser) if self._room(chooser, t) > 0), None)
        if threshold is None or not chooser.may_fit_in_two_levels(
            threshold, _STEP_ERROR * self.aim
        ):
            return None
        if not self.is_asked_for and chooser.long_families(threshold):
            return None
        outer = self.leanest(start)
        if self._fits(outer):
            return outer
        if outer.memory.peak - outer.tile_bytes >= self.aim:
            outer = start.with_nests(chooser.choose(threshold, 0))
        return None if outer is start else self._in_one_level(outer)

    def leanest(self, start: Attempt) -> Attempt:
        """The aim is out of reach, so only a large saving is worth smaller tiles."""
        chooser, least, best = start.chooser, math.inf, None
        for threshold in chooser.thresholds:
            stored, enough = chooser.stored_bytes(threshold), least / _WORTHWHILE
            if stored < enough:
                if (needed := chooser.step_bytes(threshold, enough - stored)) > least:
                    break
                if stored + needed < enough:
                    least, best = stored + needed, threshold
        if best is None:
            return start
        room = max(self.aim * _ROOM, least * _SLACK) - chooser.stored_bytes(best)
        return start.with_nests(chooser.choose(best, room))

    def _thresholds(self, chooser: Chooser) -> list[int]:
        return [size for size in chooser.thresholds if size <= self.aim]

    def _room(self, chooser: Chooser, threshold: int, share: float = _ROOM) -> float:
        return self.aim * share - chooser.stored_bytes(threshold)
