"""Patterns that drop writes that change nothing, and reads whose elements are known."""

from __future__ import annotations

from dataclasses import replace

import numpy as np

from jaxtile.ir.builder import Builder
from jaxtile.ir.scalar import Constant
from jaxtile.ir.tensor import (
    Cast,
    CollapseShape,
    ExpandShape,
    Extract,
    ExtractSlice,
    InsertSlice,
    Pad,
)
from jaxtile.ir.types import is_static
from jaxtile.rewrites.canonical.folding import Results
from jaxtile.rewrites.canonical.slicing import filled_with, is_same_place
from jaxtile.rewrites.driver import Rewriter


def fold_empty_insert(r: Rewriter, b: Builder, op: InsertSlice) -> Results:
    return [op.dest] if op.results and 0 in op.sizes else None


def fold_overwritten_insert(r: Rewriter, b: Builder, op: InsertSlice) -> Results:
    earlier = r.producer.get(op.dest)
    if not op.results or not isinstance(earlier, InsertSlice) or not is_same_place(earlier, op):
        return None
    return b.add(replace(op, dest=earlier.dest), op.result.type).results


def fold_insert_of_own_slice(r: Rewriter, b: Builder, op: InsertSlice) -> Results:
    read = r.producer.get(op.source)
    puts_back = (
        isinstance(read, ExtractSlice) and read.source is op.dest and is_same_place(read, op)
    )
    return [op.dest] if op.results and puts_back else None


def fold_empty_pad(r: Rewriter, b: Builder, op: Pad) -> Results:
    """Drops a pad that keeps its shape. No width is negative, so all of them are then 0."""
    return [op.source] if op.source.type == op.result.type and is_static(op.source.type) else None


def fold_splat(r: Rewriter, b: Builder, op: ExtractSlice | ExpandShape | CollapseShape) -> Results:
    """Folds a part or a reshape of a constant of one number into another such constant."""
    match r.producer.get(op.source):
        case Constant(bool() | int() | float() | complex() as number) if is_static(op.result.type):
            return [b.constant(number, op.result.type)]
    return None


def fold_extract(r: Rewriter, b: Builder, op: Extract) -> Results:
    if (scalar := filled_with(r, op.source)) is not None:
        return [scalar]
    match r.producer.get(op.source):
        case Cast(source):
            return [b.extract(source, op.indices)]
        case Constant(bool() | int() | float() | complex() as number):
            return [b.constant(number, op.result.type)]
        case Constant(np.ndarray() as array) if array.shape == op.source.shape:
            at = tuple(index for index in map(r.static, op.indices) if isinstance(index, int))
            if len(at) == array.ndim and all(0 <= i < n for i, n in zip(at, array.shape)):
                return [b.constant(array[at].item(), op.result.type)]
    return None
