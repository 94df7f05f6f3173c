"""Adds to `tidy` the folds that text from MLIR needs, such as those of `?` extents and splats."""

from __future__ import annotations

from jaxtile.ir import tensor
from jaxtile.ir.function import Function
from jaxtile.ir.structured import Structured
from jaxtile.mlir.canonical import elements, inference, reshaping
from jaxtile.rewrites.canonical.canonicalize import TIDYING, joined
from jaxtile.rewrites.driver import Note, Patterns, rewrite

_RESHAPES = reshaping.join_reshapes, reshaping.fill_after_reshaping, elements.fold_splat
_FURTHER: Patterns = {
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
_ALL = joined(TIDYING, _FURTHER)


def canonicalize(function: Function, notes: list[Note] | None = None) -> Function:
    """Applies every fold. `notes` collects each pattern that fired, and why any declined."""
    function = rewrite(function, _ALL, notes, merge=True)
    # Extents flow back from users only between passes. Each of these leaves fewer that are `?`.
    while claimed := inference.patterns_for_claims(function.body):
        later: list[Note] = []
        function = rewrite(function, joined(claimed, _ALL), later, merge=True)
        if not (fired := [note for note in later if note.declined is None]):
            break
        if notes is not None:
            notes += fired
    return function
