"""The body of a loop, branch or `shard_map`, as rematerialization sees it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from typing import Any

from jax.extend.core import Var

from jaxtile.frontend.jaxprs.clamp import rebuilding
from jaxtile.frontend.jaxprs.dataflow import find_self_comparisons
from jaxtile.frontend.jaxprs.frontier import EXPANSION, RebuildSizes, frontier
from jaxtile.frontend.jaxprs.program import Atom, Program, size_of

Replacement = Callable[..., Sequence[Any]]  # a function of an equation's operands


@dataclass(frozen=True)
class Region:
    """The body of an equation, itself rematerialized."""

    program: Program
    rebuild_sizes: RebuildSizes
    changed: bool
    pinned: frozenset[Var] = frozenset()  # values that must not be made again outside

    def cut(self, large: Sequence[Atom]) -> Program:
        """The part that rebuilds `large`. Its inputs are the small values to hand over."""
        least = min(map(size_of, large), default=0) // EXPANSION

        def is_large(var: Var) -> bool:
            return var not in self.pinned and (
                size_of(var) > least or self.rebuild_sizes.is_expanded(var)
            )

        comparisons = find_self_comparisons(self.program).exact if large else []
        return rebuilding(self.program, frontier(self.program, large, is_large, comparisons), large)
