"""Defines `lower`, which checks a function of the IR and its arguments, and then runs it."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import jax
import jax.numpy as jnp
import numpy as np

from jaxtile.errors import LoweringError
from jaxtile.ir.checks.verifier import verify
from jaxtile.ir.function import Function
from jaxtile.ir.text.literals import type_text
from jaxtile.ir.types import INDEX, BufferType, DType, Type
from jaxtile.lowering.arrays import jax_dtype
from jaxtile.lowering.buffers import Subview
from jaxtile.lowering.interpreter import run
from jaxtile.lowering.slices import is_symbolic
from jaxtile.rewrites.canonical.opening import open_nests

# The kinds of Python number that convert to each kind of element without losing their meaning.
_LITERALS = {"bool": "b", "int": "iu", "uint": "iu", "float": "iuf", "complex": "iufc"}


def lower(function: Function) -> Callable[..., Any]:
    """Returns `function` as a JAX function of arrays, scalars and, for buffers, `jax.Ref`s.

    One result is returned bare, and several as a tuple. An `index` that decides a size must be
    known while tracing: under `jax.jit`, make it a static argument.
    """
    if not isinstance(function, Function):
        raise TypeError(
            'lower takes an ir.Function, such as jaxtile.ir.parse(text)["main"], '
            f"not {type(function).__name__}"
        )
    verify(function)
    function = open_nests(function)
    types = [arg.type for arg in function.body.args]

    def lowered(*args: Any) -> Any:
        if len(args) != len(types):
            raise TypeError(
                f"@{function.name} takes {len(types)} arguments "
                f"({', '.join(map(type_text, types))}), but was given {len(args)}"
            )
        names = (f"argument {n} of @{function.name}" for n in range(len(types)))
        found = run(function, list(map(_argument, args, types, names)))
        results = tuple(map(_result, found, (value.type for value in function.body.yields)))
        return results[0] if len(results) == 1 else results

    lowered.__name__ = lowered.__qualname__ = function.name
    return lowered


def _argument(arg: Any, expected: Type, name: str) -> Any:
    wanted = f"{name} must be {type_text(expected)}"
    if expected == INDEX:
        return _index(arg, wanted)
    dtype = jax_dtype(expected.dtype)
    if jax.dtypes.canonicalize_dtype(dtype, allow_extended_dtype=True) != dtype:
        raise TypeError(f"{wanted}, which JAX has only when jax_enable_x64 is set")
    if isinstance(expected, BufferType) != isinstance(arg, jax.Ref):
        hint = "a jax.Ref, from jax.new_ref" if isinstance(expected, BufferType) else "an array"
        raise TypeError(f"{wanted}, so it takes {hint}; got {type(arg).__name__}")
    array = arg if isinstance(arg, jax.Ref) else _array(arg, expected.dtype, wanted)
    extents = zip(expected.shape, array.shape)
    fits = len(array.shape) == len(expected.shape) and all(n in (None, m) for n, m in extents)
    if not fits or array.dtype != dtype:
        raise TypeError(f"{wanted}; got {array.dtype}{list(array.shape)}")
    return array


def _array(arg: Any, dtype: DType, wanted: str) -> jax.Array:
    try:
        array = jnp.asarray(arg)
    except (TypeError, ValueError):
        raise TypeError(f"{wanted}; got {type(arg).__name__}") from None
    is_literal = isinstance(arg, list | tuple) or jax.typeof(array).weak_type
    if is_literal and array.dtype.kind in _LITERALS.get(dtype.kind, ""):
        return jnp.asarray(arg, jax_dtype(dtype))
    return array


def _index(arg: Any, wanted: str) -> Any:
    if is_symbolic(arg):
        return arg
    is_number = isinstance(arg, int | np.generic | np.ndarray | jax.Array) and not np.shape(arg)
    if not is_number or not jnp.issubdtype(jnp.result_type(arg), jnp.integer):
        raise TypeError(f"{wanted}, an integer; got {arg!r}")
    return arg.astype(jnp.int32) if isinstance(arg, jax.core.Tracer) else int(arg)


def _result(result: Any, type: Type) -> Any:
    if isinstance(result, Subview):
        raise LoweringError("a function cannot return a view of a buffer: JAX has no such value")
    if isinstance(type, BufferType):
        return result
    return jnp.asarray(result, jnp.int32 if type == INDEX else None)
