"""Labels the dims of an equation's operands and results, as `einsum` does.

Devices may each take a block of all the dims that share a label. If no result has that label, their
results are then combined. A dim with no label is needed whole.
"""

from __future__ import annotations

from collections.abc import Callable, Collection, Hashable, Sequence
from typing import Any, NamedTuple

import jax.numpy as jnp
from jax.dtypes import itemsize_bits
from jax.extend.core import JaxprEqn
from jax.lax import GatherScatterMode

from jaxtile.frontend.importer.along_axes import MATRIX_RANKS
from jaxtile.frontend.importer.elementwise import ELEMENTWISE
from jaxtile.frontend.importer.indexing import SCATTERS, Access
from jaxtile.frontend.importer.reductions import product_labels
from jaxtile.frontend.jaxprs.program import Atom, array_type
from jaxtile.ir.payloads import CUMULATIVE
from jaxtile.ir.types import THREEFRY_KEY

Dims = Sequence[Hashable]  # a label for each dim, or None

_ELEMENTWISE = {*ELEMENTWISE, "add_any", "convert_element_type", "stop_gradient", "copy", "name"}
_REAL, _SUMMED = (jnp.floating, jnp.integer, jnp.bool_), (jnp.number,)
_REDUCTIONS = {  # with the kinds of element for which the devices' results can be combined
    **dict.fromkeys(["reduce_max", "reduce_min", "argmax", "argmin"], _REAL),
    **dict.fromkeys(["reduce_and", "reduce_or"], (jnp.bool_,)),
    **dict.fromkeys(["reduce_prod", "reduce_xor"], ()),
    "reduce_sum": _SUMMED,
}
_KEY_OPS = {"random_wrap", "random_unwrap", "random_split", "random_fold_in", "random_bits"}


class Subscripts(NamedTuple):
    """The labels of every array of one equation."""

    operands: Sequence[Dims]
    results: Sequence[Dims]


def shape_of(atom: Atom) -> tuple[int, ...]:
    return getattr(atom.aval, "shape", ())


def labels_of(eqn: JaxprEqn, from_zeros: bool) -> Subscripts:
    """Labels `eqn`. `from_zeros` says whether its first operand is known to be all +0."""
    name, params = eqn.primitive.name, eqn.params
    if name in _ELEMENTWISE:
        return _alike(eqn, (), broadcasts=True)
    if name in _WHOLE_DIMS:
        return _alike(eqn, _WHOLE_DIMS[name](params))
    if name in _REDUCTIONS:
        return _reduction(eqn)
    if name in MATRIX_RANKS:
        return _leading(eqn, len(shape_of(eqn.invars[0])) - MATRIX_RANKS[name])
    if name in _KEY_OPS:
        return _keys(eqn)
    if name in SCATTERS:
        return _scatter(eqn, from_zeros)
    return _RULES[name](eqn) if name in _RULES else _leading(eqn, 0)


def _alike(eqn: JaxprEqn, whole: Collection[int], broadcasts: bool = False) -> Subscripts:
    """Labels arrays of one rank by position. A dim whose length changes is needed whole."""
    full = shape_of(eqn.outvars[0])
    shapes = [shape_of(atom) for atom in eqn.invars if shape_of(atom)]
    whole = {n % len(full) for n in whole}
    if not broadcasts:
        whole |= {n for shape in shapes for n, length in enumerate(shape) if length != full[n]}

    def dims(atom: Atom) -> Dims:
        lengths = enumerate(shape_of(atom))
        return [None if n in whole or length != full[n] else n for n, length in lengths]

    return Subscripts(list(map(dims, eqn.invars)), list(map(dims, eqn.outvars)))


def _windowed(params: dict[str, Any]) -> list[int]:
    keys = ("window_dimensions", "window_strides", "base_dilation")
    ways = enumerate(zip(params["padding"], *(params[key] for key in keys if key in params)))
    return [n for n, (padding, *sizes) in ways if any(padding) or max(sizes) > 1]


def _leading(eqn: JaxprEqn, count: int) -> Subscripts:
    def dims(atom: Atom) -> Dims:
        lengths = enumerate(shape_of(atom))
        return [n if n < count and length > 1 else None for n, length in lengths]

    return Subscripts(list(map(dims, eqn.invars)), list(map(dims, eqn.outvars)))


def _keys(eqn: JaxprEqn) -> Subscripts:
    """Labels the batch of Threefry keys. Other generators draw a batch from its first key."""
    makes_keys = eqn.primitive.name in ("random_wrap", "random_fold_in")
    key: Any = (eqn.outvars if makes_keys else eqn.invars)[0].aval
    return _leading(eqn, key.ndim if str(key.dtype) == THREEFRY_KEY else 0)


def _reduction(eqn: JaxprEqn) -> Subscripts:
    dims, axes = range(len(shape_of(eqn.invars[0]))), eqn.params["axes"]
    is_combined = _is_of_kind(eqn.invars[0], _REDUCTIONS[eqn.primitive.name])
    operand = [n if is_combined or n not in axes else None for n in dims]
    return Subscripts([operand], [[n for n in dims if n not in axes]])


def _is_of_kind(atom: Atom, kinds: Sequence[Any]) -> bool:
    """Whether `atom` has one of `kinds`, in elements of a byte or more, as collectives need."""
    dtype = array_type(atom).dtype
    return any(jnp.issubdtype(dtype, kind) for kind in kinds) and itemsize_bits(dtype) >= 8


def _top_k(eqn: JaxprEqn) -> Subscripts:
    dims = range(len(shape_of(eqn.invars[0])))
    return Subscripts(
        [dims], [[None if n == eqn.params["axis"] % len(dims) else n for n in dims]] * 2
    )


def _broadcast(eqn: JaxprEqn) -> Subscripts:
    full, places = eqn.params["shape"], eqn.params["broadcast_dimensions"]
    own = [n if length == full[n] else None for n, length in zip(places, shape_of(eqn.invars[0]))]
    return Subscripts([own], [range(len(full))])


def _reshape(eqn: JaxprEqn) -> Subscripts:
    """Gives two dims one label if as many elements precede them, since their blocks then agree."""
    if eqn.primitive.name == "reshape" and eqn.params["dimensions"] is not None:
        return _leading(eqn, 0)

    def before(atom: Atom) -> list[int | None]:
        found, count = list[int | None](), 1
        for length in shape_of(atom):
            found.append(count if length > 1 else None)
            count *= length
        return found

    old, new = before(eqn.invars[0]), before(eqn.outvars[0])
    return Subscripts(
        [[n if n in new else None for n in old]], [[n if n in old else None for n in new]]
    )


def _stack(eqn: JaxprEqn) -> Subscripts:
    is_stack = eqn.primitive.name == "stack"
    parts = eqn.invars if is_stack else eqn.outvars
    dims, axis = range(len(shape_of(parts[0]))), eqn.params["axis"]
    each, joined = [dims] * len(parts), [[*dims[:axis], None, *dims[axis:]]]
    return Subscripts(each, joined) if is_stack else Subscripts(joined, each)


def _dot(eqn: JaxprEqn) -> Subscripts:
    x_rank, y_rank = (len(shape_of(atom)) for atom in eqn.invars)
    *sides, summed, kept = product_labels(x_rank, y_rank, eqn.params["dimension_numbers"])
    whole = () if _is_of_kind(eqn.outvars[0], _SUMMED) else summed
    return Subscripts(
        [[None if label in whole else label for label in dims] for dims in sides], [kept]
    )


def _convolution(eqn: JaxprEqn) -> Subscripts:
    params = eqn.params
    usable = {"batch", "in", "out"}
    if params["feature_group_count"] > 1:
        usable &= {"batch"}
    if params["batch_group_count"] > 1:
        usable &= {"in"}

    def dims(order: Sequence[int], *names: str) -> Dims:
        named = {dim: name for dim, name in zip(order, names) if name in usable}
        return [named.get(dim) for dim in range(len(order))]

    image, kernel, result = params["dimension_numbers"]
    operands = [dims(image, "batch", "in"), dims(kernel, "out", "in")]
    return Subscripts(operands, [dims(result, "batch", "out")])


def _indexed(eqn: JaxprEqn, may_look_up: bool) -> list[Dims]:
    """Returns the labels of the table, the indices and the slices of a gather or a scatter.

    If `may_look_up`, the table may be spread along a dim from which single elements are taken.
    """
    access, shape = Access(eqn), shape_of(eqn.invars[0])
    usable: set[Hashable] = {*access.points}
    usable |= {n for n in access.lengths if n in access.labels and access.lengths[n] == shape[n]}
    if may_look_up and array_type(eqn.invars[1]).dtype.itemsize >= 4:
        usable |= {n for n in access.indexed if ("window", n) not in access.labels}
    every: list[Dims] = [access.operand_labels, [*access.points, None], access.labels]
    return [[label if label in usable else None for label in dims] for dims in every]


def _gather(eqn: JaxprEqn) -> Subscripts:
    *operands, result = _indexed(eqn, _is_of_kind(eqn.invars[0], (jnp.floating, jnp.integer)))
    return Subscripts(operands, [result])


def _scatter(eqn: JaxprEqn, from_zeros: bool) -> Subscripts:
    operands = _indexed(eqn, eqn.params["mode"] != GatherScatterMode.CLIP)
    table = operands[0]
    is_sum = eqn.primitive.name == "scatter-add" and _is_of_kind(eqn.invars[0], _SUMMED)
    if not (is_sum and from_zeros):  # or the devices' results could not simply be added
        operands = [[label if label in table else None for label in dims] for dims in operands]
    return Subscripts(operands, [table])


_WHOLE_DIMS: dict[str, Callable[[dict[str, Any]], Collection[int]]] = {
    **dict.fromkeys(["slice", "dynamic_slice", "dynamic_update_slice", "tile"], lambda _: ()),
    **dict.fromkeys(["sort", "concatenate"], lambda p: [p["dimension"]]),
    **dict.fromkeys([*CUMULATIVE, "split"], lambda p: [p["axis"]]),
    **dict.fromkeys(["reduce_window_sum", "reduce_window_max", "reduce_window_min"], _windowed),
    **dict.fromkeys(["select_and_scatter_add", "select_and_gather_add"], _windowed),
    "rev": lambda p: p["dimensions"],
    "pad": lambda p: [n for n, amounts in enumerate(p["padding_config"]) if any(amounts)],
    "fft": lambda p: range(-len(p["fft_lengths"]), 0),
}
_RULES: dict[str, Callable[[JaxprEqn], Subscripts]] = {
    "broadcast_in_dim": _broadcast,
    "iota": lambda eqn: Subscripts([], [range(len(eqn.params["shape"]))]),
    "transpose": lambda eqn: Subscripts(
        [range(len(eqn.params["permutation"]))], [eqn.params["permutation"]]
    ),
    "bitcast_convert_type": lambda eqn: _leading(
        eqn, min(len(shape_of(atom)) for atom in (*eqn.invars, *eqn.outvars))
    ),
    "reshape": _reshape,
    "squeeze": _reshape,
    "stack": _stack,
    "unstack": _stack,
    "dot_general": _dot,
    "conv_general_dilated": _convolution,
    "gather": _gather,
    "top_k": _top_k,
}
