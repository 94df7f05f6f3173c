"""Describes rectangular parts of tensors and of iteration spaces."""

from __future__ import annotations

import math
from functools import lru_cache

from jaxtile.ir.affine import Index, Span, Window, bound, extent, is_nonnegative, largest_value
from jaxtile.ir.types import Value


@lru_cache(maxsize=4096)  # like ops have like extents
def from_zero(lengths: tuple[Index, ...]) -> Window:
    return tuple(Span(0, length) for length in lengths)


def whole(value: Value) -> Window:
    return from_zero(tuple(extent(value, axis) for axis in range(len(value.shape))))


def offsets(window: Window) -> list[Index]:
    return [span.offset for span in window]


def sizes(window: Window) -> list[Index]:
    return [span.size for span in window]


def volume(window: Window) -> int:
    """Returns the most elements in `window`. A size with no static bound counts as 1."""
    return math.prod(n for span in window if (n := largest_value(span.size)) is not None)


def contains(outer: Window, inner: Window, lengths: tuple[Index, ...]) -> bool:
    return all(
        a[:2] == b[:2] or a.is_whole(length) or _span_contains(a, b)
        for a, b, length in zip(outer, inner, lengths)
    )


@lru_cache(maxsize=4096)  # the ops of one step meet the same few spans
def _span_contains(a: Span, b: Span) -> bool:
    gap = b.offset - a.offset
    is_inside = is_nonnegative(gap) and is_nonnegative(a.size - gap - b.size)
    return is_inside and (a.overhangs or not b.overhangs)


def are_apart(first: Window, second: Window) -> bool:
    """Whether they are known to have no element in common."""
    pairs = [*zip(first, second), *zip(second, first)]
    gaps = (b.offset - a.offset - a.size for a, b in pairs)
    return any(isinstance(gap, int) and gap >= 0 for gap in gaps)


def hull(first: Window, second: Window) -> Window | None:
    """Returns the least window that holds both, if that is less work than computing each."""
    spans = [a if a == b else _span_hull(a, b) for a, b in zip(first, second)]
    merged = tuple(span for span in spans if span is not None)
    if len(merged) < len(spans) or volume(merged) >= volume(first) + volume(second):
        return None
    return merged


@lru_cache(maxsize=4096)
def _span_hull(a: Span, b: Span) -> Span | None:
    gap = b.offset - a.offset
    if not isinstance(gap, int) or None in (largest_value(a.size), largest_value(b.size)):
        return None
    ends = a.size, gap + b.size
    last = (end for end, other in (ends, ends[::-1]) if is_nonnegative(end - other))
    start, stop = min(0, gap), next(last, bound("max", *ends))
    return Span(a.offset + start, stop - start, a.overhangs or b.overhangs)
