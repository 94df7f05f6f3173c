"""For one choice of axes to cut, the loop nests that compute a family's sinks."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import dataclass
from functools import cached_property

from jaxtile.analysis import geometry
from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import pull
from jaxtile.analysis.uses import Uses
from jaxtile.analysis.virtual import virtual_ops
from jaxtile.analysis.windows import Window
from jaxtile.errors import Declined
from jaxtile.ir.control import For, While
from jaxtile.ir.ops import Op
from jaxtile.planner.families import Axis, Family, find_families
from jaxtile.planner.ordering import Ordering
from jaxtile.planner.sharding import device_loops, devices_around

_FEW_SINKS = 2
_WHILE_TRIPS = 10  # a guess, for weighing the inside of a loop against the outside


class Level:
    """A function, seen with the values above one size as virtual."""

    def __init__(self, uses: Uses, above: int, devices: int, unfused: Collection[Op] = ()) -> None:
        self.uses, self.above, self._devices, self.unfused = uses, above, devices, unfused
        self.virtual = virtual_ops(uses, above, unfused)
        self.families = find_families(uses, self.virtual, above)

    @cached_property
    def ordering(self) -> Ordering:
        return Ordering(self.uses, [sink for family in self.families for sink in family.sinks])

    def devices(self, op: Op) -> int:
        return devices_around(self.uses, op, self._devices)

    def fuses(self, op: Op, window: Window) -> bool:
        return op in self.virtual or (op in self.uses.data_free and op not in self.unfused)

    def repeats(self, op: Op) -> int:
        """How many times `op` runs in one call."""
        count = 1
        for outer in self.uses.enclosing(op):
            if isinstance(outer, For):
                lower, upper, step = map(self.uses.splat, (outer.lower, outer.upper, outer.step))
                known = None not in (lower, upper, step)
                count *= max((upper - lower) // step, 1) if known else _WHILE_TRIPS
            elif isinstance(outer, While):
                count *= _WHILE_TRIPS
        return count


@dataclass(frozen=True)
class Pass:
    """Sinks that share one nest, with a loop for each of `axes`, outermost first."""

    sinks: tuple[Op, ...]
    axes: tuple[Axis, ...]

    def cuts(self, family: Family, sizes: dict[Axis, int]) -> Cuts:
        roots = {op: tuple(map(family.axes[op].index, self.axes)) for op in self.sinks}
        return Cuts(tuple(sizes[axis] for axis in self.axes), roots)


def cuttable_axes(level: Level, family: Family, op: Op) -> dict[Axis, int]:
    """The axes along which `op` can be cut, with their extents."""
    fixed = {*geometry.uncuttable_loops(op), *device_loops(op, level.devices(op))}
    extents = geometry.domain_extents(op)
    return {
        axis: length
        for n, (axis, length) in enumerate(zip(family.axes[op], extents))
        if n not in fixed and isinstance(length, int) and length > 1
    }


def form_passes(level: Level, family: Family, sizes: dict[Axis, int]) -> list[Pass]:
    """Each sink joins the first pass that can take it."""
    keys = {
        sink: (
            level.uses.block[sink],
            {a: n for a, n in cuttable_axes(level, family, sink).items() if a in sizes},
        )
        for sink in family.sinks
    }
    alike = all(key == keys[family.sinks[0]] for key in keys.values())
    if alike and len(keys) > _FEW_SINKS:  # one test for them all, rather than one for each
        together = _ordered(level, family, family.sinks, sizes)
        if level.ordering.can_share(family.sinks, ()) and is_possible(
            level, together.cuts(family, sizes)
        ):
            return [together]
    groups: list[tuple[object, list[Op]]] = []
    for sink, key in keys.items():
        for other_key, group in groups:
            others = [other for _, other in groups if other is not group]
            if other_key == key and _can_join(level, family, sizes, [*group, sink], others):
                group.append(sink)
                break
        else:
            groups.append((key, [sink]))
    return [_ordered(level, family, group, sizes) for _, group in groups]


def _ordered(level: Level, family: Family, sinks: list[Op], sizes: dict[Axis, int]) -> Pass:
    """Loops that reduce go inside, so that their accumulators are small."""
    reduced = [family.axes[op][n] for op in sinks for n in geometry.reduced_loops(op)]
    axes = [axis for axis in sorted(cuttable_axes(level, family, sinks[0])) if axis in sizes]
    return Pass(tuple(sinks), tuple(sorted(axes, key=reduced.count)))


def _can_join(
    level: Level, family: Family, sizes: dict[Axis, int], sinks: list[Op], others: list[list[Op]]
) -> bool:
    if not level.ordering.can_share(sinks, others):
        return False
    if not level.ordering.depends(sinks[-1], sinks[:-1]):
        return True
    return is_possible(level, _ordered(level, family, sinks, sizes).cuts(family, sizes))


def is_possible(level: Level, cuts: Cuts) -> bool:
    try:
        demand = pull(level.uses, cuts.domains(cuts.typical_spans()), level.fuses)
    except Declined:
        return False
    # A running maximum over several devices would take a collective in every step.
    return not any(level.devices(op) > 1 for op in demand.rescalings)
