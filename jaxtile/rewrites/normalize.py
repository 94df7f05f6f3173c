"""Brings an imported function to the form that the planner reasons about."""

from __future__ import annotations

from jaxtile.ir.ops import Function
from jaxtile.rewrites.canonicalize import canonicalize
from jaxtile.rewrites.compared_slices import gather_compared_slices
from jaxtile.rewrites.headroom import leave_headroom
from jaxtile.rewrites.layout import align_layouts
from jaxtile.rewrites.narrow_gathers import narrow_gathers
from jaxtile.rewrites.saturation import keep_cancellation
from jaxtile.rewrites.softmax import divide_after_summing
from jaxtile.rewrites.weighted_sums import reuse_weighted_sums


def normalize(function: Function) -> Function:
    function = canonicalize(function)
    start = function
    for rewrite in (
        gather_compared_slices,
        align_layouts,
        narrow_gathers,
        divide_after_summing,
        keep_cancellation,
        reuse_weighted_sums,
        leave_headroom,
    ):
        function = rewrite(function)
    return function if function is start else canonicalize(function)
