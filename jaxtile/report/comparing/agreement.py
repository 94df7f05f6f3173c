"""Decides whether two runs agree, output by output."""

from __future__ import annotations

import functools
import math
from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax.interpreters import partial_eval

from jaxtile.frontend.jaxprs.program import equations
from jaxtile.frontend.jaxprs.settings import own_settings
from jaxtile.report.comparing import noise, products
from jaxtile.report.subject import Subject, is_inexact
from jaxtile.transform.statics import Static
from jaxtile.units import format_type

_FILL = 1e3  # how many times larger than any element that differs
_NOISE_MARGIN = 8  # standard deviations
_MOST_NOISE = 0.25  # of an element's size: a tolerance beyond that would pass almost anything
_MANY, _MOST_USED = 64, 0.35  # among that many elements, noise uses less of the margin than this
_LONGEST_CANCELLATION = 10_000  # in units of the last place
_UNMEASURED = (
    "it differs by what rounding may explain, but no floating-point argument moves it, so its "
    "noise cannot be measured. Pass the weights as arguments, or give rtol"
)
_RANKINGS = {"argmax", "argmin", "top_k", "sort"}
_NEAR_TIES = (
    "Positions can swap where two floats differ only by rounding: compare the values at them"
)


@dataclass(frozen=True)
class Output:
    """An array's difference from the original's, at the element that is furthest out of bounds."""

    path: str
    type: str
    error: float = 0.0  # absolute
    allowed: float = 0.0  # at that element
    position: tuple[int, ...] | None = None
    problem: str | None = None
    nans: int = 0  # in the original
    infinities: int = 0
    widened_from: float | None = None  # what was allowed before the original's noise was added
    is_judged: bool = True  # if not, `problem` says why, and it may be right or wrong

    @property
    def ok(self) -> bool:
        return self.problem is None


def default_rtol(dtype: Any) -> float:
    """Returns room for a long sum taken in another order. Narrow floats are summed in float32."""
    info = jnp.finfo(dtype)
    return {64: 1e-10, 32: 1e-4}.get(info.bits, float(info.eps))


def check_output(
    path: str, expected: Any, actual: Any, rtol: float | None, atol: float | None, room: Any = 0
) -> Output:
    """Compares two arrays. `atol`, by default `rtol` times their typical size, grows by `room`."""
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
        return _check_floats(found, want, got, rtol, atol, room)
    if not (wrong := want != got).any():
        return found
    errors = np.where(wrong, np.maximum(np.abs(want.astype(float) - got.astype(float)), 1), 0)
    at = _position(errors)
    problem = f"{_share(wrong)} differ; at worst {got[at]}, not {want[at]}"
    return replace(found, error=float(errors[at]), position=at, problem=problem)


def _check_floats(
    found: Output, want: np.ndarray, got: np.ndarray, rtol: float, atol: float | None, room: Any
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
    errors, usual = _bounds(want, got, rtol, atol)
    allowed = usual + room
    with np.errstate(all="ignore"):
        at = _position(np.nan_to_num(errors / allowed))
    if (wrong := errors > allowed).any():
        problem = f"{_share(wrong)} are out of bounds; at worst {got[at]:.8g}, not {want[at]:.8g}"
        found = replace(found, problem=problem)
    position = at if errors[at] else None
    return replace(found, error=float(errors[at]), allowed=float(allowed[at]), position=position)


def _bounds(
    want: np.ndarray, got: np.ndarray, rtol: float, atol: float | None
) -> tuple[np.ndarray, np.ndarray]:
    """Returns each finite element's error, and the error that it is allowed."""
    finite = np.isfinite(want) & np.isfinite(got)
    want, got = np.where(finite, want, 0), np.where(finite, got, 0)
    sizes, errors = np.abs(want), np.abs(got - want)
    return errors, rtol * sizes + (rtol * _typical(sizes, errors) if atol is None else atol)


def _typical(sizes: np.ndarray, errors: np.ndarray) -> float:
    """Returns the root mean square, less a mask's huge fill, which would excuse any error."""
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
        original_fits: bool = True,
    ) -> None:
        self.subject, self.reference, self.expected = subject, reference, expected
        self.rtol, self.atol, self.original_fits = rtol, atol, original_fits
        self.paths = subject.output_names(expected[0])
        self._nudged_runs: dict[tuple[Any, float], list[list[Any]]] = {}
        self._operand_eps = functools.cache(products.operand_eps)

    @own_settings()
    def check(self, actual: Any) -> list[Output]:
        want, got = _structure(self.expected[0]), _structure(actual[0])
        if want != got:
            return [Output("out", "pytree", problem=f"its structure changed from {want} to {got}")]
        pairs = zip(self.paths, jax.tree.leaves(self.expected), jax.tree.leaves(actual))
        return [self._check(n, *pair) for n, pair in enumerate(pairs)]

    def _check(self, number: int, path: str, expected: Any, actual: Any) -> Output:
        found = check_output(path, expected, actual, self.rtol, self.atol)
        if found.ok or not found.error:
            return found
        drift = check_output(path, expected, self._repeated[number], self.rtol, self.atol)
        if not drift.ok:
            why = f"the original does not repeat: two of its runs differ by {drift.error:.2g}"
            return replace(found, problem=why, is_judged=False)
        if not is_inexact(expected):
            hint = f". {_NEAR_TIES}" if self._ranks_floats else ""
            return replace(found, problem=f"{found.problem}{hint}")
        if self.rtol is None and self.atol is None and found.error < math.inf:
            return self._check_by_noise(number, found, expected, actual)
        return found

    def _check_by_noise(self, number: int, found: Output, expected: Any, actual: Any) -> Output:
        """Tests again a result that narrower floats went into, or a sum that cancels."""
        coarsest, eps = self._coarsest(number)
        want, got = _numbers(expected), _numbers(actual)
        around = [_numbers(run[number]) for run in self._runs_around(coarsest, eps)]
        if all(np.array_equal(around[0], other, equal_nan=True) for other in around):
            rtol = 4 * max(default_rtol(coarsest), eps)
            if not check_output("", expected, actual, rtol, None).ok:
                return found
            return replace(found, problem=_UNMEASURED, is_judged=False)
        room = _NOISE_MARGIN * noise.deviation(around)
        wider = check_output(found.path, expected, actual, None, None, room)
        if not wider.ok:
            return wider
        errors, usual = _bounds(want, got, default_rtol(expected.dtype), None)
        most = _MOST_NOISE * usual / default_rtol(expected.dtype) / 2
        if not self._is_zero(number, want, room, eps):
            is_hopeless = np.mean(room > 2 * most) > 0.5
            why = f"rounding alone moves the original by up to {room.max() / _NOISE_MARGIN:.2g}"
            room = np.minimum(room, most)
            wider = check_output(found.path, expected, actual, None, None, room)
            if is_hopeless or not wider.ok:
                return replace(found, problem=f"{why}, too far to judge by", is_judged=False)
        wider = replace(wider, widened_from=float(usual[wider.position or ()]))
        shares = (errors / np.maximum(usual + room, np.finfo(float).tiny))[room > 0]
        if shares.size >= _MANY and np.sqrt(np.mean(shares**2)) > _MOST_USED:
            return replace(wider, problem="its errors are too large, as a whole, to be rounding")
        return wider

    def _runs_around(self, coarsest: Any, eps: float) -> list[list[Any]]:
        if (coarsest, eps) not in self._nudged_runs:
            run = self.reference
            if jnp.finfo(coarsest).bits < 32 and self.original_fits:
                run = jax.jit(noise.with_every_rounding(self.subject.original()))
            moved = ([noise.nudged(x, n, eps) for x in self.subject.inputs] for n in noise.STEPS)
            self._nudged_runs[coarsest, eps] = [jax.tree.leaves(run(*inputs)) for inputs in moved]
        return self._nudged_runs[coarsest, eps]

    def _is_zero(self, number: int, want: np.ndarray, room: np.ndarray, eps: float) -> bool:
        """Whether an output is only what rounding leaves of terms that cancel.

        A bias's gradient under a softmax is one. The other gradients, or the arguments, stand for
        the size of those terms.
        """
        leaves, gradients = jax.tree.leaves(self.expected), self.expected[1]
        is_gradient = number >= len(leaves) - len(gradients)
        peers = gradients if is_gradient and len(gradients) > 1 else self.subject.inputs
        largest = max((_root_mean_square(_numbers(x)) for x in peers if is_inexact(x)), default=0)
        most = min(_MOST_NOISE, _LONGEST_CANCELLATION * eps) * largest
        return _root_mean_square(want) <= _root_mean_square(room) <= most

    @functools.cached_property
    def _repeated(self) -> list[Any]:
        return jax.tree.leaves(self.reference(*self.subject.inputs))

    @functools.cached_property
    def _jaxpr(self) -> Any:
        return self.subject.trace(self.subject.original())

    @property
    def _ranks_floats(self) -> bool:
        ranking = (eqn for eqn in equations(self._jaxpr) if eqn.primitive.name in _RANKINGS)
        return any(is_inexact(eqn.invars[0].aval) for eqn in ranking)

    def _coarsest(self, number: int) -> tuple[Any, float]:
        """Returns the narrowest float on the way to one output, and the coarsest rounding."""
        outputs = self._jaxpr.outvars
        own = partial_eval.dce_jaxpr(self._jaxpr, [n == number for n in range(len(outputs))])[0]
        made = [outputs[number], *(var for eqn in equations(own) for var in eqn.outvars)]
        avals = (var.aval for var in made if hasattr(var.aval, "dtype"))
        dtypes = {aval.dtype for aval in avals if is_inexact(aval)}
        dtype = max(dtypes, key=lambda dtype: float(jnp.finfo(dtype).eps))
        of_products = map(self._operand_eps, products.precisions_in(equations(own)))
        return dtype, max([float(jnp.finfo(dtype).eps), *of_products])


def _root_mean_square(numbers: np.ndarray) -> float:
    sizes = np.abs(numbers[np.isfinite(numbers)])
    return _typical(sizes, np.zeros_like(sizes)) if sizes.size else 0.0


def _structure(results: Any) -> Any:
    """Returns the pytree structure, ignoring static leaves, which each trace may make anew."""
    return jax.tree.structure(results, is_leaf=lambda node: isinstance(node, Static))
