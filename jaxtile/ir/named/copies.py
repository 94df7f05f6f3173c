"""The named ops that only move or convert elements."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jaxtile.errors import Declined
from jaxtile.ir.affine import identity, projection
from jaxtile.ir.named.definition import (
    UNSIGNED,
    Definition,
    Options,
    check_casts,
    check_count,
    check_shaped,
    read_as_unsigned,
)
from jaxtile.ir.payloads import Body, Copy, Elementwise, Payload
from jaxtile.ir.structured import PARALLEL
from jaxtile.ir.types import DType, Type

NAMES = ("linalg.fill", "linalg.copy", "linalg.transpose", "linalg.broadcast")


def define(name: str, types: Sequence[Type], options: Options) -> Definition:
    check_count(name, types, 1)
    source, dest = types
    if name != "linalg.fill":
        check_shaped(name, types)
    elif not isinstance(source, DType) or isinstance(dest, DType):
        raise Declined(f"{name} takes a scalar and a shaped output")
    rank = len(dest.shape)
    axes = [] if name == "linalg.fill" else list(range(rank))
    if name == "linalg.transpose":
        permutation = list(options.get("permutation", ()))
        if sorted(permutation) != axes:
            raise Declined(f"{name} needs a permutation of its {rank} axes")
        axes = [permutation.index(axis) for axis in axes]
    elif name == "linalg.broadcast":
        added = options.get("dimensions", ())
        axes = [axis for axis in axes if axis not in added]
        if len(axes) + len(added) != rank:
            raise Declined(f"the dimensions of {name} must be distinct axes of its output")
    payload: Payload = Copy()
    if source.dtype != dest.dtype:
        check_casts(name, types, ("int", "float") if name == "linalg.copy" else ())
        payload = Elementwise("convert")
        if options.get("cast") == UNSIGNED:
            payload = read_as_unsigned(name, payload, types)
    return Definition((projection(rank, axes), identity(rank)), (PARALLEL,) * rank, payload)


def likely_options(name: str, op: Definition) -> Iterator[Options]:
    read = op.maps[0].plain
    if name == "linalg.transpose":
        yield {"permutation": tuple(sorted(range(len(read)), key=lambda axis: read[axis] or 0))}
    elif name == "linalg.broadcast":
        yield {"dimensions": tuple(n for n in range(len(op.iterators)) if n not in read)}
    else:
        yield {"cast": UNSIGNED} if isinstance(op.payload, Body) else {}
