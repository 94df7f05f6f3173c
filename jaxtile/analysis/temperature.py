"""Finds the values that a low temperature has multiplied, and so their rounding errors too.

This only decides how much care a softmax gets. One that it misses is still clamped.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Hashable, Sequence
from typing import Any, NamedTuple

# Scores of a few units stay below 100 under this factor. One last bit of float32 is 1e-5 there.
_COLD = 16
PRODUCTS = {"dot_general", "conv_general_dilated", "ragged_dot_general"}
_SQUASHING = {"exp", "exp2", "log", "log1p", "logistic", "rsqrt"}


class _Factors(NamedTuple):
    """The products of the single numbers that a value was multiplied by."""

    last: float = 1  # with no other arithmetic since
    since_expanded: float = 1  # since it was made from smaller values, as scores are from keys


class Temperatures:
    def __init__(self, kind_of: Callable[[Any], str], size_of: Callable[[Any], int]) -> None:
        self._kind_of, self._size_of = kind_of, size_of
        self._masks: set[Hashable] = set()  # floats made of truths, as in `(1 - mask) * -1e9`
        self._factors: dict[Hashable, _Factors] = {}
        self._constants: dict[Hashable, float] = {}

    def is_cold(self, value: Hashable) -> bool:
        return self._factors.get(value, _Factors()).since_expanded > _COLD

    def move(self, inputs: Sequence[Any], output: Any) -> None:
        """The elements of `output` are among those of `inputs`, which may be numbers."""
        if len(inputs) == 1 and (size := self._constant(inputs[0])) is not None:
            self._constants[output] = size
        elif len(inputs) == 1 and self._is_mask(inputs[0]):
            self._masks.add(output)
        elif known := [self._read(x, output) for x in inputs if x in self._factors]:
            self._factors[output] = _Factors(*map(max, zip(*known)))

    def apply(self, name: str, operands: Sequence[Any], output: Any) -> None:
        """The primitive `name`, on values and numbers."""
        if all(self._constant(x) is not None for x in operands):
            self._constants[output] = 1  # most likely the root of a width, which cools nothing
        elif all(map(self._is_mask, operands)):
            self._masks.add(output)
        elif scaling := self._scaling(name, operands):
            value, factor = scaling
            self._factors[output] = _Factors(*(factor * x for x in self._read(value, output)))
        elif name not in _SQUASHING and any(x in self._factors for x in operands):
            is_product = name in PRODUCTS
            if name in ("add", "sub"):  # a bias is no part of the scores
                operands = [x for x in operands if self._is_as_large(x, output)] or operands
            read = (self._read(x, output) for x in operands)
            each = [x.last if is_product else x.since_expanded for x in read]
            each *= 2 if name == "square" else 1
            multiplies = is_product or name in ("mul", "square")
            self._factors[output] = _Factors(1, math.prod(each) if multiplies else max(each))

    def _read(self, value: Any, output: Any) -> _Factors:
        factors = self._factors.get(value)
        if factors is not None and not self._is_as_large(value, output):
            return _Factors(factors.last, factors.last)
        return factors or _Factors()

    def _is_as_large(self, operand: Any, output: Any) -> bool:
        return not isinstance(operand, float) and self._size_of(operand) >= self._size_of(output)

    def _is_mask(self, operand: Any) -> bool:
        is_known = self._constant(operand) is not None or operand in self._masks
        return is_known or self._kind_of(operand) == "bool"

    def _constant(self, operand: Any) -> float | None:
        return abs(operand) if isinstance(operand, float) else self._constants.get(operand)

    def _scaling(self, name: str, operands: Sequence[Any]) -> tuple[Any, float] | None:
        """The operand that is scaled by one number, and by how much. Data may be any size."""
        pairs = {"mul": [operands, operands[::-1]], "div": [operands]}.get(name, [])
        for value, number in pairs:
            if (size := self._constant(number)) is not None:
                return value, size if name == "mul" else 1 / size if size else 1
            if self._size_of(number) == 1 and self._constant(value) is None:
                return value, math.inf
        return None
