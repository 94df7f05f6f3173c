"""Finds the cumulative ops that are too large to keep their axis whole, and sizes their blocks."""

from __future__ import annotations

import math
from collections import defaultdict
from contextlib import suppress

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.types import byte_size
from jaxtile.rewrites.algebraic.cumulative import cumulative_length
from jaxtile.schedule import InBlocks

_LARGE = 1 / 16  # of the aim. A cumulative op holds several values of its own size.
_TOTALS = 1 / 2  # of the aim, for the blocks' totals
_COPIES = 2  # of one op's totals, beside those that every op keeps
_FEWEST_BLOCKS = 4
_SHORTEST_AXIS = 32
_NEAR = 3  # times larger or smaller, that a block may be if it then divides its axis


def block_steps(function: Function, aim: int) -> list[InBlocks]:
    """Gives all ops of one length one size of block, so that the same tiles suit them."""
    lengths: dict[Op, int] = {}
    held: defaultdict[int, list[int]] = defaultdict(list)
    for op in Uses.of(function).ops:
        with suppress(Declined):
            length = cumulative_length(op)
            if length >= _SHORTEST_AXIS and byte_size(op.result.type) > _LARGE * aim:
                lengths[op] = length
                held[length].append(byte_size(op.result.type))
    room = _TOTALS * max(aim, 1)
    sizes = {n: _block_size(n, (sum(own) + _COPIES * max(own)) / room) for n, own in held.items()}
    return [InBlocks(op.origin.label, sizes[length]) for op, length in lengths.items()]


def _block_size(length: int, shrinkage: float) -> int:
    """Returns about the root of `length`, or more if the totals must shrink by more."""
    most = length // _FEWEST_BLOCKS
    wanted = min(max(math.isqrt(length), math.ceil(shrinkage)), most)
    near = range(max(wanted // _NEAR, min(math.ceil(shrinkage), wanted), 2), wanted * _NEAR + 1)
    divisors = (size for size in near if length % size == 0 and size <= most)
    return min(divisors, key=lambda size: (size > wanted, abs(size - wanted)), default=wanted)
