"""Keeps the sum of a small tile as accurate as that of the whole array.

XLA leaves a large sum to a library, which adds in a tree. In a small one it takes up to 32 terms
along every axis and adds them one by one, so 1,024 in a row if there are two axes.
"""

from __future__ import annotations

import math
from collections.abc import Sequence

from jax import Array, lax

_FEWEST_IN_THE_LIBRARY = 2**12  # elements
_MOST_IN_A_ROW = 64  # terms


def by_axes(terms: Array, axes: Sequence[int]) -> Array:
    """Sums one axis at a time, longest first. A barrier keeps XLA from joining the stages."""
    is_static = all(isinstance(length, int) for length in terms.shape)
    if not is_static or len(axes) < 2 or terms.size >= _FEWEST_IN_THE_LIBRARY:
        return lax.reduce_sum(terms, axes)
    if math.prod(terms.shape[axis] for axis in axes) <= _MOST_IN_A_ROW:
        return lax.reduce_sum(terms, axes)
    first = max(reversed(axes), key=terms.shape.__getitem__)
    stage = lax.optimization_barrier(lax.reduce_sum(terms, [first]))
    return by_axes(stage, [axis - (axis > first) for axis in axes if axis != first])
