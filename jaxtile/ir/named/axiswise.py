"""The named ops whose loops are the axes of their inputs: map, reduce and softmax."""

from __future__ import annotations

from collections.abc import Iterator, Sequence

from jaxtile.errors import Declined
from jaxtile.ir.affine import identity, projection
from jaxtile.ir.named.definition import Definition, Options, check_count, check_shaped
from jaxtile.ir.payloads import Body, Softmax
from jaxtile.ir.structured import PARALLEL, REDUCTION
from jaxtile.ir.types import Type

NAMES = MAP, REDUCE, SOFTMAX = "linalg.map", "linalg.reduce", "linalg.softmax"


def define(name: str, types: Sequence[Type], options: Options) -> Definition:
    """Defines a map, a reduce or a softmax. The first two take their payload from "body"."""
    check_shaped(name, types)
    rank = len(types[0].shape)
    maps, iterators = (identity(rank),) * len(types), (PARALLEL,) * rank
    if name == SOFTMAX:
        check_count(name, types, 1)
        if types[0].dtype != types[1].dtype or types[0].dtype.kind != "float":
            raise Declined(f"{name} takes operands of one float type")
        if options.get("dimension") not in range(rank):
            raise Declined(f"the dimension of {name} must be one of its {rank} axes")
        return Definition(maps, iterators, Softmax(options["dimension"]))
    if not isinstance(body := options.get("body"), Body):
        raise Declined(f"{name} needs a body")
    if name == MAP:
        return Definition(maps, iterators, body)
    reduced, count = list(options.get("dimensions", ())), len(types) // 2
    if reduced != [axis for axis in range(rank) if axis in reduced]:
        raise Declined(f"the dimensions of {name} must be axes of its input, in increasing order")
    written = projection(rank, (axis for axis in range(rank) if axis not in reduced))
    iterators = tuple(REDUCTION if axis in reduced else PARALLEL for axis in range(rank))
    return Definition(maps[:count] + (written,) * count, iterators, body)


def likely_options(name: str, op: Definition) -> Iterator[Options]:
    if name == REDUCE:
        reduced = tuple(n for n, iterator in enumerate(op.iterators) if iterator != PARALLEL)
        yield {"dimensions": reduced, "body": op.payload}
    elif name == MAP:
        yield {"body": op.payload}
    elif isinstance(op.payload, Softmax):
        yield {"dimension": op.payload.loop}
