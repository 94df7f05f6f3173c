"""The body of a loop, branch or `shard_map`, as rematerialization sees it."""

from __future__ import annotations

from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

from jax.extend.core import Var

from jaxtile.analysis.self_comparison import Comparisons
from jaxtile.frontend.jaxprs.dataflow import find_self_comparisons
from jaxtile.frontend.jaxprs.frontier import EXPANSION, Rebuilding, RebuildSizes, rebuilding
from jaxtile.frontend.jaxprs.partition import picked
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
        return self._rebuilding(large).part

    def with_tied(self, large: Sequence[bool], outputs: Sequence[Atom]) -> list[bool]:
        """Returns which of `outputs` to rebuild: the `large` ones, and those tied to their bits."""
        tied = self._rebuilding(picked(large, outputs)).tied
        return [
            is_large or (isinstance(x, Var) and x in tied) for is_large, x in zip(large, outputs)
        ]

    def _rebuilding(self, wanted: Sequence[Atom]) -> Rebuilding:
        large = list(filter(self.rebuild_sizes.is_expanded, wanted)) or wanted
        least = min(map(size_of, large), default=0) // EXPANSION

        def is_large(var: Var) -> bool:
            return var not in self.pinned and (
                size_of(var) > least or self.rebuild_sizes.is_expanded(var)
            )

        comparisons = self._comparisons if wanted else Comparisons([], [])
        return rebuilding(self.program, wanted, is_large, comparisons)

    @cached_property
    def _comparisons(self) -> Comparisons:
        return find_self_comparisons(self.program)
