"""Turns a contraction's maps back into `dot_general` or a convolution."""

from __future__ import annotations

import itertools
import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax import Array, lax

from jaxtile.ir.affine import Loop
from jaxtile.ir.payloads import Contract
from jaxtile.lowering.arrays import arrange
from jaxtile.lowering.faults import fault
from jaxtile.lowering.payloads.call import Call

_THIN = 64  # columns
_SLOW_PRODUCT = 2**14  # elements of its largest array
_THINNER = 4  # times smaller than a product's largest array, for a transpose to pay

Labelled = tuple[Array, list[int]]  # an array, and the loop of each of its axes


class Sliding(NamedTuple):
    """An axis indexed by `stride * outer + dilation * inner`; `inner` is reduced."""

    outer: int | None
    inner: int | None
    stride: int = 1
    dilation: int = 1


def sliding_axes(call: Call, position: int) -> list[Sliding] | None:
    """Each axis of an input as a sliding window, or None if its map is not of that form."""
    axes: list[Sliding] = []
    for result in call.op.maps[position].results:
        if isinstance(result, int) or result.constant:
            return None
        terms = {a.position: f for a, f in result.terms.items() if isinstance(a, Loop) and f > 0}
        outer = [n for n in terms if n in call.kept]
        inner = [n for n in terms if n not in call.kept]
        if len(terms) < len(result.terms) or len(outer) > 1 or len(inner) > 1:
            return None
        (o, stride), (i, dilation) = (
            (ns[0], terms[ns[0]]) if ns else (None, 1) for ns in (outer, inner)
        )
        axes.append(Sliding(o, i, stride, dilation))
    used = [n for axis in axes for n in axis[:2] if n is not None]
    return axes if len(set(used)) == len(used) and set(call.op.reduced_loops) <= set(used) else None


def precision_in_jax(call: Call, precision: Any) -> Any:
    if type(precision) is tuple:
        if len(precision) != 2 or not set(precision) <= set(lax.Precision.__members__):
            raise fault(call.op, f"has the precision {precision}, which JAX does not know")
        return tuple(lax.Precision[name] for name in precision)
    if isinstance(precision, str) and precision in lax.DotAlgorithmPreset.__members__:
        return lax.DotAlgorithmPreset[precision]
    if not isinstance(precision, lax.DotAlgorithm | lax.DotAlgorithmPreset | None):
        raise fault(call.op, "has a precision that text cannot hold; import it from JAX instead")
    return precision


def _swapped(precision: Any) -> Any:
    if not isinstance(precision, lax.DotAlgorithm):
        return precision[::-1] if isinstance(precision, tuple) else precision
    return precision._replace(
        lhs_precision_type=precision.rhs_precision_type,
        rhs_precision_type=precision.lhs_precision_type,
        lhs_component_count=precision.rhs_component_count,
        rhs_component_count=precision.lhs_component_count,
    )


def contract(call: Call, payload: Contract) -> Labelled:
    precision = precision_in_jax(call, payload.precision)
    image, kernel = call.op.input_maps
    if not image.is_projection and kernel.is_projection:
        convolved = _convolve(call, precision)
        if convolved is not None:
            return convolved
    reduced = call.op.reduced_loops
    if not call.long(reduced) and not payload.has_algorithm:  # nothing to sum, so XLA can fuse it
        order = call.long(call.kept)
        a, b = (lax.convert_element_type(call.input(n, order), call.dtype) for n in (0, 1))
        return call.product(a, b) if call.has_mask else a * b, order
    loops = [call.long(dict.fromkeys([*call.loops(n), *reduced])) for n in (0, 1)]
    vector, matrix = sorted(loops, key=len)
    fuses = call.workarounds.fuses_matrix_vector_sums and call.dtype == jnp.float32
    summed = call.long(reduced)
    fuses = call.has_mask or (fuses and len(matrix) == 2 and vector == matrix[1:] == summed)
    if call.is_untuned or (fuses and not payload.has_algorithm):
        a, b = (lax.convert_element_type(call.input(n, matrix), call.dtype) for n in (0, 1))
        # As a sum, so that the matrix need never be written out.
        total = call.reduce("add", call.product(a, b), [*map(matrix.index, summed)])
        return total, [n for n in matrix if n not in summed]
    lhs, rhs = ((call.input(n, loops[n]), loops[n]) for n in (0, 1))
    return dot(call, lhs, rhs, precision)


def widened(call: Call, a: Array, b: Array, late: Sequence[bool]) -> tuple[Array, Array]:
    """XLA multiplies narrow floats into a wider one only in some layouts, on some platforms.

    `late` says which sides are not to be widened before they are needed.
    """
    are_floats = all(jnp.issubdtype(t, jnp.floating) for t in (a.dtype, call.dtype))
    narrows = a.dtype.itemsize > call.dtype.itemsize
    if a.dtype == b.dtype and are_floats and (narrows or call.workarounds.multiplies_narrow_floats):
        return a, b
    if are_floats and late[1] and b.dtype.itemsize < call.dtype.itemsize:
        return call.workarounds.widened(b, a, call.dtype)[::-1]
    if are_floats and late[0] and a.dtype.itemsize < call.dtype.itemsize:
        return call.workarounds.widened(a, b, call.dtype)
    return lax.convert_element_type(a, call.dtype), lax.convert_element_type(b, call.dtype)


def dot(call: Call, lhs: Labelled, rhs: Labelled, precision: Any) -> Labelled:
    def free(side: Labelled, other: Labelled) -> list[int]:
        return [n for n in side[1] if n not in other[1]]

    def width(side: Labelled, other: Labelled) -> Any:
        return math.prod(call.extents[n] for n in free(side, other))

    # The side whose axes come first in the result goes on the left, so that no tile is transposed.
    first = next((n for n in call.long(call.kept) if (n in lhs[1]) != (n in rhs[1])), None)
    swaps = first in rhs[1]
    turns = transposes = False
    if call.workarounds.transposes_thin_operands:
        sides = (rhs, lhs) if swaps else (lhs, rhs)
        given = call.given[::-1] if swaps else call.given
        turns, transposes = _with_left_by_rows(call, sides[0][1], sides[1][1], given)
        swaps ^= turns
    if swaps:
        lhs, rhs = rhs, lhs
        precision = _swapped(precision)
    shared = [n for n in lhs[1] if n in rhs[1]]
    summed, batch = [n for n in shared if n not in call.kept], [n for n in shared if n in call.kept]
    order = batch + free(lhs, rhs) + free(rhs, lhs)
    if transposes:
        by_rows = batch + free(lhs, rhs) + summed
        lhs = lax.optimization_barrier(arrange(*lhs, by_rows, call.extents)), by_rows
    numbers: Any = tuple(
        tuple([loops.index(n) for n in group] for _, loops in (lhs, rhs))
        for group in (summed, batch)
    )
    # In a recurrence, widening a weight in each step would cost more than a thin product does.
    are_few = [call.in_users_loop and width(*s) in range(_THIN) for s in ((rhs, lhs), (lhs, rhs))]
    given = call.given[::-1] if swaps else call.given
    a, b = lhs[0], rhs[0]
    if not call.workarounds.takes_as_they_are(a.dtype, b.dtype, call.dtype):
        a, b = widened(call, a, b, [g and not few for g, few in zip(given, are_few)])
    product = lax.dot_general(a, b, numbers, precision, call.dtype)
    # Without the barriers, XLA would fold each transpose back into the product.
    return lax.optimization_barrier(product) if transposes or turns else product, order


def _with_left_by_rows(
    call: Call, left: list[int], right: list[int], given: Sequence[bool]
) -> tuple[bool, bool]:
    """XLA's fast product on a CPU wants the left side summed along its rows.

    Says whether to swap the sides, which transposes the result, and whether to transpose the side
    that is then on the left. Either pays only if that array is thin. Its copy is in no budget, so
    it must be thin beside a temporary, and not beside an argument or a result.
    """
    sizes = [math.prod(call.extents[n] for n in loops) for loops in (left, right, call.kept)]
    is_by_rows = [not loops or loops[-1] not in call.kept for loops in (left, right)]
    is_of_matrices = all(set(a) - set(b) for a, b in ((left, right), (right, left)))
    if is_by_rows[0] or not is_of_matrices or not all(isinstance(n, int) for n in sizes):
        return False, False
    moved = {
        (False, True): sizes[0],
        (True, not is_by_rows[1]): sizes[2] + (0 if is_by_rows[1] else sizes[1]),
    }
    best = min(moved, key=moved.__getitem__)
    are_counted = not given[0], not given[1], call.op.origin.is_rewritten
    largest = max(itertools.compress(sizes, are_counted), default=0)
    return best if max(moved[best] * _THINNER, _SLOW_PRODUCT) <= largest else (False, False)


def _convolve(call: Call, precision: Any) -> Labelled | None:
    axes, kernel_loops = sliding_axes(call, 0), call.loops(1)
    if axes is None or not set(call.op.reduced_loops) <= set(kernel_loops):
        return None
    plain = call.op.maps[0].plain
    spatial: Any = [window for window, n in zip(axes, plain) if n is None]
    if any(None in window or window.outer in kernel_loops for window in spatial):
        return None
    others = [n for n in plain if n is not None]
    batch = [n for n in others if n not in kernel_loops]
    groups = [n for n in others if n in kernel_loops and n in call.kept]
    channels = [n for n in others if n not in call.kept]
    features = [n for n in kernel_loops if n in call.kept and n not in groups]
    taps, places = [w.inner for w in spatial], [w.outer for w in spatial]

    def size(loops: list[int]) -> int:
        return math.prod(call.extents[n] for n in loops)

    sliding = [axis for axis, n in enumerate(plain) if n is None]
    image = call.inputs[0]
    lengths = [image.shape[axis] for axis in sliding]
    image = lax.transpose(
        image, [*map(plain.index, batch), *sliding, *map(plain.index, groups + channels)]
    )
    kernel = call.input(1, taps + channels + groups + features)
    middle = tuple(range(1, len(spatial) + 1))
    layout = (0, len(spatial) + 1, *middle)
    output = lax.conv_general_dilated(
        *widened(
            call,
            image.reshape(size(batch), *lengths, size(groups + channels)),
            kernel.reshape(*kernel.shape[: len(taps)], size(channels), size(groups + features)),
            call.given,
        ),
        window_strides=[window.stride for window in spatial],
        padding="VALID",
        rhs_dilation=[window.dilation for window in spatial],
        dimension_numbers=lax.ConvDimensionNumbers(
            layout, (len(taps) + 1, len(taps), *range(len(taps))), layout
        ),
        feature_group_count=size(groups),
        precision=precision,
        preferred_element_type=call.dtype,
    )
    output = output[(slice(None), *(slice(call.extents[n]) for n in places))]
    order = batch + places + groups + features
    return output.reshape([call.extents[n] for n in order]), order
