"""The steps of a schedule written by hand. Each applies to every op that its selector matches."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import dataclass

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined, ScheduleError
from jaxtile.ir.control import MESH_AXIS
from jaxtile.ir.function import Function
from jaxtile.ir.labels import labelled
from jaxtile.ir.ops import Op
from jaxtile.mlir.rewrites.forall import tile_to_forall
from jaxtile.mlir.rewrites.fuse import fuse_into_loop
from jaxtile.mlir.rewrites.split import split
from jaxtile.mlir.rewrites.tile import tile
from jaxtile.mlir.rewrites.tile_and_fuse import tile_and_fuse
from jaxtile.mlir.rewrites.tile_reduction import tile_reduction
from jaxtile.rewrites.canonical.opening import open_nests
from jaxtile.rewrites.edit import Edit
from jaxtile.schedule.base import Step
from jaxtile.schedule.selectors import Selector, check_loop, loop_count
from jaxtile.tiling.bounds_inference import Fuses


@dataclass(frozen=True, eq=False, repr=False)
class _OpStep(Step):
    op: str

    def __post_init__(self) -> None:
        self._text("op", self.op)

    @property
    def selectors(self) -> Sequence[str]:
        return [self.op]

    def rewrite(self, function: Function) -> Function:
        return self.rewrite_for(self, function)

    def rewrite_for(self, step: Step, function: Function) -> Function:
        """Rewrites `function` on behalf of `step`, which any error then names."""
        select = Selector(Uses.of(function))

        def tiling(edit: Edit, fuses: Fuses) -> None:
            for op in select.ops(self.op):
                with step.explaining(op):
                    self._record(edit, op, fuses)

        return tile_and_fuse(function, tiling, self._producers(select), step)

    def _producers(self, select: Selector) -> Collection[Op]:
        """Returns the ops to fuse into the new loops."""
        return select.everything if getattr(self, "fuse", False) else ()

    def _record(self, edit: Edit, op: Op, fuses: Fuses) -> None:
        raise NotImplementedError


def _cut_loops(
    op: Op, amounts: Sequence[int], order: Sequence[int] | None = None
) -> dict[int, int]:
    """Maps each loop that is cut, outermost first, to its amount. Trailing zeros are implied."""
    count = loop_count(op)
    if len(amounts) > count:
        raise Declined(f"{op.origin.label} has {count} loops, not {len(amounts)}")
    cut = {n: amount for n, amount in enumerate(amounts) if amount}
    if order is None:
        return cut
    if len(set(order)) < len(order) or not set(cut) <= set(order) <= set(range(count)):
        raise Declined(f"the order must list loops of the op once each, and all of {list(cut)}")
    return {n: cut[n] for n in order if n in cut}


@dataclass(frozen=True, eq=False, repr=False)
class Tile(_OpStep):
    """Tiles to `for`, with a size for each loop (0 leaves it whole), nested in `order`.

    With `fuse`, each step also computes the tiles that it needs of the op's producers.
    """

    sizes: Sequence[int]
    order: Sequence[int] | None = None
    fuse: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(sizes=self._counts("sizes", self.sizes), fuse=bool(self.fuse))
        self._set(order=None if self.order is None else self._counts("order", self.order))

    def rewrite(self, function: Function) -> Function:
        producers = None if self.fuse else ()
        return Fuse(self.op, self.sizes, producers, self.order).rewrite_for(self, function)


@dataclass(frozen=True, eq=False, repr=False)
class Fuse(_OpStep):
    """Tiles to `for`, and fuses the chosen `producers` into the loops; by default, all of them."""

    sizes: Sequence[int]
    producers: Sequence[str] | None = None
    order: Sequence[int] | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(sizes=self._counts("sizes", self.sizes))
        self._set(order=None if self.order is None else self._counts("order", self.order))
        if self.producers is not None:
            given = self.producers if isinstance(self.producers, list | tuple) else [self.producers]
            self._set(producers=tuple(self._text("each producer", name) for name in given))

    def _producers(self, select: Selector) -> Collection[Op]:
        if self.producers is None:
            return select.everything
        chosen = {op for name in self.producers for op in select.ops(name, whole_scope=True)}
        return chosen | select.destinations_of(chosen)

    def _record(self, edit: Edit, op: Op, fuses: Fuses) -> None:
        if sizes := _cut_loops(op, self.sizes, self.order):
            tile(edit, op, sizes, fuses)


@dataclass(frozen=True, eq=False, repr=False)
class TileReduction(_OpStep):
    """Tiles reduction loops, keeps a partial result for each place in a tile, and combines them."""

    sizes: Sequence[int]
    fuse: bool = False

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(sizes=self._counts("sizes", self.sizes), fuse=bool(self.fuse))

    def _record(self, edit: Edit, op: Op, fuses: Fuses) -> None:
        if sizes := _cut_loops(op, self.sizes):
            tile_reduction(edit, op, sizes, fuses)


@dataclass(frozen=True, eq=False, repr=False)
class Forall(_OpStep):
    """Tiles parallel loops to one `forall`, by tile `sizes` or by numbers of `threads`.

    With `mesh_axis`, the first loop that is cut is spread over the devices along that axis.
    """

    sizes: Sequence[int] | None = None
    threads: Sequence[int] | None = None
    fuse: bool = False
    mesh_axis: str | None = None

    def __post_init__(self) -> None:
        super().__post_init__()
        if (self.sizes is None) == (self.threads is None):
            raise ScheduleError("Forall takes either sizes or threads")
        name = "sizes" if self.threads is None else "threads"
        self._set(**{name: self._counts(name, getattr(self, name))}, fuse=bool(self.fuse))
        if self.mesh_axis is not None:
            self._text("mesh_axis", self.mesh_axis)

    def _record(self, edit: Edit, op: Op, fuses: Fuses) -> None:
        if self.mesh_axis is not None and not op.results:
            raise Declined("a buffer cannot be spread over a mesh")
        if amounts := _cut_loops(op, self.sizes or self.threads or ()):
            attributes = () if self.mesh_axis is None else ((MESH_AXIS, self.mesh_axis),)
            tile_to_forall(edit, op, amounts, self.sizes is None, fuses, attributes)


@dataclass(frozen=True, eq=False, repr=False)
class Split(_OpStep):
    """Cuts `loop` in two at `point`. A point at or past its end leaves the op as it is."""

    loop: int
    point: int

    def __post_init__(self) -> None:
        super().__post_init__()
        self._set(loop=self._count("loop", self.loop), point=self._count("point", self.point, 1))

    def _record(self, edit: Edit, op: Op, fuses: Fuses) -> None:
        check_loop(op, self.loop)
        split(edit, op, self.loop, self.point)


@dataclass(frozen=True, eq=False, repr=False)
class FuseIntoLoop(Step):
    """Computes, inside an existing `loop`, the slices of `producer` that it reads or carries."""

    producer: str
    loop: str

    def __post_init__(self) -> None:
        self._text("producer", self.producer)
        self._text("loop", self.loop)

    def rewrite(self, function: Function) -> Function:
        function = labelled(open_nests(function))
        uses = Uses.of(function)
        select = Selector(uses)
        producers, loops = select.ops(self.producer), select.loops(self.loop)
        pairs = []
        for producer in reversed(producers):
            users = [loop for loop in loops if not set(producer.results).isdisjoint(loop.reads)]
            outermost = [loop for loop in users if set(users).isdisjoint(uses.enclosing(loop))]
            pairs += [(producer.origin.label, loop.origin.label) for loop in outermost]
        with self.explaining(*producers, *loops):
            if not pairs:
                raise Declined("the loop does not use the producer's result")
            for producer_label, loop_label in pairs:
                select = Selector(Uses.of(function))
                (loop,) = select.loops(loop_label)
                function = labelled(fuse_into_loop(function, select.one(producer_label), loop))
        return function
