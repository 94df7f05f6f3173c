"""Imports the primitives that make an array from nothing, or from a random key."""

from __future__ import annotations

import math
from typing import Any

import jax

from jaxtile.frontend.importer import space, views
from jaxtile.frontend.importer.registry import Site, Unsupported, rule
from jaxtile.frontend.importer.space import Space
from jaxtile.frontend.importer.views import View
from jaxtile.frontend.jaxprs.program import trace
from jaxtile.ir.ops import Opaque
from jaxtile.ir.payloads import RandomBits
from jaxtile.ir.types import DTYPES, THREEFRY_KEY, TensorType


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
    if key.dtype.name != THREEFRY_KEY or not counts_elements or num_streams != 1:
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
