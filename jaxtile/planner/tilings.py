"""The ways to tile one family, each costed for a grid of tile sizes.

Every pass over a family uses the same sizes, so passes can take turns in one grid.
"""

from __future__ import annotations

import itertools
import math
from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any

import numpy as np

from jaxtile.analysis import geometry
from jaxtile.analysis.copies import find_conflicts, on_one_grid
from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Demand, pull
from jaxtile.analysis.masking import find_masking
from jaxtile.errors import Declined
from jaxtile.ir.affine import leaves
from jaxtile.planner.cost import Cost, StepModel, whole_cost
from jaxtile.planner.families import Axis, Family
from jaxtile.planner.passes import Level, Pass, cuttable_axes, form_passes
from jaxtile.planner.targets import Target

_MOST_AXES = 5
_EFFORT = 2000  # ops times patterns, for one family
_MASK_GRID = 32  # tiles along each axis, when finding how much of the work a mask hides
_SMALL_TILE = 64  # up to which any divisor is better than a ragged aligned size
_MAY_GATHER = 4  # if both cut axes are sharded, one side is gathered in every step
_HALO = 1.3  # for each further cut axis: a halo along an inner axis is not contiguous
_RAGGED = 1.02  # a peeled last tile costs a little time, and more time to compile
_TURN_SECONDS, _TURN_BYTES = 1.2, 1.5  # in turns, a step writes the fork's tile out and holds it

Pattern = dict[Axis, bool]  # the axes to cut: True where the size is free, False where it is 1


@dataclass(frozen=True)
class Tiling:
    """`seconds` and `bytes` have an axis for each entry of `ladders`, the sizes tried."""

    passes: list[tuple[tuple[int, ...], tuple[Axis, ...], bool]]  # sinks by number, axes, skips
    ladders: dict[Axis, list[int]]
    seconds: np.ndarray
    bytes: np.ndarray

    def sizes(self, position: tuple[Any, ...]) -> dict[Axis, int]:
        return {axis: ladder[n] for (axis, ladder), n in zip(self.ladders.items(), position)}


def untiled_seconds(level: Level, family: Family, target: Target) -> float:
    cost = whole_cost(target, family.ops, family.sinks, level.uses.data_free)
    shares = [level.repeats(op) for op in family.ops]
    return float(cost.seconds) * sum(shares) / len(shares)


def find_tilings(level: Level, family: Family, target: Target) -> list[Tiling]:
    extents: dict[Axis, int] = {}
    for sink in family.sinks:
        for axis, length in cuttable_axes(level, family, sink).items():
            if axis in family.weights:
                extents[axis] = max(extents.get(axis, 0), length)
    found = []
    # A family that spans many layers is slow to cost, and can only be cut along what they share.
    for pattern in itertools.islice(_patterns(family, extents), max(_EFFORT // len(family.ops), 3)):
        ladders = {
            axis: _ladder(extents[axis], target) if free else [1] for axis, free in pattern.items()
        }
        try:
            found.append(_costed(level, family, target, ladders))
        except Declined:
            continue
    return found


def _patterns(family: Family, extents: dict[Axis, int]) -> Iterator[Pattern]:
    """Batch axes go one index at a time, up to a free one. One or two others may be cut as well."""
    heaviest = sorted(extents, key=lambda axis: (-family.weights[axis], -extents[axis]))
    axes = sorted(heaviest[:_MOST_AXES])
    reduced = {family.axes[op][n] for op in family.sinks for n in geometry.reduced_loops(op)}
    longest = sorted(axes, key=extents.__getitem__)[-2:]
    outer = [axis for axis in axes if axis not in reduced or axis not in longest]
    starts = [dict.fromkeys(outer[:n], False) | {axis: True} for n, axis in enumerate(outer)]
    starts += [{}, *({axis: True} for axis in outer[1:])]
    inner = [axis for axis in axes if axis not in outer]
    ends = [ends for n in range(3) for ends in itertools.combinations(inner, n)]
    patterns = [start | dict.fromkeys(end, True) for start in starts for end in ends]
    if len(axes) > 1:
        patterns.append({axis: axis in longest for axis in axes})
        patterns.append(dict.fromkeys(longest, True))
    for items in dict.fromkeys(tuple(sorted(pattern.items())) for pattern in patterns):
        yield dict(items)


def _ladder(extent: int, target: Target) -> list[int]:
    """Sizes about a factor of two apart, each a divisor of `extent` where one is near."""
    sizes = {1}
    divides_by = target.alignment // (1 if target.worth_tiling is None else 2)
    for power in range(1, (extent - 1).bit_length()):
        size = 2**power
        unit = min(size, target.alignment)
        trips = range(-(-extent // size), int(extent / size * 1.4) + 1)
        near = (extent // n for n in itertools.islice(trips, 1000) if extent % n == 0)
        balanced = -(-extent // -(-extent // size) // unit) * unit
        sizes.add(next((n for n in near if n % divides_by == 0 or size <= _SMALL_TILE), balanced))
    if target.worth_tiling is None:  # the largest that fits is wanted, so try more of those
        sizes |= {-(-extent // n // target.alignment) * target.alignment for n in (3, 6, 12)}
    return sorted(size for size in sizes if size < extent)


def _costed(level: Level, family: Family, target: Target, ladders: dict[Axis, list[int]]) -> Tiling:
    probe = {axis: ladder[len(ladder) * 2 // 3] for axis, ladder in ladders.items()}
    grid = dict(zip(ladders, np.meshgrid(*ladders.values(), indexing="ij", sparse=True)))
    shape = tuple(map(len, ladders.values()))
    seconds, peak, passes = np.zeros(shape), np.zeros(shape), []
    found_passes = form_passes(level, family, probe)
    all_cuts = [found.cuts(family, probe) for found in found_passes]
    all_spans = [cuts.typical_spans() for cuts in all_cuts]
    demands = [pull(level.uses, c.domains(s), level.fuses) for c, s in zip(all_cuts, all_spans)]
    in_turns = _taking_turns(level, all_cuts, demands)
    for number, (found, cuts, spans, demand) in enumerate(
        zip(found_passes, all_cuts, all_spans, demands)
    ):
        lengths: Any = cuts.extents
        sizes = [np.minimum(grid[axis], length) for axis, length in zip(found.axes, lengths)]
        trips: Any = (next(leaves(span.offset)) for span in spans)
        step = StepModel(target, dict(zip(trips, sizes))).cost(
            demand.pieces, cuts.roots, level.uses.data_free
        )
        steps = math.prod(
            n / size * np.where(n % size, _RAGGED, 1) for n, size in zip(lengths, sizes)
        )
        may_skip = target.skips_tiles and number not in in_turns
        share = _live_share(level, cuts, found, ladders, sizes) if may_skip else None
        if number in in_turns:
            step = Cost(step.seconds * _TURN_SECONDS, step.bytes * _TURN_BYTES)
        if level.devices(found.sinks[0]) > 1 and sum(len(ladders[a]) > 1 for a in found.axes) > 1:
            steps = steps * _MAY_GATHER
        if any(span.overhangs for piece in demand.pieces for span in piece.domain):
            steps = steps * _HALO ** max(len(found.axes) - 1, 0)
        seconds += (
            step.seconds * steps * (1 if share is None else share) * level.repeats(found.sinks[0])
        )
        peak = np.maximum(peak, step.bytes)
        passes.append((tuple(map(family.sinks.index, found.sinks)), found.axes, share is not None))
    return Tiling(passes, ladders, seconds, peak)


def _taking_turns(level: Level, nests: list[Cuts], demands: list[Demand]) -> set[int]:
    """The nests that must share a copy of a fork. Raises Declined if they cannot."""
    found: set[int] = set()
    for forks, places in find_conflicts(level.uses, demands):
        numbers = sorted(place for place in places if place is not None)
        if len(numbers) < len(places):
            raise Declined("a comparison would read two copies of a value")
        on_one_grid(level.uses, [(nests[n], level.fuses) for n in numbers], forks)
        found.update(numbers)
    return found


def _live_share(
    level: Level, cuts: Cuts, found: Pass, ladders: dict[Axis, list[int]], sizes: list[Any]
) -> np.ndarray | None:
    """For each choice of sizes, the share of tiles that a mask leaves; None if there is no mask."""
    lengths: Any = cuts.extents
    fine = [
        max(n // _MASK_GRID, 1) if len(ladders[axis]) > 1 else 1
        for axis, n in zip(found.axes, lengths)
    ]
    reduces = all(
        loops and loops[-1] in geometry.reduced_loops(op) for op, loops in cuts.roots.items()
    )
    if not reduces and len(cuts.roots) == 1:
        return None
    masking = find_masking(level.uses, Cuts(tuple(fine), cuts.roots), level.fuses)
    if masking is None:
        return None
    varying = [k for k in range(len(fine)) if np.diff(masking.live, axis=k).any()]
    live = masking.live[tuple(slice(None) if k in varying else 0 for k in range(len(fine)))]

    def share(*chosen: int) -> float:
        coarse = live
        for axis, (k, size) in enumerate(zip(varying, chosen)):
            edges = np.arange(0, live.shape[axis], max(round(size / fine[k]), 1))
            coarse = np.logical_or.reduceat(coarse, edges, axis)
        return float(coarse.mean())

    return np.vectorize(share)(*(sizes[k] for k in varying)) if varying else None
