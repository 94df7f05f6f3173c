"""Takes a reduction in two stages, the first of which keeps the results along some loops apart.

Sound because each partial result starts from the identity, so the op's own start counts once.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import TypeVar

from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, IndexingMap, identity, loop, projection
from jaxtile.ir.builder import Builder
from jaxtile.ir.grid import Begin
from jaxtile.ir.named import GENERIC
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Combiner, Reduce, combiner_of, identity_of
from jaxtile.ir.structured import PARALLEL, REDUCTION, Structured
from jaxtile.ir.types import Value
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.nests.carries import InPlace, Read, Tiles, read_whole
from jaxtile.tiling.bounds_inference import describe
from jaxtile.tiling.windows import Window, sizes, whole

T = TypeVar("T")


@dataclass(frozen=True, eq=False, kw_only=True)
class SplitReduction(InPlace):
    """Partial results, with one more axis for each of `loops`."""

    root: Structured
    begin: Begin = Begin.START
    loops: tuple[int, ...]
    lengths: tuple[Index, ...]
    combiners: Sequence[Combiner]
    leads: bool  # whether those axes come first

    def inits(self, b: Builder) -> Sequence[Value]:
        outputs = self.root.outputs
        return [b.empty(self._joined(sizes(whole(x)), self.lengths), x.dtype) for x in outputs]

    def start(self, b: Builder, empties: Sequence[Value]) -> Sequence[Value]:
        pairs = zip(self.combiners, empties)
        return [b.fill(b.constant(identity_of(name, x.dtype), x.dtype), x) for name, x in pairs]

    def update(
        self, b: Builder, domain: Window, inputs: list[Value | None], held: Tiles, done: Tiles
    ) -> Sequence[Value]:
        tiles = super().update(b, domain, inputs, held, done)
        at = next(n for n, op in enumerate(b.ops) if op.results == tuple(tiles))
        b.ops[at] = self.first_stage(b.ops[at])
        return tiles

    def finish(self, b: Builder, held: Tiles, read: Read) -> Sequence[Value]:
        results = []
        for partials, out, combiner in zip(held[self.root], self.root.outputs, self.combiners):
            kinds = self._joined([PARALLEL] * len(out.shape), [REDUCTION] * len(self.loops))
            kept = [axis for axis, kind in enumerate(kinds) if kind == PARALLEL]
            maps = identity(len(kinds)), projection(len(kinds), kept)
            dest = read(out, (None,) * len(out.shape))
            results.append(b.generic(Reduce(combiner), [partials], [dest], maps, kinds).result)
        return results

    def first_stage(self, op: Op) -> Structured:
        """Returns the root or a tile of it, with `loops` made parallel."""
        assert isinstance(op, Structured)
        added = [loop(n) for n in self.loops]
        written = (
            IndexingMap(m.loops, tuple(self._joined(m.results, added))) for m in op.output_maps
        )
        kinds = tuple(PARALLEL if n in self.loops else kind for n, kind in enumerate(op.iterators))
        return replace(op, maps=(*op.input_maps, *written), iterators=kinds, op_name=GENERIC)

    def _joined(self, own: Sequence[T], added: Sequence[T]) -> list[T]:
        return [*added, *own] if self.leads else [*own, *added]


def keep_apart(edit: Edit, op: Op, loops: tuple[int, ...]) -> None:
    """Splits `op` with no nest: the first stage keeps a result for every index of `loops`."""
    combiner = combiner_of(op.payload) if isinstance(op, Structured) and op.results else None
    if combiner is None or not isinstance(op, Structured):
        raise Declined(f"{describe(op)} is not a sum, product, maximum or the like")
    if not set(loops) <= set(op.reduced_loops) or len(set(loops)) < len(loops):
        raise Declined(f"those are not distinct reduction loops of {describe(op)}")
    if not op.has_plain_maps:
        raise Declined(f"a map of {describe(op)} is not a projection")
    lengths = tuple(op.extents[n] for n in loops)
    split = SplitReduction(
        root=op, windows=(), loops=loops, lengths=lengths, combiners=[combiner], leads=True
    )
    b = Builder(op.origin)
    (start,) = split.start(b, split.inits(b))
    b.origin = replace(op.origin, label="apart", tile_of=None)
    partials = b.add(replace(split.first_stage(op), outputs=(start,)), start.type).results
    b.origin = replace(op.origin, label="combined", tile_of=None)
    results = split.finish(b, {op: partials}, read_whole)
    edit.replace([op], b.ops, results)
