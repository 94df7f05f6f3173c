"""Estimates how much of a nest's work a mask would let it skip."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import numpy as np

from jaxtile.ir.builder import Builder
from jaxtile.planner.nest_plans import VirtualSet
from jaxtile.rewrites.nests.building import NestBuilder
from jaxtile.tiling import geometry
from jaxtile.tiling.cuts import Cuts
from jaxtile.tiling.masking import find_masking

_MASK_GRID = 32  # tiles along each axis whose size is free


def live_share(
    virtual: VirtualSet, cuts: Cuts, are_free: Sequence[bool], sizes: Sequence[Any], is_static: bool
) -> np.ndarray | None:
    """Returns the share of tiles that a mask leaves at each size, or None without a mask."""
    lengths: Any = cuts.extents
    fine = [max(n // _MASK_GRID, 1) if free else 1 for n, free in zip(lengths, are_free)]
    reduces = all(
        loops and loops[-1] in geometry.reduced_loops(op) for op, loops in cuts.roots.items()
    )
    if not reduces and len(cuts.roots) == 1:
        return None
    cuts = Cuts(tuple(fine), cuts.roots)
    if (masking := find_masking(virtual.uses, cuts, virtual.fuses, loosen=False)) is None:
        return None
    live = masking.live.reshape(-1, *masking.live.shape[len(masking.outer) :])
    if is_static:
        # A mask hides the sums of a recheck as it does the nest's own.
        nest = NestBuilder(virtual.uses, cuts, virtual.fuses, None, is_trusting=True)
        if nest.hidden_body(Builder(), masking.always_hidden) is None:
            return None
        live = ~masking.always_hidden[None]
    varying = [k for k in range(len(fine)) if np.diff(live, axis=1 + k).any()]
    live = live[:, *(slice(None) if k in varying else 0 for k in range(len(fine)))]

    def share(*chosen: int) -> float:
        coarse = live
        for axis, (k, size) in enumerate(zip(varying, chosen), 1):
            edges = np.arange(0, live.shape[axis], max(round(size / fine[k]), 1))
            coarse = np.logical_or.reduceat(coarse, edges, axis)
        return float(coarse.mean())

    return np.vectorize(share)(*(sizes[k] for k in varying)) if varying else None
