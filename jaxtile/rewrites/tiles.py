"""Emits the ops that compute one tile of one op, given tiles of its operands."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace
from typing import Any

from jaxtile.analysis.geometry import Placement, placements
from jaxtile.analysis.windows import Span, Window, offsets, sizes
from jaxtile.errors import Declined
from jaxtile.ir.affine import (
    Index,
    IndexingMap,
    Loop,
    as_index,
    bound,
    extent,
    identity,
    projection,
)
from jaxtile.ir.builder import Builder, static_shape
from jaxtile.ir.ops import Op, clone
from jaxtile.ir.payloads import Gather, Iota
from jaxtile.ir.structured import PARALLEL, REDUCTION, Structured
from jaxtile.ir.tensor import (
    CollapseShape,
    Empty,
    ExpandShape,
    ExtractSlice,
    InsertSlice,
    Pad,
    kept_axes,
)
from jaxtile.ir.types import BOOL, I32, TensorType, Value


def emit_tile(b: Builder, op: Op, domain: Window, operands: Sequence[Any]) -> tuple[Value, ...]:
    """`operands` are the tiles that `geometry.reads` asked for, with None for those it did not."""
    match op:
        case Structured():
            return _structured(b, op, domain, operands)
        case Empty():
            tile = b.empty(sizes(domain), op.result.dtype)
        case ExtractSlice():
            tile = _sliced(b, op, domain, operands[0])
        case Pad() | InsertSlice():
            tile = _placed(b, op, domain, *operands)
        case ExpandShape():
            tile = b.expand(operands[0], op.groups, sizes(domain))
        case CollapseShape():
            tile = b.collapse(operands[0], op.groups)
        case _:
            raise TypeError(f"{op.name} cannot be tiled")
    return (b.cast(tile, TensorType(static_shape(sizes(domain)), tile.dtype)),)


def narrow(b: Builder, tile: Value, held: Window, wanted: Window) -> Value:
    """The window `wanted` of a tensor, from a `tile` that holds the window `held`."""
    if all(have[:2] == want[:2] for have, want in zip(held, wanted)):
        return tile
    starts: list[Index] = [want.offset - have.offset for have, want in zip(held, wanted)]
    lengths, shifts = sizes(wanted), {}
    for axis, (have, want) in enumerate(zip(held, wanted)):
        if (
            want.overhangs
            and not have.overhangs
            and not _inside(starts[axis], want.size, have.size)
        ):
            lengths[axis] = bound("min", want.size, have.size)
            start = _clamp(starts[axis], have.size - lengths[axis])
            shifts[axis], starts[axis] = starts[axis] - start, start
    tile = b.extract_slice(tile, starts, lengths)
    for axis, shift in shifts.items():  # the slice was moved to stay in bounds, so move it back
        tile = _shifted(b, tile, axis, shift, wanted[axis].size)
    return tile


def _shifted(b: Builder, tile: Value, axis: int, shift: Index, length: Index) -> Value:
    """`length` elements along `axis`, from `shift` on. Those that `tile` lacks are undefined."""
    rank = len(tile.shape)
    source = [rank if n == axis else n for n in range(rank)]
    maps = [projection(rank + 1, loops) for loops in (source, [axis], range(rank))]
    dest = b.empty([length if n == axis else extent(tile, n) for n in range(rank)], tile.dtype)
    inputs, iterators = [tile, _counting(b, shift, length)], [PARALLEL] * rank + [REDUCTION]
    return b.generic(Gather((rank,)), inputs, [dest], maps, iterators).result


def _counting(b: Builder, start: Index, length: Index) -> Value:
    return b.generic(Iota(0), [], [b.empty([length], I32)], [identity(1)], starts=[start]).result


def _inside(start: Index, length: Index, limit: Index) -> bool:
    return all(isinstance(gap, int) and gap >= 0 for gap in (start, limit - start - length))


def _clamp(index: Index, highest: Index) -> Index:
    return 0 if highest == 0 else bound("min", bound("max", index, 0), highest)


def _zero(like: Value) -> bool | int | float:
    return False if like.dtype == BOOL else 0.0 if like.dtype.inexact else 0


def _structured(
    b: Builder, op: Structured, domain: Window, operands: Sequence[Value]
) -> tuple[Value, ...]:
    starts: Sequence[Index] = ()
    if op.reads_indices:
        before = op.starts or [0] * len(domain)
        starts = [as_index(start) + span.offset for start, span in zip(before, domain)]
    inputs, outputs = tuple(operands[: len(op.inputs)]), tuple(operands[len(op.inputs) :])
    tile = replace(
        clone(op, {}) if op.regions else op,
        inputs=inputs,
        outputs=outputs,
        maps=tuple(_local_map(indexing, domain) for indexing in op.maps),
        starts=b.sizes(starts) if any(start != 0 for start in starts) else (),
    )
    return b.add(tile, *(out.type for out in outputs if op.results)).results


def _local_map(indexing: IndexingMap, domain: Window) -> IndexingMap:
    """`indexing`, for an operand tile that starts at the first element that `domain` touches."""
    if indexing.is_projection:
        return indexing
    results = []
    for result in indexing.results:
        terms = {} if isinstance(result, int) else result.terms
        if isinstance(result, int) or not all(isinstance(atom, Loop) for atom in terms):
            results.append(result)
            continue
        local = result - result.constant
        for atom, factor in terms.items():
            if factor < 0 and isinstance(atom, Loop):
                if not isinstance(domain[atom.position].size, int):
                    raise Declined("a map reverses an axis, so its tiles need a static size")
                local += (domain[atom.position].size - 1) * -factor
        results.append(local)
    return IndexingMap(indexing.loops, tuple(results))


def _sliced(b: Builder, op: ExtractSlice, domain: Window, source: Value) -> Value:
    lengths: list[Index] = [1] * len(op.sizes)
    for axis, span in zip(kept_axes(op.sizes, op.result.shape), domain):
        lengths[axis] = span.size
    if len(domain) == len(lengths) and set(op.strides) <= {1}:
        return source
    tile = ExtractSlice(source, (0,) * len(lengths), b.sizes(lengths), op.strides)
    return b.add(tile, TensorType(static_shape(sizes(domain)), source.dtype)).result


def _placed(
    b: Builder, op: Pad | InsertSlice, domain: Window, source: Value | None, dest: Any = None
) -> Value:
    """A tile of a pad or an insert. Where the tile's edge may cross the source's, a mask picks."""
    if source is None:
        return b.fill(op.value, b.empty(sizes(domain), op.result.dtype)) if dest is None else dest  # type: ignore[union-attr]
    places = placements(op)
    inner = [
        p if s.is_whole(p.length) and not p.covers(s) else None for p, s in zip(places, domain)
    ]
    crossing = [
        (axis, place, span)
        for axis, (place, span) in enumerate(zip(places, domain))
        if inner[axis] is None and not place.covers(span)
    ]
    source = _spread(b, source, places, domain, [axis for axis, *_ in crossing])
    if any(inner) and isinstance(op, InsertSlice):
        source = b.insert_slice(
            source,
            dest,
            [place.start if place else 0 for place in inner],
            [place.count if place else span.size for place, span in zip(inner, domain)],
            [place.stride if place else 1 for place in inner],
        )
    for axis, place, span in crossing:
        outside = op.value if isinstance(op, Pad) else dest
        source = b.elementwise("select_n", (_mask(b, place, span), [axis]), outside, source)
    if any(inner) and isinstance(op, Pad):  # last, so that XLA can fold it into a convolution
        low = [place.start if place else 0 for place in inner]
        high = [place.length - place.stop if place else 0 for place in inner]
        source = b.pad(source, low, high, op.value)
    return source


def _spread(
    b: Builder, source: Value, places: list[Placement], domain: Window, axes: list[int]
) -> Value:
    """`source` with its elements a stride apart along `axes`, where they land in the tile."""
    strided = [axis for axis in axes if places[axis].stride > 1]
    if not strided:
        return source
    held = [place.source_span(span) for place, span in zip(places, domain)]
    strides = [place.stride if axis in strided else 1 for axis, place in enumerate(places)]
    phases: list[Index] = [0] * len(domain)
    wanted = [Span(0, span.size) for span in held]
    for axis in strided:
        phases[axis] = (places[axis].start - domain[axis].offset) % strides[axis]
        wanted[axis] = Span(0, domain[axis].size)
    room = tuple(Span(0, span.size * stride) for span, stride in zip(held, strides))
    zeros = b.full(sizes(room), _zero(source), source.dtype)
    spread = b.insert_slice(source, zeros, phases, sizes(tuple(held)), strides)
    return narrow(b, spread, room, tuple(wanted))


def _mask(b: Builder, place: Placement, span: Span) -> Value:
    """Which elements of `span` come from the source."""

    along, past = (_counting(b, span.offset - at, span.size) for at in (place.start, place.stop))
    zero, tests = b.constant(0, I32), [("ge", along), ("lt", past)]
    if place.stride > 1:
        tests.append(("eq", b.elementwise("rem", along, b.constant(place.stride, I32))))
    mask, *others = (b.elementwise(name, value, zero, dtype=BOOL) for name, value in tests)
    for other in others:
        mask = b.elementwise("and", mask, other)
    return mask


def put_back(b: Builder, tile: Value, dest: Value, window: Window) -> Value:
    return b.insert_slice(tile, dest, offsets(window), sizes(window))
