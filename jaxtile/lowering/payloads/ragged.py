"""Computes a tile of a ragged product, by `ragged_dot_general` or a loop over each group's rows."""

from __future__ import annotations

import copy
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxtile.ir.payloads import RaggedContract
from jaxtile.lowering.arrays import arrange, built, varied_alike
from jaxtile.lowering.payloads.contraction import Labelled, dot, precision_in_jax, widened
from jaxtile.lowering.payloads.tile_op import TileOp


def ragged_contract(tile: TileOp, payload: RaggedContract) -> list[Array]:
    product = _RaggedProduct(tile, payload)
    rows = tile.workarounds.ragged_block
    if rows is None or tile.workarounds.sharded:
        return tile.accumulate("add", *product.at_once())
    return [product.in_blocks(min(rows, tile.extents[payload.ragged]))]


class _RaggedProduct:
    def __init__(self, tile: TileOp, payload: RaggedContract) -> None:
        self.tile, self.group, self.ragged = tile, payload.group, payload.ragged
        self.precision = precision_in_jax(tile, payload.precision)
        self.sums_rows = self.ragged not in tile.kept
        self.prefix = [n for n in tile.long(tile.loops(2)) if n != self.group]
        self.lhs = self._loops(0, self.prefix)
        self.rhs = self._loops(1, self.prefix if self.sums_rows else [])
        first = jnp.asarray(tile.starts[self.ragged], jnp.int32)
        ends = tile.input(2, [*self.prefix, self.group])
        self.ends = jnp.clip(ends - first, 0, tile.extents[self.ragged])
        self.starts = jnp.concatenate([jnp.zeros_like(ends[..., :1]), self.ends[..., :-1]], -1)

    def _loops(self, position: int, added: list[int]) -> list[int]:
        loops = dict.fromkeys([*self.tile.loops(position), *added])
        return [n for n in loops if n in (self.group, self.ragged) or self.tile.extents[n] != 1]

    def at_once(self) -> Labelled:
        tile, lhs, rhs = self.tile, self.lhs, self.rhs
        shared = [n for n in lhs if n in rhs]
        batch = [n for n in shared if n in tile.kept]
        summed, free = [n for n in shared if n not in batch], [n for n in lhs if n not in shared]
        # JAX reads the sizes along the batch axes, and those of the ragged one's kind before it.
        kind = summed if self.sums_rows else free
        outer = [n for n in kind if n in self.prefix]
        kind.sort(key=lambda n: (n not in outer, n != self.ragged))
        lhs = batch + free + summed
        along = batch + outer if self.prefix else []
        sizes = self.ends - self.starts
        sizes = arrange(sizes, [*self.prefix, self.group], [*along, self.group], tile.extents)
        pairs = (([*map(lhs.index, g)], [*map(rhs.index, g)]) for g in (summed, batch))
        numbers = lax.RaggedDotDimensionNumbers(
            tuple(pairs),
            [lhs.index(self.ragged)],
            [rhs.index(self.group)] if self.group in rhs else [],
        )
        a, b = widened(tile, tile.input(0, lhs), tile.input(1, rhs), tile.given)
        a, b, sizes = varied_alike([a, b, sizes])
        product = lax.ragged_dot_general(a, b, sizes, numbers, self.precision, tile.dtype)
        columns = [n for n in rhs if n not in (*shared, self.group)]
        return product, [self.group] * self.sums_rows + batch + free + columns

    def in_blocks(self, rows: int) -> Array:
        """Multiplies `rows` rows for one group in each step, and masks other groups' rows."""
        tile, group, ragged = self.tile, self.group, self.ragged
        a, b = tile.input(0, self.lhs), tile.input(1, self.rhs)
        first, last = self._spans(b)
        counts = (jnp.maximum(last - first, 0) + rows - 1) // rows
        done = lax.cumsum(counts)
        block = copy.copy(tile)
        block.extents = [rows if n == ragged else length for n, length in enumerate(tile.extents)]
        block.extents[group], block.given = 1, (False, False)

        def step(trip: Array, carried: list[Array]) -> list[Array]:
            which = (done <= trip).sum(dtype=jnp.int32)
            begin = first[which] + (trip - done[which] + counts[which]) * rows
            at = jnp.minimum(begin, tile.extents[ragged] - rows)
            places = at + lax.iota(jnp.int32, rows)
            is_new = places >= begin  # the last block may overlap the one before
            start, end = (edges[..., which, None] for edges in (self.starts, self.ends))
            is_own = is_new & (start <= places) & (places < end)

            def masked(x: Array, loops: list[int], mask: Array, along: list[int]) -> Labelled:
                return jnp.where(arrange(mask, along, loops, block.extents), x, 0), loops

            def own_rows(x: Array, loops: list[int]) -> Labelled:
                part = self._slice(x, at, rows, loops.index(ragged))
                return masked(part, loops, is_own, [*self.prefix, ragged])

            if self.sums_rows:
                product = dot(block, own_rows(a, self.lhs), own_rows(b, self.rhs), self.precision)
            else:
                axis = self.rhs.index(group)
                weights = self._slice(b, which, 1, axis).squeeze(axis)
                rhs = weights, [n for n in self.rhs if n != group]
                product = dot(block, own_rows(a, self.lhs), rhs, self.precision)
                product = masked(*product, is_new, [ragged])
            term = block.result(*product)
            offset, axis = (which, group) if self.sums_rows else (at, ragged)
            (total,), axis = carried, tile.kept.index(axis)
            term += lax.dynamic_slice_in_dim(total, offset, term.shape[axis], axis)
            return [lax.dynamic_update_slice_in_dim(total, term, offset, axis)]

        inits = varied_alike([built(tile.dests[0]), a, b, self.ends])[:1]
        inits = tile.workarounds.filled_late(tile.dests, inits, [a], lambda: np.int32(0))
        return tile.workarounds.fori_loop(done[-1], step, inits, None)[0]

    def _spans(self, b: Array) -> tuple[Array, Array]:
        """Returns the first row that each group can change, and the row after the last."""
        length, axes = self.tile.extents[self.ragged], tuple(range(len(self.prefix)))
        is_empty = self.starts >= self.ends
        first = jnp.where(is_empty, length, self.starts).min(axes)
        last = jnp.where(is_empty, 0, self.ends).max(axes)
        if self.sums_rows or not jnp.issubdtype(b.dtype, jnp.inexact):
            return first, last
        # JAX multiplies the zeroed rows of other groups too, so an infinite weight spoils them all.
        others = [axis for axis, n in enumerate(self.rhs) if n != self.group]
        is_finite = jnp.isfinite(b).all(others)
        return jnp.where(is_finite, first, 0), jnp.where(is_finite, last, length)

    def _slice(self, array: Array, offset: Array, size: int, axis: int) -> Any:
        workarounds = self.tile.workarounds
        take = partial(lax.dynamic_slice_in_dim, start_index=offset, slice_size=size, axis=axis)
        return workarounds.moved(take, workarounds.sliced_in_place(array, offset))
