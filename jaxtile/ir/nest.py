"""The nest: an op that runs its body once for each tile of a grid."""

from __future__ import annotations

from dataclasses import dataclass, replace
from typing import Self

from jaxtile.ir.control import For, Forall
from jaxtile.ir.grid import Grid
from jaxtile.ir.ops import Block, Op, Size
from jaxtile.ir.types import Value


@dataclass(frozen=True, slots=True, eq=False)
class Nest(Op):
    """The body takes the tile's offsets, then its lengths, then its window of each carried value.

    It yields those windows' new contents. It takes its windows of other values as slices.
    """

    grid: Grid
    extents: tuple[Size, ...]
    inits: tuple[Value, ...]
    body: Block
    proven: Value | None = None  # an i1: whether the data are such that only live tiles matter
    places: tuple[Value, ...] = ()  # the variables of the enclosing loops in the live table

    NAME = "jaxtile.nest"
    OPERANDS = ("extents", "inits", "proven", "places")

    @property
    def offsets(self) -> tuple[Value, ...]:
        return self.body.args[: len(self.extents)]

    @property
    def lengths(self) -> tuple[Value, ...]:
        return self.body.args[len(self.extents) : 2 * len(self.extents)]

    @property
    def carried(self) -> tuple[Value, ...]:
        return self.body.args[2 * len(self.extents) :]

    @property
    def regions(self) -> tuple[Block, ...]:
        return (self.body,)

    def with_regions(self, regions: tuple[Block, ...]) -> Self:
        return self if regions[0] is self.body else replace(self, body=regions[0])


def grid_of(op: Op) -> Grid | None:
    """The grid of a nest, or of the nest that a loop is part of."""
    return op.grid if isinstance(op, Nest | For | Forall) else None
