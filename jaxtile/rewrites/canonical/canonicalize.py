"""Folds casts, constants and slices, and removes common subexpressions and dead ops."""

from __future__ import annotations

from jaxtile.ir import control, scalar, tensor
from jaxtile.ir.function import Function
from jaxtile.ir.nest import Nest
from jaxtile.ir.ops import Block
from jaxtile.ir.structured import Structured
from jaxtile.rewrites.canonical import folding, slicing
from jaxtile.rewrites.driver import Note, Patterns, rewrite

# These carry constant sizes into types. They add and remove no structured op, so labels stay.
STATIC_SHAPES: Patterns = {
    Structured: (folding.absorb_casts, folding.make_starts_static),
    control.Forall: (folding.make_counts_static,),
    control.Switch: (folding.make_results_static,),
    scalar.Affine: (folding.fold_affine,),
    scalar.Scalar: (folding.fold_index_arithmetic,),
    tensor.Cast: (folding.fold_cast,),
    tensor.Dim: (folding.fold_dim,),
    tensor.Empty: (folding.make_empty_static,),
    tensor.Pad: (folding.make_pad_static,),
    tensor.ExpandShape: (folding.make_reshape_static,),
    tensor.CollapseShape: (folding.make_reshape_static,),
    tensor.InsertSlice: (folding.make_insert_static,),
    tensor.ExtractSlice: (folding.make_slice_static,),
}
_SLICES: Patterns = {
    tensor.ExpandShape: (slicing.fold_reshapes,),
    tensor.CollapseShape: (slicing.fold_reshapes,),
    tensor.InsertSlice: (slicing.fold_whole_insert,),
    tensor.ExtractSlice: (
        slicing.fold_whole_slice,
        slicing.fold_slice_of_fill,
        slicing.fold_slice_of_insert,
        slicing.fold_slice_of_slice,
    ),
}


def joined(*sets: Patterns) -> Patterns:
    kinds = {kind for patterns in sets for kind in patterns}
    return {kind: [p for patterns in sets for p in patterns.get(kind, ())] for kind in kinds}


TIDYING = joined(STATIC_SHAPES, _SLICES)


def tidy(function: Function, notes: list[Note] | None = None) -> Function:
    """Folds and merges ops, as is done on import and after tiling."""
    return rewrite(function, TIDYING, notes, merge=True)


def resolve_dims(function: Function) -> Function:
    """Folds only each `dim`, so that no tensor is computed just to be measured."""
    if not _measures(function.body):
        return function
    return rewrite(function, {tensor.Dim: (folding.fold_dim,)})


def _measures(block: Block) -> bool:
    """Whether `block` has a `dim`. Those around a nest's body vanish when the nest is expanded."""
    inner = ([op.body] if isinstance(op, Nest) else op.regions for op in block.ops)
    has_own = any(isinstance(op, tensor.Dim) for op in block.ops)
    return has_own or any(_measures(region) for regions in inner for region in regions)
