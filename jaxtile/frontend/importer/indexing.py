"""Imports gathers and scatters, with one index array for each axis that they index."""

from __future__ import annotations

from collections.abc import Hashable, Sequence
from functools import partial
from typing import Any

import jax.numpy as jnp
import numpy as np
from jax import Array, lax
from jax.extend.core import JaxprEqn
from jax.lax import GatherScatterMode

from jaxtile.compat import WRAPPED_INDICES
from jaxtile.frontend.importer import space, views
from jaxtile.frontend.importer.registry import Site, Unsupported, rule, shape_of
from jaxtile.frontend.importer.shapes import index_within, padded, sliced
from jaxtile.frontend.importer.space import Labels, Space
from jaxtile.frontend.importer.views import View
from jaxtile.frontend.jaxprs.program import array_type, size_of, trace
from jaxtile.ir.payloads import SORTED, UNIQUE, Combiner, Gather, Params, Scatter, identity_of
from jaxtile.ir.types import BOOL, LONGEST_INT32_AXIS, position_dtype

Operand = tuple[View, Labels]
SCATTERS = ("scatter", "scatter-add", "scatter-sub", "scatter-mul", "scatter-min", "scatter-max")


class Access:
    """Labels the dims of a gather or a scatter, as `einsum` would.

    ("index", n) is dim n of the indices, n is dim n of the operand, and ("window", n) is the
    position within a slice of an indexed dim n. `labels` are those of a gather's result, or of a
    scatter's updates.
    """

    def __init__(self, eqn: JaxprEqn) -> None:
        # Batching leaves NumPy integers here, which compare with a tuple elementwise.
        numbers = ([*map(int, dims)] for dims in eqn.params["dimension_numbers"])
        window_dims, dropped, self.indexed, batch, index_batch = numbers
        operand, indices, slices = (shape_of(atom.aval) for atom in (*eqn.invars, *eqn.outvars)[:3])
        batching, dims = dict(zip(batch, index_batch)), range(len(operand))
        self.operand_labels = [("index", batching[n]) if n in batching else n for n in dims]
        self.points = [("index", n) for n in range(len(indices) - 1)]
        windows = [n for n in dims if n not in dropped and n not in batching]
        self.lengths = dict.fromkeys(dropped, 1)  # of a slice, along each dim of the operand
        self.lengths |= {n: slices[d] for n, d in zip(windows, window_dims)}
        sources = iter(self.points), (("window", n) if n in self.indexed else n for n in windows)
        self.labels: list[Hashable] = [next(sources[n in window_dims]) for n in range(len(slices))]
        windowed = (("window", n) for n in self.indexed)
        self.order = list(dict.fromkeys([*self.labels, *self.operand_labels, *windowed]))

    def places(self, b: Site, indices: View, clamps: bool) -> list[Operand]:
        """Returns an array of indices for each indexed dim of the operand, with its labels."""
        shape, found = shape_of(b.eqn.invars[0].aval), list[Operand]()
        if not self.indexed or any(shape[n] > LONGEST_INT32_AXIS for n in self.indexed):
            raise Unsupported
        for position, dim in enumerate(self.indexed):
            start = sliced(b, indices, {indices.rank - 1: (position, 1, 1)})
            places = _places(b, start, self.lengths[dim], shape[dim], clamps)
            found.append((places, [*self.points, ("window", dim)]))
        return found

    def promises(self, is_sorted: bool, is_unique: bool) -> Params:
        """Returns the promises that hold for a tile too. Windows and clamps undo an order."""
        is_sorted = is_sorted and [self.lengths[n] for n in self.indexed] == [1]
        return tuple(
            (name, True) for name, holds in ((SORTED, is_sorted), (UNIQUE, is_unique)) if holds
        )


def _lengthened(b: Site, operand: View, indexed: Sequence[int], number: Any) -> View:
    """Pads each indexed axis of length 1 with `number`, since such an axis needs a loop."""
    config = [(0, int(n in indexed and size == 1), 0) for n, size in enumerate(operand.shape)]
    return padded(b, operand, views.constant(b, number, operand.dtype), config)


def _places(b: Site, start: View, length: int, extent: int, clamps: bool) -> View:
    """Returns each index in the slices from `start`. One out of bounds is moved back, or is -1."""
    room = extent - length
    if b.eqn.primitive.name == "gather" and not clamps and start.dtype.kind in WRAPPED_INDICES:
        start = space.converted(b, start, position_dtype(extent))
    start = index_within(b, start, *((0, room) if clamps else (-1, room + 1)))
    if length == 1:
        return start
    places = space.apply(
        b, "add", start, space.iota(b, [*start.shape[:-1], length], start.rank - 1)
    )
    if clamps:
        return places
    fits = space.apply(b, "eq", start, index_within(b, start, 0, room), dtype=BOOL)
    return space.apply(b, "select_n", fits, -1, places)


@rule("gather")
def _gather(
    b: Site,
    operand: View,
    indices: View,
    *,
    dimension_numbers: Any,
    slice_sizes: Any,
    unique_indices: bool,
    indices_are_sorted: bool,
    mode: GatherScatterMode,
    fill_value: Any,
) -> View:
    access, fills = Access(b.eqn), mode == GatherScatterMode.FILL_OR_DROP
    if not fills and mode not in (GatherScatterMode.CLIP, GatherScatterMode.PROMISE_IN_BOUNDS):
        raise Unsupported
    places = access.places(b, indices, clamps=not fills)
    cuts = {n: (0, size, 1) for n, size in access.lengths.items() if n not in access.indexed}
    fill = np.asarray(fill_value if fills else 0).astype(array_type(b.eqn.outvars[0]).dtype).item()
    operand = _lengthened(b, sliced(b, operand, dict(cuts)), access.indexed, fill)
    operand = views.flat(b, operand, access.indexed)
    loops = Space(b, [(operand, access.operand_labels), *places], access.order, keep_order=True)
    payload = Gather(tuple(map(loops.loop_of, access.indexed)))
    dest = loops.dest(access.labels, b.dtype, fill if fills else None)
    promises = access.promises(indices_are_sorted, False)  # only a derivative uses the other
    return loops.emit(payload, [dest], [access.labels], access.indexed, attributes=promises)[0]


@rule(*SCATTERS)
def _scatter(
    b: Site,
    operand: View,
    indices: View,
    updates: View,
    *,
    update_jaxpr: Any,
    update_consts: Any,
    dimension_numbers: Any,
    indices_are_sorted: bool,
    unique_indices: bool,
    mode: GatherScatterMode,
) -> View:
    access = Access(b.eqn)
    places = access.places(b, indices, clamps=mode == GatherScatterMode.CLIP)
    combined = partial(_combined, b, access, places)
    if any(
        operand.shape[n] != size for n, size in access.lengths.items() if n not in access.indexed
    ):
        raise Unsupported
    kind: Any = b.eqn.primitive.name.partition("-")[2]
    if kind == "sub":
        return combined("add", operand, space.apply(b, "neg", updates))
    if kind:
        return combined(kind, operand, updates)
    # An overwrite is a choice between the operand and the updates put in place.
    uniform = not updates.value.shape
    if update_jaxpr is not None:
        raise Unsupported
    if not (uniform or unique_indices):
        return _last_written(b, [operand, indices, updates], dimension_numbers, mode)
    marks = views.constant(b, True, BOOL, updates.shape)
    written = combined("max", views.constant(b, False, BOOL, b.shape), marks)
    if not uniform:
        kind = "add" if b.dtype.kind == "complex" else "max"
        nothing = views.constant(b, identity_of(kind, b.dtype), b.dtype, b.shape)
        updates = combined(kind, nothing, updates)
    return space.apply(
        b, "select_n", written, operand, updates.with_dims(()) if uniform else updates
    )


def _last_written(b: Site, args: Sequence[View], numbers: Any, mode: GatherScatterMode) -> View:
    """Imports an overwrite whose indices may repeat. The last update wins, as on a CPU."""
    # It looks every element up, so it is worth it only for an operand that should not be stored.
    if size_of(b.eqn.invars[0]) <= b.translator.largest_input:
        raise Unsupported

    def overwrite(operand: Array, indices: Array, updates: Array) -> list[Array]:
        order = sorted(range(updates.ndim), key=numbers.update_window_dims.__contains__)
        in_order = updates.transpose(order)
        turns = lax.iota("int32", updates.size).reshape(in_order.shape).transpose(np.argsort(order))
        never = lax.full(operand.shape, -1, "int32")
        last = lax.scatter_max(never, indices, turns, numbers, mode=mode)
        return [lax.select(last < 0, operand, jnp.take(in_order, last, mode="clip"))]

    avals = [array_type(atom) for atom in b.eqn.invars]
    if avals[2].size >= 2**31 or any(not aval.sharding.mesh.empty for aval in avals):
        raise Unsupported
    return b.translator.inline(b, trace(overwrite, avals), args)[0]


def _combined(
    b: Site, access: Access, places: list[Operand], combiner: Combiner, operand: View, updates: View
) -> View:
    reduced = [label for label in access.labels if label not in access.operand_labels]
    operand = _lengthened(b, operand, access.indexed, identity_of(combiner, operand.dtype))
    operand = views.flat(b, views.realized(b, operand, range(operand.rank)), access.indexed)
    if reduced:  # XLA builds broadcast updates whole, so the planner must see them
        updates = views.realized(b, updates, range(updates.rank))
    operands = [(updates, access.labels), *places, (operand, access.operand_labels)]
    loops = Space(b, operands, access.order, keep_order=True)
    payload = Scatter(combiner, tuple(map(loops.loop_of, access.indexed)))
    dest = loops.views[-1].value, loops.keys[-1]
    promises = access.promises(b.eqn.params["indices_are_sorted"], b.eqn.params["unique_indices"])
    (result,) = loops.emit(payload, [dest], [access.operand_labels], reduced, -1, promises)
    return sliced(b, result, {n: (0, b.shape[n], 1) for n in access.indexed})
