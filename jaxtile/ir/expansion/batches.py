"""Chooses the `for` loops of a nest, so that its long sums are taken in batches.

Rounding error grows with the number of tiles that are added to one accumulator. So each batch of
tiles is summed from zero, and then merged with the total.
"""

from __future__ import annotations

import math
from typing import NamedTuple

from jaxtile.ir.nest import Nest

LONGEST_SUM = 64  # tiles, that one accumulator may be given
BATCH = 32
SMALL_ACCUMULATOR = 256  # elements, of which a second copy costs nothing worth counting


class Level(NamedTuple):
    """One `for`. A long sum has several for one loop of the grid."""

    loop: int
    size: int
    restarts: tuple[int, ...]  # the positions of the carries that each of its steps starts anew


def levels_of(nest: Nest) -> list[Level]:
    """Returns the levels, outermost first. A nest that skips tiles has one for each loop."""
    grid, levels = nest.grid, list[Level]()
    # The tiles that each accumulator has been given by the levels inside the one in hand.
    added = dict.fromkeys(range(len(grid.carries)), 1)
    for k, loop in reversed(list(enumerate(grid.loops))):
        size, trips = loop.size, loop.trips
        sums = [n for n in added if grid.live is None and _sums_cheaply(nest, n, k)]
        while True:
            here = BATCH if sums and trips > LONGEST_SUM else trips
            fresh = tuple(n for n in sums if added[n] > 1 and added[n] * here > LONGEST_SUM)
            levels.append(Level(k, size, fresh))
            added |= {n: here * (1 if n in fresh else added[n]) for n in sums}
            if here == trips:
                break
            size, trips = size * here, -(-trips // here)
            added |= dict.fromkeys(sums, LONGEST_SUM)
    return levels[::-1]


def _sums_cheaply(nest: Nest, position: int, loop: int) -> bool:
    """Whether `loop` sums into a carry whose second accumulator would be no larger than a tile."""
    carry, loops = nest.grid.carries[position], nest.grid.loops
    if carry.summed_tile is None or not carry.reduces(loop):
        return False
    held = math.prod(
        loops[cut.loop].size * cut.scale if cut and cut.loop < loop else length or 1
        for cut, length in zip(carry.window, nest.inits[position].shape)
    )
    return held <= max(carry.summed_tile, SMALL_ACCUMULATOR)
