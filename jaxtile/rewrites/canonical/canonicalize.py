"""Folds casts, constants and slices, and removes common subexpressions and dead ops."""

from __future__ import annotations

from jaxtile.ir import control, scalar, tensor
from jaxtile.ir.function import Function
from jaxtile.ir.structured import Structured
from jaxtile.rewrites.canonical import elements, folding, inference, reshaping, slicing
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
_RESHAPES = reshaping.join_reshapes, reshaping.fill_after_reshaping, elements.fold_splat
# These remove ops that saved schedules may name, and can keep a large value live for longer.
_ON_REQUEST: Patterns = {
    Structured: (inference.share_extents,),
    tensor.Extract: (elements.fold_extract,),
    tensor.ExtractSlice: (elements.fold_splat,),
    tensor.Pad: (elements.fold_empty_pad,),
    tensor.ExpandShape: (reshaping.absorb_cast_into_expand, *_RESHAPES),
    tensor.CollapseShape: _RESHAPES,
    tensor.InsertSlice: (
        elements.fold_empty_insert,
        elements.fold_insert_of_own_slice,
        elements.fold_overwritten_insert,
    ),
}


def _joined(*sets: Patterns) -> Patterns:
    kinds = {kind for patterns in sets for kind in patterns}
    return {kind: [p for patterns in sets for p in patterns.get(kind, ())] for kind in kinds}


_TIDYING = _joined(STATIC_SHAPES, _SLICES)
_ALL = _joined(_TIDYING, _ON_REQUEST)


def tidy(function: Function, notes: list[Note] | None = None) -> Function:
    """The part of canonicalization that runs unasked, on import and after tiling."""
    return rewrite(function, _TIDYING, notes, merge=True)


def canonicalize(function: Function, notes: list[Note] | None = None) -> Function:
    """`notes` collects each pattern that fired, and why any declined."""
    function = rewrite(function, _ALL, notes, merge=True)
    # Extents flow back from users only between passes. Each of these leaves fewer that are `?`.
    while claimed := inference.patterns_for_claims(function.body):
        later: list[Note] = []
        function = rewrite(function, _joined(claimed, _ALL), later, merge=True)
        if not (fired := [note for note in later if note.declined is None]):
            break
        if notes is not None:
            notes += fired
    return function


def resolve_dims(function: Function) -> Function:
    """Only folds each `dim`, so that no tensor is computed just to be measured."""
    if not any(isinstance(op, tensor.Dim) for op in function.body.walk()):
        return function
    return rewrite(function, {tensor.Dim: (folding.fold_dim,)})
