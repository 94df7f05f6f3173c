"""Finds which roots may share a loop without that loop having to run before itself."""

from __future__ import annotations

from collections import defaultdict
from collections.abc import Collection, Iterable
from functools import reduce
from operator import or_

from jaxtile.analysis.uses import Uses
from jaxtile.ir.ops import Op
from jaxtile.ir.types import Value

Values = tuple[Value, ...]


class Ordering:
    """Holds the roots that each root depends on and feeds, as the bits of an int."""

    def __init__(self, uses: Uses, roots: Collection[Op]) -> None:
        self._bit = {op: 1 << n for n, op in enumerate(roots)}
        self._before: dict[Op, int] = {}
        self._after: dict[Op, int] = {}
        for block in dict.fromkeys(uses.block[op] for op in roots):
            self._before |= self._reached((op, op.reads, op.results) for op in block.ops)
            self._after |= self._reached((op, op.results, op.reads) for op in reversed(block.ops))

    def _reached(self, flows: Iterable[tuple[Op, Values, Values]]) -> dict[Op, int]:
        """Returns the roots that reach each root, given each op with its ways in and out."""
        found, passed = dict[Op, int](), defaultdict[Value, int](int)
        for op, incoming, outgoing in flows:
            bits = _union(map(passed.__getitem__, incoming))
            if op in self._bit:
                found[op], bits = bits, bits | self._bit[op]
            for value in outgoing if bits else ():
                passed[value] |= bits
        return found

    def _bits(self, ops: Iterable[Op]) -> int:
        return _union(self._bit[op] for op in ops)

    def depends(self, op: Op, on: Iterable[Op]) -> bool:
        return bool(self._before[op] & self._bits(on))

    def can_share(self, ops: Collection[Op], groups: Iterable[Collection[Op]]) -> bool:
        """Whether `ops` can be one loop, when each of the other `groups` is one too."""
        own = self._bits(ops)
        later = _union(self._after[op] for op in ops) & ~own
        waiting = [(self._bits(group), group) for group in groups if len(group) > 1]
        while reached := [entry for entry in waiting if entry[0] & later]:
            waiting = [entry for entry in waiting if not entry[0] & later]
            later |= _union(bits | self._after[op] for bits, group in reached for op in group)
        return not later & (own | _union(self._before[op] for op in ops))


def _union(sets: Iterable[int]) -> int:
    return reduce(or_, sets, 0)
