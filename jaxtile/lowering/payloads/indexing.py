"""Gathers and scatters, on a tile that may hold only some of the places that they index."""

from __future__ import annotations

from functools import reduce

import jax.numpy as jnp
from jax import Array, lax

from jaxtile.ir.payloads import SORTED, UNIQUE, Combiner
from jaxtile.lowering.arrays import Loops, arrange, built, loop_indices
from jaxtile.lowering.payloads.call import Call, combine

_SCATTERS = {
    "add": lax.scatter_add,
    "mul": lax.scatter_mul,
    "max": lax.scatter_max,
    "min": lax.scatter_min,
}


def _promises(call: Call, name: str) -> bool:
    return dict(call.op.attributes).get(name) is True


def _index_loops(call: Call) -> list[int]:
    return sorted({n for k in range(1, len(call.inputs)) for n in call.loops(k)})


def _local_indices(call: Call, indexed: Loops, order: Loops) -> list[Array]:
    """Each is shifted before it is broadcast, so that no large array of indices is made."""
    owns = ([n for n in order if n in call.loops(1 + k)] for k in range(len(indexed)))
    return [
        arrange(call.input(1 + k, own) - call.starts[n], own, order, call.extents)
        for k, (n, own) in enumerate(zip(indexed, owns))
    ]


def gather(call: Call, indexed: Loops) -> Array:
    loops, outer = call.loops(0), _index_loops(call)
    indices = _local_indices(call, indexed, outer)
    batch = [n for n in loops if n in outer]
    window = [n for n in loops if n not in outer and n not in indexed]
    numbers = lax.GatherDimensionNumbers(
        offset_dims=tuple(range(len(outer), len(outer) + len(window))),
        collapsed_slice_dims=tuple(sorted(map(loops.index, indexed))),
        start_index_map=tuple(map(loops.index, indexed)),
        operand_batching_dims=tuple(map(loops.index, batch)),
        start_indices_batching_dims=tuple(map(outer.index, batch)),
    )
    sizes = [call.extents[n] if n in window else 1 for n in loops]
    places, is_sorted = jnp.stack(indices, -1), _promises(call, SORTED)
    picked = lax.gather(
        call.inputs[0], places, numbers, sizes, indices_are_sorted=is_sorted, mode="clip"
    )
    picked = call.result(picked, outer + window)
    if call.starts_from(None):
        return picked
    here = reduce(
        jnp.logical_and, ((i >= 0) & (i < call.extents[n]) for i, n in zip(indices, indexed))
    )
    return lax.select(call.result(here, outer), picked, built(call.dests[0]))


def scatter(call: Call, combiner: Combiner, indexed: Loops) -> Array:
    dest, loops = built(call.dests[0]), call.kept
    if not call.op.reduced_loops:  # one update for each row: a comparison, which XLA can fuse
        order = [n for n in loops if n in (*_index_loops(call), *indexed)]
        indices = _local_indices(call, indexed, order)
        hits = (i == loop_indices(n, order, call.extents) for i, n in zip(indices, indexed))
        hit = arrange(reduce(jnp.logical_and, hits), order, loops, call.extents)
        return lax.select(hit, combine(combiner, dest, call.input(0, loops)), dest)
    outer = sorted({*_index_loops(call), *call.op.reduced_loops})
    batch = [n for n in loops if n in outer]
    window = [n for n in loops if n not in outer and n not in indexed]
    numbers = lax.ScatterDimensionNumbers(
        update_window_dims=tuple(range(len(outer), len(outer) + len(window))),
        inserted_window_dims=tuple(sorted(map(loops.index, indexed))),
        scatter_dims_to_operand_dims=tuple(map(loops.index, indexed)),
        operand_batching_dims=tuple(map(loops.index, batch)),
        scatter_indices_batching_dims=tuple(map(outer.index, batch)),
    )
    places = jnp.stack(_local_indices(call, indexed, outer), -1)
    return _SCATTERS[combiner](
        dest,
        places,
        call.input(0, outer + window),
        numbers,
        indices_are_sorted=_promises(call, SORTED),
        unique_indices=_promises(call, UNIQUE),
        mode="drop",
    )
