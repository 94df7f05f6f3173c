"""Describes how a nest cuts the ops that it computes."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import Index, Trip, expr
from jaxtile.ir.ops import Op
from jaxtile.ir.scalars.recognition import accumulation
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import Cast, ExtractSlice
from jaxtile.ir.types import INDEX, Value
from jaxtile.tiling import geometry
from jaxtile.tiling.bounds_inference import describe
from jaxtile.tiling.windows import Span, Window


@dataclass(frozen=True, slots=True)
class Cuts:
    """Loops, outermost first, with tiles of `sizes`. Each root names its own loop for each."""

    sizes: tuple[int, ...]
    roots: Mapping[Op, tuple[int, ...]]
    # For a root beyond a reshape, how many indices of each of its loops one of the nest's covers.
    scales: Mapping[Op, tuple[int, ...]] = field(default_factory=dict)

    def scales_of(self, op: Op) -> tuple[int, ...]:
        return self.scales.get(op, (1,) * len(self.sizes))

    @property
    def extents(self) -> tuple[Index, ...]:
        op, loops = next(iter(self.roots.items()))
        return tuple(geometry.domain_extents(op)[n] // k for n, k in zip(loops, self.scales_of(op)))

    def domains(self, spans: Sequence[Span]) -> dict[Op, Window]:
        """Returns each root's tile when the loops stand at `spans`."""
        domains = {}
        for op, loops in self.roots.items():
            domain = list(geometry.whole_domain(op))
            for n, span, k in zip(loops, spans, self.scales_of(op)):
                domain[n] = span if k == 1 else Span(span.offset * k, span.size * k)
            domains[op] = tuple(domain)
        return domains

    def typical_spans(self) -> list[Span]:
        """Returns a full tile, at a place that is not known."""
        return [Span(expr(Trip(Value(INDEX), size)) * size, size) for size in self.sizes]

    def reordered(self, order: Sequence[int]) -> Cuts:
        """Returns these cuts with only the loops `order`, outermost first."""
        roots = {op: tuple(loops[k] for k in order) for op, loops in self.roots.items()}
        scales = {op: tuple(own[k] for k in order) for op, own in self.scales.items()}
        return Cuts(tuple(self.sizes[k] for k in order), roots, scales)

    def counted_in(self, sizes: Sequence[int]) -> Cuts:
        """Returns the same tiles, for loops that step by `sizes`, which divide their own."""
        scales = tuple(own // size for own, size in zip(self.sizes, sizes))
        return Cuts(tuple(sizes), self.roots, dict.fromkeys(self.roots, scales))

    def without_single_tiles(self) -> Cuts:
        pairs = enumerate(zip(self.sizes, self.extents))
        kept = [k for k, (size, length) in pairs if not isinstance(length, int) or size < length]
        return self.reordered(kept)

    def check(self) -> None:
        for op, loops in self.roots.items():
            if not geometry.is_tileable(op):
                raise Declined(f"{describe(op)} has no loops to tile")
            fixed, extents = geometry.uncuttable_loops(op), geometry.domain_extents(op)
            for n, size, shared in zip(loops, self.sizes, self.extents):
                if n in fixed:
                    raise Declined(f"loop {n} of {describe(op)} cannot be cut: {fixed[n]}")
                if extents[n] != shared:
                    raise Declined(f"loop {n} of {describe(op)} differs in extent from the others'")
                if size < 1:
                    raise Declined(f"a tile size must be positive, not {size}")
            if isinstance(op, Structured):
                _check_maps(op, loops)


def _check_maps(op: Structured, loops: tuple[int, ...]) -> None:
    for indexing in op.maps:
        for result in indexing.results:
            reverses = not isinstance(result, int) and min(result.terms.values()) < 0
            if reverses and not all(isinstance(length, int) for length in op.extents):
                raise Declined(f"{describe(op)} reverses an axis, and has a `?` extent")
    # Tiles visit the points of two reduction loops in another order than the op does.
    reordered = op.regions and len(op.reduced_loops) > 1 and set(loops) & set(op.reduced_loops)
    if reordered and not accumulation(op):
        raise Declined(f"{describe(op)} is not a plain reduction, so its order must stay")


def check_cuts(uses: Uses, cuts: Cuts) -> None:
    """Declines cuts that are not legal, or under which a tile would overwrite another's input."""
    cuts.check()
    for op in cuts.roots:
        if not isinstance(op, Structured) or not op.output_buffers:
            continue
        accesses = list(zip(op.inputs + op.outputs, op.maps))
        for written in accesses[len(op.inputs) :]:
            shared = (a for a in accesses if _buffer(uses, a[0]) is _buffer(uses, written[0]))
            if any(access != written for access in shared):
                raise Declined(f"{describe(op)} writes a buffer that it also sees in another way")


def _buffer(uses: Uses, view: Value) -> Value:
    while isinstance(op := uses.producer.get(view), ExtractSlice | Cast):
        view = op.source
    return view
