"""Imports elementwise primitives, and those that change no element."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

from jaxtile.frontend.importer import space
from jaxtile.frontend.importer.registry import Site, Unsupported, rule
from jaxtile.frontend.importer.views import View
from jaxtile.frontend.jaxprs.program import size_of
from jaxtile.frontend.jaxprs.repeating import EXPANSION
from jaxtile.ir.payloads import Elementwise, Params
from jaxtile.ir.structured import MULTIPLIES, SELECTS
from jaxtile.ir.types import BOOL

ELEMENTWISE = """
    abs acos acosh acospi add and asin asinh asinpi atan atan2 atan2pi atanh atanpi bessel_i0e
    bessel_i1e cbrt ceil clamp clz complex conj cos cosh cospi digamma div eq eq_to erf erf_inv erfc
    exp exp2 exp2m1 expm1 floor fma fmuladd ge gt igamma igamma_grad_a igammac imag integer_pow
    is_finite le le_to lgamma log log1p log2 log2p1 logistic lt lt_to max min mul mulhi ne neg
    nextafter not one_minus_square or polygamma polynomial population_count pow real
    reduce_precision regularized_incomplete_beta rem round rsqrt select_n shift_left
    shift_right_arithmetic shift_right_logical sign sin sinh sinpi sqrt square sub tan tanh tanpi
    threefry2x32 xor zeta
""".split()  # noqa: SIM905
_PARAMETERS = {"accuracy", "y", "rounding_method", "exponent_bits", "mantissa_bits", "input_dtype"}
_SELECTED_TYPES = ("float16", "float32", "float64")


@rule(*ELEMENTWISE, symbolic=True)
def _elementwise(b: Site, *args: View, out_dtype: Any = None, **params: Any) -> list[View]:
    if not _PARAMETERS.issuperset(params):
        raise Unsupported
    if out_dtype is not None:
        args = tuple(space.converted(b, arg, b.dtype) for arg in args)
    name = b.eqn.primitive.name
    plain = params == {"accuracy": None}
    payload = (
        Elementwise(name) if plain else Elementwise(name, tuple(params.items()), b.eqn.primitive)
    )
    attributes = masking(b, args, b.shape) if name == "mul" else ()
    return space.pointwise(b, payload, args, b.dtypes, attributes)


def masking(b: Site, sides: Sequence[View], shape: Sequence[Any] | None) -> Params:
    """Returns the attribute that gives each tile of a product with a mask the original's NaNs.

    XLA makes a selection of a product with a mask that has just been converted. It does not if a
    broadcast, a reshape or a transpose lies between them, and the IR has none of those. `shape`
    is that of the terms, if the sides are multiplied element by element.
    """
    masks = b.translator.masks
    for n, side in enumerate(sides):
        is_direct = masks.get(side.value) == side.dims and side.shape == shape
        if is_direct and all(factor.axis is not None for dim in side.dims for factor in dim):
            return ((SELECTS, n),) if side.dtype.name in _SELECTED_TYPES else ()
    return tuple((MULTIPLIES, n) for n, side in enumerate(sides) if side.value in masks)[:1]


@rule("add_any", symbolic=True)
def _add_any(b: Site, x: View, y: View) -> View:
    return space.apply(b, "add", x, y)


@rule("convert_element_type", symbolic=True)
def _convert(b: Site, x: View, *, new_dtype: Any, weak_type: bool) -> View:
    converted = space.converted(b, x, b.dtype)
    if x.dtype == BOOL and b.dtype.kind == "float":
        b.translator.masks[converted.value] = converted.dims
    return converted


@rule("bitcast_convert_type", symbolic=True)
def _bitcast(b: Site, x: View, *, new_dtype: Any) -> View:
    if x.dtype.bits != b.dtype.bits:
        raise Unsupported
    return space.apply(b, "bitcast", x, dtype=b.dtype)


@rule("stop_gradient", "copy", "pvary", symbolic=True, any_type=True)
def _identity(b: Site, *args: View, axes: Any = None) -> tuple[View, ...]:
    return args


@rule("device_put", symbolic=True, any_type=True)
def _device_put(
    b: Site, *args: View, devices: Any, srcs: Any, copy_semantics: Any
) -> tuple[View, ...]:
    if any(device is not None for device in devices):
        raise Unsupported
    return args


@rule("sharding_constraint", "reshard")
def _constraint(b: Site, x: View, **params: Any) -> View:
    """Drops the constraint on a value far larger than any argument, which would keep it whole."""
    if size_of(b.eqn.invars[0]) < EXPANSION * b.translator.largest_input:
        raise Unsupported
    return x
