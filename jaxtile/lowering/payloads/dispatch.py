"""Applies a structured op's payload to whole tiles."""

from __future__ import annotations

from collections.abc import Sequence
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np
from jax import Array, lax

from jaxtile.ir import payloads
from jaxtile.ir.ops import Origin
from jaxtile.ir.payloads import Elementwise, Kernel, identity_of
from jaxtile.lowering.arrays import jax_dtype, loop_indices, primitive_named, varied_alike
from jaxtile.lowering.parameters import concrete_params
from jaxtile.lowering.payloads.call import Call
from jaxtile.lowering.payloads.contraction import contract, sliding_axes
from jaxtile.lowering.payloads.indexing import gather, scatter
from jaxtile.lowering.payloads.ragged import ragged_contract
from jaxtile.lowering.payloads.selection import arg_reduce, top_k
from jaxtile.lowering.payloads.threefry import random_bits

# `lax.reduce_window` has a fast form only for these very functions.
_POOL = {"add": lax.add, "mul": lax.mul, "max": lax.max, "min": lax.min}
_POOL |= {"and": lax.bitwise_and, "or": lax.bitwise_or, "xor": lax.bitwise_xor}


def apply_payload(call: Call) -> Sequence[Array]:
    match payload := call.op.payload:
        case payloads.Copy():
            return [lax.convert_element_type(call.input(0, call.kept), call.dtype)]
        case payloads.Elementwise():
            loops = call.long(call.kept)
            args = [call.input(n, loops) for n in range(len(call.inputs))]
            if call.has_mask and payload.name == "mul":
                return [call.result(call.product(*args), loops)]
            results = apply_elementwise(payload, args, call.dtype)
            return [call.result(result, loops, n) for n, result in enumerate(results)]
        case payloads.Iota(position):
            indices = loop_indices(position, call.kept, call.extents) + call.starts[position]
            return [lax.convert_element_type(indices, call.dtype)]
        case payloads.Reduce(combiner):
            return _reduce(call, combiner)
        case payloads.Contract():
            return call.accumulate("add", *contract(call, payload))
        case payloads.RaggedContract():
            return ragged_contract(call, payload)
        case payloads.ArgReduce():
            return arg_reduce(call, payload)
        case payloads.TopK():
            return top_k(call)
        case payloads.Gather(loops):
            return [gather(call, loops)]
        case payloads.Scatter(combiner, loops):
            return [scatter(call, combiner, loops)]
        case payloads.RandomBits(strides):
            return [random_bits(call, strides)]
        case payloads.Softmax(position):
            return [jax.nn.softmax(call.input(0, call.kept), call.kept.index(position))]
        case payloads.Kernel():
            return _kernel(call, payload)
    raise TypeError(f"{payload} is not applied to whole tiles")


def apply_elementwise(payload: Elementwise, args: Sequence[Array], dtype: Any) -> list[Array]:
    if payload.name == "convert":
        return [lax.convert_element_type(_real_if_needed(args[0], dtype), dtype)]
    if payload.name == "bitcast":
        return [lax.bitcast_convert_type(args[0], dtype)]
    return _bind(payload, args)


def _real_if_needed(array: Array, dtype: Any) -> Array:
    """Drops an imaginary part as the original did, without repeating its warning."""
    drops = jnp.iscomplexobj(array) and not jnp.issubdtype(dtype, jnp.complexfloating)
    return lax.real(array) if drops and dtype != jnp.bool_ else array


def _bind(payload: Elementwise | Kernel, args: Sequence[Array]) -> list[Array]:
    primitive = payload.primitive or primitive_named(payload.name)
    params = dict(payload.params)
    if payload.primitive is None:
        params = dict(concrete_params(payload.name, payload.params, Origin()))
    if payload.name == "mul":
        return [lax.mul(*args)]  # its parameters differ between versions of JAX
    if payload.primitive is None and not params and hasattr(lax, payload.name):
        return [getattr(lax, payload.name)(*args)]  # which knows the default parameters
    results = primitive.bind(*varied_alike(args), **params)
    return results if primitive.multiple_results else [results]


def _reduce(call: Call, combiner: payloads.Combiner) -> list[Array]:
    windows = sliding_axes(call, 0)
    if not call.op.maps[0].is_projection and windows is not None:
        neutral = np.asarray(identity_of(combiner, call.op.outputs[0].dtype), call.dtype)
        lengths = [1 if w.inner is None else call.extents[w.inner] for w in windows]
        pooled = lax.reduce_window(
            lax.convert_element_type(call.inputs[0], call.dtype),
            neutral,
            _POOL[combiner],
            lengths,
            [window.stride for window in windows],
            "VALID",
            window_dilation=[window.dilation for window in windows],
        )
        counts = [1 if w.outer is None else call.extents[w.outer] for w in windows]
        outer = [window.outer for window in windows if window.outer is not None]
        pooled = lax.slice(pooled, [0] * len(counts), counts)
        return call.accumulate(combiner, pooled.reshape([call.extents[n] for n in outer]), outer)
    loops = call.long(dict.fromkeys([*call.loops(0), *call.op.reduced_loops]))
    array = lax.convert_element_type(call.input(0, loops), call.dtype)
    axes = [axis for axis, n in enumerate(loops) if n not in call.kept]
    rounds = combiner == "add" and call.op.outputs[0].dtype.inexact
    if axes and rounds and call.op.origin.is_rewritten and not (call.is_untuned or call.is_strict):
        array = call.workarounds.tile_sum(array, axes)
    elif axes:
        array = call.reduce(combiner, array, axes)
    return call.accumulate(combiner, array, [n for n in loops if n in call.kept])


def _kernel(call: Call, payload: Kernel) -> list[Array]:
    batch = list(range(payload.batch))

    def loops(position: int) -> list[int]:
        return batch + sorted(n for n in call.loops(position) if n >= payload.batch)

    def apply(*args: Array) -> list[Array]:
        return _bind(payload, args)

    for _ in batch:
        apply = jax.vmap(apply)
    count = len(call.inputs)
    results = apply(*(call.input(n, loops(n)) for n in range(count)))
    dtypes = (jax_dtype(output.dtype) for output in call.op.outputs)
    return [
        call.result(lax.convert_element_type(result, dtype), loops(count + n), n)
        for n, (result, dtype) in enumerate(zip(results, dtypes))
    ]
