"""Pairs a structured op with the arrays that it is applied to."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Sequence
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxtile.ir.payloads import Combiner, identity_of
from jaxtile.ir.structured import MULTIPLIES, SELECTS, STRICT, Structured
from jaxtile.lowering.arrays import Loops, Splat, arrange, built, jax_dtype, read_through
from jaxtile.lowering.workarounds import Workarounds

REDUCE: dict[Combiner, Callable[..., Array]] = {
    "add": lax.reduce_sum,
    "mul": lax.reduce_prod,
    "max": lax.reduce_max,
    "min": lax.reduce_min,
    "and": lax.reduce_and,
    "or": lax.reduce_or,
    "xor": lax.reduce_xor,
}
_COMBINE: dict[Combiner, Callable[[Any, Any], Array]] = {
    "add": jnp.add,
    "mul": jnp.multiply,
    "max": lax.max,
    "min": lax.min,
    "and": lax.bitwise_and,
    "or": lax.bitwise_or,
    "xor": lax.bitwise_xor,
}
# A CPU's library would add floats in strides, and drop NaNs and signs of zero from a maximum.
# XLA does not give it these.
_DISGUISED: dict[Combiner, Callable[[Array, Array], Array]] = {
    "add": lambda a, b: a - (-b),
    "mul": lambda a, b: -(-a * b),
    "max": lambda a, b: -lax.min(-a, -b),
    "min": lambda a, b: -lax.max(-a, -b),
}


def combine(combiner: Combiner, a: Array, b: Array) -> Array:
    return _COMBINE[combiner](a, b)


class TileOp:
    def __init__(
        self,
        op: Structured,
        operands: Sequence[Any],
        starts: Sequence[Any],
        workarounds: Workarounds,
        given: Sequence[bool] = (False, False),
        in_users_loop: bool = False,
    ) -> None:
        self.op, self.workarounds = op, workarounds
        self.given = given  # for each input, whether it is an argument of the function
        self.in_users_loop = in_users_loop
        self.is_untuned = False  # see `Workarounds.untuned`
        self.is_strict = STRICT in op.attributes
        self.has_mask = any(name in (SELECTS, MULTIPLIES) for name, _ in op.attributes)
        self.inputs = [built(operand) for operand in operands[: len(op.inputs)]]
        self.dests = operands[len(op.inputs) :]  # arrays or splats
        self.starts = starts or [0] * len(op.iterators)
        found = {
            position: length
            for operand, indexing in zip(operands, op.maps)
            for position, length in zip(indexing.plain, operand.shape)
        }
        self.extents = [found[n] for n in range(len(op.iterators))]
        self.kept = op.output_maps[0].used_loops  # the axes of the first result
        self.dtype = jax_dtype(op.outputs[0].dtype)

    def loops(self, position: int) -> tuple[int, ...]:
        return self.op.maps[position].used_loops

    def long(self, loops: Iterable[int]) -> list[int]:
        """Drops the loops of length 1, which would hide XLA's fast paths from it."""
        return [n for n in loops if self.extents[n] != 1]

    def input(self, position: int, order: Loops) -> Array:
        """Returns an input with one axis for each of the loops `order`."""
        return read_through(self.inputs[position], self.op.maps[position], order, self.extents)

    def result(self, array: Array, loops: Loops, position: int = 0) -> Array:
        """Lays out `array`, whose axes are `loops`, as the result at `position`."""
        return arrange(array, loops, self.op.output_maps[position].used_loops, self.extents)

    def starts_from(self, number: Any, position: int = 0) -> bool:
        dest = self.dests[position]
        return isinstance(dest, Splat) and dest.number == number

    def product(self, a: Array, b: Array) -> Array:
        """Multiplies the inputs. A mask is negated unless XLA should turn it into a selection."""
        known = dict(self.op.attributes)
        larger = len(self.long(self.loops(1))) > len(self.long(self.loops(0)))
        mask, other = (b, a) if known.get(SELECTS, known.get(MULTIPLIES, larger)) else (a, b)
        if SELECTS in known:
            return lax.select(mask != 0, other, lax.full_like(other, 0))
        return -(-mask * other)

    def reduce(self, combiner: Combiner, terms: Array, axes: Sequence[int]) -> Array:
        """Reduces `terms`. A barrier in the combiner keeps XLA's tuner away, where it must."""
        if not self.is_untuned and not self.is_strict:
            return REDUCE[combiner](terms, axes)
        neutral = np.asarray(identity_of(combiner, self.op.outputs[0].dtype), terms.dtype)
        if not self.is_untuned:
            return lax.reduce(terms, neutral, _DISGUISED[combiner], axes)
        step = lambda a, b: lax.optimization_barrier(combine(combiner, a, b))
        if terms.dtype != jnp.int32:
            return lax.reduce(terms, neutral, step, axes)
        # Once the barrier is gone, XLA gives Triton every reduction of int32, but none of uint32.
        flip = np.uint32(2**31 if combiner in ("max", "min") else 0)  # which keeps their order
        bits, start = (x.astype(np.uint32) ^ flip for x in (terms, neutral))
        return (lax.reduce(bits, start, step, axes) ^ flip).astype(np.int32)

    def accumulate(self, combiner: Combiner, array: Array, loops: Loops) -> list[Array]:
        if not self.starts_from(identity_of(combiner, self.op.outputs[0].dtype)):
            order = self.long(self.kept)
            dest = arrange(built(self.dests[0]), self.kept, order, self.extents)
            array = combine(combiner, dest, arrange(array, loops, order, self.extents))
            loops = order
        return [self.result(array, loops)]
