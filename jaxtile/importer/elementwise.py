"""Elementwise primitives, and those that make an array from nothing."""

from __future__ import annotations

import math
from typing import Any

import jax

from jaxtile.importer import space, views
from jaxtile.importer.registry import Site, Unsupported, rule
from jaxtile.importer.space import Space
from jaxtile.importer.views import View
from jaxtile.ir.ops import Opaque
from jaxtile.ir.payloads import Elementwise, RandomBits
from jaxtile.ir.types import DTYPES, TensorType
from jaxtile.jaxprs.program import size_of, trace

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
    if size_of(b.eqn.invars[0]) < 8 * b.translator.largest_input:
        raise Unsupported
    return x


@rule("iota", symbolic=True)
def _iota(b: Site, *, dtype: Any, shape: Any, dimension: int) -> View:
    return space.iota(b, b.shape, dimension, b.dtype)


@rule("empty")
def _empty(b: Site, *, dtype: Any, shape: Any) -> View:
    return views.constant(b, 0.0 if b.dtype.inexact else 0, b.dtype, b.shape)


@rule("random_bits", any_type=True)
def _random_bits(b: Site, key: View, *, bit_width: int, shape: Any, num_streams: int = 1) -> View:
    with b.eqn.ctx.manager:
        counts_elements = jax.threefry_partitionable.value
        (unwrap,) = trace(lambda key: [jax.random.key_data(key)], [b.eqn.invars[0].aval]).eqns
    if key.dtype.name != "key<fry>" or not counts_elements or num_streams != 1:
        raise Unsupported
    words = b.add(
        Opaque("jax.random_unwrap", (views.tensor_of(b, key),), equation=unwrap),
        TensorType((*key.shape, 2), DTYPES["uint32"]),
    )
    labels = range(len(b.shape))
    operands = [
        (views.reshaped(b, views.view_of(b, word), key.shape), labels[: key.rank])
        for word in (
            b.extract_slice(words.result, [*[0] * key.rank, n], [*key.shape, 1]) for n in (0, 1)
        )
    ]
    # The draw's axes belong to no operand: a tensor that is never read gives them loops.
    grid = views.view_of(b, b.empty([n for n in b.shape[key.rank :] if n != 1], b.dtype))
    operands.append((views.reshaped(b, grid, b.shape[key.rank :]), labels[key.rank :]))
    loops = Space(b, operands, labels, keep_order=True)
    strides: dict[Any, int] = {n: math.prod(b.shape[n + 1 :]) for n in labels[key.rank :]}
    payload = RandomBits(tuple(strides.get(label, 0) for label, _ in loops.loops))
    return loops.emit(payload, [loops.dest(labels, b.dtype)], [labels], inputs=2)[0]
