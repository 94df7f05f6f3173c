"""Removes the ops, carried values and branch results that nothing needs. Effects stay."""

from __future__ import annotations

from collections.abc import Iterable, Sequence
from dataclasses import replace
from typing import TypeVar

from jaxtile.ir.control import For, Switch, is_parallel_write
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Block, Op
from jaxtile.ir.types import Value

T = TypeVar("T")


def remove_dead_code(function: Function) -> Function:
    return function.with_body(pruned(function.body))


def pruned(block: Block) -> Block:
    return _prune(block, block.yields)[0]


def _pick(items: Sequence[T], positions: Iterable[int]) -> tuple[T, ...]:
    return tuple(items[n] for n in positions)


def _prune(block: Block, yields: Sequence[Value]) -> tuple[Block, set[Value]]:
    """Returns `block` cut down to make `yields`, and every value that it then reads."""
    live, kept = set(yields), []
    for op in reversed(block.ops):
        if live.isdisjoint(op.results) and not op.has_effects and not is_parallel_write(op):
            continue
        if op.regions:
            op = _prune_regions(op, [n for n, result in enumerate(op.results) if result in live])
        live.update(op.reads)
        kept.append(op)
    return block.with_ops(reversed(kept), yields), live


def _prune_regions(op: Op, used: list[int]) -> Op:
    if len(used) == len(op.results) or not isinstance(op, For | Switch):
        return op.map_regions(pruned)
    if isinstance(op, Switch):
        branches = tuple(_prune(block, _pick(block.yields, used))[0] for block in op.branches)
        return replace(op, branches=branches, results=_pick(op.results, used))
    while True:  # a carried value is needed if one that is needed reads it
        body, live = _prune(op.body, _pick(op.body.yields, used))
        needed = sorted({*used, *(n for n, value in enumerate(op.carried) if value in live)})
        if needed == used:
            break
        used = needed
    body = Block((op.variable, *_pick(op.carried, used)), body.ops, body.yields)
    return replace(op, body=body, inits=_pick(op.inits, used), results=_pick(op.results, used))
