"""Fuses a producer into an existing loop that uses its result."""

from __future__ import annotations

from collections.abc import Collection
from dataclasses import replace

from jaxtile.analysis.uses import Uses
from jaxtile.errors import Declined
from jaxtile.ir.affine import as_index
from jaxtile.ir.builder import Builder
from jaxtile.ir.control import For, Forall
from jaxtile.ir.destinations import get_or_create_destination, tied_outputs
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Op
from jaxtile.ir.structured import Structured
from jaxtile.ir.tensor import ExtractSlice, Pad
from jaxtile.ir.types import Value
from jaxtile.rewrites.edit import Edit
from jaxtile.rewrites.manual.coverage import Loop, covering_slice
from jaxtile.rewrites.nests.one_copy import second_copy
from jaxtile.rewrites.nests.op_tiles import emit_tile
from jaxtile.rewrites.nests.step import TileCache, emit_step
from jaxtile.tiling import geometry
from jaxtile.tiling.bounds_inference import describe, infer_bounds
from jaxtile.tiling.windows import Span


def fuse_into_loop(function: Function, producer: Op, loop: Loop) -> Function:
    """Each slice of `producer` that `loop` reads, directly or as it carries it, is made there."""
    if not geometry.is_tileable(producer) or not producer.results:
        raise Declined(f"{describe(producer)} has no tiles of a tensor to compute in a loop")
    edit, inside = Edit(function), set(loop.body.walk())
    if producer in inside:
        raise Declined(f"{describe(producer)} is already in {describe(loop)}")
    users = {user for result in producer.results for user in edit.uses.users[result]}
    if producer in edit.uses.forks and len(users) > 1:
        raise second_copy(producer)
    starts = Builder(producer.origin)
    inits = list(tied_outputs(loop) or ())
    for position, init in enumerate(inits):
        if init in producer.results:
            _fuse_carried(edit, producer, init, covering_slice(edit.uses, loop, position))
            inits[position] = get_or_create_destination(starts, producer, init)
    for result in producer.results:
        for user in edit.uses.users[result]:
            if user in inside and isinstance(user, ExtractSlice) and geometry.is_tileable(user):
                _fuse_direct(edit, producer, user)
    if not edit.replaced:
        raise Declined(f"{describe(loop)} reads no slice of {describe(producer)}")
    carried = {"inits" if isinstance(loop, For) else "outputs": tuple(inits)}
    edit.replaced[loop] = (*starts.ops, replace(loop, **carried))  # type: ignore[arg-type]
    return edit.finish()


def fuse_destinations(
    function: Function, loops: Collection[str], producers: Collection[str]
) -> Function:
    """Where it is legal, fuses into `loops` the `producers` of what they carry. Both are labels."""
    declined: set[tuple[Value, Value]] = set()
    while True:
        uses = Uses.of(function)
        candidates = (
            (loop, producer, (init, result))
            for loop in uses.ops
            if isinstance(loop, For | Forall) and loop.origin.label in loops
            for init, result in zip(tied_outputs(loop) or (), loop.results)
            if isinstance(producer := uses.producer.get(init), Structured | Pad)
            and producer.origin.label in producers
            and (init, result) not in declined
        )
        if (found := next(candidates, None)) is None:
            return function
        loop, producer, carried = found
        try:
            function = fuse_into_loop(function, producer, loop)
        except Declined:
            declined.add(carried)


def _fuse_direct(edit: Edit, producer: Op, read: ExtractSlice) -> None:
    b = Builder(read.origin)
    demand = infer_bounds(
        edit.uses, {read: geometry.whole_domain(read)}, lambda op, _: op is producer
    )
    (tile,) = emit_step(b, demand, {})[read]
    edit.replace([read], b.ops, [b.cast(tile, read.result.type)])


def _fuse_carried(edit: Edit, producer: Op, result: Value, read: ExtractSlice) -> None:
    """The loop will start from the destination of `result`, and `read` will be a tile of that."""
    window = tuple(Span(as_index(at), as_index(n)) for at, n in zip(read.offsets, read.sizes))
    domain = geometry.domain_for(producer, result, window)
    full_rank = len(read.result.shape) == len(window)
    if not full_rank or geometry.result_window(producer, result, domain) != window:
        raise Declined(f"{describe(producer)} cannot compute exactly the loop's tile")
    b, position = Builder(producer.origin), producer.results.index(result)
    cache, operands = TileCache(b), []
    own = len(producer.inputs) + position if isinstance(producer, Structured) else None
    for n, (value, needed) in enumerate(geometry.reads(producer, domain)):
        if n == own:
            operands.append(b.add(read, read.result.type).result)
        else:
            operands.append(None if needed is None else cache.get(value, needed))  # type: ignore[arg-type]
    tile = emit_tile(b, producer, domain, operands)[position]
    edit.replace([read], b.ops, [b.cast(tile, read.result.type)])
