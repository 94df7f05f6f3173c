"""What a named op stands for, and the checks that all their families share."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from jaxtile.errors import Declined
from jaxtile.ir.affine import IndexingMap
from jaxtile.ir.payloads import Body, Payload
from jaxtile.ir.scalar import Scalar
from jaxtile.ir.scalars.payload_bodies import expand
from jaxtile.ir.structured import IteratorType
from jaxtile.ir.types import DType, Kind, Type

# What the text says beside an op's name and operands, under MLIR's keys, such as "strides".
Options = Mapping[str, Any]

NUMBERS: tuple[Kind, ...] = ("int", "float", "complex")
SIGNED, UNSIGNED = "cast_signed", "cast_unsigned"  # the values of the option "cast"

_UNSIGNED_OPS = {"extsi": "extui", "sitofp": "uitofp", "maxsi": "maxui", "minsi": "minui"}


class Definition(NamedTuple):
    maps: tuple[IndexingMap, ...]
    iterators: tuple[IteratorType, ...]
    payload: Payload


def check_count(name: str, types: Sequence[Type], inputs: int) -> None:
    if len(types) != inputs + 1:
        raise Declined(f"{name} takes {inputs} input{'s' * (inputs > 1)} and one output")


def check_shaped(name: str, types: Sequence[Type]) -> None:
    if any(isinstance(type, DType) for type in types):
        raise Declined(f"{name} takes shaped operands")


def check_casts(name: str, types: Sequence[Type], kinds: tuple[Kind, ...]) -> None:
    """Checks that MLIR can cast these types: signless numbers, and not to or from complex ones."""
    dtypes = {type.dtype for type in types}
    found = {dtype.kind for dtype in dtypes}
    if not found <= set(kinds) or ("complex" in found and len(dtypes) > 1):
        raise Declined(f"{name} cannot take {', '.join(type.dtype.name for type in types)}")
    target = types[-1].dtype
    if any(d != target and (d.kind, d.bits) == (target.kind, target.bits) for d in dtypes):
        raise Declined(f"{name} cannot cast between two float types of one width")


def read_as_unsigned(name: str, payload: Payload, types: Sequence[Type]) -> Body:
    """Returns `payload`, with its integers widened, converted and ordered as unsigned ones."""
    dtypes = [type.dtype for type in types]
    block = expand(payload, dtypes, len(types) - 1)
    if block is None or not all(isinstance(op, Scalar) for op in block.ops):
        raise Declined(f"{name} cannot cast a float to an unsigned integer; write a linalg.generic")

    def unsigned(op: Any) -> Scalar:
        dialect, _, own = op.name.partition(".")
        return replace(op, op_name=f"{dialect}.{_UNSIGNED_OPS.get(own, own)}")

    return Body(replace(block, ops=tuple(map(unsigned, block.ops))))
