"""Constants, and arithmetic on scalars and indices."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Any, Literal

from jaxtile.ir.affine import IndexingMap
from jaxtile.ir.ops import Op
from jaxtile.ir.payloads import Params
from jaxtile.ir.types import Value


@dataclass(frozen=True, slots=True, eq=False)
class Constant(Op):
    """A Python number (a splat, if the result is a tensor), an array, or a symbolic extent."""

    value: Any

    NAME = "arith.constant"


@dataclass(frozen=True, slots=True, eq=False)
class Scalar(Op):
    """One `arith`, `math` or `complex` op, or a JAX primitive on scalars, such as `jax.lgamma`.

    A comparison has the parameter `predicate`, such as "slt".
    """

    op_name: str
    args: tuple[Value, ...]
    params: Params = ()

    OPERANDS = ("args",)

    @property
    def name(self) -> str:
        return self.op_name


@dataclass(frozen=True, slots=True, eq=False)
class LoopIndex(Op):
    """Inside the body of a structured op, the index of one of its loops."""

    loop: int

    NAME = "linalg.index"


@dataclass(frozen=True, slots=True, eq=False)
class Affine(Op):
    """The one result of `map` at `args`, or the least or greatest of its results."""

    kind: Literal["apply", "min", "max"]
    map: IndexingMap
    args: tuple[Value, ...]

    OPERANDS = ("args",)

    @property
    def name(self) -> str:
        return f"affine.{self.kind}"
