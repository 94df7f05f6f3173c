"""Brings an imported function to the form that the planner reasons about."""

from __future__ import annotations

from functools import partial

from jaxtile.ir.function import Function
from jaxtile.rewrites.algebraic.compared_slices import gather_compared_slices
from jaxtile.rewrites.algebraic.early_gathers import gather_early
from jaxtile.rewrites.algebraic.headroom import leave_headroom
from jaxtile.rewrites.algebraic.layout import align_layouts
from jaxtile.rewrites.algebraic.saturation import keep_cancellation
from jaxtile.rewrites.algebraic.softmax import divide_after_summing
from jaxtile.rewrites.algebraic.weighted_sums import reuse_weighted_sum
from jaxtile.rewrites.canonical.canonicalize import tidy
from jaxtile.rewrites.driver import Note, apply_rule

_PASSES = (
    gather_compared_slices,
    align_layouts,
    partial(apply_rule, rule=gather_early),
    partial(apply_rule, rule=divide_after_summing),
    partial(apply_rule, rule=keep_cancellation),
    partial(apply_rule, rule=reuse_weighted_sum),
    leave_headroom,
)


def normalize(function: Function, notes: list[Note] | None = None) -> Function:
    function = start = tidy(function, notes)
    for rewrite in _PASSES:
        function = rewrite(function, notes=notes)
    return function if function is start else tidy(function, notes)
