"""Does interval arithmetic, on NumPy arrays that hold one interval for each tile of a nest."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from typing import Any, NamedTuple

import numpy as np

from jaxtile.ir.payloads import identity_of
from jaxtile.ir.types import DType


class Interval(NamedTuple):
    """Bounds on every element. A NaN bound means that nothing is known, and NaN is possible."""

    low: Any
    high: Any

    def equals(self, number: float) -> Any:
        return (self.low == number) & (self.high == number)

    def holds(self, number: float) -> Any:
        return ~np.logical_or(self.low > number, self.high < number)

    @property
    def is_finite(self) -> Any:
        return np.isfinite(self.low) & np.isfinite(self.high)

    def unless(self, unknown: Any) -> Interval:
        return Interval(np.where(unknown, np.nan, self.low), np.where(unknown, np.nan, self.high))


UNKNOWN = Interval(np.float64("nan"), np.float64("nan"))
_LARGEST = {"float16": 65504.0, "bfloat16": 3.38e38, "float32": 3.4028235e38, "float64": 1.79e308}
_EXACT_INTEGERS = {"float16": 2**11, "bfloat16": 2**8, "float32": 2**24, "float64": 2**53}
_SMALLEST = {"float16": 6.2e-5, "bfloat16": 1.2e-38, "float32": 1.2e-38, "float64": 2.3e-308}
_UNDERFLOW = {"float64": -750.0}  # exp is exactly 0 below this; -110 for narrower types


def point(number: float) -> Interval:
    return Interval(np.float64(number), np.float64(number))


def fit(interval: Interval, dtype: DType) -> Interval:
    """Returns the bounds on a result once it is rounded to `dtype`, or wraps around in it."""
    low, high = interval
    if dtype.kind in ("bool", "int", "uint"):
        least, most = float(identity_of("max", dtype)), float(identity_of("min", dtype))
        exact = (low >= max(least, -(2.0**52))) & (high <= min(most, 2.0**52))
        return Interval(np.where(exact, low, least), np.where(exact, high, most))
    if dtype.name not in _LARGEST or interval is UNKNOWN:
        return UNKNOWN

    def outward(edge: Any, direction: int) -> Any:
        exact = (edge == np.round(edge)) & (np.abs(edge) <= _EXACT_INTEGERS[dtype.name])
        slack = np.abs(edge) * 8 / _EXACT_INTEGERS[dtype.name] + _SMALLEST[dtype.name]
        edge = np.where(exact | np.isinf(edge), edge, edge + direction * slack)
        overflowed = np.where(edge * direction > 0, np.inf, _LARGEST[dtype.name]) * np.sign(edge)
        return np.where(np.isfinite(edge) & (np.abs(edge) > _LARGEST[dtype.name]), overflowed, edge)

    return Interval(outward(low, -1), outward(high, 1)).unless(np.isnan(low) | np.isnan(high))


def _corners(op: Callable[[Any, Any], Any], a: Interval, b: Interval) -> Interval:
    corners = np.broadcast_arrays(*(op(x, y) for x in a for y in b))
    return Interval(np.min(corners, 0), np.max(corners, 0))


def multiply(a: Interval, b: Interval) -> Interval:
    return _corners(np.multiply, a, b).unless(
        (a.holds(0) & ~b.is_finite) | (b.holds(0) & ~a.is_finite)
    )


def _truth(surely: Any, surely_not: Any) -> Interval:
    return Interval(np.where(surely, 1.0, 0.0), np.where(surely_not, 0.0, 1.0))


def _equal(a: Interval, b: Interval) -> Interval:
    return _truth(a.equals(b.low) & b.equals(a.low), (a.high < b.low) | (b.high < a.low))


def _negation(a: Interval) -> Interval:
    return Interval(1 - a.high, 1 - a.low)


def _magnitude(a: Interval) -> Interval:
    nearest = np.where(a.holds(0), 0, np.minimum(np.abs(a.low), np.abs(a.high)))
    return Interval(nearest, np.maximum(np.abs(a.low), np.abs(a.high)))


def _select(which: Interval, *cases: Interval) -> Interval:
    if len(cases) != 2:
        return UNKNOWN
    first, second = which.high <= 0, which.low >= 1
    return Interval(
        *(
            np.where(first, a, np.where(second, b, either(a, b)))
            for a, b, either in zip(*cases, (np.minimum, np.maximum))
        )
    )


def _remainder(a: Interval, b: Interval) -> Interval:
    one_period = (b.low == b.high) & (np.trunc(a.low / b.low) == np.trunc(a.high / b.low))
    low = np.where(one_period, np.fmod(a.low, b.low), np.where(a.low < 0, 1 - b.high, 0))
    high = np.where(one_period, np.fmod(a.high, b.low), b.high - 1)
    return Interval(low, high).unless(b.low <= 0)


def _power(a: Interval, exponent: int) -> Interval:
    base = a if exponent % 2 else _magnitude(a)
    return _corners(np.power, base, point(exponent)).unless(a.holds(0) & (exponent < 0))


def _rising(op: Callable[..., Any]) -> Callable[..., Interval]:
    return lambda *args: Interval(op(*(a.low for a in args)), op(*(a.high for a in args)))


_RULES: dict[str, Callable[..., Interval]] = {
    "add": lambda a, b: _corners(np.add, a, b),
    "sub": lambda a, b: _corners(np.subtract, a, b),
    "mul": multiply,
    "neg": lambda a: Interval(-a.high, -a.low),
    "abs": _magnitude,
    "square": lambda a: _power(a, 2),
    "max": _rising(np.maximum),
    "min": _rising(np.minimum),
    "clamp": _rising(lambda low, x, high: np.minimum(np.maximum(x, low), high)),
    "sign": _rising(np.sign),
    "floor": _rising(np.floor),
    "sqrt": _rising(np.sqrt),
    "log": _rising(np.log),
    "tanh": _rising(np.tanh),
    "logistic": lambda a: Interval(0.0, 1.0).unless(np.isnan(a.low)),
    "is_finite": lambda a: _truth(a.is_finite, False),
    "lt": lambda a, b: _truth(a.high < b.low, a.low >= b.high),
    "le": lambda a, b: _truth(a.high <= b.low, a.low > b.high),
    "gt": lambda a, b: _truth(a.low > b.high, a.high <= b.low),
    "ge": lambda a, b: _truth(a.low >= b.high, a.high < b.low),
    "eq": _equal,
    "ne": lambda a, b: _negation(_equal(a, b)),
    "select_n": _select,
}
_LOGIC = {"and": _rising(np.minimum), "or": _rising(np.maximum), "not": _negation}


def elementwise(
    name: str, params: dict[str, Any], args: Sequence[Interval], dtype: DType
) -> Interval:
    """Returns bounds on the JAX primitive `name`, whose result has the type `dtype`."""
    result = UNKNOWN
    if dtype.kind == "bool" and name in _LOGIC:
        result = _LOGIC[name](*args)
    elif name == "convert" and dtype.kind == "bool":
        result = _RULES["ne"](args[0], point(0))
    elif name == "convert":
        result = args[0] if dtype.inexact else _rising(np.trunc)(args[0])
    elif name == "div":
        result = _corners(np.divide, *args).unless(args[1].holds(0))
        result = result if dtype.inexact else _rising(np.trunc)(result)
    elif name == "rem" and not dtype.inexact:
        result = _remainder(*args)
    elif name == "integer_pow":
        result = _power(args[0], params["y"])
    elif name == "exp":
        floor = _UNDERFLOW.get(dtype.name, -110.0)
        low, high = (np.where(edge < floor, -math.inf, edge) for edge in args[0])
        result = Interval(np.exp(low) / 2, np.exp(high) * 2)
    elif name in _RULES:
        result = _RULES[name](*args)
    return fit(result, dtype)
