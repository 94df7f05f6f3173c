"""What each loop nest of a schedule computes, found by replaying the schedule."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from jaxtile.analysis import geometry
from jaxtile.analysis.cuts import Cuts
from jaxtile.analysis.demand import Fuses, pull
from jaxtile.analysis.masking import find_masking
from jaxtile.analysis.windows import volume
from jaxtile.ir.ops import Function, Op
from jaxtile.planner import Plan
from jaxtile.report.flops import computes, repeats, tile_flops
from jaxtile.rewrites.edit import Edit
from jaxtile.schedule import Forall, Fuse, Nest, Step, Tile, TileReduction, apply, labelled
from jaxtile.schedule.base import byte_count
from jaxtile.schedule.selectors import Selector


class Loop(NamedTuple):
    extent: int | None  # None if it is known only at run time
    size: int
    reduces: bool

    @property
    def trips(self) -> int:
        return -(-(self.extent or 1) // self.size)


@dataclass(frozen=True, eq=False)
class LoopNest:
    step: Step
    loops: list[Loop]  # outermost first
    roots: list[Op]  # their results are stored
    fused: list[Op]  # these exist only as tiles
    recomputed: dict[Op, float]  # how many times over, here and in what comes before
    online: list[Op]  # sums that are rescaled as a running maximum moves
    live: np.ndarray | None  # for each tile, whether it runs; None if all do
    flops: float

    @property
    def tiles(self) -> int:
        return math.prod(loop.trips for loop in self.loops)

    @property
    def skipped(self) -> int:
        return 0 if self.live is None else int((~self.live).sum())


def find_nests(plan: Plan) -> list[LoopNest]:
    replay = _Replay(plan)
    return [nest for step in plan.schedule for nest in replay.nests_of(step)]


class _Replay:
    """As when a schedule is applied, a run of `Nest` steps all see the function before the run."""

    def __init__(self, plan: Plan) -> None:
        # How many times each op is computed so far, starting from those that stay whole.
        self.times = defaultdict(float, {op.origin.label: 1.0 for op in plan.function.walk()})
        self._start(plan.before)

    def _start(self, function: Function) -> None:
        self.edit = Edit(labelled(function))
        self.uses, self.select = self.edit.uses, Selector(self.edit.uses)
        self.pending: list[Step] = []
        self.taken: set[Op] = set()

    def _catch_up(self) -> None:
        if self.pending:
            self._start(apply(self.pending, self.uses.function))

    def nests_of(self, step: Step) -> Iterator[LoopNest]:
        if isinstance(step, Nest):
            yield self._planned(step)
        elif isinstance(step, Tile | Fuse | TileReduction | Forall):
            yield from self._by_hand(step)
        self.pending.append(step)

    def _planned(self, step: Nest) -> LoopNest:
        named = [self.select.labels.get(label) for label in step.ops]
        joins_run = all(op is not None and op not in self.taken for op in named)
        if not joins_run or not all(isinstance(earlier, Nest) for earlier in self.pending):
            self._catch_up()
        fusible = self.edit.virtual(byte_count(step.fuse_above)) | self.uses.data_free
        fusible -= self.taken
        roots = {
            self.select.one(label): tuple(map(letters.index, step.sizes))
            for label, letters in step.ops.items()
        }
        self.taken.update(roots)
        return self._nest(
            step, Cuts(tuple(step.sizes.values()), roots), lambda op, _: op in fusible
        )

    def _by_hand(self, step: Tile | Fuse | TileReduction | Forall) -> Iterator[LoopNest]:
        """What such a step fuses is read from its result."""
        self._catch_up()
        made = list(step.apply(self.uses.function).walk())
        for root in self.select.ops(step.op):
            prefix = f"{root.origin.label}/"
            inside = {op.origin.own_label for op in made if op.origin.label.startswith(prefix)}
            fused = {
                op for op in self.uses.ops if op.origin.own_label in inside or not computes(op)
            }
            if sizes := _tile_sizes(step, root):
                cuts = Cuts(tuple(sizes.values()), {root: tuple(sizes)})
                yield self._nest(step, cuts, lambda op, _, fused=fused: op in fused)  # type: ignore[misc]

    def _nest(self, step: Step, cuts: Cuts, fuses: Fuses) -> LoopNest:
        cuts = cuts.without_single_tiles()
        loops = _loops(cuts)
        demand = pull(self.uses, cuts.domains(cuts.typical_spans()), fuses)
        skips = isinstance(step, Nest) and step.skip
        masking = find_masking(self.uses, cuts, fuses) if skips else None
        live = None if masking is None else _tiles_that_run(masking.live)
        steps = math.prod((loop.extent or math.nan) / loop.size for loop in loops)
        pieces = [
            piece
            for piece in demand.pieces
            if computes(piece.op) and piece.op not in self.uses.data_free
        ]
        fused = list(dict.fromkeys(piece.op for piece in pieces if piece.op not in cuts.roots))
        for op, domain in ((piece.op, piece.domain) for piece in pieces if piece.op in fused):
            whole = max(volume(geometry.whole_domain(op)), 1)
            self.times[op.origin.label] += steps * volume(domain) / whole
        recomputed = {op: times for op in fused if (times := self.times[op.origin.label]) > 1.05}
        roots = list(cuts.roots)
        flops = sum(tile_flops(piece.op, piece.domain) for piece in demand.pieces)
        flops *= steps * repeats(self.uses, roots[0])
        flops *= 1 if live is None else _share_of_area(live, loops)
        return LoopNest(step, loops, roots, fused, recomputed, list(demand.rescalings), live, flops)


def _tile_sizes(step: Tile | Fuse | TileReduction | Forall, op: Op) -> dict[int, int]:
    """For each loop of `op` that is cut, outermost first."""
    sizes = dict(enumerate(step.sizes or ()))
    if isinstance(step, Forall) and step.threads:
        lengths = (n if isinstance(n, int) else 1 for n in geometry.domain_extents(op))
        sizes = dict(enumerate(n and -(-length // n) for n, length in zip(step.threads, lengths)))
    return {n: sizes[n] for n in getattr(step, "order", None) or sizes if sizes.get(n)}


def _loops(cuts: Cuts) -> list[Loop]:
    return [
        Loop(
            extent if isinstance(extent, int) else None,
            size,
            any(own[k] in geometry.reduced_loops(op) for op, own in cuts.roots.items()),
        )
        for k, (extent, size) in enumerate(zip(cuts.extents, cuts.sizes))
    ]


def _tiles_that_run(live: np.ndarray) -> np.ndarray:
    """The innermost loop runs from its first live tile to its last."""
    since_first = np.logical_or.accumulate(live, -1)
    return since_first & np.logical_or.accumulate(live[..., ::-1], -1)[..., ::-1]


def _share_of_area(live: np.ndarray, loops: Sequence[Loop]) -> float:
    share = live.astype(float)
    for extent, size, _ in loops:
        lengths = np.minimum(size, (extent or 1) - size * np.arange(len(share)))
        share = np.average(share, axis=0, weights=lengths)
    return float(share)
