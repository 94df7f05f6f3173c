"""Puts a rewritten block back into its function."""

from __future__ import annotations

from jaxtile.analysis.uses import Uses
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Block


def with_block(uses: Uses, old: Block, new: Block) -> Function:
    if (owner := uses.owner.get(old)) is None:
        return uses.function.with_body(new)
    rebuilt = owner.with_regions(
        tuple(new if region is old else region for region in owner.regions)
    )
    outer = uses.block[owner]
    ops = tuple(rebuilt if op is owner else op for op in outer.ops)
    return with_block(uses, outer, Block(outer.args, ops, outer.yields))
