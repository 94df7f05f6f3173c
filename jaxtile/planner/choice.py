"""Chooses, for each family of large values, how much to make virtual and how to tile it."""

from __future__ import annotations

import string
from collections.abc import Container, Hashable, Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from jaxtile.analysis.memory import stored_memory
from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Function, Op
from jaxtile.ir.types import byte_size
from jaxtile.planner.families import Axis, Family
from jaxtile.planner.ordering import Ordering
from jaxtile.planner.passes import Level, Pass, is_possible
from jaxtile.planner.sharding import loops_to_keep_apart
from jaxtile.planner.targets import Target
from jaxtile.planner.tilings import Tiling, find_tilings, untiled_seconds
from jaxtile.schedule import KeepApart, Nest, Step

_LEAST_GAIN = 0.1  # of a family's time, to tile it when memory does not ask for that
_WORTH_COMPILING = 0.005  # of the whole function's time, to add a nest to it
_WORTH_LESS_MEMORY = 0.01  # of its time, to store fewer of its values
_LARGEST_OPTIONAL_FAMILY = 200  # ops
_SMALLEST_VIRTUAL = 256  # bytes


@dataclass(frozen=True, eq=False)
class Choice:
    level: Level
    family: Family
    tiling: Tiling
    sizes: dict[Axis, int]
    gain: float  # seconds saved
    bytes: float


class Chooser:
    """Keeps what it has costed, so that choosing again under a tighter limit is cheap."""

    def __init__(self, function: Function, target: Target, devices: int) -> None:
        self.uses, self.target, self.devices = Uses(function), target, devices
        self._levels: dict[int, Level] = {}
        self._costed: dict[Hashable, tuple[float, list[Tiling]]] = {}
        # Thresholds, largest first. Sizes within a factor of two go virtual together.
        self.thresholds: list[int] = []
        sizes = {byte_size(result.type) for op in self.uses.ops for result in op.results}
        self.largest = top = max(sizes, default=0)
        self._smallest_above: dict[int, int] = {}
        previous = top
        for size in sorted(sizes | {0}, reverse=True):
            if 2 * size <= top and previous > _SMALLEST_VIRTUAL:
                self.thresholds.append(size)
                self._smallest_above[size], top = previous, size
            previous = size

    def _level(self, above: int) -> Level:
        if above not in self._levels:
            level = Level(self.uses, above, self.devices)
            while forks := self._unsettled_forks(level):
                level = Level(self.uses, above, self.devices, {*level.unfused, *forks})
            self._levels[above] = level
        return self._levels[above]

    def _unsettled_forks(self, level: Level) -> list[Op]:
        """The virtual forks of the families that no tiling can give one copy of each."""
        forks = self.uses.forks & level.virtual
        having = (family for family in level.families if not forks.isdisjoint(family.ops))
        stuck = (family for family in having if not self._costs(level, family)[1])
        return [op for family in stuck for op in family.ops if op in forks]

    @cached_property
    def _seconds(self) -> float:
        """Roughly, for the whole function: the time of its large values, untiled."""
        level = self._level(self.target.worth_tiling or 0)
        alike = {f.signature: f for f in level.families}
        costs = {key: untiled_seconds(level, f, self.target) for key, f in alike.items()}
        return sum(costs[family.signature] for family in level.families)

    def stored_bytes(self, cap: int) -> int:
        """The temporaries that are left, beside the tiles, with values above `cap` virtual."""
        on_cpu = self.target.platform == "cpu"
        return stored_memory(self.uses, self._level(cap).virtual, on_cpu).peak

    def choose(self, cap: int | None, allowance: float) -> list[Choice]:
        """Values above `cap` are made virtual, and smaller ones too where that is faster."""
        chosen: list[Choice] = []
        if cap is not None:
            level = self._level(cap)
            chosen = [c for family in level.families if (c := self._best(level, family, allowance))]
        worth = self.target.worth_tiling
        for above in self.thresholds:
            if (
                worth is None
                or self._smallest_above[above] <= worth
                or above >= (cap or self.largest)
            ):
                continue
            level = self._level(above)
            for family in level.families:
                if len(family.ops) <= _LARGEST_OPTIONAL_FAMILY:
                    chosen = self._improved(chosen, level, family, allowance)
        return chosen

    def _improved(
        self, chosen: list[Choice], level: Level, family: Family, allowance: float
    ) -> list[Choice]:
        """With `family` in place of the choices that it takes in, if that is better."""
        members = set(family.ops)
        inside = [choice for choice in chosen if choice.family.sinks[0] in members]
        new = self._best(level, family, allowance)
        if new is None or new.bytes > allowance:
            return chosen
        stored = sum(self._spared(choice, level) for choice in inside)
        old_gain = sum(choice.gain for choice in inside) - 2 * stored * self.target.memory_byte
        share = -_WORTH_LESS_MEMORY if inside else _LEAST_GAIN
        margin = share * (self._costs(level, family)[0] - old_gain)
        margin = margin if inside else max(margin, _WORTH_COMPILING * self._seconds)
        if new.gain <= old_gain + margin and all(choice.bytes <= allowance for choice in inside):
            return chosen
        return [choice for choice in chosen if choice not in inside] + [new]

    def _spared(self, choice: Choice, level: Level) -> int:
        """The bytes that `choice` keeps in memory, beyond the cache, and `level` does not."""
        values = {value for op in choice.family.ops for value in op.operands + op.results}
        makers = {self.uses.producer.get(value) for value in values}
        spared = (op for op in makers if op in level.virtual and op not in choice.level.virtual)
        sizes = (byte_size(op.results[0].type) for op in spared if op is not None)
        return sum(size for size in sizes if size > self.target.cache)

    def _costs(self, level: Level, family: Family) -> tuple[float, list[Tiling]]:
        forks = tuple(op in self.uses.forks for op in family.ops)
        key = family.signature, forks, tuple(map(level.repeats, family.sinks))
        if key not in self._costed:
            tilings = find_tilings(level, family, self.target)
            self._costed[key] = untiled_seconds(level, family, self.target), tilings
        return self._costed[key]

    def _best(self, level: Level, family: Family, allowance: float) -> Choice | None:
        """The fastest tiling within `allowance`. If none fits, the fastest near the smallest."""
        untiled, tilings = self._costs(level, family)
        if not tilings:
            return None
        least = min(float(tiling.bytes.min()) for tiling in tilings)
        limit = allowance if least <= allowance else least * 1.25
        times = [np.where(tiling.bytes <= limit, tiling.seconds, np.inf) for tiling in tilings]
        tiling, seconds = min(zip(tilings, times), key=lambda pair: pair[1].min())
        position = np.unravel_index(seconds.argmin(), seconds.shape)
        gain = untiled - float(seconds[position])
        return Choice(
            level, family, tiling, tiling.sizes(position), gain, float(tiling.bytes[position])
        )

    def steps(self, chosen: list[Choice]) -> list[Step]:
        """The nests of `chosen`, in program order."""
        ordering = Ordering(self.uses, [sink for choice in chosen for sink in choice.family.sinks])
        groups: list[tuple[Op, ...]] = []
        steps, apart = {}, dict[Op, KeepApart]()
        for choice in chosen:
            for found, skips in _passes(choice, ordering, groups):
                groups.append(found.sinks)
                for op, cut in found.cuts(choice.family, choice.sizes).roots.items():
                    if loops := loops_to_keep_apart(op, cut, choice.level.devices(op)):
                        apart[op] = KeepApart(op.origin.label, loops)
                steps[self.uses.position[found.sinks[-1]]] = _step(choice, found, skips, apart)
        return [*apart.values(), *(step for _, step in sorted(steps.items()))]


def _passes(
    choice: Choice, ordering: Ordering, groups: list[tuple[Op, ...]]
) -> Iterator[tuple[Pass, bool]]:
    """A tiling may have been made for a like family, so each shared pass is checked on this one."""
    for numbers, axes, skips in choice.tiling.passes:
        found = Pass(tuple(choice.family.sinks[n] for n in numbers), axes)
        cuts = found.cuts(choice.family, choice.sizes)
        if ordering.can_share(found.sinks, groups) and is_possible(choice.level, cuts):
            yield found, skips
            continue
        for alone in (Pass((sink,), axes) for sink in found.sinks):
            if is_possible(choice.level, alone.cuts(choice.family, choice.sizes)):
                yield alone, skips


def _step(choice: Choice, found: Pass, skips: bool, apart: Container[Op]) -> Nest:
    letters = dict(zip(found.axes, string.ascii_lowercase))
    return Nest(
        {letter: choice.sizes[axis] for axis, letter in letters.items()},
        {
            op.origin.label + "/apart" * (op in apart): "".join(
                letters.get(axis, ".") for axis in choice.family.axes[op]
            )
            for op in found.sinks
        },
        fuse_above=choice.level.above,
        skip=skips,
    )
