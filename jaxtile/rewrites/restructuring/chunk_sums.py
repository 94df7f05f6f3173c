"""Takes the sums of a long loop over chunks in batches, as a nest takes its own.

The loop stays one loop, since its body may be a whole model. At the end of each batch, a step
moves the running sum into a second total and starts again from zero.
"""

from __future__ import annotations

import math
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import replace

from jaxtile.ir.affine import Index
from jaxtile.ir.builder import Builder
from jaxtile.ir.expansion.batches import LONGEST_SUM, SMALL_ACCUMULATOR
from jaxtile.ir.types import BOOL, Value, element_count


def sums_to_batch(sums: Iterable[Value], chunks: int) -> list[Value]:
    """Returns the float sums that get a second total. A large one could break the budget."""
    small = (value for value in sums if element_count(value.type) <= SMALL_ACCUMULATOR)
    return [value for value in small if value.dtype.inexact and chunks > LONGEST_SUM]


def end_step(b: Builder, total: Value, batch: Value, step: Index, chunks: int) -> list[Value]:
    """Returns the next total and running sum. There are as many batches as steps in each."""
    with apart(b):
        place = b.index((step + 1) % math.isqrt(chunks))
        ends = b.scalar("arith.cmpi", [place, b.index(0)], BOOL, predicate="eq")
        total = b.elementwise("select_n", ends, total, b.elementwise("add", total, batch))
        return [total, b.elementwise("select_n", ends, batch, b.constant(0.0, batch.dtype))]


@contextmanager
def apart(b: Builder) -> Iterator[None]:
    """Gives new ops a kind of their own, so that no other label depends on the count of chunks."""
    origin, b.origin = b.origin, replace(b.origin, kind="batches")
    yield
    b.origin = origin
