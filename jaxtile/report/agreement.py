"""Decides whether two runs agree, output by output."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass, replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxtile.jaxprs.program import equations
from jaxtile.report.subject import Subject, is_inexact
from jaxtile.transform.statics import Static
from jaxtile.units import format_type

_FILL = 1e3  # how many times larger than any element that differs
_NOISE_MARGIN = 5  # times a median second difference: about eight standard deviations
_NUDGES = (1, 2, 3)  # in units of the last place
_RANKINGS = {"argmax", "argmin", "top_k", "sort"}
_NEAR_TIES = (
    "Positions can swap where two floats differ only by rounding: compare the values at them"
)


@dataclass(frozen=True)
class Output:
    """How one array differs from the original's, at the element that is furthest out of bounds."""

    path: str
    type: str
    error: float = 0.0  # absolute
    allowed: float = 0.0  # at that element
    position: tuple[int, ...] | None = None
    problem: str | None = None
    nans: int = 0  # in the original
    infinities: int = 0

    @property
    def ok(self) -> bool:
        return self.problem is None


def default_rtol(dtype: Any) -> float:
    """Room for a long sum taken in another order. Narrow floats are summed in float32."""
    info = jnp.finfo(dtype)
    return {64: 1e-10, 32: 1e-4}.get(info.bits, 4 * float(info.eps))


def check_output(
    path: str, expected: Any, actual: Any, rtol: float | None, atol: float | None, least: float = 0
) -> Output:
    """By default `atol` is `rtol` times the typical size of `expected`, and at least `least`."""
    found = Output(path, format_type(str(expected.dtype), expected.shape))
    if (expected.dtype, expected.shape) != (actual.dtype, actual.shape):
        return replace(found, problem=f"it became {format_type(str(actual.dtype), actual.shape)}")
    if jax.typeof(expected).weak_type != jax.typeof(actual).weak_type:
        return replace(found, problem="only one of the two is weakly typed")
    if not expected.size:
        return found
    want, got = _numbers(expected), _numbers(actual)
    if is_inexact(expected):
        rtol = default_rtol(expected.dtype) if rtol is None else rtol
        return _check_floats(found, want, got, rtol, atol, least)
    if not (wrong := want != got).any():
        return found
    errors = np.where(wrong, np.maximum(np.abs(want.astype(float) - got.astype(float)), 1), 0)
    at = _position(errors)
    problem = f"{_share(wrong)} differ; at worst {got[at]}, not {want[at]}"
    return replace(found, error=float(errors[at]), position=at, problem=problem)


def _check_floats(
    found: Output, want: np.ndarray, got: np.ndarray, rtol: float, atol: float | None, least: float
) -> Output:
    found = replace(found, nans=int(np.isnan(want).sum()), infinities=int(np.isinf(want).sum()))
    finite = np.isfinite(want) & np.isfinite(got)
    wrong = ~(finite | (want == got) | (np.isnan(want) & np.isnan(got)))
    if wrong.any():
        at = _position(wrong)
        problem = (
            f"NaNs or infinities differ in {_share(wrong)}; first {got[at]:g}, not {want[at]:g}"
        )
        return replace(found, error=math.inf, position=at, problem=problem)
    want, got = np.where(finite, want, 0), np.where(finite, got, 0)
    sizes, errors = np.abs(want), np.abs(got - want)
    if atol is None:
        atol = max(rtol * _typical(sizes, errors), least)
    allowed = atol + rtol * sizes
    with np.errstate(all="ignore"):
        at = _position(np.nan_to_num(errors / allowed))
    if (wrong := errors > allowed).any():
        problem = f"{_share(wrong)} are out of bounds; at worst {got[at]:.8g}, not {want[at]:.8g}"
        found = replace(found, problem=problem)
    position = at if errors[at] else None
    return replace(found, error=float(errors[at]), allowed=float(allowed[at]), position=position)


def _typical(sizes: np.ndarray, errors: np.ndarray) -> float:
    """The root mean square, without the huge fill of a mask, which would excuse any error."""
    if not (largest := sizes.max(where=errors > 0, initial=0) or sizes.max()):
        return 0.0
    relative = sizes[sizes / _FILL <= largest] / largest
    return float(largest * np.sqrt(np.mean(relative**2)))


def _numbers(array: Any) -> np.ndarray:
    if jnp.issubdtype(array.dtype, jax.dtypes.prng_key):
        return np.asarray(jax.random.key_data(array))
    if not is_inexact(array):
        return np.asarray(array)
    is_complex = jnp.issubdtype(array.dtype, jnp.complexfloating)
    return np.asarray(array).astype(complex if is_complex else float)


def _position(scores: np.ndarray) -> tuple[int, ...]:
    return tuple(map(int, np.unravel_index(np.argmax(scores), np.shape(scores))))


def _share(wrong: np.ndarray) -> str:
    return f"{wrong.sum():,} of {wrong.size:,} elements"


class Judge:
    """Holds what a reference program gave, to check other programs' results against."""

    def __init__(
        self,
        subject: Subject,
        reference: Callable[..., Any],
        expected: Any,
        rtol: float | None = None,
        atol: float | None = None,
    ) -> None:
        self.subject, self.reference, self.expected = subject, reference, expected
        self.rtol, self.atol = rtol, atol
        paths = jax.tree.leaves_with_path(expected[0])
        self.paths = [f"out{jax.tree_util.keystr(path)}" for path, _ in paths]
        self.paths += subject.gradient_names

    def check(self, actual: Any) -> list[Output]:
        want, got = _structure(self.expected[0]), _structure(actual[0])
        if want != got:
            return [Output("out", "pytree", problem=f"its structure changed from {want} to {got}")]
        pairs = zip(self.paths, jax.tree.leaves(self.expected), jax.tree.leaves(actual))
        return [self._check(n, *pair) for n, pair in enumerate(pairs)]

    def _check(self, number: int, path: str, expected: Any, actual: Any) -> Output:
        rtol = self.rtol
        if rtol is None and is_inexact(expected):
            rtol = max(map(default_rtol, [expected.dtype, *self._computed_types]))
        found = check_output(path, expected, actual, rtol, self.atol)
        has_defaults = self.rtol is None and self.atol is None
        if has_defaults and is_inexact(expected) and found.allowed < found.error < math.inf:
            return check_output(path, expected, actual, rtol, None, self._noise[number])
        if found.error and not is_inexact(expected) and self._ranks_floats:
            return replace(found, problem=f"{found.problem}. {_NEAR_TIES}")
        return found

    @functools.cached_property
    def _equations(self) -> list[Any]:
        return list(equations(self.subject.trace(self.subject.original())))

    @property
    def _ranks_floats(self) -> bool:
        ranking = (eqn for eqn in self._equations if eqn.primitive.name in _RANKINGS)
        return any(is_inexact(eqn.invars[0].aval) for eqn in ranking)

    @functools.cached_property
    def _computed_types(self) -> set[Any]:
        """A result is no more precise than the narrowest float that is computed on the way."""
        avals = (var.aval for eqn in self._equations for var in eqn.outvars)
        return {aval.dtype for aval in avals if hasattr(aval, "dtype") and is_inexact(aval)}

    @functools.cached_property
    def _noise(self) -> Sequence[float]:
        """For each output, how far rounding alone moves the reference.

        A sum that cancels, such as the gradient of a bias under a softmax, is nothing but that.
        Scaling the inputs keeps their ties, a second difference removes the true change, and a
        median ignores the few decisions that flip.
        """
        expected = jax.tree.leaves(self.expected)
        noise = [0.0] * len(expected)
        for units in _NUDGES:
            up, down = (
                jax.tree.leaves(self.reference(*(_nudged(x, step) for x in self.subject.inputs)))
                for step in (units, -units)
            )
            for n in (n for n, want in enumerate(expected) if is_inexact(want)):
                with np.errstate(all="ignore"):
                    bend = np.abs(_numbers(up[n]) + _numbers(down[n]) - 2 * _numbers(expected[n]))
                if (finite := np.isfinite(bend)).any():
                    noise[n] = max(noise[n], _NOISE_MARGIN * float(np.median(bend[finite])))
        return noise


def _structure(results: Any) -> Any:
    """A static leaf, such as a closure, may be made anew by each trace."""
    return jax.tree.structure(results, is_leaf=lambda node: isinstance(node, Static))


def _nudged(array: Any, units: int) -> Any:
    if isinstance(array, jax.Array) and is_inexact(array):
        return array * (1 + units * float(jnp.finfo(array.dtype).eps))
    return array
