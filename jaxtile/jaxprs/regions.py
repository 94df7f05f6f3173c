"""The body of a loop, branch or `shard_map`, as the rules that slim it see it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from jax.extend.core import Var

from jaxtile.jaxprs.clamp import rebuilding
from jaxtile.jaxprs.dataflow import find_self_comparisons
from jaxtile.jaxprs.frontier import Seeds, frontier
from jaxtile.jaxprs.program import Atom, Program, size_of

Replacement = Callable[..., Sequence[Any]]  # a function of an equation's operands


@dataclass(frozen=True)
class Region:
    """The body of an equation, itself slimmed."""

    program: Program
    seeds: Seeds
    changed: bool

    def cut(self, large: Sequence[Atom]) -> Program:
        """The part that rebuilds `large`. Its inputs are the small values to hand over."""
        least = min(map(size_of, large), default=0) // 8

        def is_large(var: Var) -> bool:
            return size_of(var) > least or self.seeds.is_expanded(var)

        comparisons = find_self_comparisons(self.program) if large else []
        return rebuilding(self.program, frontier(self.program, large, is_large, comparisons), large)
