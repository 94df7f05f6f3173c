"""Elementwise primitives, and those that change no element."""

from __future__ import annotations

from typing import Any

from jaxtile.frontend.importer import space
from jaxtile.frontend.importer.registry import Site, Unsupported, rule
from jaxtile.frontend.importer.views import View
from jaxtile.frontend.jaxprs.frontier import EXPANSION
from jaxtile.frontend.jaxprs.program import size_of
from jaxtile.ir.payloads import Elementwise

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
    return space.pointwise(b, payload, args, b.dtypes)


@rule("add_any", symbolic=True)
def _add_any(b: Site, x: View, y: View) -> View:
    return space.apply(b, "add", x, y)


@rule("convert_element_type", symbolic=True)
def _convert(b: Site, x: View, *, new_dtype: Any, weak_type: bool) -> View:
    return space.converted(b, x, b.dtype)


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
    """A value far larger than any argument should never exist whole, to have a sharding."""
    if size_of(b.eqn.invars[0]) < EXPANSION * b.translator.largest_input:
        raise Unsupported
    return x
