"""Removes the loops of at most one step, as `mlir-opt` does when it canonicalizes.

A planned function keeps those, since the estimate of its memory follows its loops.
"""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import replace

from jaxtile.ir.builder import Builder
from jaxtile.ir.control import For, Forall
from jaxtile.ir.function import Function
from jaxtile.ir.ops import Block, substitute
from jaxtile.ir.types import Value
from jaxtile.mlir.canonical.canonicalize import canonicalize
from jaxtile.rewrites.distribute import as_loops
from jaxtile.rewrites.driver import Note, Patterns, Rewriter, rewrite


def canonicalize_with_loops(function: Function, notes: list[Note] | None = None) -> Function:
    patterns: Patterns = {For: (inline_short_loop,), Forall: (drop_single_steps,)}
    while True:  # removing a loop can make the bounds of those inside it constant
        fired: list[Note] = []
        function = rewrite(canonicalize(function, notes), patterns, fired)
        if not (fired := [note for note in fired if note.declined is None]):
            return function
        if notes is not None:
            notes += fired


def inline_short_loop(r: Rewriter, b: Builder, loop: For) -> Sequence[Value] | None:
    lower, upper, step = map(r.static, (loop.lower, loop.upper, loop.step))
    if not (isinstance(lower, int) and isinstance(upper, int) and isinstance(step, int)):
        return None
    if upper - lower > step:
        return None
    if upper <= lower:
        return loop.inits
    body = substitute(loop.body, dict(zip(loop.body.args, (loop.lower, *loop.inits))))
    b.ops += body.ops
    return body.yields


def drop_single_steps(r: Rewriter, b: Builder, loop: Forall) -> Sequence[Value] | None:
    """Drops a `forall`'s axes of one step, unless its attributes may say where they run."""
    kept = {v: count for v, count in zip(loop.variables, loop.counts) if r.static(count) != 1}
    if loop.attributes or len(kept) == len(loop.counts):
        return None
    body = substitute(loop.body, {v: b.index(0) for v in loop.variables if v not in kept})
    loop = replace(
        loop, counts=tuple(kept.values()), body=Block((*kept, *loop.shared), body.ops, ())
    )
    if kept:
        return b.add(loop, *(result.type for result in loop.results)).results
    block = as_loops(loop)
    b.ops += block.ops
    return block.yields
