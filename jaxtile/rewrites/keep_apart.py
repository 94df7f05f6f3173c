"""Takes a reduction in two stages, the first of which keeps some loops' results apart."""

from __future__ import annotations

from dataclasses import replace

from jaxtile.analysis.demand import describe
from jaxtile.analysis.windows import sizes, whole
from jaxtile.errors import Declined
from jaxtile.ir import affine
from jaxtile.ir.builder import Builder
from jaxtile.ir.named import GENERIC
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Combiner, Contract, Reduce, Scatter, identity_of
from jaxtile.ir.structured import PARALLEL, REDUCTION, Structured
from jaxtile.rewrites.edit import Edit


def combiner_of(op: Op) -> Combiner | None:
    """How a reduction's partial results combine, if by one plain operation."""
    payload = op.payload if isinstance(op, Structured) and op.results else None
    if isinstance(payload, Reduce | Scatter):
        return payload.combiner
    return "add" if isinstance(payload, Contract) else None


def keep_apart(edit: Edit, op: Op, loops: tuple[int, ...]) -> None:
    combiner = combiner_of(op)
    if combiner is None or not isinstance(op, Structured):
        raise Declined(f"{describe(op)} is not a sum, product, maximum or the like")
    if not set(loops) <= set(op.reduced_loops) or len(set(loops)) < len(loops):
        raise Declined(f"those are not distinct reduction loops of {describe(op)}")
    if not all(indexing.is_projection for indexing in op.maps):
        raise Declined(f"a map of {describe(op)} is not a projection")
    b, (dest,), count = Builder(op.origin), op.outputs, len(loops)
    shape = [*(op.extents[n] for n in loops), *sizes(whole(dest))]
    start = b.full(shape, identity_of(combiner, dest.dtype), dest.dtype)
    first = replace(
        op,
        outputs=(start,),
        maps=(*op.input_maps, affine.projection(len(op.iterators), loops + op.maps[-1].used_loops)),
        iterators=tuple(PARALLEL if n in loops else kind for n, kind in enumerate(op.iterators)),
        op_name=GENERIC,
    )
    b.origin = replace(op.origin, label="apart")
    partials = b.add(first, start.type).result
    b.origin = replace(op.origin, label="combined")
    maps = affine.identity(len(shape)), affine.projection(len(shape), range(count, len(shape)))
    iterators = [REDUCTION] * count + [PARALLEL] * len(dest.shape)
    total = b.generic(Reduce(combiner), [partials], [dest], maps, iterators)
    edit.replace([op], b.ops, total.results)
